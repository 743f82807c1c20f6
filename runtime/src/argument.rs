//! What a launcher takes for a slice or a view.

use crate::{Buffer, Device, Error, Part, PartMut, View, ViewMut};
use std::marker::PhantomData;

/// An argument as a [`Part`] or a [`PartMut`], wherever its elements lie. That lets a library cut it, and launch on it many times.
#[derive(Debug)]
pub struct Lent<'a, P> {
    part: P,
    borrow: PhantomData<&'a ()>,
    /// The owner of the elements, if they are a copy that was made for this loan.
    #[cfg(feature = "ndarray")]
    _copy: Option<Box<dyn Owner + 'a>>,
}

/// Anything that is kept only to be dropped.
#[cfg(feature = "ndarray")]
trait Owner {}

#[cfg(feature = "ndarray")]
impl<T> Owner for T {}

#[cfg(feature = "ndarray")]
impl std::fmt::Debug for dyn Owner + '_ {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a copy")
    }
}

impl<'a, P> Lent<'a, P> {
    #[inline(always)]
    pub(crate) fn new(part: P) -> Self {
        Self {
            part,
            borrow: PhantomData,
            #[cfg(feature = "ndarray")]
            _copy: None,
        }
    }

    /// The part lasts as long as its `owner`, wherever that moves.
    #[cfg(feature = "ndarray")]
    pub(crate) fn owned_by(part: P, owner: Box<impl Sized + 'a>) -> Self {
        let mut lent = Self::new(part);
        lent._copy = Some(owner);
        lent
    }
}

macro_rules! lent {
    ($($part:ident)*) => {$(
        impl<T, const N: usize> Lent<'_, $part<'_, T, N>> {
            /// The elements.
            #[inline(always)]
            pub fn part(&self) -> Part<'_, T, N> {
                self.part.whole()
            }

            #[inline(always)]
            pub(crate) fn checked_for(self, device: &Device) -> Result<Self, Error> {
                self.part.home.check(device).map(|()| self)
            }
        }
    )*};
}

lent!(Part PartMut);

impl<T, const N: usize> Lent<'_, PartMut<'_, T, N>> {
    /// The elements, writable.
    #[inline(always)]
    pub fn part_mut(&mut self) -> PartMut<'_, T, N> {
        self.part.whole_mut()
    }
}

/// What a launcher takes for a `View<T, N>`, and with `N = 1` for a `&[T]`.
#[diagnostic::on_unimplemented(
    message = "a kernel can't read `{Self}` as a view of `{T}` with rank {N}",
    label = "expected a `View`, a `&Buffer`, a part or, at rank 1, a reference to a slice, array or `Vec`",
    note = "`View::new(&data, shape)?` gives data a shape, and the feature `ndarray` allows that crate's views"
)]
pub trait AsView<T, const N: usize = 1> {
    /// The elements, for a launch on `device`.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if that device can't use them.
    fn view_on(&self, device: &Device) -> Result<View<'_, T, N>, Error>;

    /// The same, even if only the device can reach them, or they must be copied to be dense.
    ///
    /// # Errors
    ///
    /// As for [`Self::view_on`].
    #[inline(always)]
    fn lend(&self, device: &Device) -> Result<Lent<'_, Part<'_, T, N>>, Error> {
        Ok(Lent::new(self.view_on(device)?.into()))
    }
}

/// What a launcher takes for a `ViewMut<T, N>`.
///
/// Only borrows implement it: what a kernel wrote to an array passed by value would be lost.
#[diagnostic::on_unimplemented(
    message = "a kernel can't write `{Self}` as a view of `{T}` with rank {N}",
    label = "expected a `ViewMut`, a `&mut Buffer`, a mutable part or, at rank 1, `&mut` of a slice, array or `Vec`",
    note = "`ViewMut::new(&mut data, shape)?` gives data a shape, and the feature `ndarray` allows that crate's views"
)]
pub trait AsViewMut<T, const N: usize = 1> {
    /// The elements, for a launch on `device`.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if that device can't use them.
    fn view_mut_on(&mut self, device: &Device) -> Result<ViewMut<'_, T, N>, Error>;

