//! Borrowed arrays of rank 1 to 6.
//!
//! In a kernel other items may write a `ViewMut` and its parts at any time, and the compiler keeps that
//! safe only for references to single elements. So it refuses a slice of them.

mod axis;
mod element;
mod iter;
mod raw;
#[cfg(test)]
mod tests;

pub(crate) use element::Access;
pub use iter::Iter;
pub(crate) use raw::Raw;

use crate::axes::check_length;
use crate::cuts::{exclusive_cuts, shared_cuts};
use crate::target::{Line, Origin};
use crate::{Error, PerAxis};
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A read-only, dense, row-major array of rank `N`.
///
/// It is indexed by `[usize; N]`, or by `usize` where `N` is 1, and each axis is checked.
///
/// ```
/// let grid = precast::View::new(&[1, 2, 3, 4, 5, 6], [2, 3])?;
/// assert_eq!(grid[[1, 0]], 4);
/// assert_eq!(grid.wrapped([1, 0], [0, -1]), 6);
/// # Ok::<(), precast::Error>(())
/// ```
pub struct View<'a, T, const N: usize = 1> {
    pub(crate) raw: Raw<T, N>,
    borrow: PhantomData<&'a [T]>,
}

/// A writable, dense, row-major array of rank `N`. In a kernel, all items share it.
///
/// It is indexed like a [`View`]. Items that race on an element leave an unspecified value there,
/// and nothing worse. On the host it is as exclusive as a `&mut [T]`:
///
/// ```compile_fail,E0499
/// let mut data = [0; 4];
/// let mut grid = precast::ViewMut::new(&mut data, [2, 2]).unwrap();
/// let (mut first, mut again) = (grid.row_mut(0), grid.row_mut(0));
/// first[0] = again[0];
/// ```
pub struct ViewMut<'a, T, const N: usize = 1> {
    pub(crate) raw: Raw<T, N>,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T, const N: usize> View<'a, T, N> {
    /// Views `data` in this shape.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) unless the shape has exactly as many
    /// elements as `data`.
    #[inline]
    pub fn new(data: &'a [T], shape: impl PerAxis<N>) -> Result<Self, Error> {
        let shape = shape.per_axis();
        check_length(shape, data.len())?;
        // SAFETY: the elements are borrowed for `'a`, and fit the shape.
        Ok(unsafe { Self::from_raw(Raw::new(data.as_ptr(), shape, Origin::PLAIN)) })
    }

    /// All elements, in row-major order.
    ///
    /// In a kernel, it is a build error if the view is a part of a [`ViewMut`] parameter.
    #[inline(always)]
    #[track_caller]
    pub fn as_slice(&self) -> &'a [T] {
        // SAFETY: the elements are borrowed for `'a`, and `exposed` sees to it that nothing writes them.
        unsafe { &*std::ptr::slice_from_raw_parts(self.raw.exposed(), self.raw.len()) }
    }

    /// # Safety
    ///
    /// The elements must be borrowed for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn from_raw(raw: Raw<T, N>) -> Self {
        let borrow = PhantomData;
        Self { raw, borrow }
    }
}

impl<'a, T, const N: usize> ViewMut<'a, T, N> {
    /// Views `data` in this shape.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) unless the shape has exactly as many
    /// elements as `data`.
    #[inline]
    pub fn new(data: &'a mut [T], shape: impl PerAxis<N>) -> Result<Self, Error> {
        let shape = shape.per_axis();
        check_length(shape, data.len())?;
        let origin = Origin::of_borrowed(data);
        // SAFETY: the elements are borrowed mutably for `'a`, and fit the shape.
        Ok(unsafe { Self::from_raw(Raw::new(data.as_mut_ptr(), shape, origin)) })
    }

    /// # Safety
    ///
    /// The elements must be borrowed mutably for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn from_raw(raw: Raw<T, N>) -> Self {
        let borrow = PhantomData;
        Self { raw, borrow }
    }

    /// # Safety
    ///
    /// The elements must lie within this view's, and nothing else may use them while the result lasts.
    #[inline(always)]
    unsafe fn with_mut<U, const M: usize>(&self, raw: Raw<U, M>) -> ViewMut<'_, U, M> {
        // SAFETY: the caller's promise.
        unsafe { ViewMut::from_raw(raw) }
    }

    /// The same elements, read-only.
    #[inline(always)]
    pub fn view(&self) -> View<'_, T, N> {
        // SAFETY: the result borrows `self`.
        unsafe { View::from_raw(self.raw) }
    }

    /// The same elements for a shorter time, after which `self` can be used again.
    #[inline(always)]
    pub fn reborrow(&mut self) -> ViewMut<'_, T, N> {
        // SAFETY: the result borrows `self` mutably.
        unsafe { ViewMut::from_raw(self.raw) }
    }

    /// The element at `index`, or `None` if that is out of bounds on any axis.
    #[inline(always)]
    #[track_caller]
    pub fn get_mut(&mut self, index: impl PerAxis<N>) -> Option<&mut T> {
        let index = index.per_axis();
        if !self.raw.contains(&index) {
            return None;
        }
        // SAFETY: the index is within the shape, and the result borrows `self` mutably.
        Some(unsafe { element::exclusive(self.raw.origin, self.raw.unchecked(&index)) })
    }

    /// The element at `index`, without a bounds check.
    ///
    /// # Safety
    ///
    /// The index must be within the shape on every axis.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn get_unchecked_mut(&mut self, index: impl PerAxis<N>) -> &mut T {
        // SAFETY: the caller vouches for the index, and the result borrows `self` mutably.
        unsafe { element::exclusive(self.raw.origin, self.raw.promised(&index.per_axis())) }
    }
}

