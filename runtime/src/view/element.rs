//! The only ways from an element's address to the element.
//!
//! The compiler must see each reference being made, and the checked device each access. Every
//! function here needs the address of an element that may be accessed like that, for `'a`.

use crate::target::{Line, referent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    AtomicLoad,
    AtomicStore,
    AtomicUpdate,
}

#[inline(always)]
#[track_caller]
pub unsafe fn value<T: Copy>(element: *const T) -> T {
    Line::of_caller().accesses(element, Access::Read);
    // SAFETY: the caller vouches for the element.
    unsafe { *element }
}

#[inline(always)]
pub unsafe fn shared<'a, T>(element: *const T, line: Line) -> &'a T {
    line.accesses(element, Access::Read);
    // SAFETY: the caller vouches for the element.
    unsafe { &*referent(element) }
}

#[inline(always)]
#[track_caller]
pub unsafe fn exclusive<'a, T>(element: *const T) -> &'a mut T {
    Line::of_caller().accesses(element, Access::Write);
    // SAFETY: the caller vouches for the element.
    unsafe { &mut *referent(element) }
}
