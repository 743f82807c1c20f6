//! The prefix sum of a whole array: scan each group, scan the groups' totals, and add those back.

use precast::{Error, prelude::*};

const GROUP: usize = 256;

/// Replaces each element with the sum of all up to and including it.
pub fn prefix_sum(device: &Device, x: &mut Buffer<u32>) -> Result<(), Error> {
    let len = x.len();
    // Nothing follows a short last group, so only the full ones need a total.
    let mut totals = device.zeros(len / GROUP)?;
    scan_groups(device, len, &mut *x, &mut totals)?;
    if len > GROUP {
        prefix_sum(device, &mut totals)?;
        add_earlier_groups(device, len - GROUP, &totals, x.slice_mut(GROUP..))?;
    }
    Ok(())
}

#[kernel(group = [GROUP])]
fn scan_groups(it: Item<1>, mut x: ViewMut<u32>, mut totals: ViewMut<u32>) {
    let [i] = it.global_id();
    let sum = it.group_scan(x[i], 0, |a, b| a + b);
    x[i] = sum;
    if it.local_id() == [GROUP - 1] {
        totals[it.group_id()] = sum;
    }
}

/// `x` starts at the second group.
#[kernel]
fn add_earlier_groups(it: Item<1>, running_totals: &[u32], mut x: ViewMut<u32>) {
    let [i] = it.global_id();
    x[i] += running_totals[i / GROUP];
}
