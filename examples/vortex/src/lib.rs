//! Incompressible flow in a periodic box of side 2π, by finite volumes on a staggered grid.
//!
//! A time step has three Runge-Kutta stages. Each convects and diffuses the velocity, and then takes
//! away the gradient of the pressure that leaves it without divergence.

mod kernels;
mod pressure;

use std::f64::consts::TAU;

use kernels::Stage;
use precast::{Buffer, Device, Error};
use pressure::Projection;

/// What each stage of Shu and Osher's third-order method keeps of the step's first velocity.
const KEPT: [f32; 3] = [0.0, 0.75, 1.0 / 3.0];

pub struct Flow {
    device: Device,
    viscosity: f64,
    velocity: Buffer<f32, 4>,
    /// For the stages in between.
    spares: [Buffer<f32, 4>; 2],
    projection: Projection,
}

impl Flow {
    /// With `n` cells a side. `velocity` gives the components at a point.
    pub fn new(
        device: &Device,
        n: usize,
        viscosity: f64,
        velocity: impl Fn([f64; 3]) -> [f64; 3],
    ) -> Result<Self, Error> {
        let shape = [3, n, n, n];
        let spares = [device.zeros(shape)?, device.zeros(shape)?];
        let on_face = |index: usize| {
            let (c, cell) = (
                index / n.pow(3),
                [index / (n * n) % n, index / n % n, index % n],
            );
            let position = |axis: usize| cell[axis] as f64 + if axis == c { 0.0 } else { 0.5 };
            velocity([0, 1, 2].map(|axis| position(axis) * TAU / n as f64))[c] as f32
        };
        Ok(Self {
            velocity: device.upload(&Vec::from_iter((0..spares[0].len()).map(on_face)), shape)?,
            projection: Projection::new(device, n)?,
            device: device.clone(),
            viscosity,
            spares,
        })
    }

    fn cells(&self) -> usize {
        self.velocity.shape()[1]
    }

    fn width(&self) -> f64 {
        TAU / self.cells() as f64
    }

    /// A time step that is stable while the components' magnitudes add up to at most `speed`.
    pub fn longest_step(&self, speed: f64) -> f64 {
        1.0 / (speed / self.width() + 6.0 * self.viscosity / self.width().powi(2))
    }

    pub fn advance(&mut self, time_step: f64) -> Result<(), Error> {
        let [step, diffusion] = [time_step, self.viscosity].map(|x| (x / self.width()) as f32);
        let (cells, [current, next]) = ([self.cells(); 3], &mut self.spares);
        for (index, kept) in KEPT.into_iter().enumerate() {
            let (stage, u) = (
                Stage {
                    step,
                    diffusion,
                    kept,
                },
                if index == 0 {
                    &self.velocity
                } else {
                    &*current
                },
            );
            kernels::convect_and_diffuse(
                &self.device,
                cells,
                stage,
                &self.velocity,
                u,
                &mut *next,
            )?;
            self.projection.apply(&self.device, next)?;
            std::mem::swap(current, next);
        }
        std::mem::swap(&mut self.velocity, current);
        Ok(())
    }

    /// The mean kinetic energy per mass.
    pub fn energy(&self) -> Result<f64, Error> {
        let (components, mut total) = (self.velocity.flat(), 0.0);
        kernels::sum_squares(&self.device, components.len(), components, &mut total)?;
        Ok(0.5 * total / self.cells().pow(3) as f64)
    }

    /// By component, and then by cell.
    pub fn velocity(&self) -> Result<Vec<f32>, Error> {
        self.velocity.to_vec()
    }
}

/// The velocity with which the vortex starts.
pub fn taylor_green([z, y, x]: [f64; 3]) -> [f64; 3] {
    [
        0.0,
        -x.cos() * y.sin() * z.cos(),
        x.sin() * y.cos() * z.cos(),
    ]
}
