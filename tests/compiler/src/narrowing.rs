//! Stores of a narrowed value, under a mask that is known at build time to have one lane on.

use precast::prelude::*;

/// The second vector of 16 lanes has only the item 16.
#[kernel(group = [18])]
pub fn halo(it: Item<1>, x: &[u32], mut y: ViewMut<u8>, #[local(18)] mut t: ViewMut<u32>) {
    let ([i], [l]) = (it.global_id(), it.local_id());
    t[l] = x[i];
    it.barrier();
    if l > 0 && l < 17 {
        y[i] = ((t[l - 1] + t[l] + t[l + 1]) / 3) as u8;
    }
}

#[kernel(group = [32])]
pub fn first_lane(it: Item<1>, x: &[u32], mut y: ViewMut<u8>) {
    let ([i], sub_group) = (it.global_id(), it.sub_group());
    let value = x[i] + sub_group.shuffle_down(x[i], 1);
    if sub_group.lane() == 0 {
        y[i] = value as u8;
    }
}
