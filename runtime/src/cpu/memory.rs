//! The memory of a buffer on the CPU.

use crate::Error;
use bytemuck::Pod;
use std::alloc::{self, Layout};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// A cache line, and the widest vector. Loads from such a start never straddle two lines.
const ALIGN: usize = 64;

/// Like a `Box<[T]>`, but aligned for vectors, and running out of memory is an error.
pub(crate) struct Memory<T> {
    elements: NonNull<[T]>,
    layout: Layout,
}

// SAFETY: it owns its elements, as a `Box` does.
unsafe impl<T: Send> Send for Memory<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Memory<T> {}

impl<T: Pod> Memory<T> {
    pub fn zeroed(count: usize) -> Result<Self, Error> {
        let failure = || {
            Error::device(format_args!(
                "there is no memory for {count} elements of {} bytes",
                size_of::<T>()
            ))
        };
        let layout = Layout::array::<T>(count).and_then(|layout| layout.align_to(ALIGN));
        let layout = layout.map_err(|_| failure())?;
        let start = if layout.size() == 0 {
            NonNull::dangling()
        } else {
            // SAFETY: the size is not zero.
            let start = unsafe { alloc::alloc_zeroed(layout) };
            NonNull::new(start.cast()).ok_or_else(failure)?
        };
        let elements = NonNull::slice_from_raw_parts(start, count);
        Ok(Self { elements, layout })
    }
}

impl<T> Memory<T> {
    /// Whoever borrows the memory exclusively may write through it.
    pub fn start(&self) -> *mut T {
        self.elements.as_ptr().cast()
    }
}

impl<T> Deref for Memory<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements are ours, and zeros are valid for a `Pod`.
        unsafe { self.elements.as_ref() }
    }
}

impl<T> DerefMut for Memory<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { self.elements.as_mut() }
    }
}

impl<T> Drop for Memory<T> {
    fn drop(&mut self) {
        if self.layout.size() != 0 {
            // SAFETY: `zeroed` allocated it with this layout.
            unsafe { alloc::dealloc(self.elements.as_ptr().cast(), self.layout) }
        }
    }
}
