//! What the tests of the CPU device share.

pub mod allocations;
mod fake;

pub use fake::{Call, Fake, Path};

use crate::tiles::tile;
use precast_abi::{MAX_RANK, Tile};
use std::time::{Duration, Instant};

/// A seeded xorshift generator.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

pub fn tile<const N: usize>(start: [usize; N], end: [usize; N]) -> Tile {
    Tile {
        start: crate::axes::widen(start, 0),
        end: crate::axes::widen(end, 1),
    }
}

pub fn contains(outer: &Tile, inner: &Tile) -> bool {
    tile::intersection(outer, inner) == Some(*inner)
}

pub fn volume(tile: &Tile) -> usize {
    let extents = (0..MAX_RANK).map(|axis| tile::extent(tile, axis));
    extents.product()
}

/// Waits for something that must happen. The limit only turns a hang into a failure.
#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "it never happened"
        );
        std::thread::sleep(Duration::from_micros(100));
    }
}
