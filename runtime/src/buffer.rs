//! Arrays that stay on a device.

use crate::argument::Lent;
use crate::axes::{check_length, element_count};
use crate::cpu::Memory;
use crate::device::DeviceId;
#[cfg(offload)]
use crate::offload::Resident;
use crate::target::Origin;
use crate::view::Raw;
use crate::{AsView, AsViewMut, Device, Error, View, ViewMut, allocation};
use bytemuck::Pod;
use std::fmt;

/// A dense, row-major array of rank `N` that stays on one device.
///
/// [`Device::upload`] and [`Device::zeros`] make one. A launcher takes `&buffer` for a slice or a
/// [`View`], and `&mut buffer` for a [`ViewMut`], on that device or a clone of it.
///
/// ```
/// let device = precast::Device::cpu();
/// let mut buffer = device.upload(&[1, 2, 3, 4], [2, 2])?;
/// buffer.fill(7)?;
/// assert_eq!(buffer.to_vec()?, [7; 4]);
/// # Ok::<(), precast::Error>(())
/// ```
pub struct Buffer<T, const N: usize = 1> {
    storage: Storage<T>,
    shape: [usize; N],
    device: DeviceId,
}

enum Storage<T> {
    Host(Memory<T>),
    #[cfg(offload)]
    Device(Resident),
}

impl<T: Pod, const N: usize> Buffer<T, N> {
    /// It has a copy of `data`, whose length matches the shape, or else zeros.
    pub(crate) fn new(
        device: &Device,
        shape: [usize; N],
        data: Option<&[T]>,
    ) -> Result<Self, Error> {
        let count = element_count(shape)?;
        let buffer = |storage| Self {
            storage,
            shape,
            device: device.id(),
        };
        #[cfg(offload)]
        if let Some(device) = device.as_offload() {
            let pattern = data.map_or(&[0][..], bytemuck::cast_slice);
            let memory = Resident::new(device, count.saturating_mul(size_of::<T>()), pattern)?;
            return Ok(buffer(Storage::Device(memory)));
        }
        let mut memory = Memory::zeroed(count)?;
        data.inspect(|data| memory.copy_from_slice(data));
        Ok(buffer(Storage::Host(memory)))
    }

    /// The extent along each axis.
    pub fn shape(&self) -> [usize; N] {
        self.shape
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    /// Copies the elements to the host, in row-major order.
    ///
    /// # Errors
    ///
    /// [`Device`](crate::ErrorKind::Device) if the host has no memory for them. On a device that
    /// queues launches, the error of an earlier one.
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        let mut elements = allocation::with_capacity(self.len())?;
        match &self.storage {
            Storage::Host(memory) => elements.extend_from_slice(memory),
            #[cfg(offload)]
            Storage::Device(_) => {
                elements.resize(self.len(), T::zeroed());
                self.read_into(&mut elements)?;
            }
        }
        Ok(elements)
    }

    /// Copies the elements into `destination`.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if the lengths differ, and as for [`Self::to_vec`].
    pub fn read_into(&self, destination: &mut [T]) -> Result<(), Error> {
        check_length(self.shape, destination.len())?;
        match &self.storage {
            Storage::Host(memory) => destination.copy_from_slice(memory),
            #[cfg(offload)]
            Storage::Device(memory) => memory.read(bytemuck::cast_slice_mut(destination))?,
        }
        Ok(())
    }

    /// Replaces the elements with those of `source`.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if the lengths differ.
    pub fn copy_from(&mut self, source: &[T]) -> Result<(), Error> {
        check_length(self.shape, source.len())?;
        match &mut self.storage {
            Storage::Host(memory) => memory.copy_from_slice(source),
            #[cfg(offload)]
            Storage::Device(memory) => memory.fill(bytemuck::cast_slice(source))?,
        }
        Ok(())
    }

    /// Sets every element to `value`.
    ///
    /// # Errors
    ///
    /// If the device's driver fails.
    pub fn fill(&mut self, value: T) -> Result<(), Error> {
        match &mut self.storage {
            Storage::Host(memory) => memory.fill(value),
            #[cfg(offload)]
            Storage::Device(memory) => memory.fill(bytemuck::bytes_of(&value))?,
        }
        Ok(())
    }

    /// The elements as a launch takes them, and the device that they lie on if the host can't
    /// reach them.
    #[inline]
    fn raw(&self) -> (Raw<T, N>, Option<DeviceId>) {
        let (data, home) = match &self.storage {
            Storage::Host(memory) => (memory.start().cast_const(), None),
            #[cfg(offload)]
            Storage::Device(memory) => (memory.name().cast_const().cast(), Some(self.device)),
        };
        (Raw::new(data, self.shape, Origin::PLAIN), home)
    }
}

#[cfg(offload)]
fn out_of_reach() -> Error {
    Error::invalid(format_args!(
        "the buffer lies in its device's memory; copy it with `to_vec` or `read_into`"
    ))
}

impl<T: Pod, const N: usize> AsView<T, N> for &Buffer<T, N> {
    #[inline]
    fn view_on(&self, device: &Device) -> Result<View<'_, T, N>, Error> {
        device.check_owns(self.device)?;
        match &self.storage {
            Storage::Host(memory) => View::new(memory, self.shape),
            #[cfg(offload)]
            Storage::Device(_) => Err(out_of_reach()),
        }
    }

    #[inline]
    fn lend(&self, device: &Device) -> Result<Lent<'_, View<'_, T, N>>, Error> {
        let (raw, home) = self.raw();
        device
            .check_owns(self.device)
            .map(|()| Lent::new(raw, home))
    }
}

impl<T: Pod, const N: usize> AsViewMut<T, N> for &mut Buffer<T, N> {
    #[inline]
    fn view_mut_on(&mut self, device: &Device) -> Result<ViewMut<'_, T, N>, Error> {
        device.check_owns(self.device)?;
        match &mut self.storage {
            Storage::Host(memory) => ViewMut::new(memory, self.shape),
            #[cfg(offload)]
            Storage::Device(_) => Err(out_of_reach()),
        }
    }

    #[inline]
    fn lend_mut(&mut self, device: &Device) -> Result<Lent<'_, ViewMut<'_, T, N>>, Error> {
        let (raw, home) = self.raw();
        device
            .check_owns(self.device)
            .map(|()| Lent::new(raw, home))
    }
}

impl<T, const N: usize> fmt::Debug for Buffer<T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut buffer = formatter.debug_struct("Buffer");
        buffer.field("shape", &self.shape).finish_non_exhaustive()
    }
}
