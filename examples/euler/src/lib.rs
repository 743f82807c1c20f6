//! The Euler equations in a periodic unit box, by the discontinuous Galerkin spectral element method
//! with four nodes a direction, and so of fourth order.

mod forms;
pub mod mesh;
pub mod physics;
mod step;
pub mod volume;

use std::array;
use std::f64::consts::TAU;

use mesh::{Element, POINTS, SIDE, WEIGHTS, coordinate, nodes};
use physics::{GAMMA, Real, State, real};
use precast::{Buffer, Device, Error};

/// Carpenter and Kennedy's method of fourth order: what each stage keeps of the slope, and its step.
const STAGES: [[f64; 2]; 5] = [
    [0.0, 1432997174477.0 / 9575080441755.0],
    [
        -567301805773.0 / 1357537059087.0,
        5161836677717.0 / 13612068292357.0,
    ],
    [
        -2404267990393.0 / 2016746695238.0,
        1720146321549.0 / 2090206949498.0,
    ],
    [
        -3550918686646.0 / 2091501179385.0,
        3134564353537.0 / 4481467310338.0,
    ],
    [
        -1275806237668.0 / 842570457699.0,
        2277821191437.0 / 14882151754819.0,
    ],
];

/// The time step over an element's width, times the dimensions.
const COURANT: f64 = 0.08;

const WIND: [f64; 3] = [0.7, -0.4, 0.3];

type Field<T> = Buffer<T, 3>;
type VolumeTerm<T> =
    fn(&Device, [usize; 2], &Buffer<[T; SIDE]>, &Field<T>, &mut Field<T>) -> Result<(), Error>;
type SurfaceTerm<T> =
    fn(&Device, [usize; 2], u32, T, &Field<T>, &mut Field<T>) -> Result<(), Error>;
type Update<T> = fn(&Device, [T; 2], &Field<T>, &mut Field<T>, &mut Field<T>) -> Result<(), Error>;

/// A choice of kernels.
#[derive(Clone, Copy)]
struct Scheme<T: Real, const D: usize, const LAST: bool> {
    name: &'static str,
    /// Those of an element.
    items: usize,
    volume: VolumeTerm<T>,
    surface: SurfaceTerm<T>,
    update: Update<T>,
}

/// One volume term, in one form.
pub struct Solver {
    pub name: &'static str,
    /// Its type, dimensions, layout and group.
    pub form: String,
    pub dimensions: usize,
    pub error: Box<Run>,
}

/// Carries a wave of density through so many elements a side until a time, and returns the root
/// mean square of the density's error.
pub type Run = dyn Fn(&Device, usize, f64, Progress) -> Result<f64, Error>;

/// Is told of each step as it starts, and how many there are.
pub type Progress<'a> = &'a dyn Fn(usize, usize);

/// All that this build has.
pub fn solvers() -> Vec<Solver> {
    let mut all = Vec::new();
    macro_rules! add {
        ($kernel:ident, $items:expr, $T:ty, $D:literal, $LAST:literal, $E:literal) => {
            all.push(
                Scheme::<$T, $D, $LAST> {
                    name: stringify!($kernel),
                    items: $items,
                    volume: |device, range, matrix, u, du| {
                        volume::$kernel::<$T, $D, $LAST, $E>(device, range, matrix, u, du)
                    },
                    surface: |device, range, n, scale, u, du| {
                        step::add_surfaces::<$T, $D, $LAST>(device, range, n, scale, u, du)
                    },
                    update: |device, [kept, step], du, slope, u| {
                        let (slope, u) = (slope.flat_mut(), u.flat_mut());
                        step::update(device, du.len(), kept, step, du.flat(), slope, u)
                    },
                }
                .solver($E),
            )
        };
    }
    each_form!(add);
    all
}

impl<T: Real, const D: usize, const LAST: bool> Scheme<T, D, LAST> {
    fn solver(self, group: usize) -> Solver {
        let (ty, place) = (
            std::any::type_name::<T>(),
            if LAST { "last" } else { "first" },
        );
        Solver {
            name: self.name,
            form: format!("{D}-D, {ty}, variable {place}, groups of {group}"),
            dimensions: D,
            error: Box::new(move |device, n, time, progress| self.error(device, n, time, progress)),
        }
    }

    fn error(
        &self,
        device: &Device,
        n: usize,
        time: f64,
        progress: Progress,
    ) -> Result<f64, Error> {
        let (elements, width) = (n.pow(D as u32), 1.0 / n as f64);
        let shape = Element::<D, LAST>(elements).index(D + 2, nodes(D));
        let (mut du, mut slope) = (device.zeros(shape)?, device.zeros(shape)?);
        let offset = |element, variable, node| {
            let [a, b, c] = Element::<D, LAST>(element).index(variable, node);
            (a * shape[1] + b) * shape[2] + c
        };
        let points =
            || (0..elements).flat_map(|element| (0..nodes(D)).map(move |node| (element, node)));
        let mut start = vec![T::zero(); du.len()];
        for (element, node) in points() {
            wave::<D>(n, element, node, 0.0)
                .for_each(|variable, x| start[offset(element, variable, node)] = real(x));
        }
        let (mut u, matrix) = (
            device.upload(&start, shape)?,
            device.upload(&volume::matrix(self.name, width), SIDE)?,
        );

        let steps = (time * D as f64 / (COURANT * width)).ceil();
        for done in 0..steps as usize {
            progress(done + 1, steps as usize);
            for [kept, step] in STAGES {
                (self.volume)(device, [elements, self.items], &matrix, &u, &mut du)?;
                (self.surface)(
                    device,
                    [elements, nodes(D)],
                    n as u32,
                    real(2.0 / width / WEIGHTS[0]),
                    &u,
                    &mut du,
                )?;
                (self.update)(
                    device,
                    [kept, step * time / steps].map(real),
                    &du,
                    &mut slope,
                    &mut u,
                )?;
            }
        }
        let end = u.to_vec()?;
        let squares = points().map(|(element, node)| {
            let weight: f64 = (0..D)
                .map(|d| WEIGHTS[coordinate(node, d)] * width / 2.0)
                .product();
            weight
                * (end[offset(element, 0, node)].into() - wave::<D>(n, element, node, time).density)
                    .powi(2)
        });
        Ok(squares.sum::<f64>().sqrt())
    }
}

/// An exact solution: under a uniform pressure, the wind only carries the density along.
fn wave<const D: usize>(n: usize, element: usize, node: usize, time: f64) -> State<f64, D> {
    let position = |d: usize| {
        ((element / n.pow(d as u32) % n) as f64 + (1.0 + POINTS[coordinate(node, d)]) / 2.0)
            / n as f64
    };
    let density =
        1.0 + 0.2 * (TAU * (0..D).map(|d| position(d) - WIND[d] * time).sum::<f64>()).sin();
    let kinetic: f64 = WIND[..D]
        .iter()
        .map(|speed| 0.5 * density * speed * speed)
        .sum();
    State {
        density,
        momentum: array::from_fn(|d| density * WIND[d]),
        energy: 1.0 / (GAMMA - 1.0) + kinetic,
    }
}
