//! Accesses in compiled kernels, and on a host without the checked device.

use crate::view::Access;

/// The line that makes an access. Nothing looks for races, so none is kept.
#[derive(Clone, Copy, Debug)]
pub struct Line;

impl Line {
    #[inline(always)]
    pub fn of_caller() -> Self {
        Self
    }

    #[inline(always)]
    pub fn accesses<T>(self, _: *const T, _: Access) {}
}

/// Where an element is for now. Only the checked device moves any.
///
/// # Safety
///
/// It must be an element of a view that allows the access.
#[inline(always)]
pub unsafe fn place<T>(element: *const T, _: Access) -> *const T {
    element
}
