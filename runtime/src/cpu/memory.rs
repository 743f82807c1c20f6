//! The memory of a buffer on the CPU.

use crate::{Error, allocation};
use bytemuck::Zeroable;
use std::alloc::{self, Layout};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// A cache line, and the widest vector. Loads from such a start never straddle two lines.
const ALIGN: usize = 64;

/// Like a `Box<[T]>`, but aligned for vectors, and running out of memory is an error.
pub(crate) struct Memory<T> {
    elements: NonNull<[T]>,
    /// The allocation that they lie in.
    block: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it owns its elements, as a `Box` does.
unsafe impl<T: Send> Send for Memory<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Memory<T> {}

impl<T: Zeroable> Memory<T> {
    pub fn zeroed(count: usize) -> Result<Self, Error> {
        let lacking = || allocation::lacking::<T>(count);
        // The system hands out zeroed pages untouched, but std clears them itself if it is asked
        // for a large alignment. So this asks for none, and for room to align.
        let align = ALIGN.max(align_of::<T>());
        let bytes = count.saturating_mul(size_of::<T>()).saturating_add(align);
        let layout = Layout::array::<u8>(bytes).map_err(|_| lacking())?;
        // SAFETY: the size is not zero.
        let block = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or_else(lacking)?;
        // SAFETY: the offset is below `align`, which the block has to spare.
        let start = unsafe { block.add(block.align_offset(align)) };
        #[cfg(all(target_os = "linux", not(precast_device)))]
        ask_for_huge_pages(start, bytes - align);
        let elements = NonNull::slice_from_raw_parts(start.cast(), count);
        Ok(Self {
            elements,
            block,
            layout,
        })
    }
}

/// They spare most page faults, and most misses of the TLB. A system may ignore the advice.
#[cfg(all(target_os = "linux", not(precast_device)))]
fn ask_for_huge_pages(start: NonNull<u8>, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    if bytes >= 2 * HUGE_PAGE {
        let skipped = start.align_offset(HUGE_PAGE);
        let (first, whole) = (
            start.as_ptr().wrapping_add(skipped),
            (bytes - skipped) / HUGE_PAGE,
        );
        // SAFETY: this advice changes no contents.
        unsafe { libc::madvise(first.cast(), whole * HUGE_PAGE, libc::MADV_HUGEPAGE) };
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
        // SAFETY: the elements are ours, and zeros are valid for them.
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
        // SAFETY: `zeroed` allocated it with this layout.
        unsafe { alloc::dealloc(self.block.as_ptr(), self.layout) }
    }
}
