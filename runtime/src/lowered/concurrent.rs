//! Reductions and scans for devices that run a group's items at the same time.
//!
//! Work is shared out by id while all items are live. Otherwise the first live one does it, with
//! `neutral` in place of the others. If `op` panics, the whole group ends at its next barrier, so
//! nobody reads what that item should have stored.

use super::group::{barrier, count_to, halve};
use super::intrinsics::{SITE, precast_census, precast_query};
use super::local_linear_id;
use super::run::{self, Run, each_distance};
use super::words::Shared;
use precast_abi::intrinsics::COLLECTIVE_WIDTH as WIDTH;
use precast_abi::{MAX_GROUP_ITEMS, Query};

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

    /// Fills the slots that items which are not live would leave empty.
    ///
    /// # Safety
    ///
    /// There must be `count` slots, and a barrier since they were last accessed.
    #[inline(always)]
    unsafe fn fill_gaps<T: Copy>(self, slots: &Shared<T>, count: usize, neutral: T) {
        if !self.all_live {
            if local_linear_id() == self.leader {
                // SAFETY: the leader is alone.
                count_to(count, |slot| unsafe { slots.store(slot, neutral) });
            }
            barrier();
        }
    }
}

#[inline(always)]
fn group_items() -> usize {
    precast_query(Query::GroupItems, 0, 0)
}

#[inline(always)]
pub fn reduce<T: Copy>(value: T, neutral: T, op: impl Fn(T, T) -> T) -> T {
    let (own, items, census) = (local_linear_id(), group_items(), Census::take());
    let (values, result) = (Shared::<T>::scratch(items), Shared::<T>::new::<1>());
    // SAFETY: every reduction ends in a barrier, and then each item has a slot of its own.
    unsafe {
        census.fill_gaps(&values, items, neutral);
        values.store(own, value);
    }
    barrier();
    let total_of = |lane: usize| {
        let mut total = neutral;
        count_to((items + WIDTH - 1) / WIDTH, |run| {
            if run * WIDTH + lane < items {
                // SAFETY: the slot is filled, and only this lane's worker accesses it.
                total = op(total, unsafe { values.load(run * WIDTH + lane) });
            }
        });
        total
    };
    let has_a_full_run = census.all_live & (items >= WIDTH);
    if has_a_full_run & (precast_query(Query::HasRuns, 0, 0) != 0) {
        if own < WIDTH {
            let mut total = total_of(own);
            each_distance(WIDTH, |parts| {
                let partner = own as u32 ^ (WIDTH as u32 / 2 / parts);
                total = op(total, run::shuffle(WIDTH, total, partner));
            });
            if own == 0 {
                // SAFETY: one item has this id.
                unsafe { result.store(0, total) };
            }
        }
    } else {
        // SAFETY: as in `total_of`, and there are at least `WIDTH` slots.
        let settle = |lane| unsafe { values.store(lane, total_of(lane)) };
        if has_a_full_run {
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

/// `pick` gives the part of the result that comes from the item's own run, from its inclusive
/// value there and `neutral`.
#[inline(always)]
pub fn scan<T: Copy>(
    value: T,
    neutral: T,
    op: impl Fn(T, T) -> T,
    pick: impl FnOnce(Run, T, T) -> T,
) -> T {
    let totals = Shared::<T>::new::<{ MAX_GROUP_ITEMS / WIDTH }>();
    let runs_before = local_linear_id() / WIDTH;
    barrier();
    // SAFETY: there is a slot for each run.
    unsafe { Census::take().fill_gaps(&totals, (group_items() + WIDTH - 1) / WIDTH, neutral) };
    let run = Run::join(WIDTH);
    let inclusive = run.scan(value, &op);
    let within_run = pick(run, inclusive, neutral);
    if run.is_last() {
        // SAFETY: each run has a slot of its own.
        unsafe { totals.store(runs_before, inclusive) };
    }
    barrier();
    let mut before = neutral;
    // SAFETY: the slots are filled, and the next store comes after another barrier.
    count_to(runs_before, |run| {
        before = op(before, unsafe { totals.load(run) })
    });
    op(before, within_run)
}
