//! Kernels whose cost is in ids and group shapes.

use precast::prelude::*;

/// Splits a linear id into four coordinates, with extents known only at run time.
#[kernel]
pub fn index4d(it: Item<1>, n0: u32, n1: u32, n2: u32, mut out: ViewMut<u32>) {
    let [id] = it.global_id();
    out[id] = weighted_coordinates(id as u32, [n0, n1, n2]);
}

#[inline]
pub fn weighted_coordinates(id: u32, [n0, n1, n2]: [u32; 3]) -> u32 {
    let (i, rest) = (id % n0, id / n0);
    let (j, rest) = (rest % n1, rest / n1);
    let (k, l) = (rest % n2, rest / n2);
    i + 3 * j + 5 * k + 7 * l
}

/// A map in 2-D groups that are narrower than a SIMD register.
#[kernel(group = [16, 4], float = "contract")]
pub fn narrow_4x16(it: Item<2>, x: View<f32, 2>, mut out: ViewMut<f32, 2>) {
    let at = it.global_id();
    out[at] = 2.0 * x[at] + 1.0;
}

/// The same map in groups of four items.
#[kernel(group = [4], float = "contract")]
pub fn narrow_4(it: Item<1>, x: &[f32], mut out: ViewMut<f32>) {
    let [i] = it.global_id();
    out[i] = 2.0 * x[i] + 1.0;
}
