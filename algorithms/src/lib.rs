//! Reduce, scan, sort and compact, as [Precast](precast) kernels.
//!
//! Each function takes the device first, then host memory, buffers or parts. It gives the same bits on every run, and
//! on every CPU and thread count.
//!
//! ```
//! use precast::{Device, op};
//! use precast_algorithms::{reduce, scan, sort};
//!
//! let (device, mut x) = (Device::cpu(), [3_u32, 1, 2]);
//! sort(&device, &mut x)?;
//! scan(&device, op::Add, &mut x)?;
//! assert_eq!((x, reduce(&device, op::Max, &x)?), ([1, 3, 6], 6));
//! # Ok::<(), precast::Error>(())
//! ```
//!
//! They are compiled for `u32`, `i32`, `u64`, `i64`, `f32` and `f64`, with [`op::Add`], [`op::Min`] and [`op::Max`].
//! [`instantiate!`] adds others.

#![warn(missing_docs)]

mod compact;
mod errors;
mod reduce;
mod resident;
mod scan;
mod sort;

pub use compact::compact;
pub use precast::op;
pub use reduce::reduce;
pub use scan::{scan, scan_exclusive};
pub use sort::{Bits, Key, sort, sort_by_key};

// A kernel for one kind of device returns at once on the other, which spares compiling it there. The checked device runs both.
use precast::__macro_support::{is_for_cpu, is_for_gpus};

/// What [`instantiate!`] names.
#[doc(hidden)]
pub mod kernels {
    pub use crate::compact::{copy_kept, copy_kept_together};
    pub use crate::reduce::combine_all;
    pub use crate::scan::{chunks::scan_chunks, tiles::scan_tiles};
    pub use crate::sort::kernels::*;
    pub use precast::instantiate;
}

/// Compiles algorithms for more types and operators. It goes into any kernel crate of the program.
///
/// ```text
/// precast_algorithms::instantiate!(reduce<Bounds, Union>, scan<u16, op::Add>, sort<i16>, compact<Particle>);
/// ```
///
/// `scan` covers [`scan_exclusive`], and `sort` covers [`sort_by_key`]. A type to sort by implements [`Key`].
#[macro_export]
macro_rules! instantiate {
    ($($algorithm:ident<$($argument:ty),+>),* $(,)?) => {
        $($crate::instantiate!(@$algorithm $($argument),+);)*
    };
    (@reduce $element:ty, $op:ty) => {
        $crate::kernels::instantiate!($crate::kernels::combine_all<$element, $op>);
    };
    (@scan $element:ty, $op:ty) => {
        $crate::kernels::instantiate!(
            $crate::kernels::scan_chunks<$element, $op>,
            $crate::kernels::scan_tiles<$element, $op>,
        );
    };
    (@compact $element:ty) => {
        $crate::kernels::instantiate!(
            $crate::kernels::copy_kept<$element>,
            $crate::kernels::copy_kept_together<$element>,
        );
    };
    (@sort $key:ty) => {
        $crate::kernels::instantiate!(
            $crate::kernels::recode<$key>,
            $crate::kernels::count_buckets<<$key as $crate::Key>::Bits>,
            $crate::kernels::count_digits<<$key as $crate::Key>::Bits>,
        );
        $crate::instantiate!(@pairs <$key as $crate::Key>::Bits, 0 4 8);
    };
    (@pairs $bits:ty, $($value_bytes:literal)+) => {$(
        $crate::kernels::instantiate!(
            $crate::kernels::fill_buckets<$bits, $value_bytes>,
            $crate::kernels::sort_buckets<$bits, $value_bytes>,
            $crate::kernels::scatter_digits<$bits, { $value_bytes / 4 }>,
        );
    )+};
    (@$($other:tt)*) => {
        ::core::compile_error!("expected `reduce<T, Op>`, `scan<T, Op>`, `sort<T>` or `compact<T>`");
    };
}
