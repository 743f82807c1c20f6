//! Squares a 2 x 2 matrix of each element type.

use std::fmt::Display;
use std::ops::{Add, Mul};

use bytemuck::Pod;
use groups::TiledMatmulInstance;
use half::f16;
use num_complex::Complex;
use precast::{Compiled, Device, Error, View, ViewMut};

fn main() -> Result<(), Error> {
    let device = Device::from_env()?;
    let a: [f32; 4] = [1.0, 2.0, 3.0, 4.0];
    print_square(&device, a)?;
    print_square(&device, a.map(f64::from))?;
    print_square(&device, a.map(f16::from_f32))?;
    print_square(&device, a.map(|re| Complex::new(re, 1.0)))
}

fn print_square<T>(device: &Device, a: [T; 4]) -> Result<(), Error>
where
    T: Pod + Add<Output = T> + Mul<Output = T> + Display,
    TiledMatmulInstance<T>: Compiled,
{
    let (a, mut square) = (View::new(&a, [2, 2])?, [T::zeroed(); 4]);
    groups::matmul(device, a, a, ViewMut::new(&mut square, [2, 2])?)?;
    let [p, q, r, s] = square;
    println!("{}: [{p}, {q}], [{r}, {s}]", std::any::type_name::<T>());
    Ok(())
}
