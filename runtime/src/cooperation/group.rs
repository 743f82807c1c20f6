//! What the items of a group do together.

use crate::target::{self, group};
use crate::{Item, Number};

/// # Barriers and collectives
///
/// They involve the group's *live* items: those that are not padding, and have neither returned
/// nor panicked. All of those must reach the same call, or the launch fails with
/// [`Divergence`](crate::ErrorKind::Divergence). Each collective orders memory as a barrier does.
///
/// A value is any `Copy` data without references. `op` and `neutral`, its identity, must be the
/// same for all items. The group's shape alone fixes the order in which values are combined.
impl<const N: usize> Item<N> {
    /// Waits for the group, and orders its accesses to local and global memory.
    #[inline(always)]
    #[track_caller]
    pub fn barrier(self) {
        group::barrier();
    }

    /// Orders this item's accesses to memory for the whole device. It waits for nobody.
    ///
    /// To pass data to another group, write it, call this, and then change an
    /// [atomic](crate::ViewMut::atomic). An item that sees the change calls this too, and then reads.
    #[inline(always)]
    pub fn fence(self) {
        target::fence();
    }

    /// Combines the values of all items with `op`, which is associative and commutative. Every
    /// item gets the result.
    #[inline(always)]
    #[track_caller]
    pub fn group_reduce<T: Copy + 'static>(
        self,
        value: T,
        neutral: T,
        op: impl Fn(T, T) -> T,
    ) -> T {
        group::reduce(value, neutral, op)
    }

    /// Combines the values up to and including this item's, in the order of
    /// [`Self::local_linear_id`]. `op` need only be associative.
    #[inline(always)]
    #[track_caller]
    pub fn group_scan<T: Copy + 'static>(self, value: T, neutral: T, op: impl Fn(T, T) -> T) -> T {
        group::scan(value, neutral, op)
    }

    /// Like [`Self::group_scan`], without this item's value. The first live item gets `neutral`.
    #[inline(always)]
    #[track_caller]
    pub fn group_scan_exclusive<T: Copy + 'static>(
        self,
        value: T,
        neutral: T,
        op: impl Fn(T, T) -> T,
    ) -> T {
        group::scan_exclusive(value, neutral, op)
    }

    /// The sum of the values of all items.
    #[inline(always)]
    #[track_caller]
    pub fn group_sum<T: Number>(self, value: T) -> T {
        group::reduce(value, T::SUM_NEUTRAL, T::sum_of)
    }

    /// The least of the values of all items.
    #[inline(always)]
    #[track_caller]
    pub fn group_min<T: Number>(self, value: T) -> T {
        group::reduce(value, T::MIN_NEUTRAL, T::min_of)
    }

    /// The greatest of the values of all items.
    #[inline(always)]
    #[track_caller]
    pub fn group_max<T: Number>(self, value: T) -> T {
        group::reduce(value, T::MAX_NEUTRAL, T::max_of)
    }

    /// The value of the item with this local linear id, or the caller's own if that item is not
    /// live. All items must name the same one.
    #[inline(always)]
    #[track_caller]
    pub fn group_broadcast<T: Copy + 'static>(self, value: T, local_linear_id: usize) -> T {
        group::broadcast(value, local_linear_id)
    }
}
