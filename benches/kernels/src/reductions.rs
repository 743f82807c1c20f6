//! Sums and scans within groups and sub-groups, by hand and by the built-in collectives.

use precast::prelude::*;

/// The items of a group in every kernel here.
pub const REDUCTION_GROUP: usize = 256;

/// One sum a group: a tree in local memory, with sequential addressing.
#[kernel(group = [REDUCTION_GROUP], float = "contract")]
pub fn reduce_tree(
    it: Item<1>,
    x: &[f64],
    mut sums: ViewMut<f64>,
    #[local(REDUCTION_GROUP)] mut partial: ViewMut<f64>,
) {
    let ([i], [l]) = (it.global_id(), it.local_id());
    partial[l] = x[i];
    it.barrier();
    let mut stride = REDUCTION_GROUP / 2;
    while stride > 0 {
        if l < stride {
            partial[l] += partial[l + stride];
        }
        it.barrier();
        stride /= 2;
    }
    if l == 0 {
        sums[it.group_id()] = partial[0];
    }
}

#[kernel(group = [REDUCTION_GROUP], float = "contract")]
pub fn reduce_builtin(it: Item<1>, x: &[f64], mut sums: ViewMut<f64>) {
    let ([i], [l]) = (it.global_id(), it.local_id());
    let sum = it.group_sum(x[i]);
    if l == 0 {
        sums[it.group_id()] = sum;
    }
}

/// An inclusive scan of each group: Hillis and Steele's, in local memory.
#[kernel(group = [REDUCTION_GROUP])]
pub fn scan_tree(
    it: Item<1>,
    x: &[i32],
    mut out: ViewMut<i32>,
    #[local(REDUCTION_GROUP)] mut partial: ViewMut<i32>,
) {
    let ([i], [l]) = (it.global_id(), it.local_id());
    partial[l] = x[i];
    it.barrier();
    let mut distance = 1;
    while distance < REDUCTION_GROUP {
        let before = if l >= distance {
            partial[l - distance]
        } else {
            0
        };
        it.barrier();
        partial[l] += before;
        it.barrier();
        distance *= 2;
    }
    out[i] = partial[l];
}

#[kernel(group = [REDUCTION_GROUP])]
pub fn scan_builtin(it: Item<1>, x: &[i32], mut out: ViewMut<i32>) {
    let [i] = it.global_id();
    out[i] = it.group_scan(x[i], 0, |a, b| a + b);
}

#[kernel(group = [REDUCTION_GROUP], sub_group = 8, float = "contract")]
pub fn shuffle_reduce8(it: Item<1>, x: &[f32], mut sums: ViewMut<f32>) {
    shuffle_reduce(it, x, &mut sums);
}

#[kernel(group = [REDUCTION_GROUP], sub_group = 32, float = "contract")]
pub fn shuffle_reduce32(it: Item<1>, x: &[f32], mut sums: ViewMut<f32>) {
    shuffle_reduce(it, x, &mut sums);
}

/// One sum a sub-group.
fn shuffle_reduce(it: Item<1>, x: &[f32], sums: &mut ViewMut<f32>) {
    let ([i], [group], sub_group) = (it.global_id(), it.group_id(), it.sub_group());
    let mut sum = x[i];
    let mut distance = sub_group.width() / 2;
    while distance > 0 {
        sum += sub_group.shuffle_down(sum, distance);
        distance /= 2;
    }
    if sub_group.lane() == 0 {
        sums[group * sub_group.count() + sub_group.id()] = sum;
    }
}
