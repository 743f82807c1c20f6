//! What a launcher takes for a slice or a view.

use crate::device::DeviceId;
use crate::view::Raw;
use crate::{Device, Error, View, ViewMut};
use precast_abi::Arg;
use std::marker::PhantomData;

/// What a launch passes for a view of the type `V`, whose elements may lie on a device.
pub struct Lent<'a, V> {
    arg: Arg,
    /// The device whose memory it is.
    home: Option<DeviceId>,
    borrow: PhantomData<&'a V>,
    /// The owner of the elements, if they are a copy that was made for this launch.
    #[cfg(feature = "ndarray")]
    copy: Option<Box<dyn Owner + 'a>>,
}

/// Anything that is kept only to be dropped.
#[cfg(feature = "ndarray")]
trait Owner {}

#[cfg(feature = "ndarray")]
impl<T> Owner for T {}

impl<'a, V> Lent<'a, V> {
    /// `raw` is what a `V` would hold, but on a device that is its `home`, it has no address.
    #[inline(always)]
    pub(crate) fn new<T, const N: usize>(raw: Raw<T, N>, home: Option<DeviceId>) -> Self {
        let arg = Arg {
            is_resident: home.is_some(),
            ..raw.lower()
        };
        Self {
            arg,
            home,
            borrow: PhantomData,
            #[cfg(feature = "ndarray")]
            copy: None,
        }
    }

    /// Host memory that lasts as long as its `owner`, wherever that moves.
    #[cfg(feature = "ndarray")]
    pub(crate) fn owned_by<T, const N: usize>(raw: Raw<T, N>, owner: Box<impl Sized + 'a>) -> Self {
        let mut lent = Self::new(raw, None);
        lent.copy = Some(owner);
        lent
    }

    #[inline(always)]
    pub(crate) fn checked_for(self, device: &Device) -> Result<Self, Error> {
        self.home
            .map_or(Ok(()), |home| device.check_owns(home))
            .map(|()| self)
    }

    /// It borrows what `self` does.
    #[inline(always)]
    pub fn lower(&self) -> Arg {
        self.arg
    }
}

/// What a launcher takes for a `View<T, N>`, and with `N = 1` for a `&[T]`.
#[diagnostic::on_unimplemented(
    message = "a kernel can't read `{Self}` as a view of `{T}` with rank {N}",
    label = "expected a `View`, a `&Buffer` or, at rank 1, a reference to a slice, array or `Vec`",
    note = "`View::new(&data, shape)?` gives data a shape, and the feature `ndarray` allows that crate's views"
)]
pub trait AsView<T, const N: usize = 1> {
    /// The elements, for a launch on `device`.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if that device can't use them.
    fn view_on(&self, device: &Device) -> Result<View<'_, T, N>, Error>;

    #[doc(hidden)]
    #[inline(always)]
    fn lend(&self, device: &Device) -> Result<Lent<'_, View<'_, T, N>>, Error> {
        Ok(Lent::new(self.view_on(device)?.raw, None))
    }
}

/// What a launcher takes for a `ViewMut<T, N>`.
///
/// Only borrows implement it: what a kernel wrote to an array passed by value would be lost.
#[diagnostic::on_unimplemented(
    message = "a kernel can't write `{Self}` as a view of `{T}` with rank {N}",
    label = "expected a `ViewMut`, a `&mut Buffer` or, at rank 1, `&mut` of a slice, array or `Vec`",
    note = "`ViewMut::new(&mut data, shape)?` gives data a shape, and the feature `ndarray` allows that crate's views"
)]
pub trait AsViewMut<T, const N: usize = 1> {
    /// The elements, for a launch on `device`.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if that device can't use them.
    fn view_mut_on(&mut self, device: &Device) -> Result<ViewMut<'_, T, N>, Error>;

    #[doc(hidden)]
    #[inline(always)]
    fn lend_mut(&mut self, device: &Device) -> Result<Lent<'_, ViewMut<'_, T, N>>, Error> {
        Ok(Lent::new(self.view_mut_on(device)?.raw, None))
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
