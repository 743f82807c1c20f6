//! The pieces that a launch can't be cut within: its items, or its groups if their items work
//! together. The scheduler's tiles count units, and compiled code's tiles count items.

use crate::axes::widen;
use crate::range::Grid;
use precast_abi::{Code, Launch, Tile};
use std::array;

pub struct Units {
    pub whole: Tile,
    pub count: usize,
    /// The items of one unit, padding included.
    pub items: usize,
    are_groups: bool,
}

/// The multiples of units that run best.
#[derive(Clone, Copy)]
pub struct Grain {
    pub lanes: usize,
    pub step: usize,
    pub rows: usize,
}

impl Units {
    #[inline(always)]
    pub fn new<const N: usize>(grid: &Grid<N>, are_groups: bool) -> Self {
        let (start, end, count, items) = if are_groups {
            let groups = grid.groups();
            ([0; N], groups, groups.iter().product(), grid.group_items())
        } else {
            (grid.start, grid.end(), grid.items, 1)
        };
        let (start, end) = (widen(start, 0), widen(end, 1));
        Self {
            whole: Tile { start, end },
            count,
            items,
            are_groups,
        }
    }

    /// Lends `user` the items of a tile of units.
    #[inline(always)]
    pub fn with_items<R>(&self, launch: &Launch, tile: &Tile, user: impl FnOnce(&Tile) -> R) -> R {
        let items;
        user(if self.are_groups {
            let border = |axis: usize, group: usize| {
                launch.start[axis] + launch.extent[axis].min(group * launch.group_size[axis])
            };
            items = Tile {
                start: array::from_fn(|axis| border(axis, tile.start[axis])),
                end: array::from_fn(|axis| border(axis, tile.end[axis])),
            };
            &items
        } else {
            tile
        })
    }

    /// The units that have no padding, if there are any.
    pub fn full(&self, launch: &Launch) -> Option<Tile> {
        let mut full = self.whole;
        if self.are_groups {
            full.end = array::from_fn(|axis| launch.extent[axis] / launch.group_size[axis]);
        }
        (!full.end.contains(&0)).then_some(full)
    }

    pub fn grain(&self, code: &Code) -> Grain {
        // Each group is vectorised on its own.
        let multiple = |items| if self.are_groups { 1 } else { items };
        Grain {
            lanes: multiple(code.lanes),
            step: multiple(code.step),
            rows: multiple(code.rows),
        }
    }
}
