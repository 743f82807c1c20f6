//! A transpose through a tile in local memory, so that both reads and writes run along rows.

use precast::{Error, prelude::*};

const TILE: usize = 16;

/// Sets `b` to the transpose of `a`. Panics if its shape is not the reverse of `a`'s.
pub fn transpose(device: &Device, a: View<f32, 2>, b: ViewMut<f32, 2>) -> Result<(), Error> {
    let [rows, cols] = a.shape();
    assert_eq!(b.shape(), [cols, rows]);
    // Whole groups: at an edge, an item with nothing to read may still have something to write.
    let tiles = NdRange::new([rows, cols]).round_up();
    tiled_transpose(device, tiles, a, b)
}

#[kernel(group = [TILE, TILE])]
fn tiled_transpose(
    it: Item<2>,
    a: View<f32, 2>,
    mut b: ViewMut<f32, 2>,
    #[local(TILE, TILE)] mut tile: ViewMut<f32, 2>,
) {
    let ([r, c], [tile_row, tile_col]) = (it.local_id(), it.group_id());
    if let Some(&value) = a.get(it.global_id()) {
        tile[[r, c]] = value;
    }
    it.barrier();
    if let Some(slot) = b.get_mut([tile_col * TILE + r, tile_row * TILE + c]) {
        *slot = tile[[c, r]];
    }
}
