//! Arrays that stay on a device.

mod part;
mod transfer;

pub(crate) use part::Home;
pub use part::{Part, PartMut};
pub use transfer::CopySource;

use crate::axes::element_count;
use crate::cpu::Memory;
use crate::cuts::{exclusive_cuts, shared_cuts};
#[cfg(offload)]
use crate::offload::Resident;
use crate::target::Origin;
use crate::view::Raw;
use crate::{Device, Error};
use std::fmt;
use std::mem::MaybeUninit;

/// A dense, row-major array of rank `N` that stays on one device.
///
/// [`Device::upload`] and [`Device::zeros`] make one. A launcher takes `&buffer` for a slice or a
/// [`View`](crate::View), `&mut buffer` for a [`ViewMut`](crate::ViewMut), and a [`Part`] in the same places.
///
/// ```
/// let device = precast::Device::cpu();
/// let mut buffer = device.upload(&[1, 2, 3, 4], [2, 2])?;
/// buffer.row_mut(1).fill(7)?;
/// assert_eq!(buffer.to_vec()?, [1, 2, 7, 7]);
/// # Ok::<(), precast::Error>(())
/// ```
pub struct Buffer<T, const N: usize = 1> {
    /// All of the storage.
    raw: Raw<T, N>,
    storage: Storage<T>,
}

enum Storage<T> {
    Host {
        _owner: Memory<MaybeUninit<T>>,
    },
    #[cfg(offload)]
    Device(Resident),
}

impl<T, const N: usize> Buffer<T, N> {
    /// # Safety
    ///
    /// All elements must be written before any is read. On the host they start as zeros.
    pub(crate) unsafe fn unwritten(device: &Device, shape: [usize; N]) -> Result<Self, Error> {
        device.check_usable()?;
        let count = element_count(shape)?;
        #[cfg(offload)]
        if let Some(device) = device.as_offload() {
            return Self::on_device(device, shape, count);
        }
        Self::on_host(shape, count)
    }

    fn on_host(shape: [usize; N], count: usize) -> Result<Self, Error> {
        let memory = Memory::<MaybeUninit<T>>::zeroed(count)?;
        Ok(Self {
            raw: Raw::new(memory.start().cast(), shape, Origin::PLAIN),
            storage: Storage::Host { _owner: memory },
        })
    }

    #[cfg(offload)]
    fn on_device(
        device: &crate::offload::Offload,
        shape: [usize; N],
        count: usize,
    ) -> Result<Self, Error> {
        let memory = Resident::new(device, count.saturating_mul(size_of::<T>()))?;
        Ok(Self::of_resident(memory, shape))
    }

    /// The memory has room for the shape.
    #[cfg(offload)]
    pub(crate) fn of_resident(memory: Resident, shape: [usize; N]) -> Self {
        Self {
            raw: Raw::new(std::ptr::null(), shape, Origin::PLAIN),
            storage: Storage::Device(memory),
        }
    }

    /// A copy on the same device.
    ///
    /// # Errors
    ///
    /// [`Device`](crate::ErrorKind::Device) if that is out of memory.
    pub fn try_clone(&self) -> Result<Self, Error>
    where
        T: Copy,
    {
        let mut copy = match &self.storage {
            Storage::Host { .. } => Self::on_host(self.shape(), self.len())?,
            #[cfg(offload)]
            Storage::Device(memory) => Self::on_device(&memory.device, self.shape(), self.len())?,
        };
        copy.copy_from(self).map(|()| copy)
    }

    #[inline(always)]
    fn home(&self) -> Home<'_> {
        match &self.storage {
            Storage::Host { .. } => Home::HostDevices,
            #[cfg(offload)]
            Storage::Device(memory) => Home::Device(memory),
        }
    }

    /// # Safety
    ///
    /// The elements must lie within this buffer's.
    #[inline(always)]
    unsafe fn with<U, const M: usize>(&self, raw: Raw<U, M>) -> Part<'_, U, M> {
        // SAFETY: they are borrowed as `self` is.
        unsafe { Part::new(raw, self.home()) }
    }

    /// # Safety
    ///
    /// The same, and nothing else may use them while the part lasts.
    #[inline(always)]
    unsafe fn with_mut<U, const M: usize>(&self, raw: Raw<U, M>) -> PartMut<'_, U, M> {
        // SAFETY: the caller's promise.
        unsafe { PartMut::new(raw, self.home()) }
    }
}

shared_cuts!(Buffer, Part<'_>);
exclusive_cuts!(Buffer, PartMut);

impl<T, const N: usize> Buffer<T, N> {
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
}

impl<T, const N: usize> fmt::Debug for Buffer<T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut buffer = formatter.debug_struct("Buffer");
        buffer.field("shape", &self.shape()).finish_non_exhaustive()
    }
}