/// What both views can do. References to elements live for `$borrow`, during which the view
/// allows no writes.
macro_rules! reading {
    ($view:ident<$a:lifetime>, $borrow:lifetime) => {
        impl<$a, T, const N: usize> $view<$a, T, N> {
            /// # Safety
            ///
            /// The elements must lie within this view's.
            #[inline(always)]
            unsafe fn with<U, const M: usize>(&self, raw: Raw<U, M>) -> View<$borrow, U, M> {
                // SAFETY: the caller's promise.
                unsafe { View::from_raw(raw) }
            }

            /// The element at `index`, or `None` if that is out of bounds on any axis.
            #[inline(always)]
            #[track_caller]
            pub fn get(&self, index: impl PerAxis<N>) -> Option<&$borrow T> {
                let index = index.per_axis();
                if !self.raw.contains(&index) {
                    return None;
                }
                // SAFETY: the index is within the shape.
                Some(unsafe {
                    element::shared(self.raw.origin, self.raw.unchecked(&index), Line::of_caller())
                })
            }

            /// The element at `index`, without a bounds check.
            ///
            /// # Safety
            ///
            /// The index must be within the shape on every axis.
            #[inline(always)]
            #[track_caller]
            pub unsafe fn get_unchecked(&self, index: impl PerAxis<N>) -> &$borrow T {
                let (index, line) = (index.per_axis(), Line::of_caller());
                // SAFETY: the caller vouches for the index.
                unsafe { element::shared(self.raw.origin, self.raw.promised(&index), line) }
            }
        }

        impl<T: Copy, const N: usize> $view<'_, T, N> {
            /// The element at `at + by`. It panics past an edge.
            #[inline(always)]
            #[track_caller]
            pub fn offset(&self, at: impl PerAxis<N>, by: [isize; N]) -> T {
                // SAFETY: `Raw` returns the address of an element.
                unsafe { element::value(self.raw.origin, self.raw.offset(at.per_axis(), by)) }
            }

            /// The element nearest to `at + by`. It panics only if the view is empty.
            #[inline(always)]
            #[track_caller]
            pub fn clamped(&self, at: impl PerAxis<N>, by: [isize; N]) -> T {
                // SAFETY: `Raw` returns the address of an element.
                unsafe { element::value(self.raw.origin, self.raw.clamped(at.per_axis(), by)) }
            }

            /// The element at `at + by`, with each axis periodic. It panics only if the view is
            /// empty.
            #[inline(always)]
            #[track_caller]
            pub fn wrapped(&self, at: impl PerAxis<N>, by: [isize; N]) -> T {
                // SAFETY: `Raw` returns the address of an element.
                unsafe { element::value(self.raw.origin, self.raw.wrapped(at.per_axis(), by)) }
            }
        }

        impl<$a, T> $view<$a, T> {
            /// References to the elements, in order.
            #[inline(always)]
            #[track_caller]
            pub fn iter(&self) -> Iter<$borrow, T> {
                // SAFETY: they are this view's elements.
                unsafe { View::from_raw(self.raw) }.into_iter()
            }
        }

        impl<T, const N: usize, I: PerAxis<N>> Index<I> for $view<'_, T, N> {
            type Output = T;

            #[inline(always)]
            #[track_caller]
            fn index(&self, index: I) -> &T {
                let element = self.raw.checked(&index.per_axis());
                // SAFETY: `Raw` returns the address of an element.
                unsafe { element::shared(self.raw.origin, element, Line::of_caller()) }
            }
        }

        impl<T, const N: usize> fmt::Debug for $view<'_, T, N> {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                let mut view = formatter.debug_struct(stringify!($view));
                view.field("shape", &self.raw.shape).finish_non_exhaustive()
            }
        }
    };
}

reading!(View<'a>, 'a);
reading!(ViewMut<'a>, '_);
shared_cuts!(View<'a>, View<'a>);
shared_cuts!(ViewMut<'a>, View<'_>);
exclusive_cuts!(ViewMut<'a>, ViewMut);

impl<T, const N: usize, I: PerAxis<N>> IndexMut<I> for ViewMut<'_, T, N> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: I) -> &mut T {
        // SAFETY: `Raw` returns the address of an element, and the result borrows `self` mutably.
        unsafe { element::exclusive(self.raw.origin, self.raw.checked(&index.per_axis())) }
    }
}

impl<T, const N: usize> Clone for View<'_, T, N> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const N: usize> Copy for View<'_, T, N> {}
