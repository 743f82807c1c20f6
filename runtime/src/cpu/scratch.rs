//! Working memory for compiled code, kept by each thread between launches.

use precast_abi::Code;
use std::cell::Cell;

#[repr(C, align(4096))]
struct Page([u8; Code::SCRATCH_ALIGN]);

const _: () = assert!(align_of::<Page>() == Code::SCRATCH_ALIGN);

thread_local! {
    /// Only the capacity is used.
    static PAGES: Cell<Vec<Page>> = const { Cell::new(Vec::new()) };
}

/// Lends `user` this many bytes, uninitialised and aligned to [`Code::SCRATCH_ALIGN`].
#[inline(always)]
pub fn with<R>(bytes: usize, user: impl FnOnce(*mut u8) -> R) -> R {
    if bytes == 0 {
        return user(std::ptr::dangling_mut::<Page>().cast());
    }
    let mut pages = take(bytes);
    let result = user(pages.as_mut_ptr().cast());
    // A thread that is ending has nowhere to keep them, and frees them here.
    let _ = PAGES.try_with(|kept| kept.set(pages));
    result
}

fn take(bytes: usize) -> Vec<Page> {
    let needed = bytes.div_ceil(size_of::<Page>());
    match PAGES.try_with(Cell::take) {
        Ok(pages) if pages.capacity() >= needed => pages,
        _ => Vec::with_capacity(needed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scratch_is_aligned_reused_and_never_lent_twice() {
        let first = with(10_000, |scratch| scratch);
        assert!(first.addr().is_multiple_of(Code::SCRATCH_ALIGN));
        with(100, |outer| {
            assert_eq!(outer, first);
            with(100, |inner| assert_ne!(inner, outer));
        });
    }
}
