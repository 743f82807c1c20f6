//! The memory of a buffer on a driver's device.

use super::Offload;
use super::driver::{Handle, Place};
use crate::Error;
use std::ptr::NonNull;

/// Each unsafe method asks that its offsets and lengths lie within their memories, and that nothing else uses what it writes.
pub(crate) struct Resident {
    pub device: Offload,
    pub(super) handle: Handle,
    /// Whether another library frees it.
    pub(super) is_borrowed: bool,
}

impl Resident {
    /// So many bytes, with any contents.
    pub fn new(device: &Offload, bytes: usize) -> Result<Self, Error> {
        let handle = device.lock().allocate(bytes, &[])?;
        let device = device.clone();
        Ok(Self {
            device,
            handle,
            is_borrowed: false,
        })
    }

    /// What stands for it in an [`Arg`](precast_abi::Arg).
    #[inline]
    pub fn name(&self) -> usize {
        self.handle.0
    }

    fn at(&self, offset: usize) -> Place {
        let memory = self.handle;
        Place { memory, offset }
    }

    /// Gives the error of an earlier launch, if there is one.
    ///
    /// # Safety
    ///
    /// See the type.
    pub unsafe fn read(&self, offset: usize, to: NonNull<[u8]>) -> Result<(), Error> {
        let mut queued = self.device.lock();
        queued.sync()?;
        if to.is_empty() {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe { queued.queue.read(self.at(offset), to) }
    }

    /// # Safety
    ///
    /// See the type.
    pub unsafe fn write(&self, offset: usize, from: NonNull<[u8]>) -> Result<(), Error> {
        if from.is_empty() {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe { self.device.lock().write(self.at(offset), from) }
    }

    /// # Safety
    ///
    /// See the type. The source must be on the same device, and the two ranges apart.
    pub unsafe fn copy(
        &self,
        source: &Self,
        from: usize,
        to: usize,
        bytes: usize,
    ) -> Result<(), Error> {
        if bytes == 0 {
            return Ok(());
        }
        let queued = self.device.lock();
        // SAFETY: the caller's promise.
        unsafe { queued.queue.copy(source.at(from), self.at(to), bytes) }
    }

    /// Copies its first bytes to an argument.
    ///
    /// # Safety
    ///
    /// See the type. An argument that is resident must be on the same device.
    #[cfg(not(precast_device))]
    pub unsafe fn copy_to(&self, arg: &precast_abi::Arg, bytes: usize) -> Result<(), Error> {
        let (memory, offset) = (Handle(arg.memory), arg.data.addr());
        // SAFETY: the caller's promise.
        unsafe {
            match NonNull::new(arg.data).filter(|_| !arg.is_resident()) {
                Some(host) => self.read(0, NonNull::slice_from_raw_parts(host, bytes)),
                None if bytes == 0 => Ok(()),
                None => {
                    (self.device.lock().queue).copy(self.at(0), Place { memory, offset }, bytes)
                }
            }
        }
    }

    /// Writes the `pattern`, and doubles what is filled until so many bytes are.
    ///
    /// # Safety
    ///
    /// See the type. The pattern is empty only if there are no bytes, and no longer than they are.
    pub unsafe fn fill(
        &self,
        offset: usize,
        bytes: usize,
        pattern: NonNull<[u8]>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.write(offset, pattern)? };
        let mut filled = pattern.len();
        while filled < bytes {
            let more = filled.min(bytes - filled);
            // SAFETY: both ranges are within the bytes, and apart.
            unsafe { self.copy(self, offset, offset + filled, more)? };
            filled += more;
        }
        Ok(())
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        let queued = self.device.lock();
        if self.is_borrowed {
            // An error here is one that the next `sync` gives too.
            let _ = queued.queue.finish();
        } else {
            // SAFETY: it is from this queue, and only this value has it.
            unsafe { queued.free(self.handle) }
        }
    }
}
