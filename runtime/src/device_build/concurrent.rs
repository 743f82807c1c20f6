//! Reductions and scans for devices that run a group's items at the same time.
//!
//! Work is shared out by id while all items are live. Otherwise the first live one does it, and
//! skips the others. If `op` panics, the whole group ends at its next barrier, so
//! nobody reads what that item should have stored.

use super::group::{barrier, count_to, halve};
use super::intrinsics::{SITE, precast_census, precast_query};
use super::local_linear_id;
use super::sub_group::{self, Lanes, each_distance};
use super::words::Shared;
use precast_abi::intrinsics::COLLECTIVE_WIDTH as WIDTH;
use precast_abi::{MAX_GROUP_ITEMS, Query};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const MOST_SUB_GROUPS: usize = MAX_GROUP_ITEMS / WIDTH;

#[derive(Clone, Copy)]
pub struct Census {
    /// The first live item.
    pub leader: usize,
    all_live: bool,
}

impl Census {
    #[inline(always)]
    pub fn take() -> Self {
        let answer = precast_census(SITE) as usize;
        let all_live = answer == 0;
        let leader = if all_live { 0 } else { answer - 1 };
        Self { leader, all_live }
    }

    /// Finds out which items are live. The answer can be read after the next barrier, and there
    /// must have been one since it was last read.
    #[inline(always)]
    fn call_the_roll(self) -> Roll {
        let (sub_groups, own) = (Shared::<u32>::new::<MOST_SUB_GROUPS>(), local_linear_id());
        if !self.all_live {
            if own == self.leader {
                // SAFETY: there is a slot for each sub-group, and the leader is alone.
                count_to(sub_group_count(), |sub_group| unsafe {
                    sub_groups.store(sub_group, 0)
                });
            }
            barrier();
            // SAFETY: the slot exists, and only atomics access it until the next barrier.
            let lanes = unsafe { AtomicU32::from_ptr(sub_groups.address(own / WIDTH)) };
            lanes.fetch_or(1 << (own % WIDTH), Relaxed);
        }
        let all_live = self.all_live;
        Roll {
            sub_groups,
            all_live,
        }
    }
}

struct Roll {
    /// A bit for each live lane, unless all are.
    sub_groups: Shared<u32>,
    all_live: bool,
}

impl Roll {
    /// Whether any of these `lanes` of a sub-group is live, given that one of them exists.
    #[inline(always)]
    fn has(&self, sub_group: usize, lanes: u32) -> bool {
        // SAFETY: the sub-group exists, and the roll has been called.
        self.all_live || unsafe { self.sub_groups.load(sub_group) } & lanes != 0
    }
}

#[inline(always)]
fn sub_group_count() -> usize {
    (group_items() - 1) / WIDTH + 1
}

#[inline(always)]
fn group_items() -> usize {
    precast_query(Query::GroupItems, 0, 0)
}

#[inline(always)]
pub fn reduce<T: Copy>(value: T, neutral: T, op: impl Fn(T, T) -> T) -> T {
    let (own, items, census) = (local_linear_id(), group_items(), Census::take());
    let (values, result) = (Shared::<T>::scratch(items), Shared::<T>::new::<1>());
    let roll = census.call_the_roll();
    // SAFETY: every reduction ends in a barrier, and then each item has a slot of its own.
    unsafe { values.store(own, value) };
    barrier();
    let total_of = |lane: usize| {
        let mut total = neutral;
        count_to(sub_group_count(), |sub_group| {
            if sub_group * WIDTH + lane < items && roll.has(sub_group, 1 << lane) {
                // SAFETY: the slot is filled, and only this lane's worker accesses it.
                total = op(total, unsafe { values.load(sub_group * WIDTH + lane) });
            }
        });
        total
    };
    let has_a_full_sub_group = census.all_live & (items >= WIDTH);
    if has_a_full_sub_group & (precast_query(Query::HasSubGroups, 0, 0) != 0) {
        if own < WIDTH {
            let mut total = total_of(own);
            each_distance(WIDTH, |parts| {
                let partner = super::lane(WIDTH) as u32 ^ (WIDTH as u32 / 2 / parts);
                total = op(total, sub_group::shuffle(WIDTH, total, partner));
            });
            if own == 0 {
                // SAFETY: one item has this id.
                unsafe { result.store(0, total) };
            }
        }
    } else {
        // SAFETY: as in `total_of`, and there are at least `WIDTH` slots.
        let settle = |lane| unsafe { values.store(lane, total_of(lane)) };
        if has_a_full_sub_group {
            if own < WIDTH {
                settle(own);
            }
        } else if own == census.leader {
            count_to(WIDTH, settle);
        }
        barrier();
        if own == census.leader {
            // SAFETY: the slots are filled, and the leader is alone.
            unsafe { result.store(0, halve(&values, neutral, &op)) };
        }
    }
    barrier();
    // SAFETY: it has been stored, and the next store comes after another barrier.
    unsafe { result.load(0) }
}

#[inline(always)]
pub fn scan<T: Copy>(value: T, neutral: T, op: impl Fn(T, T) -> T, is_exclusive: bool) -> T {
    let (totals, sub_groups_before) = (
        Shared::<T>::new::<MOST_SUB_GROUPS>(),
        local_linear_id() / WIDTH,
    );
    barrier();
    let roll = Census::take().call_the_roll();
    let sub_group = Lanes::join(WIDTH);
    let mut within_sub_group = sub_group.scan(value, &op);
    if sub_group.is_last() {
        // SAFETY: each sub-group has a slot of its own.
        unsafe { totals.store(sub_groups_before, within_sub_group) };
    }
    if is_exclusive {
        within_sub_group = sub_group.previous(within_sub_group, neutral);
    }
    barrier();
    let mut before = neutral;
    // With the same count for all items, the loop is unrolled.
    count_to(sub_group_count() - 1, |earlier| {
        if earlier < sub_groups_before && roll.has(earlier, u32::MAX) {
            // SAFETY: the slot is filled, and the next store comes after another barrier.
            before = op(before, unsafe { totals.load(earlier) });
        }
    });
    if is_exclusive && sub_group.is_first() {
        before
    } else {
        op(before, within_sub_group)
    }
}
