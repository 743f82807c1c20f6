//! Memory next to pages that may not be touched, so that a stray access ends the process.

use bytemuck::Pod;

const PAGE: usize = 4096;

/// Whole pages between two forbidden ones. They are never freed.
pub struct Fenced(&'static mut [u8]);

impl Fenced {
    pub fn new(bytes: usize) -> Self {
        let bytes = bytes.next_multiple_of(PAGE);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: The mapping is new, and the slice covers just the part that is made accessible.
        unsafe {
            let all = libc::mmap(
                std::ptr::null_mut(),
                bytes + 2 * PAGE,
                libc::PROT_NONE,
                flags,
                -1,
                0,
            );
            assert_ne!(all, libc::MAP_FAILED);
            let inner = all.byte_add(PAGE);
            assert_eq!(
                libc::mprotect(inner, bytes, libc::PROT_READ | libc::PROT_WRITE),
                0
            );
            Self(std::slice::from_raw_parts_mut(inner.cast(), bytes))
        }
    }

    /// A copy of `data` that touches the fence at its end, or else at its start.
    pub fn place<T: Pod>(&mut self, data: &[T], at_end: bool) -> &mut [T] {
        let all: &mut [T] = bytemuck::cast_slice_mut(self.0);
        let start = if at_end { all.len() - data.len() } else { 0 };
        let place = &mut all[start..][..data.len()];
        place.copy_from_slice(data);
        place
    }
}
