//! Kernels whose items each take several elements, and meet once in local memory.

use std::array;

use precast::prelude::*;

/// Eight private values stay live across a barrier.
#[kernel(group = [64], float = "contract")]
pub fn private_barrier(
    it: Item<1>,
    x: &[f32],
    mut out: ViewMut<f32>,
    #[local(64)] mut sums: ViewMut<f32>,
) {
    let ([group], [l]) = (it.group_id(), it.local_id());
    let first = group * 512 + l;
    let values: [f32; 8] = array::from_fn(|k| x[first + 64 * k]);
    sums[l] = values.iter().sum();
    it.barrier();
    let weight = sums[63 - l];
    for (k, value) in values.iter().enumerate() {
        out[first + 64 * k] = value * weight;
    }
}

/// 16 bytes an item: local atomics, then one global atomic a bin. Local memory starts zeroed,
/// which the twin has to do itself.
#[kernel(group = [256])]
pub fn histogram(
    it: Item<1>,
    bytes: &[u8],
    bins: ViewMut<u32>,
    #[local(256)] counts: ViewMut<u32>,
) {
    let ([group], [l]) = (it.group_id(), it.local_id());
    let first = group * 4096 + l;
    for k in 0..16 {
        let byte = bytes[first + 256 * k];
        counts.atomic(usize::from(byte)).fetch_add(1);
    }
    it.barrier();
    bins.atomic(l).fetch_add(counts[l]);
}
