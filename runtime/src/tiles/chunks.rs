//! Cuts a tile into chunks of about equal size, numbered in row-major order.

use super::tile;
use precast_abi::{Axes, MAX_RANK, Tile};
use std::array;

/// One axis is cut into runs. A chunk is as thin as it may be on the axes before that one, and
/// whole on those after it. So its rows are as long as can be.
pub struct Chunks<'a> {
    whole: &'a Tile,
    /// The axis that is cut into runs.
    axis: usize,
    /// A chunk's extents, up to `axis`.
    lengths: Axes,
    /// How many chunks there are along each axis.
    counts: Axes,
}

impl<'a> Chunks<'a> {
    /// Chunks of at most `size` units, except that rows are cut at multiples of `step`, and the
    /// axis before them at multiples of `rows`.
    pub fn new(whole: &'a Tile, rank: usize, size: usize, step: usize, rows: usize) -> Self {
        let mut lengths = [1; MAX_RANK];
        lengths[rank - 1] = step;
        let mut most = size;
        if rank > 1 {
            lengths[rank - 2] = rows;
        }
        let mut axis = rank - 1;
        while axis > 0 && most >= tile::extent(whole, axis) {
            most /= tile::extent(whole, axis);
            axis -= 1;
        }
        if axis > 0 {
            most = most.div_ceil(lengths[axis - 1].min(tile::extent(whole, axis - 1)));
        }
        let extent = tile::extent(whole, axis);
        // Even runs, rather than full ones and a short remainder.
        let even = extent.div_ceil(extent.div_ceil(most));
        let length = even.checked_next_multiple_of(lengths[axis]);
        lengths[axis] = length.unwrap_or(extent);

        let counts = array::from_fn(|k| match k <= axis {
            true => tile::extent(whole, k).div_ceil(lengths[k]),
            false => 1,
        });
        Self {
            whole,
            axis,
            lengths,
            counts,
        }
    }

    pub fn count(&self) -> usize {
        self.counts.iter().product()
    }

    pub fn get(&self, mut index: usize) -> Tile {
        assert!(index < self.count());
        let mut chunk = *self.whole;
        for axis in (0..=self.axis).rev() {
            let position = match axis {
                0 => index,
                _ => {
                    let position = index % self.counts[axis];
                    index /= self.counts[axis];
                    position
                }
            };
            let length = self.lengths[axis];
            chunk.start[axis] += position * length;
            chunk.end[axis] = chunk.start[axis] + length.min(tile::extent(&chunk, axis));
        }
        chunk
    }
}
