//! The Euler equations of an ideal gas in `D` dimensions, at one point.

use std::array;
use std::ops::{Add, Mul};

pub trait Real: num_traits::Float + bytemuck::Pod + Into<f64> {}

impl Real for f32 {}
impl Real for f64 {}

pub const GAMMA: f64 = 1.4;

pub fn real<T: Real>(x: f64) -> T {
    T::from(x).expect("a float can be any number")
}

/// The conserved variables, or a flux of them.
#[derive(Clone, Copy)]
pub struct State<T, const D: usize> {
    pub density: T,
    pub momentum: [T; D],
    pub energy: T,
}

impl<T: Real, const D: usize> State<T, D> {
    pub const VARIABLES: usize = D + 2;

    pub fn from_fn(variable: impl Fn(usize) -> T) -> Self {
        Self {
            density: variable(0),
            momentum: array::from_fn(|d| variable(1 + d)),
            energy: variable(D + 1),
        }
    }

    pub fn zero() -> Self {
        Self::from_fn(|_| T::zero())
    }

    pub fn variable(&self, index: usize) -> T {
        match index {
            0 => self.density,
            _ if index <= D => self.momentum[index - 1],
            _ => self.energy,
        }
    }

    pub fn for_each(self, mut visit: impl FnMut(usize, T)) {
        (0..Self::VARIABLES).for_each(|index| visit(index, self.variable(index)));
    }

    pub fn primitive(self) -> Primitive<T, D> {
        let volume = self.density.recip();
        let velocity = self.momentum.map(|momentum| momentum * volume);
        let twice_kinetic = (0..D).fold(T::zero(), |sum, d| sum + self.momentum[d] * velocity[d]);
        Primitive {
            density: self.density,
            velocity,
            pressure: real::<T>(GAMMA - 1.0) * (self.energy - real::<T>(0.5) * twice_kinetic),
            specific_energy: self.energy * volume,
        }
    }

    /// Rusanov's flux from this state to the one `above` it.
    pub fn surface_flux(self, above: Self, direction: usize) -> Self {
        let [a, b] = [self, above].map(Self::primitive);
        let speed = |p: Primitive<T, D>| {
            p.velocity[direction].abs() + (real::<T>(GAMMA) * p.pressure / p.density).sqrt()
        };
        let jump = self + above * -T::one();
        (a.flux(direction) + b.flux(direction) + jump * speed(a).max(speed(b))) * real(0.5)
    }
}

impl<T: Real, const D: usize> Add for State<T, D> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_fn(|index| self.variable(index) + other.variable(index))
    }
}

impl<T: Real, const D: usize> Mul<T> for State<T, D> {
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        Self::from_fn(|index| self.variable(index) * factor)
    }
}

#[derive(Clone, Copy)]
pub struct Primitive<T, const D: usize> {
    density: T,
    velocity: [T; D],
    pressure: T,
    /// The total, per mass.
    specific_energy: T,
}

impl<T: Real, const D: usize> Primitive<T, D> {
    pub fn flux(self, direction: usize) -> State<T, D> {
        let mass = self.density * self.velocity[direction];
        let mut momentum = self.velocity.map(|velocity| mass * velocity);
        momentum[direction] = momentum[direction] + self.pressure;
        let energy = mass * self.specific_energy + self.pressure * self.velocity[direction];
        State {
            density: mass,
            momentum,
            energy,
        }
    }

    /// Kennedy and Gruber's flux between two points, which is that of their means.
    pub fn two_point_flux(self, other: Self, direction: usize) -> State<T, D> {
        let mean = |a: T, b: T| (a + b) * real(0.5);
        Self {
            density: mean(self.density, other.density),
            velocity: array::from_fn(|d| mean(self.velocity[d], other.velocity[d])),
            pressure: mean(self.pressure, other.pressure),
            specific_energy: mean(self.specific_energy, other.specific_energy),
        }
        .flux(direction)
    }
}
