//! The sum of a whole array: one sum a group, then the sum of those.

use precast::{Error, prelude::*};

const GROUP: usize = 256;

/// Unlike with atomics, the order of the additions is fixed: the result has the same bits on any
/// number of threads.
pub fn sum(device: &Device, x: &Buffer<f32>) -> Result<f32, Error> {
    if x.len() <= 1 {
        return Ok(x.to_vec()?.pop().unwrap_or(0.0));
    }
    let mut sums = device.zeros(x.len().div_ceil(GROUP))?;
    sum_groups(device, x.len(), x, &mut sums)?;
    sum(device, &sums)
}

/// The last group needs no guard: its padding never runs, and counts as zero.
#[kernel(group = [GROUP])]
fn sum_groups(it: Item<1>, x: &[f32], mut sums: ViewMut<f32>) {
    let [i] = it.global_id();
    let sum = it.group_sum(x[i]);
    if it.local_id() == [0] {
        sums[it.group_id()] = sum;
    }
}
