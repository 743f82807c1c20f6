//! Shares memory and streams with other CUDA libraries.

use crate::axes::element_count;
use crate::buffer::Home;
use crate::offload::{Offload, Resident};
use crate::{Buffer, Device, Error, Part, PartMut, PerAxis};
use std::ffi::c_void;

fn as_cuda(device: &Device) -> Option<&Offload> {
    device
        .as_offload()
        .filter(|device| device.info().kind == "cuda")
}

impl Device {
    /// The `CUstream` or `cudaStream_t` of a CUDA device, in the GPU's primary context.
    ///
    /// What another library queues there runs in order with the device's launches and copies. It is
    /// valid for as long as the device or one of its buffers is.
    pub fn cuda_stream(&self) -> Option<*mut c_void> {
        as_cuda(self)?
            .cuda_stream()
            .map(std::ptr::with_exposed_provenance_mut)
    }

    /// Like [`Self::cuda`], on another library's stream. Null is the default stream.
    ///
    /// # Errors
    ///
    /// As for [`Self::cuda`].
    ///
    /// # Safety
    ///
    /// The stream must be of that GPU's primary context, which CUDA's runtime uses, and must outlast
    /// the device and its buffers.
    pub unsafe fn cuda_on_stream(ordinal: usize, stream: *mut c_void) -> Result<Self, Error> {
        let own = Offload::open("cuda", Some(ordinal), "")?;
        // SAFETY: the caller's promise.
        unsafe { own.on_stream(stream.expose_provenance()) }.map(Self::of_offload)
    }
}

impl<T, const N: usize> Buffer<T, N> {
    /// A buffer in another library's memory, at a `CUdeviceptr`. Dropping it waits for the device, and frees nothing.
    ///
    /// # Errors
    ///
    /// If the device is not CUDA's, the shape is too large, or the address is null or not aligned for `T`.
    ///
    /// # Safety
    ///
    /// The memory must be on the device's GPU, hold valid elements of this shape in row-major order, and
    /// outlast the buffer. Other work on it must be ordered with the device's, as it is on [one stream](Device::cuda_stream).
    pub unsafe fn from_cuda_pointer(
        device: &Device,
        address: u64,
        shape: impl PerAxis<N>,
    ) -> Result<Self, Error> {
        let (shape, address) = (shape.per_axis(), address as usize);
        let is_empty = element_count(shape)? == 0;
        let Some(cuda) = as_cuda(device) else {
            return Err(Error::invalid(format_args!(
                "the device `{}` can't use CUDA's memory",
                device.name()
            )));
        };
        if address == 0 && !is_empty || !address.is_multiple_of(align_of::<T>()) {
            let align = align_of::<T>();
            return Err(Error::invalid(format_args!(
                "the address {address:#x} is null or not a multiple of {align}"
            )));
        }
        Ok(Self::of_resident(Resident::borrowed(cuda, address), shape))
    }
}

fn address_of<T>(part: Part<T>) -> Option<u64> {
    let Home::Device(memory) = part.home else {
        return None;
    };
    (memory.device.info().kind == "cuda").then_some((memory.name() + part.raw.data.addr()) as u64)
}

macro_rules! pointers {
    ($($ty:ty),*) => {$(
        impl<T, const N: usize> $ty {
            /// The `CUdeviceptr` of the first element, if that is on a CUDA device.
            ///
            /// Another library may use the elements on the [device's stream](Device::cuda_stream), until
            /// the buffer is dropped. It must leave valid values of `T`.
            pub fn cuda_pointer(&self) -> Option<u64> {
                address_of(self.flat())
            }
        }
    )*};
}

pointers!(Buffer<T, N>, Part<'_, T, N>, PartMut<'_, T, N>);
