//! Keeps a queue's freed memory for its next allocations, since a GPU's driver takes long over each.
//!
//! The queue runs its commands in order, so a block can be handed out again while earlier ones still use it.

use crate::Error;
use std::collections::HashMap;

/// Where blocks come from. They are named by their addresses.
pub trait Heap {
    fn allocate(&self, bytes: usize) -> Result<usize, Error>;

    /// Waits until no command uses them.
    ///
    /// # Safety
    ///
    /// They must be from this heap, and not be used again.
    unsafe fn release(&self, blocks: &[usize]);
}

/// Blocks are aligned to the least, and their sizes are rounded up by a quarter or the most.
const LEAST_GRAIN: usize = 256;
pub const MOST_GRAIN: usize = 2 << 20;

/// Blocks up to this size are cut from slabs, because Vulkan may allow only 4096 allocations.
const MOST_SMALL: usize = 1 << 20;
const SLAB: usize = 8 << 20;

/// Of the device's largest buffer, so small a part is kept in larger blocks that nothing uses.
const IDLE_SHARE: usize = 8;

pub struct Pool {
    most_idle_bytes: usize,
    idle_bytes: usize,
    /// By their size.
    idle: HashMap<usize, Vec<usize>>,
    /// The size of each block in use.
    sizes: HashMap<usize, usize>,
    slabs: Vec<usize>,
    /// What is left of the last slab.
    uncut: std::ops::Range<usize>,
}

impl Pool {
    pub fn new(max_buffer_bytes: Option<usize>) -> Self {
        Self {
            most_idle_bytes: max_buffer_bytes.unwrap_or(0) / IDLE_SHARE,
            idle_bytes: 0,
            idle: HashMap::new(),
            sizes: HashMap::new(),
            slabs: Vec::new(),
            uncut: 0..0,
        }
    }

    /// `bytes` is not zero. Every call takes the same `heap`.
    pub fn allocate(&mut self, heap: &impl Heap, bytes: usize) -> Result<usize, Error> {
        let size =
            bytes.next_multiple_of((1_usize << bytes.ilog2() >> 2).clamp(LEAST_GRAIN, MOST_GRAIN));
        let block = if let Some(block) = self.idle.get_mut(&size).and_then(Vec::pop) {
            self.idle_bytes -= if size > MOST_SMALL { size } else { 0 };
            block
        } else if size > MOST_SMALL {
            self.grow(heap, size)?
        } else {
            if self.uncut.len() < size {
                let slab = self.grow(heap, SLAB)?;
                self.slabs.push(slab);
                self.uncut = slab..slab + SLAB;
            }
            self.uncut.start += size;
            self.uncut.start - size
        };
        self.sizes.insert(block, size);
        Ok(block)
    }

    fn grow(&mut self, heap: &impl Heap, size: usize) -> Result<usize, Error> {
        heap.allocate(size).or_else(|_| {
            self.trim(heap);
            heap.allocate(size)
        })
    }

    /// # Safety
    ///
    /// Later commands must not use the block, until it is allocated again.
    pub unsafe fn free(&mut self, heap: &impl Heap, block: usize) {
        let size = self.sizes.remove(&block).expect("it is the pool's");
        self.idle.entry(size).or_default().push(block);
        self.idle_bytes += if size > MOST_SMALL { size } else { 0 };
        if self.idle_bytes > self.most_idle_bytes {
            self.trim(heap);
        }
    }

    /// Gives back the larger blocks that nothing uses.
    fn trim(&mut self, heap: &impl Heap) {
        let large = self.idle.extract_if(|&size, _| size > MOST_SMALL);
        let blocks = Vec::from_iter(large.flat_map(|(_, blocks)| blocks));
        self.idle_bytes = 0;
        // SAFETY: they are the heap's, and the pool has forgotten them.
        unsafe { heap.release(&blocks) }
    }

    /// # Safety
    ///
    /// All blocks must have been freed, and the pool must not be used again.
    pub unsafe fn close(&mut self, heap: &impl Heap) {
        self.trim(heap);
        // SAFETY: the caller's promise.
        unsafe { heap.release(&self.slabs) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::{Cell, RefCell};
    use std::collections::BTreeMap;

    const CAPACITY: usize = 256 << 20;

    #[derive(Default)]
    struct Fake {
        blocks: RefCell<HashMap<usize, usize>>,
        calls: Cell<usize>,
    }

    impl Heap for Fake {
        fn allocate(&self, bytes: usize) -> Result<usize, Error> {
            let mut blocks = self.blocks.borrow_mut();
            if blocks.values().sum::<usize>() + bytes > CAPACITY {
                return Err(Error::device(format_args!("it is full")));
            }
            self.calls.update(|calls| calls + 1);
            blocks.insert(self.calls.get() * CAPACITY, bytes);
            Ok(self.calls.get() * CAPACITY)
        }

        unsafe fn release(&self, blocks: &[usize]) {
            blocks
                .iter()
                .for_each(|block| assert!(self.blocks.borrow_mut().remove(block).is_some()));
        }
    }

    #[test]
    fn blocks_lie_apart_within_the_heaps_and_all_go_back() {
        let (heap, mut pool) = (Fake::default(), Pool::new(Some(CAPACITY)));
        let mut live = BTreeMap::new();
        for step in 1..4000_usize {
            let noise = step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20;
            let bytes = 1 + noise % (1 << (step % 23));
            let block = pool.allocate(&heap, bytes).unwrap();
            assert_eq!(block % LEAST_GRAIN, 0);
            assert!(block % CAPACITY + bytes <= heap.blocks.borrow()[&(block - block % CAPACITY)]);
            assert!(
                live.range(..block + bytes)
                    .next_back()
                    .is_none_or(|(start, len)| start + len <= block)
            );
            live.insert(block, bytes);
            if let Some(&old) = live.keys().nth(noise % 64) {
                live.remove(&old);
                // SAFETY: there are no commands.
                unsafe { pool.free(&heap, old) };
            }
        }
        // SAFETY: as above.
        unsafe {
            live.into_keys().for_each(|block| pool.free(&heap, block));
            pool.close(&heap);
        }
        assert!(heap.blocks.borrow().is_empty());
    }

    #[test]
    fn idle_blocks_are_used_again_and_make_way_for_others() {
        let (heap, mut pool) = (Fake::default(), Pool::new(Some(CAPACITY)));
        for _ in 0..3 {
            let block = pool.allocate(&heap, CAPACITY / IDLE_SHARE).unwrap();
            // SAFETY: there are no commands.
            unsafe { pool.free(&heap, block) };
        }
        assert_eq!(heap.calls.get(), 1);
        pool.allocate(&heap, CAPACITY).unwrap();
        assert!(pool.allocate(&heap, 1).is_err());
    }
}
