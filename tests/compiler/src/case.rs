//! One function, both as plain Rust and as the body of a kernel.

use precast::{Device, Error};
use std::ops::Range;

/// What a case gets besides its id.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub x: &'a [u32],
    pub a: usize,
    pub b: usize,
}

/// Writes the result of each item of the range.
type Launcher = fn(&Device, Range<usize>, Input, &mut [u64]) -> Result<(), Error>;

pub struct Case {
    pub name: &'static str,
    /// The result of the item with this id.
    pub plain: fn(usize, Input) -> u64,
    pub launch: Launcher,
}

/// Defines `CASES`. Their bodies see the id and the fields of [`Input`] under the names given first.
macro_rules! cases {
    (|$i:ident, $x:ident, $a:ident, $b:ident| $($(#[$meta:meta])* $name:ident $body:block)*) => {
        $(
            $(#[$meta])*
            mod $name {
                #[allow(unused_imports, reason = "only some cases have helpers")]
                use super::*;
                use precast::prelude::*;

                #[allow(unused_variables, reason = "few cases need all")]
                pub fn plain($i: usize, $x: &[u32], $a: usize, $b: usize) -> u64 $body

                #[kernel]
                pub fn $name(it: Item<1>, x: &[u32], a: usize, b: usize, mut y: ViewMut<u64>) {
                    y[it.global_linear_id()] = plain(it.global_id()[0], x, a, b);
                }
            }
        )*

        pub const CASES: &[$crate::Case] = &[$($crate::Case {
            name: stringify!($name),
            plain: |i, input| $name::plain(i, input.x, input.a, input.b),
            launch: |device, range, input, y| {
                $name::$name(device, range, input.x, input.a, input.b, y)
            },
        }),*];
    };
}

/// Folds values into one, so that a change to any of them shows.
pub fn digest(values: impl IntoIterator<Item = u64>) -> u64 {
    let mix = |sum: u64, value: u64| sum.rotate_left(7).wrapping_mul(5) ^ value;
    values.into_iter().fold(1, mix)
}

/// The bits of a float, apart from a NaN's payload, which may vary.
pub fn bits(value: impl Into<f64>) -> u64 {
    let value = value.into();
    if value.is_nan() { 1 } else { value.to_bits() }
}
