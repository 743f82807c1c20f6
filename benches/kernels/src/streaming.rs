//! Kernels whose cost is the launch or the memory traffic.

use precast::prelude::*;

/// Nothing: what is left is the launch.
#[kernel]
pub fn empty(_it: Item<1>, _unused: ViewMut<i32>) {}

#[kernel(float = "contract")]
pub fn saxpy(it: Item<1>, a: f32, x: &[f32], mut y: ViewMut<f32>) {
    let [i] = it.global_id();
    y[i] += a * x[i];
}

/// The STREAM triad.
#[kernel(float = "contract")]
pub fn triad(it: Item<1>, s: f64, b: &[f64], c: &[f64], mut a: ViewMut<f64>) {
    let [i] = it.global_id();
    a[i] = b[i] + s * c[i];
}
