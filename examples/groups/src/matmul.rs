//! One tiled matrix multiply for real, half-precision and complex numbers.

use std::ops::{Add, Mul};

use bytemuck::Pod;
use half::f16;
use num_complex::Complex;
use precast::{Compiled, Error, prelude::*};

const TILE: usize = 16;

/// Sets `c` to the product of `a` and `b`. Panics if the shapes don't fit together.
pub fn matmul<T: Pod + Add<Output = T> + Mul<Output = T>>(
    device: &Device,
    a: View<T, 2>,
    b: View<T, 2>,
    c: ViewMut<T, 2>,
) -> Result<(), Error>
where
    TiledMatmulInstance<T>: Compiled,
{
    let ([rows, cols], inner) = (c.shape(), a.shape()[1]);
    assert_eq!((a.shape(), b.shape()), ([rows, inner], [inner, cols]));
    // Whole groups: items past the edge of `c` still load their share of each tile.
    let tiles = NdRange::new([rows, cols]).round_up();
    tiled_matmul::<T>(device, tiles, a, b, c)
}

#[kernel(group = [TILE, TILE], float = "contract", instances(T = [f32, f64, f16, Complex<f32>]))]
pub fn tiled_matmul<T: Pod + Add<Output = T> + Mul<Output = T>>(
    it: Item<2>,
    a: View<T, 2>,
    b: View<T, 2>,
    mut c: ViewMut<T, 2>,
    #[local(TILE, TILE)] mut a_tile: ViewMut<T, 2>,
    #[local(TILE, TILE)] mut b_tile: ViewMut<T, 2>,
) {
    let ([row, col], [y, x]) = (it.global_id(), it.local_id());
    let zero = T::zeroed();
    // A plain variable: each item keeps its own across the barriers.
    let mut sum = zero;
    for start in (0..a.shape()[1]).step_by(TILE) {
        a_tile[[y, x]] = a.get([row, start + x]).copied().unwrap_or(zero);
        b_tile[[y, x]] = b.get([start + y, col]).copied().unwrap_or(zero);
        it.barrier();
        for k in 0..TILE {
            sum = sum + a_tile[[y, k]] * b_tile[[k, x]];
        }
        it.barrier();
    }
    if let Some(slot) = c.get_mut([row, col]) {
        *slot = sum;
    }
}
