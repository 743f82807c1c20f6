//! Leaves only the integer types and operations that SPIR-V has.
//!
//! [`expand`] spells the rarer operations with the basic ones, at any width. Of the basic ones,
//! [`widen`] takes odd widths to the next power of two, and [`halve`] cuts 128 bits in two.

mod counts;
mod expand;
mod halve;
mod narrow;
mod widen;

use crate::compiler::ir::{self, Function};
pub use counts::count_in_words;
pub use expand::expand;
pub use narrow::narrow;

/// `f` is expanded.
pub fn legalise(f: &Function) -> Function {
    let f = widen::widen(f);
    match f.values().any(|value| f.ty(value).bits() > 64) {
        true => ir::retype(&f, &halve::Halves(&f)),
        false => f,
    }
}
