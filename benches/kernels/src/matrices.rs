//! Dense and sparse matrix kernels.

use precast::prelude::*;

/// Contiguous reads, strided writes.
#[kernel]
pub fn transpose_naive(it: Item<2>, a: View<f32, 2>, mut b: ViewMut<f32, 2>) {
    let [row, col] = it.global_id();
    b[[col, row]] = a[[row, col]];
}

/// Through a local tile, padded as for a GPU's memory banks. The extents are multiples of 32.
#[kernel(group = [32, 32])]
pub fn transpose_tiled(
    it: Item<2>,
    a: View<f32, 2>,
    mut b: ViewMut<f32, 2>,
    #[local(32, 33)] mut tile: ViewMut<f32, 2>,
) {
    let ([r, c], [tile_row, tile_col]) = (it.local_id(), it.group_id());
    tile[[r, c]] = a[it.global_id()];
    it.barrier();
    b[[tile_col * 32 + r, tile_row * 32 + c]] = tile[[c, r]];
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

/// The same through local tiles. The extents are multiples of 16.
#[kernel(group = [16, 16], float = "contract")]
pub fn matmul_tiled(
    it: Item<2>,
    a: View<f32, 2>,
    b: View<f32, 2>,
    mut c: ViewMut<f32, 2>,
    #[local(16, 16)] mut a_tile: ViewMut<f32, 2>,
    #[local(16, 16)] mut b_tile: ViewMut<f32, 2>,
) {
    let ([row, col], [y, x]) = (it.global_id(), it.local_id());
    let mut sum = 0.0;
    for start in (0..a.shape()[1]).step_by(16) {
        a_tile[[y, x]] = a[[row, start + x]];
        b_tile[[y, x]] = b[[start + y, col]];
        it.barrier();
        for k in 0..16 {
            sum += a_tile[[y, k]] * b_tile[[k, x]];
        }
        it.barrier();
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
