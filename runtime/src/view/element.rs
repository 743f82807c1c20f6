//! The only ways from an element's address to the element.
//!
//! The compiler must see each reference being made, and the checked device each access.

use crate::target::{Line, place, referent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    AtomicLoad,
    AtomicStore,
    AtomicUpdate,
}

/// # Safety
///
/// `element` must be one of a view.
#[inline(always)]
#[track_caller]
pub unsafe fn value<T: Copy>(element: *const T) -> T {
    Line::of_caller().accesses(element, Access::Read);
    // SAFETY: the caller vouches for the element.
    unsafe { *place(element, Access::Read) }
}

/// # Safety
///
/// `element` must be one of a view that is borrowed for `'a`.
#[inline(always)]
pub unsafe fn shared<'a, T>(element: *const T, line: Line) -> &'a T {
    line.accesses(element, Access::Read);
    // SAFETY: the caller vouches for the element.
    unsafe { &*referent(place(element, Access::Read)) }
}

/// # Safety
///
/// `element` must be one of a `ViewMut` that is borrowed mutably for `'a`.
#[inline(always)]
#[track_caller]
pub unsafe fn exclusive<'a, T>(element: *const T) -> &'a mut T {
    Line::of_caller().accesses(element, Access::Write);
    // SAFETY: the caller vouches for the element.
    unsafe { &mut *referent(place(element, Access::Write)) }
}
