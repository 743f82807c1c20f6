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

/// Where a view comes from. Only the checked device needs to know.
#[derive(Clone, Copy, Debug)]
pub struct Origin;

impl Origin {
    pub const PLAIN: Self = Self;

    #[inline(always)]
    pub fn of_argument() -> Self {
        Self
    }

    #[inline(always)]
    pub fn of_borrowed<T>(_: &mut [T]) -> Self {
        Self
    }

    /// On this host no kernel's source runs.
    #[cfg(not(precast_device))]
    pub fn allows_atomics(self) -> bool {
        false
    }

    #[inline(always)]
    pub fn assert_may_be_launched_on(self) {}

    /// The start of so many elements, which are about to be used as a whole.
    #[inline(always)]
    pub fn expose<T>(self, start: *const T, _: usize) -> *const T {
        #[cfg(precast_device)]
        let start = crate::device_build::whole_referent(start);
        start
    }

    /// Where an element is for now. Only the checked device moves any.
    ///
    /// # Safety
    ///
    /// It must be an element of a view that has this origin and allows the access.
    #[inline(always)]
    pub unsafe fn place<T>(self, element: *const T, _: Access) -> *const T {
        element
    }
}
