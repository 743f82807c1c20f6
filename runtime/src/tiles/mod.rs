//! A launch's range as tiles, and which of them need no checks. Every device cuts it up this way.

pub mod chunks;
pub mod interior;
pub mod tile;
pub mod units;

use crate::axes::widen;
use crate::range::Grid;
use precast_abi::{Arg, Launch, ProveFn, Tile};
use std::marker::PhantomData;
use units::Units;

/// Every tile passed to its methods counts `units`, lies within them, and is not empty.
pub struct Tiles<'a> {
    pub rank: usize,
    pub units: Units,
    pub launch: Launch,
    proof: ProveFn,
    args: PhantomData<&'a [Arg]>,
}

/// A tile that the kernel's own proof has accepted.
pub struct Proved(Tile);

impl Proved {
    pub fn tile(&self) -> &Tile {
        &self.0
    }

    /// A proof holds for every part of its tile.
    pub fn within(&self, other: &Tile) -> Option<Self> {
        tile::intersection(other, &self.0).map(Self)
    }
}

impl<'a> Tiles<'a> {
    /// # Safety
    ///
    /// The proof must be that of a kernel of rank `N` that takes `args`.
    #[inline(always)]
    pub unsafe fn new<const N: usize>(
        grid: &Grid<N>,
        args: &'a [Arg],
        proof: ProveFn,
        are_groups: bool,
    ) -> Self {
        Self {
            rank: N,
            units: Units::new(grid, are_groups),
            launch: Launch {
                args: args.as_ptr(),
                start: widen(grid.start, 0),
                extent: widen(grid.extent, 1),
                group_size: widen(grid.group, 1),
                print: crate::print::print_message,
            },
            proof,
            args: PhantomData,
        }
    }

    #[inline]
    pub fn prove(&self, tile: &Tile) -> Option<Proved> {
        // SAFETY: `new` vouches for the launch.
        let prove = |items: &Tile| unsafe { (self.proof)(&self.launch, items) };
        self.with_items(tile, prove).then_some(Proved(*tile))
    }

    /// The units without padding.
    pub fn full_units(&self) -> Option<Tile> {
        self.units.full(&self.launch)
    }

    #[inline(always)]
    pub fn with_items<R>(&self, tile: &Tile, user: impl FnOnce(&Tile) -> R) -> R {
        self.units.with_items(&self.launch, tile, user)
    }
}
