//! One thread's part of the tasks.

use super::sync::AtomicU64;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

pub const MAX_TASKS: usize = u32::MAX as usize;

/// A range of task numbers, in one word so that both ends can be taken from without a lock.
///
/// It orders no other memory: joining and leaving a round do that.
#[derive(Default)]
pub struct Share(AtomicU64);

impl Share {
    pub fn set(&self, tasks: Range<usize>) {
        self.0.store(pack(tasks), Relaxed);
    }

    pub fn take_first(&self) -> Option<usize> {
        self.take(Range::next)
    }

    pub fn take_last(&self) -> Option<usize> {
        self.take(Range::next_back)
    }

    fn take(&self, pick: impl Fn(&mut Range<usize>) -> Option<usize>) -> Option<usize> {
        let shrink = |word| {
            let mut tasks = unpack(word);
            pick(&mut tasks).map(|_| pack(tasks))
        };
        let before = self.0.fetch_update(Relaxed, Relaxed, shrink).ok()?;
        pick(&mut unpack(before))
    }
}

fn pack(tasks: Range<usize>) -> u64 {
    tasks.start as u64 | (tasks.end as u64) << u32::BITS
}

fn unpack(word: u64) -> Range<usize> {
    word as u32 as usize..(word >> u32::BITS) as usize
}
