//! The `%` of floats.

use precast::prelude::*;

#[kernel]
pub fn of_singles(it: Item<1>, pairs: &[[f32; 2]], mut rests: ViewMut<f32>) {
    let [i] = it.global_id();
    rests[i] = pairs[i][0] % pairs[i][1];
}

pub const CONSTANTS: [f32; 4] = [1.0, -360.0, 4095.0, 0.1];

/// The shorter a constant divisor is, the longer the quotient may be.
#[kernel]
pub fn by_constants(it: Item<1>, dividends: &[f32], mut rests: ViewMut<[f32; 4]>) {
    let [i] = it.global_id();
    rests[i] = CONSTANTS.map(|divisor| dividends[i] % divisor);
}

#[kernel(float = "fast")]
pub fn of_doubles(it: Item<1>, pairs: &[[f64; 2]], mut rests: ViewMut<f64>) {
    let [i] = it.global_id();
    rests[i] = pairs[i][0] % pairs[i][1];
}
