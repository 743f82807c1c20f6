//! Arrays with one number per axis.

use crate::Error;
use precast_abi::{Axes, MAX_RANK};

/// Repeats a block for each axis below a rank.
///
/// Kernels reach the compiler unoptimised, and a loop there would have to be unrolled again at
/// every use. The branches on constants leave no trace.
macro_rules! each_axis {
    ($axis:ident in $rank:ident => $body:block) => {
        each_axis!($axis in $rank => $body, 0 1 2 3 4 5)
    };
    ($axis:ident in $rank:ident => $body:block, $($number:literal)*) => {
        $(if const { $rank > $number } {
            let $axis: usize = $number;
            $body
        })*
    };
}
pub(crate) use each_axis;

/// An index or a shape: `[usize; N]`, or a plain `usize` where `N` is 1.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an index or a shape of rank {N}",
    label = "expected `[usize; {N}]`"
)]
pub trait PerAxis<const N: usize> {
    /// The number for each axis.
    fn per_axis(self) -> [usize; N];
}

impl<const N: usize> PerAxis<N> for [usize; N] {
    #[inline(always)]
    fn per_axis(self) -> [usize; N] {
        self
    }
}

impl PerAxis<1> for usize {
    #[inline(always)]
    fn per_axis(self) -> [usize; 1] {
        [self]
    }
}

#[track_caller]
pub(crate) const fn assert_rank(rank: usize) {
    assert!(1 <= rank && rank <= MAX_RANK, "a rank is 1 to 6");
}

/// The array in the ABI's form, with `filler` past the rank.
#[inline(always)]
pub(crate) const fn widen<const N: usize>(values: [usize; N], filler: usize) -> Axes {
    let mut axes = [filler; MAX_RANK];
    each_axis!(axis in N => { axes[axis] = values[axis] });
    axes
}

/// The position of `index` in the row-major order of `shape`.
#[inline(always)]
pub(crate) fn row_major<const N: usize>(index: &[usize; N], shape: &[usize; N]) -> usize {
    let mut position = 0;
    each_axis!(axis in N => { position = position * shape[axis] + index[axis] });
    position
}

/// The product of the numbers, or `None` if it overflows.
#[inline]
pub(crate) const fn product<const N: usize>(values: [usize; N]) -> Option<usize> {
    let (mut product, mut overflowed) = (1_usize, false);
    each_axis!(axis in N => {
        if values[axis] == 0 {
            return Some(0);
        }
        let (next, overflow) = product.overflowing_mul(values[axis]);
        (product, overflowed) = (next, overflowed | overflow);
    });
    if overflowed { None } else { Some(product) }
}

/// The number of elements of a view or buffer.
///
/// Even an empty shape must be small enough, so that no product of its extents overflows.
#[inline]
pub(crate) fn element_count<const N: usize>(shape: [usize; N]) -> Result<usize, Error> {
    const { assert_rank(N) };
    match product(shape.map(|extent| extent.max(1))) {
        Some(bound) if bound <= isize::MAX as usize => Ok(shape.iter().product()),
        _ => Err(Error::invalid(format_args!(
            "the shape {shape:?} is too large"
        ))),
    }
}

/// Checks that data of this length has exactly the shape's elements.
#[inline]
pub(crate) fn check_length<const N: usize>(shape: [usize; N], length: usize) -> Result<(), Error> {
    match element_count(shape)? {
        count if count == length => Ok(()),
        count => Err(Error::invalid(format_args!(
            "the shape {shape:?} has {count} elements, but the data has {length}"
        ))),
    }
}
