//! Kernels for what the loops over a tile do to several items at once.

use precast::prelude::*;

/// Every second row is followed by a gap of one element.
#[kernel]
pub fn fill_uneven_rows(it: Item<2>, value: u32, mut y: ViewMut<u32>) {
    let ([row, column], [_, width]) = (it.global_id(), it.range());
    y[row * width + row / 2 + column] = value;
}

/// No two items add to one element.
#[kernel]
pub fn add_atomically(it: Item<1>, x: &[f32], y: ViewMut<f32>) {
    for &term in x {
        y.atomic(it.global_id()).fetch_add(term);
    }
}
