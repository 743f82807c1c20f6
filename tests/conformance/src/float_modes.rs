//! Arithmetic that another rounding mode, or flushing denormals, would change.

use precast::prelude::*;

#[kernel]
pub fn products(it: Item<1>, pairs: &[[f64; 2]], mut y: ViewMut<f64>) {
    let [i] = it.global_id();
    y[i] = pairs[i][0] * pairs[i][1];
}

/// Whether it stays in bounds is for the launch's proof to compute.
#[kernel]
pub fn shift_by_product(it: Item<1>, a: f64, b: f64, mut y: ViewMut<u32>) {
    let [i] = it.global_id();
    y[i + (a * b).to_bits() as u8 as usize] = 1;
}
