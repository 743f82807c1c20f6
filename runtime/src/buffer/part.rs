//! Borrowed elements that the host may be unable to reach.

use crate::cuts::{exclusive_cuts, shared_cuts};
#[cfg(offload)]
use crate::offload::Resident;
use crate::view::Raw;
use crate::{Device, Error, View, ViewMut};
use precast_abi::Arg;
use std::fmt;
use std::marker::PhantomData;

/// A read-only part of a [`Buffer`](crate::Buffer). A launcher takes it wherever it takes `&buffer`.
pub struct Part<'a, T, const N: usize = 1> {
    pub(crate) raw: Raw<T, N>,
    pub(crate) home: Home<'a>,
    borrow: PhantomData<&'a [T]>,
}

/// A writable part of a [`Buffer`](crate::Buffer). A launcher takes it wherever it takes `&mut buffer`.
pub struct PartMut<'a, T, const N: usize = 1> {
    pub(crate) raw: Raw<T, N>,
    pub(crate) home: Home<'a>,
    borrow: PhantomData<&'a mut [T]>,
}

/// Whose memory a part is.
#[derive(Clone, Copy)]
pub(crate) enum Home<'a> {
    /// The application's, which every device takes.
    Anywhere(PhantomData<&'a ()>),
    HostDevices,
    /// The part's address is then an offset into this.
    #[cfg(offload)]
    Device(&'a Resident),
}

impl Home<'_> {
    pub const ANYWHERE: Self = Self::Anywhere(PhantomData);

    #[inline(always)]
    #[cfg_attr(not(offload), expect(unused_variables))]
    pub fn check(self, device: &Device) -> Result<(), Error> {
        #[cfg(offload)]
        match (self, device.as_offload()) {
            (Self::Anywhere(_), _) | (Self::HostDevices, None) => {}
            (Self::Device(memory), Some(device)) if memory.device == *device => {}
            _ => return Err(Self::foreign()),
        }
        Ok(())
    }

    #[cfg(offload)]
    #[cold]
    pub fn foreign() -> Error {
        Error::invalid(format_args!(
            "the buffer belongs to another device; each constructor call makes a new GPU device, \
             and only its clones share buffers, so copy the data with `to_vec` and `upload`"
        ))
    }

    #[inline(always)]
    fn memory(self) -> usize {
        match self {
            #[cfg(offload)]
            Self::Device(memory) => memory.name(),
            _ => Arg::HOST,
        }
    }

    fn check_reach(self) -> Result<(), Error> {
        if self.memory() == Arg::HOST {
            return Ok(());
        }
        Err(Error::invalid(format_args!(
            "the buffer lies in its device's memory; copy it with `to_vec` or `read_into`"
        )))
    }
}

impl<'a, T, const N: usize> Part<'a, T, N> {
    /// # Safety
    ///
    /// The elements must be borrowed for `'a`, and lie where `home` says.
    #[inline(always)]
    pub(crate) unsafe fn new(raw: Raw<T, N>, home: Home<'a>) -> Self {
        let borrow = PhantomData;
        Self { raw, home, borrow }
    }

    /// # Safety
    ///
    /// The elements must lie within this part's.
    #[inline(always)]
    unsafe fn with<U, const M: usize>(&self, raw: Raw<U, M>) -> Part<'a, U, M> {
        // SAFETY: the caller's promise.
        unsafe { Part::new(raw, self.home) }
    }

    /// Whether it is a buffer's memory, and not the application's own.
    pub fn is_on_device(&self) -> bool {
        !matches!(self.home, Home::Anywhere(_))
    }

    #[inline(always)]
    pub(crate) fn whole(&self) -> Self {
        *self
    }

    #[inline(always)]
    pub(crate) fn lower(self) -> Arg {
        Arg {
            memory: self.home.memory(),
            ..self.raw.lower()
        }
    }

    pub(crate) fn into_view(self, device: &Device) -> Result<View<'a, T, N>, Error> {
        self.home.check(device).and(self.home.check_reach())?;
        // SAFETY: the elements are on the host, and borrowed for `'a`.
        Ok(unsafe { View::from_raw(self.raw) })
    }
}

impl<'a, T, const N: usize> PartMut<'a, T, N> {
    /// # Safety
    ///
    /// The elements must be borrowed mutably for `'a`, and lie where `home` says.
    #[inline(always)]
    pub(crate) unsafe fn new(raw: Raw<T, N>, home: Home<'a>) -> Self {
        let borrow = PhantomData;
        Self { raw, home, borrow }
    }

    /// # Safety
    ///
    /// The elements must lie within this part's.
    #[inline(always)]
    unsafe fn with<U, const M: usize>(&self, raw: Raw<U, M>) -> Part<'_, U, M> {
        // SAFETY: they are borrowed as `self` is.
        unsafe { Part::new(raw, self.home) }
    }

    /// # Safety
    ///
    /// The same, and nothing else may use them while the result lasts.
    #[inline(always)]
    unsafe fn with_mut<U, const M: usize>(&self, raw: Raw<U, M>) -> PartMut<'_, U, M> {
        // SAFETY: the caller's promise.
        unsafe { PartMut::new(raw, self.home) }
    }

    /// Whether it is a buffer's memory, and not the application's own.
    pub fn is_on_device(&self) -> bool {
        self.whole().is_on_device()
    }

    #[inline(always)]
    pub(crate) fn whole(&self) -> Part<'_, T, N> {
        // SAFETY: they are these elements.
        unsafe { self.with(self.raw) }
    }

    #[inline(always)]
    pub(crate) fn whole_mut(&mut self) -> PartMut<'_, T, N> {
        // SAFETY: they are these elements, which stay borrowed mutably.
        unsafe { self.with_mut(self.raw) }
    }

    pub(crate) fn into_view(self, device: &Device) -> Result<ViewMut<'a, T, N>, Error> {
        self.home.check(device).and(self.home.check_reach())?;
        // SAFETY: the elements are on the host, and borrowed mutably for `'a`.
        let elements =
            unsafe { std::slice::from_raw_parts_mut(self.raw.data.cast_mut(), self.len()) };
        ViewMut::new(elements, self.shape())
    }
}

shared_cuts!(Part<'a>, Part<'a>);
shared_cuts!(PartMut<'a>, Part<'_>);
exclusive_cuts!(PartMut<'a>, PartMut);

impl<'a, T, const N: usize> From<View<'a, T, N>> for Part<'a, T, N> {
    #[inline(always)]
    fn from(view: View<'a, T, N>) -> Self {
        view.raw.origin.assert_may_be_launched_on();
        // SAFETY: the view has borrowed them.
        unsafe { Self::new(view.raw, Home::ANYWHERE) }
    }
}

impl<'a, T, const N: usize> From<ViewMut<'a, T, N>> for PartMut<'a, T, N> {
    #[inline(always)]
    fn from(view: ViewMut<'a, T, N>) -> Self {
        view.raw.origin.assert_may_be_launched_on();
        // SAFETY: the view has borrowed them mutably.
        unsafe { Self::new(view.raw, Home::ANYWHERE) }
    }
}

impl<T, const N: usize> Clone for Part<'_, T, N> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const N: usize> Copy for Part<'_, T, N> {}

impl<T, const N: usize> fmt::Debug for Part<'_, T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut part = formatter.debug_struct("Part");
        part.field("shape", &self.shape()).finish_non_exhaustive()
    }
}

impl<T, const N: usize> fmt::Debug for PartMut<'_, T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.whole().fmt(formatter)
    }
}