    /// The same, even if only the device can reach them, or they must be copied to be dense.
    ///
    /// # Errors
    ///
    /// As for [`Self::view_mut_on`].
    #[inline(always)]
    fn lend_mut(&mut self, device: &Device) -> Result<Lent<'_, PartMut<'_, T, N>>, Error> {
        Ok(Lent::new(self.view_mut_on(device)?.into()))
    }
}

/// Implements a trait for host memory, which every device takes.
macro_rules! host_memory {
    (read $rank:tt, |$this:ident| $view:expr, $([$($generics:tt)*] $ty:ty),+ $(,)?) => {$(
        impl<T, $($generics)*> AsView<T, $rank> for $ty {
            #[inline]
            fn view_on(&self, _: &Device) -> Result<View<'_, T, $rank>, Error> {
                let $this = self;
                $view
            }
        }
    )+};
    (write $rank:tt, |$this:ident| $view:expr, $([$($generics:tt)*] $ty:ty),+ $(,)?) => {$(
        impl<T, $($generics)*> AsViewMut<T, $rank> for $ty {
            #[inline]
            fn view_mut_on(&mut self, _: &Device) -> Result<ViewMut<'_, T, $rank>, Error> {
                let $this = self;
                $view
            }
        }
    )+};
}

host_memory! {
    read 1, |data| View::new(&data[..], data.len()),
    [] &[T], [] &mut [T], [] &&[T], [] &&mut [T], [] &Vec<T>, [] &Box<[T]>,
    [const K: usize] &[T; K],
}
host_memory!(read N, |view| Ok(*view), [const N: usize] View<'_, T, N>);
host_memory!(read N, |view| Ok(**view), [const N: usize] &View<'_, T, N>);
host_memory!(read N, |view| Ok(view.view()), [const N: usize] &ViewMut<'_, T, N>);
host_memory! {
    write 1, |data| { let length = data.len(); ViewMut::new(&mut data[..], length) },
    [] &mut [T], [] &mut &mut [T], [] &mut Vec<T>, [] &mut Box<[T]>,
    [const K: usize] &mut [T; K],
}
host_memory! {
    write N, |view| Ok(view.reborrow()),
    [const N: usize] ViewMut<'_, T, N>, [const N: usize] &mut ViewMut<'_, T, N>,
}

/// Implements a trait for memory that belongs to a device.
macro_rules! device_memory {
    (read $($ty:ty),*) => {$(
        impl<T, const N: usize> AsView<T, N> for $ty {
            #[inline]
            fn view_on(&self, device: &Device) -> Result<View<'_, T, N>, Error> {
                self.whole().into_view(device)
            }

            #[inline(always)]
            fn lend(&self, device: &Device) -> Result<Lent<'_, Part<'_, T, N>>, Error> {
                Lent::new(self.whole()).checked_for(device)
            }
        }
    )*};
    (write $($ty:ty),*) => {$(
        impl<T, const N: usize> AsViewMut<T, N> for $ty {
            #[inline]
            fn view_mut_on(&mut self, device: &Device) -> Result<ViewMut<'_, T, N>, Error> {
                self.whole_mut().into_view(device)
            }

            #[inline(always)]
            fn lend_mut(&mut self, device: &Device) -> Result<Lent<'_, PartMut<'_, T, N>>, Error> {
                Lent::new(self.whole_mut()).checked_for(device)
            }
        }
    )*};
}

device_memory!(read &Buffer<T, N>, Part<'_, T, N>, &Part<'_, T, N>, PartMut<'_, T, N>, &PartMut<'_, T, N>);
device_memory!(write &mut Buffer<T, N>, PartMut<'_, T, N>, &mut PartMut<'_, T, N>);
