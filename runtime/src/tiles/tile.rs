//! Geometry of tiles. Past the launch's rank, every tile here spans `0..1`.

use precast_abi::{MAX_RANK, Tile};
use std::array;

pub fn extent(tile: &Tile, axis: usize) -> usize {
    tile.end[axis] - tile.start[axis]
}

/// The units that lie in both, if there are any.
pub fn intersection(a: &Tile, b: &Tile) -> Option<Tile> {
    let start = array::from_fn(|axis| a.start[axis].max(b.start[axis]));
    let end = array::from_fn(|axis| a.end[axis].min(b.end[axis]));
    let overlap = (0..MAX_RANK).all(|axis| start[axis] < end[axis]);
    overlap.then_some(Tile { start, end })
}

/// Visits tiles that together are `outer` without `inner`, which lies within it.
///
/// There are at most two for each axis. The outer axes go first, so that most keep whole rows.
pub fn for_each_slab<E>(
    outer: &Tile,
    inner: &Tile,
    mut visit: impl FnMut(&Tile) -> Result<(), E>,
) -> Result<(), E> {
    let mut slab = *outer;
    for axis in 0..MAX_RANK {
        let before = (outer.start[axis], inner.start[axis]);
        let after = (inner.end[axis], outer.end[axis]);
        for (start, end) in [before, after] {
            if start < end {
                (slab.start[axis], slab.end[axis]) = (start, end);
                visit(&slab)?;
            }
        }
        (slab.start[axis], slab.end[axis]) = (inner.start[axis], inner.end[axis]);
    }
    Ok(())
}
