//! The memory of a buffer on a driver's device.

use super::Offload;
use super::driver::Handle;
use crate::Error;
use std::ptr::NonNull;

/// A fill sends about so much from the host, and has the device repeat it.
const PATTERN_BYTES: usize = 64 << 10;

pub(crate) struct Resident {
    device: Offload,
    handle: Handle,
    bytes: usize,
}

impl Resident {
    /// So many bytes, which are `pattern` over and over.
    pub fn new(device: &Offload, bytes: usize, pattern: &[u8]) -> Result<Self, Error> {
        let start = repeated(pattern, bytes);
        let handle = device.lock().allocate(bytes, &start)?;
        let device = device.clone();
        let mut memory = Self {
            device,
            handle,
            bytes,
        };
        memory.spread(start.len()).map(|()| memory)
    }

    /// What stands for it in an [`Arg`](precast_abi::Arg).
    pub fn name(&self) -> *mut u8 {
        std::ptr::without_provenance_mut(self.handle.0)
    }

    /// Gives the error of an earlier launch, if there is one.
    pub fn read(&self, destination: &mut [u8]) -> Result<(), Error> {
        assert_eq!(destination.len(), self.bytes);
        let mut queued = self.device.lock();
        queued.sync()?;
        if self.bytes == 0 {
            return Ok(());
        }
        // SAFETY: the lengths are the same.
        unsafe { queued.queue.read(self.handle, NonNull::from(destination)) }
    }

    /// Fills it with `pattern`, over and over.
    pub fn fill(&mut self, pattern: &[u8]) -> Result<(), Error> {
        let start = repeated(pattern, self.bytes);
        if !start.is_empty() {
            // SAFETY: the start is no longer than the memory.
            unsafe { self.device.lock().queue.write(self.handle, &start)? };
        }
        self.spread(start.len())
    }

    /// Doubles the bytes that are `filled`, until all are.
    fn spread(&mut self, mut filled: usize) -> Result<(), Error> {
        let queued = self.device.lock();
        while filled < self.bytes {
            let more = filled.min(self.bytes - filled);
            // SAFETY: both ranges are within the memory, and apart.
            unsafe { queued.queue.repeat(self.handle, filled, more)? };
            filled += more;
        }
        Ok(())
    }
}

/// Whole copies of `pattern`, as the start of so many bytes.
fn repeated(pattern: &[u8], bytes: usize) -> std::borrow::Cow<'_, [u8]> {
    assert!(bytes.is_multiple_of(pattern.len()));
    match bytes
        .min(PATTERN_BYTES.max(pattern.len()))
        .checked_div(pattern.len())
    {
        Some(1) => pattern.into(),
        count => pattern.repeat(count.unwrap_or(0)).into(),
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        // SAFETY: it is from this queue, and only this value has it.
        unsafe { self.device.lock().free(self.handle) }
    }
}
