//! `ndarray`'s arrays as arguments.
//!
//! Kernels see dense rows. An array of any other layout is copied for the launch, and back after it.

mod strided;

use crate::buffer::Home;
use crate::{AsView, AsViewMut, Device, Error, Lent, Part, PartMut, View, ViewMut, allocation};
use ndarray::{ArrayBase, ArrayRef, ArrayView, ArrayViewMut, Data, DataMut, Dimension};

fn shape_of<T, D: Dimension, const N: usize>(array: &ArrayRef<T, D>) -> Result<[usize; N], Error> {
    const {
        assert!(
            !matches!(D::NDIM, Some(rank) if rank != N),
            "the array's rank is not that of the kernel's view"
        )
    };
    let wrong_rank = |_| {
        Error::invalid(format_args!(
            "the array has rank {}, and the view {N}",
            array.ndim()
        ))
    };
    array.shape().try_into().map_err(wrong_rank)
}

fn not_dense() -> Error {
    Error::invalid(format_args!(
        "the array is not in the standard layout, so only a launcher can take it"
    ))
}

fn view<T, D: Dimension, const N: usize>(array: &ArrayRef<T, D>) -> Result<View<'_, T, N>, Error> {
    View::new(array.as_slice().ok_or_else(not_dense)?, shape_of(array)?)
}

fn view_mut<T, D: Dimension, const N: usize>(
    array: &mut ArrayRef<T, D>,
) -> Result<ViewMut<'_, T, N>, Error> {
    let shape = shape_of(array)?;
    ViewMut::new(array.as_slice_mut().ok_or_else(not_dense)?, shape)
}

/// The elements, row by row. A broadcast array may have more than fit in memory.
fn dense_copy<T: Copy, D: Dimension>(array: &ArrayRef<T, D>) -> Result<Vec<T>, Error> {
    let len = array.len();
    let lacking = |_| {
        Error::device(format_args!(
            "there is no memory for a dense copy of its {len} elements"
        ))
    };
    let mut copy: Vec<T> = allocation::with_capacity(len).map_err(lacking)?;
    let dense = strided::dense_strides(array.shape());
    // SAFETY: the array has these elements, and the copy has room for each, which is then written.
    unsafe {
        let (from, to) = (
            (array.as_ptr(), array.strides()),
            (copy.as_mut_ptr(), &dense[..]),
        );
        strided::copy(array.shape(), from, to);
        copy.set_len(len);
    }
    Ok(copy)
}

/// A dense copy, which goes back into its array at the end of the launch.
struct StandIn<'a, T: Copy, D: Dimension> {
    array: &'a mut ArrayRef<T, D>,
    copy: Vec<T>,
}

impl<T: Copy, D: Dimension> Drop for StandIn<'_, T, D> {
    fn drop(&mut self) {
        let (start, array) = (self.array.as_mut_ptr(), &*self.array);
        let dense = strided::dense_strides(array.shape());
        // SAFETY: the copy was made of the array, which is borrowed mutably.
        unsafe {
            strided::copy(
                array.shape(),
                (self.copy.as_ptr(), &dense),
                (start, array.strides()),
            )
        };
    }
}

macro_rules! readable {
    ($([$($generics:tt)*] $ty:ty),+) => {$(
        impl<T: Copy, D: Dimension, const N: usize, $($generics)*> AsView<T, N> for $ty {
            fn view_on(&self, _: &Device) -> Result<View<'_, T, N>, Error> {
                view(self)
            }

            #[inline]
            fn lend(&self, _: &Device) -> Result<Lent<'_, Part<'_, T, N>>, Error> {
                lend(self)
            }
        }
    )+};
}

macro_rules! writable {
    ($([$($generics:tt)*] $ty:ty),+) => {$(
        impl<T: Copy, D: Dimension, const N: usize, $($generics)*> AsViewMut<T, N> for $ty {
            fn view_mut_on(&mut self, _: &Device) -> Result<ViewMut<'_, T, N>, Error> {
                view_mut(self)
            }

            #[inline]
            fn lend_mut(&mut self, _: &Device) -> Result<Lent<'_, PartMut<'_, T, N>>, Error> {
                lend_mut(self)
            }
        }
    )+};
}

readable!([] ArrayView<'_, T, D>, [] &ArrayRef<T, D>, [S: Data<Elem = T>] &ArrayBase<S, D, T>);
writable!([] ArrayViewMut<'_, T, D>, [] &mut ArrayRef<T, D>, [S: DataMut<Elem = T>] &mut ArrayBase<S, D, T>);

#[inline]
fn lend<T: Copy, D: Dimension, const N: usize>(
    array: &ArrayRef<T, D>,
) -> Result<Lent<'_, Part<'_, T, N>>, Error> {
    if array.is_standard_layout() {
        return Ok(Lent::new(view::<T, D, N>(array)?.into()));
    }
    let (shape, copy) = (shape_of::<T, D, N>(array)?, Box::new(dense_copy(array)?));
    // SAFETY: the loan keeps the copy, and lends the part for no longer.
    let part = unsafe { Part::new(View::new(&copy, shape)?.raw, Home::ANYWHERE) };
    Ok(Lent::owned_by(part, copy))
}

#[inline]
fn lend_mut<T: Copy, D: Dimension, const N: usize>(
    array: &mut ArrayRef<T, D>,
) -> Result<Lent<'_, PartMut<'_, T, N>>, Error> {
    if array.is_standard_layout() {
        return Ok(Lent::new(view_mut::<T, D, N>(array)?.into()));
    }
    let (shape, copy) = (shape_of::<T, D, N>(array)?, dense_copy(array)?);
    let mut stand_in = Box::new(StandIn { array, copy });
    // SAFETY: as in `lend`.
    let part =
        unsafe { PartMut::new(ViewMut::new(&mut stand_in.copy, shape)?.raw, Home::ANYWHERE) };
    Ok(Lent::owned_by(part, stand_in))
}
