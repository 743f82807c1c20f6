//! What a kernel's operations become in the device build: plain Rust over the compiler's intrinsics.
//!
//! This code reaches the compiler unoptimised, and is inlined at every use. So it avoids iterators,
//! and writes out the loops around intrinsics, which LLVM may not copy.

mod concurrent;
pub mod group;
mod in_order;
pub mod intrinsics;
mod pool;
pub mod sub_group;
mod words;

use crate::axes::each_axis;
pub use crate::untracked::{Line, Origin};
use intrinsics::{precast_element, precast_query};
use precast_abi::Query;
use precast_abi::intrinsics::ALL_ELEMENTS;
use std::sync::atomic::{self, Ordering};

/// The answer for each axis.
#[inline(always)]
pub fn ask<const N: usize>(query: Query, param: usize) -> [usize; N] {
    let mut answers = [0; N];
    each_axis!(axis in N => { answers[axis] = precast_query(query, param, axis) });
    answers
}

#[inline(always)]
pub fn local_linear_id() -> usize {
    precast_query(Query::LocalLinearId, 0, 0)
}

#[inline(always)]
pub fn sub_group_width() -> usize {
    precast_query(Query::SubGroupWidth, 0, 0)
}

#[inline(always)]
pub fn lane(width: usize) -> usize {
    precast_query(Query::Lane, width, 0)
}

#[inline(always)]
pub fn fence() {
    atomic::fence(Ordering::SeqCst);
}

/// The address from which to make a reference to an element.
#[inline(always)]
pub fn referent<T>(element: *const T) -> *mut T {
    let (size, align) = const { (size_of::<T>(), align_of::<T>()) };
    precast_element(element as *mut u8, size, align, pool::vacant_slot) as *mut T
}

/// The same for all elements of a view.
#[inline(always)]
pub fn whole_referent<T>(start: *const T) -> *const T {
    precast_element(start as *mut u8, ALL_ELEMENTS, 1, pool::vacant_slot) as *const T
}

/// Whether this form of the kernel is the CPU's machine code.
#[inline(always)]
pub fn is_for_cpu() -> bool {
    !is_for_gpus()
}

/// Whether it is SPIR-V or PTX.
#[inline(always)]
pub fn is_for_gpus() -> bool {
    intrinsics::precast_is_concurrent()
}
