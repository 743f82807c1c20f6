//! Solves for the pressure directly: Hartley's transform makes the periodic Laplacian diagonal.

use std::f64::consts::TAU;

use precast::{Buffer, Device, Error};

use crate::kernels;

pub struct Projection {
    /// It is its own inverse.
    hartley: Buffer<f32, 2>,
    /// Those of the second difference along one axis.
    eigenvalues: Buffer<f32>,
    fields: [Buffer<f32, 3>; 2],
}

impl Projection {
    pub fn new(device: &Device, n: usize) -> Result<Self, Error> {
        let angle = |turns: usize| TAU * (turns % n) as f64 / n as f64;
        let angles = (0..n * n).map(|index| angle(index / n * (index % n)));
        let hartley = angles.map(|angle| ((angle.cos() + angle.sin()) / (n as f64).sqrt()) as f32);
        let eigenvalues = (0..n).map(|mode| (2.0 * angle(mode).cos() - 2.0) as f32);
        Ok(Self {
            hartley: device.upload(&Vec::from_iter(hartley), [n, n])?,
            eigenvalues: device.upload(&Vec::from_iter(eigenvalues), n)?,
            fields: [device.zeros([n; 3])?, device.zeros([n; 3])?],
        })
    }

    /// Leaves `u` without divergence.
    pub fn apply(&mut self, device: &Device, u: &mut Buffer<f32, 4>) -> Result<(), Error> {
        let cells = self.fields[0].shape();
        kernels::divergence(device, cells, &*u, &mut self.fields[0])?;
        self.transform(device)?;
        kernels::invert_laplacian(device, cells, &self.eigenvalues, &mut self.fields[0])?;
        self.transform(device)?;
        kernels::subtract_gradient(device, cells, &self.fields[0], u)
    }

    fn transform(&mut self, device: &Device) -> Result<(), Error> {
        let [field, spare] = &mut self.fields;
        for _ in 0..3 {
            kernels::transform(device, field.shape(), &self.hartley, &*field, &mut *spare)?;
            std::mem::swap(field, spare);
        }
        Ok(())
    }
}
