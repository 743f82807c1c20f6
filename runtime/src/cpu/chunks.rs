//! Cuts a range into tiles of about equal size, numbered in row-major order.

use super::tile;
use precast_abi::{Axes, MAX_RANK, Tile};

/// Only one axis is cut into runs. A chunk is one item thick on the axes before that one, and
/// whole on those after it. So its rows are as long as can be, and its items are consecutive.
pub struct Chunks<'a> {
    whole: &'a Tile,
    axis: usize,
    /// The length of a run.
    length: usize,
    /// How many chunks there are along each axis, up to `axis`.
    counts: Axes,
}

impl<'a> Chunks<'a> {
    /// Chunks of at most `items` items, except that rows are cut at multiples of `granule`.
    pub fn new(whole: &'a Tile, rank: usize, items: usize, granule: usize) -> Self {
        let (mut axis, mut most) = (rank - 1, items);
        while axis > 0 && most >= tile::extent(whole, axis) {
            most /= tile::extent(whole, axis);
            axis -= 1;
        }
        let extent = tile::extent(whole, axis);
        let granule = if axis == rank - 1 { granule } else { 1 };
        // Even runs, rather than full ones and a short remainder.
        let even = extent.div_ceil(extent.div_ceil(most));
        let length = even.checked_next_multiple_of(granule).unwrap_or(extent);

        let mut counts = [1; MAX_RANK];
        for (outer, count) in counts[..axis].iter_mut().enumerate() {
            *count = tile::extent(whole, outer);
        }
        counts[axis] = extent.div_ceil(length);
        Self {
            whole,
            axis,
            length,
            counts,
        }
    }

    pub fn count(&self) -> usize {
        self.counts.iter().product()
    }

    pub fn get(&self, mut index: usize) -> Tile {
        assert!(index < self.count());
        let mut chunk = *self.whole;
        let mut length = self.length;
        for axis in (0..=self.axis).rev() {
            let position = match axis {
                0 => index,
                _ => {
                    let position = index % self.counts[axis];
                    index /= self.counts[axis];
                    position
                }
            };
            chunk.start[axis] += position * length;
            chunk.end[axis] = chunk.start[axis] + length.min(tile::extent(&chunk, axis));
            length = 1;
        }
        chunk
    }
}
