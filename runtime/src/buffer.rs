//! Arrays that stay on a device.

use crate::axes::check_length;
use crate::cpu::Memory;
use crate::device::DeviceId;
use crate::{AsView, AsViewMut, Device, Error, View, ViewMut};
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
    memory: Memory<T>,
    shape: [usize; N],
    device: DeviceId,
}

impl<T: Pod, const N: usize> Buffer<T, N> {
    pub(crate) fn zeros(device: DeviceId, shape: [usize; N]) -> Result<Self, Error> {
        let memory = Memory::zeroed(crate::axes::element_count(shape)?)?;
        Ok(Self {
            memory,
            shape,
            device,
        })
    }

    /// The extent along each axis.
    pub fn shape(&self) -> [usize; N] {
        self.shape
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.memory.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.memory.is_empty()
    }

    /// Copies the elements to the host, in row-major order.
    ///
    /// # Errors
    ///
    /// On a device that queues launches, the error of an earlier one.
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        Ok(self.memory.to_vec())
    }

    /// Copies the elements into `destination`.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if the lengths differ.
    pub fn read_into(&self, destination: &mut [T]) -> Result<(), Error> {
        check_length(self.shape, destination.len())?;
        destination.copy_from_slice(&self.memory);
        Ok(())
    }

    /// Replaces the elements with those of `source`.
    ///
    /// # Errors
    ///
    /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if the lengths differ.
    pub fn copy_from(&mut self, source: &[T]) -> Result<(), Error> {
        check_length(self.shape, source.len())?;
        self.memory.copy_from_slice(source);
        Ok(())
    }

    /// Sets every element to `value`.
    ///
    /// # Errors
    ///
    /// On a device that queues launches, the error of an earlier one.
    pub fn fill(&mut self, value: T) -> Result<(), Error> {
        self.memory.fill(value);
        Ok(())
    }

    #[inline]
    fn check_device(&self, device: &Device) -> Result<(), Error> {
        if self.device == device.id() {
            return Ok(());
        }
        Err(Error::invalid(format_args!(
            "the buffer belongs to another device; each constructor call makes a new device, \
             and only clones share buffers"
        )))
    }
}

impl<T: Pod, const N: usize> AsView<T, N> for &Buffer<T, N> {
    #[inline]
    fn view_on(&self, device: &Device) -> Result<View<'_, T, N>, Error> {
        self.check_device(device)?;
        View::new(&self.memory, self.shape)
    }
}

impl<T: Pod, const N: usize> AsViewMut<T, N> for &mut Buffer<T, N> {
    #[inline]
    fn view_mut_on(&mut self, device: &Device) -> Result<ViewMut<'_, T, N>, Error> {
        self.check_device(device)?;
        ViewMut::new(&mut self.memory, self.shape)
    }
}

impl<T, const N: usize> fmt::Debug for Buffer<T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut buffer = formatter.debug_struct("Buffer");
        buffer.field("shape", &self.shape).finish_non_exhaustive()
    }
}
