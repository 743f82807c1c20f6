//! The methods by which views, buffers and their parts are cut. None of them copies.

/// Adds the methods that give read-only parts.
///
/// The type has a field `raw`, and an unsafe method `with` that turns some of those elements into a `$part` for `$borrow`.
macro_rules! shared_cuts {
    ($ty:ident $(<$a:lifetime>)?, $part:ident<$borrow:lifetime>) => {
        impl<$($a,)? T, const N: usize> $ty<$($a,)? T, N> {
            /// The extent along each axis.
            #[inline(always)]
            pub fn shape(&self) -> [usize; N] {
                self.raw.shape
            }

            /// The number of elements.
            #[inline(always)]
            pub fn len(&self) -> usize {
                self.raw.len()
            }

            /// Whether there are no elements.
            #[inline(always)]
            pub fn is_empty(&self) -> bool {
                self.raw.len() == 0
            }

            /// The part within `range` along the first axis. It panics past the end, as a slice does.
            #[inline(always)]
            #[track_caller]
            pub fn slice(&self, range: impl std::ops::RangeBounds<usize>) -> $part<$borrow, T, N> {
                // SAFETY: they are among these elements.
                unsafe { self.with(self.raw.slice(range)) }
            }

            /// All elements, in row-major order.
            #[inline(always)]
            pub fn flat(&self) -> $part<$borrow, T> {
                // SAFETY: they are these elements.
                unsafe { self.with(self.raw.flat()) }
            }

            /// The same elements in another shape.
            ///
            /// # Errors
            ///
            /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) unless the shape has as many.
            #[inline]
            pub fn reshape<const M: usize>(
                &self,
                shape: impl crate::PerAxis<M>,
            ) -> Result<$part<$borrow, T, M>, crate::Error> {
                // SAFETY: they are these elements.
                Ok(unsafe { self.with(self.raw.reshape(shape.per_axis())?) })
            }

            /// The same bytes as elements of another type.
            ///
            /// # Errors
            ///
            /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) unless they are a whole number of
            /// those, and aligned for them.
            #[inline]
            #[track_caller]
            pub fn cast<U: bytemuck::Pod>(&self) -> Result<$part<$borrow, U>, crate::Error>
            where
                T: bytemuck::Pod,
            {
                // SAFETY: they are these bytes, and any bytes are a `U`.
                Ok(unsafe { self.with(self.raw.cast()?) })
            }
        }

        crate::cuts::rows!(
            /// The elements with this index on the first axis. It panics if there is none.
            $ty $(<$a>)?, row(&Self), with -> $part<$borrow>
        );
    };
}

/// Adds the methods that give writable parts. The type has an unsafe method `with_mut`, as for [`shared_cuts`].
macro_rules! exclusive_cuts {
    ($ty:ident $(<$a:lifetime>)?, $part:ident) => {
        impl<$($a,)? T, const N: usize> $ty<$($a,)? T, N> {
            /// Like [`Self::slice`], and writable.
            #[inline(always)]
            #[track_caller]
            pub fn slice_mut(&mut self, range: impl std::ops::RangeBounds<usize>) -> $part<'_, T, N> {
                // SAFETY: they are among these elements, which stay borrowed mutably.
                unsafe { self.with_mut(self.raw.slice(range)) }
            }

            /// Like [`Self::flat`], and writable.
            #[inline(always)]
            pub fn flat_mut(&mut self) -> $part<'_, T> {
                // SAFETY: they are these elements, which stay borrowed mutably.
                unsafe { self.with_mut(self.raw.flat()) }
            }

            /// Like [`Self::reshape`], and writable.
            ///
            /// # Errors
            ///
            /// As for that.
            #[inline]
            pub fn reshape_mut<const M: usize>(
                &mut self,
                shape: impl crate::PerAxis<M>,
            ) -> Result<$part<'_, T, M>, crate::Error> {
                // SAFETY: they are these elements, which stay borrowed mutably.
                Ok(unsafe { self.with_mut(self.raw.reshape(shape.per_axis())?) })
            }

            /// Like [`Self::cast`], and writable.
            ///
            /// # Errors
            ///
            /// As for that.
            #[inline]
            #[track_caller]
            pub fn cast_mut<U: bytemuck::Pod>(&mut self) -> Result<$part<'_, U>, crate::Error>
            where
                T: bytemuck::Pod,
            {
                // SAFETY: they are these bytes, which stay borrowed mutably. Any bytes are a `T` and a `U`.
                Ok(unsafe { self.with_mut(self.raw.cast()?) })
            }

            /// The parts before `index` on the first axis, and from it on. It panics past the end.
            #[inline(always)]
            #[track_caller]
            pub fn split_at_mut(&mut self, index: usize) -> ($part<'_, T, N>, $part<'_, T, N>) {
                let (before, after) = (self.raw.slice(..index), self.raw.slice(index..));
                // SAFETY: they are apart, and among these elements, which stay borrowed mutably.
                unsafe { (self.with_mut(before), self.with_mut(after)) }
            }
        }

        crate::cuts::rows!(
            /// Like [`Self::row`], and writable.
            $ty $(<$a>)?, row_mut(&mut Self), with_mut -> $part<'_>
        );
    };
}

/// Adds a method to each rank from 2 on, since the rank below `N` has no name.
macro_rules! rows {
    ($($method:tt)*) => {
        crate::cuts::row!(2 1 $($method)*);
        crate::cuts::row!(3 2 $($method)*);
        crate::cuts::row!(4 3 $($method)*);
        crate::cuts::row!(5 4 $($method)*);
        crate::cuts::row!(6 5 $($method)*);
    };
}

macro_rules! row {
    (
        $rank:literal $lower:literal $(#[$doc:meta])*
        $ty:ident $(<$a:lifetime>)?, $name:ident(& $($receiver:tt)+), $with:ident -> $part:ident<$borrow:lifetime>
    ) => {
        impl<$($a,)? T> $ty<$($a,)? T, $rank> {
            $(#[$doc])*
            #[inline(always)]
            #[track_caller]
            #[allow(clippy::needless_arbitrary_self_type)]
            pub fn $name(self: & $($receiver)+, index: usize) -> $part<$borrow, T, $lower> {
                // SAFETY: they are among these elements, and are borrowed as `self` is.
                unsafe { self.$with(self.raw.row(index)) }
            }
        }
    };
}

pub(crate) use {exclusive_cuts, row, rows, shared_cuts};
