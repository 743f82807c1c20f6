//! The sum of a whole array, by a reduction over the launch.

use precast::{Error, prelude::*};

/// Unlike with atomics, the order of the additions is fixed: the result has the same bits on any
/// number of threads.
pub fn sum(device: &Device, x: &[f32]) -> Result<f32, Error> {
    let mut total = 0.0;
    add_up(device, x.len(), x, &mut total)?;
    Ok(total)
}

#[kernel]
fn add_up(it: Item<1>, x: &[f32], mut total: Sum<f32>) {
    let [i] = it.global_id();
    total.combine(x[i]);
}
