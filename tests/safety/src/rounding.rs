//! Indices that depend on whether a product is fused, and are checked on one side of a barrier.

use precast::prelude::*;

/// Far beyond any memory.
const FAR: usize = 1 << 40;

/// The first `x[index]` is checked, and the second relies on that. The product has a second use,
/// which keeps it from being fused in the items' code, but not in code that the group shares.
#[kernel(float = "contract")]
pub fn across_a_barrier(
    it: Item<1>,
    w: &[f32],
    x: &[u32],
    mut y: ViewMut<u32>,
    mut z: ViewMut<f32>,
) {
    let ([i], [group]) = (it.global_id(), it.group_id());
    let product = w[group] * w[group + 1];
    let index = i + FAR * usize::from(product + w[group + 2] != 0.0);
    z[i] = product;
    y[i] = x[index];
    it.barrier();
    y[i] += x[index];
}
