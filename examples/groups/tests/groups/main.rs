//! Compares each algorithm with a plain loop. The checked device also reports any race.

mod recipes;

use std::fmt::Debug;
use std::ops::{Add, Mul};

use bytemuck::Pod;
use groups::TiledMatmulInstance;
use half::f16;
use num_complex::Complex;
use precast::{Compiled, Device, Error, View, ViewMut};

/// From no group, over short and full ones, to three levels of them.
const LENGTHS: [usize; 7] = [0, 1, 255, 256, 257, 5000, 70_001];

/// Says which device comes next, so that a failure's output names it.
fn devices() -> impl Iterator<Item = Device> {
    let devices = [Device::checked(), Device::cpu()].into_iter();
    devices.inspect(|device| println!("on {}", device.name()))
}

/// Scrambled bytes, the same on every run.
fn noise(len: usize) -> impl Iterator<Item = u8> {
    let mut state = len as u32;
    (0..len).map(move |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    })
}

#[test]
fn transpose() -> Result<(), Error> {
    for device in devices() {
        for [rows, cols] in [[0, 3], [1, 1], [1, 40], [32, 16], [37, 53]] {
            let len = rows * cols;
            let a: Vec<f32> = (0..len).map(|i| i as f32).collect();
            let mut b = vec![-1.0; len];
            let (from, to) = (
                View::new(&a, [rows, cols])?,
                ViewMut::new(&mut b, [cols, rows])?,
            );
            groups::transpose(&device, from, to)?;
            let expected: Vec<_> = (0..len).map(|i| a[i % rows * cols + i / rows]).collect();
            assert_eq!(b, expected, "{rows} x {cols}");
        }
    }
    Ok(())
}

#[test]
fn histogram() -> Result<(), Error> {
    for device in devices() {
        for len in LENGTHS {
            let bytes: Vec<u8> = noise(len).collect();
            let mut expected = [0; 256];
            for &byte in &bytes {
                expected[usize::from(byte)] += 1;
            }
            assert_eq!(groups::histogram(&device, &bytes)?, expected, "{len} bytes");
        }
    }
    Ok(())
}

#[test]
fn sum() -> Result<(), Error> {
    for device in devices() {
        for len in LENGTHS {
            // Whole numbers whose sum stays under 2^24 add exactly in any order.
            let x: Vec<f32> = noise(len).map(|byte| f32::from(1 + byte / 2)).collect();
            let sum = groups::sum(&device, &x)?;
            assert_eq!(sum, x.iter().sum::<f32>(), "{len} elements");
        }
    }
    Ok(())
}

#[test]
fn a_sum_has_the_same_bits_on_any_number_of_threads() -> Result<(), Error> {
    let x = Vec::from_iter(noise(1 << 20).map(|byte| f32::from(byte) / 7.0));
    let sum = |threads| groups::sum(&Device::cpu_with_threads(threads), &x);
    assert_eq!(sum(1)?.to_bits(), sum(3)?.to_bits());
    Ok(())
}

#[test]
fn prefix_sum() -> Result<(), Error> {
    for device in devices() {
        for len in LENGTHS {
            let mut expected: Vec<u32> = noise(len).map(u32::from).collect();
            let mut x = device.upload(&expected, len)?;
            groups::prefix_sum(&device, &mut x)?;
            for i in 1..len {
                expected[i] += expected[i - 1];
            }
            assert_eq!(x.to_vec()?, expected, "{len} elements");
        }
    }
    Ok(())
}

/// A whole number from -4 to 3. Even in `f16`, the tests' dot products of these are exact.
fn small(byte: u8) -> f32 {
    f32::from(byte % 8) - 4.0
}

#[test]
fn matmul_f32() -> Result<(), Error> {
    check_matmul(small)
}

#[test]
fn matmul_f64() -> Result<(), Error> {
    check_matmul(|byte| f64::from(small(byte)))
}

#[test]
fn matmul_f16() -> Result<(), Error> {
    check_matmul(|byte| f16::from_f32(small(byte)))
}

#[test]
fn matmul_complex() -> Result<(), Error> {
    check_matmul(|byte| Complex::new(small(byte), small(byte / 8)))
}

fn check_matmul<T>(element: fn(u8) -> T) -> Result<(), Error>
where
    T: Pod + Add<Output = T> + Mul<Output = T> + PartialEq + Debug,
    TiledMatmulInstance<T>: Compiled,
{
    for device in devices() {
        for [rows, inner, cols] in [[0, 2, 3], [2, 0, 3], [1, 1, 1], [16, 32, 16], [19, 37, 35]] {
            let elements: Vec<T> = noise((rows + cols) * inner).map(element).collect();
            let (a, b) = elements.split_at(rows * inner);
            let mut c = vec![element(1); rows * cols];
            groups::matmul(
                &device,
                View::new(a, [rows, inner])?,
                View::new(b, [inner, cols])?,
                ViewMut::new(&mut c, [rows, cols])?,
            )?;
            let dot = |row, col| {
                let products = (0..inner).map(|k| a[row * inner + k] * b[k * cols + col]);
                products.fold(T::zeroed(), T::add)
            };
            let expected: Vec<T> = (0..c.len()).map(|i| dot(i / cols, i % cols)).collect();
            assert_eq!(c, expected, "{rows} x {inner} times {inner} x {cols}");
        }
    }
    Ok(())
}
