//! Dense and sparse matrix kernels.

use precast::prelude::*;

/// Contiguous reads, strided writes.
#[kernel]
pub fn transpose_naive(it: Item<2>, a: View<f32, 2>, mut b: ViewMut<f32, 2>) {
    let [row, col] = it.global_id();
    b[[col, row]] = a[[row, col]];
}

/// One dot product an item.
#[kernel(float = "contract")]
pub fn matmul_naive(it: Item<2>, a: View<f32, 2>, b: View<f32, 2>, mut c: ViewMut<f32, 2>) {
    let [row, col] = it.global_id();
    let mut sum = 0.0;
    for k in 0..a.shape()[1] {
        sum += a[[row, k]] * b[[k, col]];
    }
    c[[row, col]] = sum;
}

/// A matrix in compressed sparse rows times a vector, one row an item.
#[kernel(float = "contract")]
pub fn spmv(
    it: Item<1>,
    starts: &[u32],
    columns: &[u32],
    values: &[f32],
    x: &[f32],
    mut y: ViewMut<f32>,
) {
    let [row] = it.global_id();
    let mut sum = 0.0;
    for k in starts[row] as usize..starts[row + 1] as usize {
        sum += values[k] * x[columns[k] as usize];
    }
    y[row] = sum;
}
