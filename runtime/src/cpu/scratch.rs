//! Working memory for compiled code.

use crate::{Error, allocation};
use precast_abi::Code;
use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread keeps up to this much between launches.
const KEPT_BYTES: usize = precast_abi::threshold(8 << 20, 16 << 10);

#[repr(C, align(4096))]
pub struct Page([u8; Code::SCRATCH_ALIGN]);

const _: () = assert!(align_of::<Page>() == Code::SCRATCH_ALIGN);

/// Only the capacity is used.
pub type Block = Vec<Page>;

thread_local! {
    static KEPT: Cell<Block> = const { Cell::new(Vec::new()) };
}

/// The scratch memory of one launch, for any number of threads.
pub struct Scratch {
    bytes: usize,
    /// Blocks that are too large for threads to keep. They last until the launch ends.
    large: Mutex<Vec<Block>>,
}

impl Scratch {
    #[inline(always)]
    pub fn new(bytes: usize) -> Self {
        let large = Mutex::default();
        Self { bytes, large }
    }

    /// Lends `user` the bytes, uninitialised and aligned to [`Code::SCRATCH_ALIGN`].
    #[inline(always)]
    pub fn lend<R>(&self, kernel: &str, user: impl FnOnce(*mut u8) -> R) -> Result<R, Error> {
        if self.bytes == 0 {
            return Ok(user(std::ptr::dangling_mut::<Page>().cast()));
        }
        let mut block = self.take().ok_or_else(|| self.lacking(kernel))?;
        let result = user(block.as_mut_ptr().cast());
        self.keep(block);
        Ok(result)
    }

    /// So many bytes like those, which no thread keeps.
    pub fn block(bytes: usize) -> Result<Block, Error> {
        allocation::with_capacity(bytes.div_ceil(size_of::<Page>()))
    }

    #[cold]
    fn lacking(&self, kernel: &str) -> Error {
        Error::device(format_args!(
            "there is no memory for the {} bytes of variables and local memory that kernel \
             `{kernel}` needs on each thread",
            self.bytes
        ))
    }

    fn take(&self) -> Option<Block> {
        let pages = self.bytes.div_ceil(size_of::<Page>());
        let kept = match self.bytes {
            ..=KEPT_BYTES => KEPT.try_with(Cell::take).ok(),
            _ => self.large().pop(),
        };
        let fitting = kept.filter(|block| block.capacity() >= pages);
        fitting.or_else(|| Self::block(self.bytes).ok())
    }

    fn keep(&self, block: Block) {
        match self.bytes {
            // A thread that is ending has nowhere to keep it, and frees it here.
            ..=KEPT_BYTES => _ = KEPT.try_with(|kept| kept.set(block)),
            _ => self.large().push(block),
        }
    }

    fn large(&self) -> MutexGuard<'_, Vec<Block>> {
        self.large.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::testing::allocations;

    fn lend<R>(scratch: &Scratch, user: impl FnOnce(*mut u8) -> R) -> R {
        scratch.lend("kernel", user).unwrap()
    }

    #[test]
    fn scratch_is_aligned_reused_and_never_lent_twice() {
        let first = lend(&Scratch::new(10_000), |scratch| scratch);
        assert!(first.addr().is_multiple_of(Code::SCRATCH_ALIGN));
        let small = Scratch::new(100);
        lend(&small, |outer| {
            assert_eq!(outer, first);
            lend(&small, |inner| assert_ne!(inner, outer));
        });
    }

    #[test]
    fn a_large_block_serves_its_whole_launch_and_no_other() {
        let large = Scratch::new(KEPT_BYTES + 1);
        lend(&large, |_| ());
        assert_eq!(allocations::during(|| lend(&large, |_| ())), 0);
        assert_eq!(KEPT.take().capacity(), 0);
    }
}
