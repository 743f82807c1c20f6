//! Fits a kernel whose items are independent to the loops that will run it.

mod collapse;
mod deferred_sums;
mod delinearise;
mod early_loads;
mod flatten;
mod fold_rows;
mod interchange;
mod packing;
mod pair_products;
mod reroll;
mod reroll_sums;
mod spread;
mod unroll_and_jam;

pub use collapse::{collapse, join_rows};
pub use delinearise::{delinearise, locate_in_segment};
pub use flatten::{Flat, flatten};
pub use fold_rows::fold_rows;
pub use interchange::interchange;
pub use packing::{PANEL_BYTES, Packing, pack};
pub use reroll::reroll;
pub use spread::{Spread, spread_loops};
pub use unroll_and_jam::unroll_and_jam;

use super::ir::Function;

/// A body that runs several rows.
#[derive(Clone)]
pub struct Rows {
    pub f: Function,
    pub count: usize,
    /// Whether it runs one item, and its last id counts through them all from 0. If not, it runs one of each row.
    pub is_folded: bool,
}

/// What the passes here have found, for the loops.
#[derive(Clone, Default)]
pub struct Tiling {
    /// How many fields an item has, if the body runs only one. See [`reroll`].
    pub fields: Option<usize>,
    pub flat: Option<Flat>,
    pub rows: Option<Rows>,
    /// For the body that runs one row, and for the one that runs several.
    pub spread: [Option<Spread>; 2],
    /// For the body that runs the most rows.
    pub packing: Option<Packing>,
    /// Returns the divisor, if the body's local and group ids stand for a remainder and a quotient.
    pub segment_width: Option<Function>,
    /// For each axis but the last, returns whether a step along it is one past the end of a row, which has the
    /// length that is carried in.
    pub continuations: Vec<Function>,
}

impl Tiling {
    /// The body that runs several rows, or else `single`.
    pub fn tallest<'a>(&'a self, single: &'a Function) -> &'a Function {
        self.rows.as_ref().map_or(single, |rows| &rows.f)
    }

    /// Those two bodies, unless the rows are folded.
    pub fn bodies<'a>(&'a self, single: &'a Function) -> [Option<&'a Function>; 2] {
        [
            Some(single),
            self.rows
                .as_ref()
                .filter(|rows| !rows.is_folded)
                .map(|rows| &rows.f),
        ]
    }
}
