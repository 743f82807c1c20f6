//! Collectives over a group.
//!
//! They work on one run of [`WIDTH`] items at a time, which is vector code, and rely on each run
//! finishing before the next starts. The first barrier of each keeps the leader from overwriting
//! what items may still be reading from the previous round of a loop.

use super::intrinsics::{SITE, precast_barrier, precast_end_of_runs, precast_leader};
use super::run::{self, Run, each_distance};
use super::words::Shared;
use super::{lane, local_linear_id};
use precast_abi::intrinsics::COLLECTIVE_WIDTH as WIDTH;

#[inline(always)]
pub fn barrier() {
    precast_barrier(SITE);
}

/// Has one live item run `task`, between two barriers.
#[inline(always)]
fn by_leader(task: impl FnOnce()) {
    barrier();
    if local_linear_id() == precast_leader() {
        task();
    }
    barrier();
}

/// Each lane accumulates its items over all runs, and a halving tree combines the lanes.
#[inline(always)]
pub fn reduce<T: Copy>(value: T, neutral: T, op: impl Fn(T, T) -> T) -> T {
    let (totals, result) = (Shared::<T, WIDTH>::new(), Shared::<T>::new());
    // SAFETY: the leader is alone.
    by_leader(|| count_to(WIDTH, |lane| unsafe { totals.store(lane, neutral) }));
    run::barrier(WIDTH);
    let own = lane(WIDTH);
    // SAFETY: the slot is filled, and no other item of this run has it.
    unsafe { totals.store(own, op(totals.load(own), value)) };
    by_leader(|| {
        let mut tree = [neutral; WIDTH];
        // SAFETY: the slots are filled, and the leader is alone.
        count_to(WIDTH, |lane| tree[lane] = unsafe { totals.load(lane) });
        each_distance(WIDTH, |parts| {
            let half = WIDTH / 2 / parts as usize;
            count_to(half, |lane| tree[lane] = op(tree[lane], tree[lane + half]));
        });
        // SAFETY: the leader is alone.
        unsafe { result.store(0, tree[0]) };
    });
    // SAFETY: the leader has stored it.
    unsafe { result.load(0) }
}

#[inline(always)]
pub fn scan<T: Copy>(value: T, neutral: T, op: impl Fn(T, T) -> T) -> T {
    scan_runs(value, neutral, op, |_, inclusive, _| inclusive)
}

#[inline(always)]
pub fn scan_exclusive<T: Copy>(value: T, neutral: T, op: impl Fn(T, T) -> T) -> T {
    scan_runs(value, neutral, op, Run::previous)
}

/// Scans each run, and carries its total to the next. `finish` makes the result from the item's
/// inclusive value and the total of the earlier runs.
#[inline(always)]
fn scan_runs<T: Copy>(
    value: T,
    neutral: T,
    op: impl Fn(T, T) -> T,
    finish: impl FnOnce(Run, T, T) -> T,
) -> T {
    let carry = Shared::<T>::new();
    // SAFETY: the leader is alone.
    by_leader(|| unsafe { carry.store(0, neutral) });
    let run = Run::join(WIDTH);
    let within_run = run.scan(value, &op);
    // SAFETY: the leader or an earlier run has stored it.
    let before = unsafe { carry.load(0) };
    let inclusive = op(before, within_run);
    let result = finish(run, inclusive, before);
    run::barrier(WIDTH);
    if run.is_last() {
        // SAFETY: this run has read it, and the next has not started.
        unsafe { carry.store(0, inclusive) };
    }
    precast_end_of_runs(SITE);
    result
}

#[inline(always)]
pub fn broadcast<T: Copy>(value: T, source: usize) -> T {
    let (sent, is_sent) = (Shared::<T>::new(), Shared::<u32>::new());
    // SAFETY: the leader is alone.
    by_leader(|| unsafe { is_sent.store(0, 0) });
    if local_linear_id() == source {
        // SAFETY: one item has this id.
        unsafe {
            sent.store(0, value);
            is_sent.store(0, 1);
        }
    }
    barrier();
    // SAFETY: the flag is always stored, and the value is if the flag is set.
    unsafe {
        if is_sent.load(0) != 0 {
            sent.load(0)
        } else {
            value
        }
    }
}

#[inline(always)]
fn count_to(end: usize, mut visit: impl FnMut(usize)) {
    let mut index = 0;
    while index < end {
        visit(index);
        index += 1;
    }
}
