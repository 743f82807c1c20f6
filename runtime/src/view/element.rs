//! The only ways from an element's address to the element.
//!
//! The compiler must see each reference being made, and the checked device each access.

use crate::target::{Line, Origin, referent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Makes a `&T`.
    Read,
    /// Reads the value, and leaves no reference.
    Copy,
    /// Makes a `&mut T`.
    Write,
    AtomicLoad,
    AtomicStore,
    AtomicUpdate,
}

/// # Safety
///
/// `element` must be one of a view that has this origin.
#[inline(always)]
#[track_caller]
pub unsafe fn value<T: Copy>(origin: Origin, element: *const T) -> T {
    Line::of_caller().accesses(element, Access::Copy);
    // SAFETY: the caller vouches for the element.
    unsafe { *origin.place(element, Access::Copy) }
}

/// # Safety
///
/// `element` must be one of a view that has this origin and is borrowed for `'a`.
#[inline(always)]
pub unsafe fn shared<'a, T>(origin: Origin, element: *const T, line: Line) -> &'a T {
    line.accesses(element, Access::Read);
    // SAFETY: the caller vouches for the element.
    unsafe { &*referent(origin.place(element, Access::Read)) }
}

/// # Safety
///
/// `element` must be one of a `ViewMut` that has this origin and is borrowed mutably for `'a`.
#[inline(always)]
#[track_caller]
pub unsafe fn exclusive<'a, T>(origin: Origin, element: *const T) -> &'a mut T {
    Line::of_caller().accesses(element, Access::Write);
    // SAFETY: the caller vouches for the element.
    unsafe { &mut *referent(origin.place(element, Access::Write)) }
}
