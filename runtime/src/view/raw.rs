//! Addresses in a dense row-major array, for both kinds of view.

use super::axis;
use crate::Error;
use crate::axes::{check_length, each_axis, widen};
use crate::target::Origin;
use precast_abi::Arg;
use std::ops::{Bound, RangeBounds};

/// It points to as many elements as its shape has, and the shape has passed
/// [`element_count`](crate::axes::element_count). So each method's address is an element's.
/// In a part of a driver's memory it is an offset instead, and is only cut.
pub(crate) struct Raw<T, const N: usize> {
    pub data: *const T,
    pub shape: [usize; N],
    pub origin: Origin,
}

impl<T, const N: usize> Clone for Raw<T, N> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const N: usize> Copy for Raw<T, N> {}

// SAFETY: it is only an address. The views' markers decide which threads may follow it.
unsafe impl<T, const N: usize> Send for Raw<T, N> {}
// SAFETY: as for `Send`.
unsafe impl<T, const N: usize> Sync for Raw<T, N> {}

impl<T, const N: usize> Raw<T, N> {
    #[inline(always)]
    pub fn new(data: *const T, shape: [usize; N], origin: Origin) -> Self {
        Self {
            data,
            shape,
            origin,
        }
    }

    /// The argument for a launch on these elements.
    #[inline(always)]
    pub fn lower(&self) -> Arg {
        Arg {
            data: self.data.cast_mut().cast(),
            shape: widen(self.shape, 0),
            memory: Arg::HOST,
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        let mut count = 1;
        each_axis!(k in N => { count *= self.shape[k] });
        count
    }

    #[inline(always)]
    pub fn contains(&self, index: &[usize; N]) -> bool {
        each_axis!(k in N => {
            if index[k] >= self.shape[k] {
                return false;
            }
        });
        true
    }

    /// # Safety
    ///
    /// The index must be within the shape.
    #[inline(always)]
    pub unsafe fn unchecked(&self, index: &[usize; N]) -> *const T {
        // Unless LLVM is told that nothing wraps, it tests the reference in an `Option` for null.
        let mut position = 0_usize;
        // SAFETY: the position of an index within the shape is below the number of elements.
        unsafe {
            each_axis!(k in N => { position = (position * self.shape[k]).unchecked_add(index[k]) });
            self.data.add(position)
        }
    }

    #[inline(always)]
    #[track_caller]
    pub fn checked(&self, index: &[usize; N]) -> *const T {
        each_axis!(k in N => { axis::check(index[k], self.shape[k]) });
        // SAFETY: every axis was checked.
        unsafe { self.unchecked(index) }
    }

    /// Like [`Self::unchecked`], but a debug build of the host catches a broken promise.
    ///
    /// # Safety
    ///
    /// The index must be within the shape.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn promised(&self, index: &[usize; N]) -> *const T {
        if cfg!(all(debug_assertions, not(precast_device))) {
            self.checked(index)
        } else {
            // SAFETY: the caller promises that the index is within the shape.
            unsafe { self.unchecked(index) }
        }
    }

    #[inline(always)]
    #[track_caller]
    pub fn offset(&self, mut at: [usize; N], by: [isize; N]) -> *const T {
        each_axis!(k in N => { at[k] = at[k].wrapping_add(by[k] as usize) });
        self.checked(&at)
    }

    #[inline(always)]
    #[track_caller]
    pub fn clamped(&self, mut at: [usize; N], by: [isize; N]) -> *const T {
        each_axis!(k in N => { at[k] = axis::clamp(at[k], by[k], self.shape[k]) });
        // SAFETY: `clamp` returns an index below the length.
        unsafe { self.unchecked(&at) }
    }

    #[inline(always)]
    #[track_caller]
    pub fn wrapped(&self, mut at: [usize; N], by: [isize; N]) -> *const T {
        each_axis!(k in N => { at[k] = axis::wrap(at[k], by[k], self.shape[k]) });
        // SAFETY: `wrap` returns an index below the length.
        unsafe { self.unchecked(&at) }
    }
}

/// The cuts. Each gives some of the same elements.
impl<T, const N: usize> Raw<T, N> {
    /// `M` is one less than `N`.
    #[inline(always)]
    #[track_caller]
    pub fn row<const M: usize>(&self, index: usize) -> Raw<T, M> {
        axis::check(index, self.shape[0]);
        let mut shape = [0; M];
        each_axis!(k in M => { shape[k] = self.shape[k + 1] });
        Raw::new(self.start_of(index), shape, self.origin)
    }

    #[inline(always)]
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Self {
        // No axis is as long as a bound that saturates.
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.shape[0],
        };
        let mut shape = self.shape;
        shape[0] = axis::check_range(start, end, shape[0]);
        Self::new(self.start_of(start), shape, self.origin)
    }

    /// `row` is at most the extent of the first axis.
    #[inline(always)]
    fn start_of(&self, row: usize) -> *const T {
        let mut before = row;
        each_axis!(k in N => { if k > 0 { before *= self.shape[k] } });
        match cfg!(precast_device) {
            // SAFETY: it lies within the elements, or at their end.
            true => unsafe { self.data.add(before) },
            false => self.data.wrapping_add(before),
        }
    }

    #[inline(always)]
    pub fn flat(&self) -> Raw<T, 1> {
        Raw::new(self.data, [self.len()], self.origin)
    }

    #[inline]
    pub fn reshape<const M: usize>(&self, shape: [usize; M]) -> Result<Raw<T, M>, Error> {
        check_length(shape, self.len())?;
        Ok(Raw::new(self.data, shape, self.origin))
    }

    #[inline]
    #[track_caller]
    pub fn cast<U>(&self) -> Result<Raw<U, 1>, Error> {
        let (data, bytes) = (self.exposed() as *const U, self.len() * size_of::<T>());
        let (name, size, align) = (std::any::type_name::<U>(), size_of::<U>(), align_of::<U>());
        match bytes.checked_rem(size) {
            // An empty `Vec` has no place, and any alignment.
            Some(0) if bytes == 0 => Ok(Raw::new(std::ptr::dangling(), [0], self.origin)),
            Some(0) if data.is_aligned() => Ok(Raw::new(data, [bytes / size], self.origin)),
            Some(0) => Err(Error::invalid(format_args!(
                "the elements are not aligned to the {align} bytes that `{name}` needs; cut them at a multiple of that, or copy them"
            ))),
            _ => Err(Error::invalid(format_args!(
                "{bytes} bytes are not a whole number of `{name}`, which has {size}"
            ))),
        }
    }

    /// The start of the elements, for accesses that don't go by them one at a time.
    #[inline(always)]
    #[track_caller]
    pub fn exposed(&self) -> *const T {
        self.origin.expose(self.data, self.len())
    }
}
