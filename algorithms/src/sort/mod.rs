//! A stable radix sort.
//!
//! On the host, one [`partition`] cuts the keys into buckets that fit the cache, and one item [sorts each](buckets).
//! A GPU goes by each of the [`digits`] in turn, from the lowest. A driver for CPUs partitions by each.

mod buckets;
mod digits;
mod key;
mod partition;

pub use key::{Bits, Key};

pub mod kernels {
    pub use super::buckets::sort_buckets;
    pub use super::digits::{count_digits, scatter_digits};
    pub use super::key::recode;
    pub use super::partition::{count_buckets, fill_buckets};
}

use crate::errors::{advise, check_same_length};
use crate::resident;
use bytemuck::Pod;
use partition::Partition;
use precast::prelude::*;
use precast::{Args, AsView, AsViewMut, Error, PartMut};
use std::any::{TypeId, type_name};

/// Pairs of up to so many bytes, and their copy, stay in a core's own cache. They are sorted as one bucket.
const MOST_BYTES_IN_ONE_BUCKET: usize = 1 << 19;
/// From so many pairs on, more threads gain what a partition costs.
const FEWEST_FOR_THREADS: usize = 1 << 15;

/// Sorts in ascending order, and floats in that of `total_cmp`. It takes room for a copy of the keys.
///
/// # Errors
///
/// As for a launch. If there is no room for the copy, the keys stay as they are.
pub fn sort<K: Key>(device: &Device, mut keys: impl AsViewMut<K>) -> Result<(), Error> {
    let mut keys = keys.lend_mut(device)?;
    let mut nothing = vec![[]; keys.part().len()];
    sort_pairs::<K, 0>(
        device,
        keys.part_mut(),
        nothing.as_mut_slice().lend_mut(device)?.part_mut(),
    )
}

/// Sorts the keys as [`sort`] does, and moves each value with its key. Equal keys keep their order.
///
/// A value has 4 or 8 bytes. For larger ones, sort their indices.
///
/// # Errors
///
/// [`InvalidLaunch`](precast::ErrorKind::InvalidLaunch) if the lengths differ, and as for [`sort`].
pub fn sort_by_key<K: Key, V: Pod>(
    device: &Device,
    mut keys: impl AsViewMut<K>,
    mut values: impl AsViewMut<V>,
) -> Result<(), Error> {
    const {
        let fits = matches!(size_of::<V>(), 4 | 8);
        assert!(
            fits,
            "`sort_by_key` takes values of 4 or 8 bytes; for others, sort their indices"
        );
    }
    let (mut keys, mut values) = (keys.lend_mut(device)?, values.lend_mut(device)?);
    let (keys, mut values) = (keys.part_mut(), values.part_mut());
    check_same_length([("keys", keys.len()), ("values", values.len())])?;
    match size_of::<V>() {
        4 => sort_pairs::<K, 4>(device, keys, values.cast_mut()?),
        _ => sort_pairs::<K, 8>(device, keys, values.cast_mut()?),
    }
}

/// Keys, and a value of `V` bytes for each. As bytes, all values of a size share their kernels.
#[derive(Args)]
pub struct Pairs<'a, B: Bits, const V: usize> {
    pub keys: ViewMut<'a, B>,
    pub values: ViewMut<'a, [u8; V]>,
}

/// The same, as the host has them.
struct Parts<'a, B, const V: usize> {
    keys: PartMut<'a, B>,
    values: PartMut<'a, [u8; V]>,
}

impl<B: Bits, const V: usize> Pairs<'_, B, V> {
    fn get(&self, index: usize) -> (B, [u8; V]) {
        (
            self.keys[index],
            if V == 0 { [0; V] } else { self.values[index] },
        )
    }

    fn set(&mut self, index: usize, (key, value): (B, [u8; V])) {
        self.keys[index] = key;
        if V != 0 {
            self.values[index] = value;
        }
    }

    fn slice(&mut self, start: usize, end: usize) -> Pairs<'_, B, V> {
        Pairs {
            keys: self.keys.slice_mut(start..end),
            values: self.values.slice_mut(start..end),
        }
    }
}

impl<B, const V: usize> Parts<'_, B, V> {
    fn args(&mut self) -> PairsArgs<PartMut<'_, B>, PartMut<'_, [u8; V]>> {
        PairsArgs {
            keys: self.keys.flat_mut(),
            values: self.values.flat_mut(),
        }
    }
}

fn sort_pairs<K: Key, const V: usize>(
    device: &Device,
    mut keys: PartMut<K>,
    values: PartMut<[u8; V]>,
) -> Result<(), Error> {
    const {
        let fits =
            size_of::<K>() == size_of::<K::Bits>() && align_of::<K>() >= align_of::<K::Bits>();
        assert!(
            fits,
            "a `Key` has the size of its `Bits`, and at least their alignment"
        );
    }
    let len = keys.len();
    resident::changing(device, keys.cast_mut::<K::Bits>()?, |keys| {
        resident::changing(device, values, |values| {
            let (mut spare_keys, mut spare_values) = (device.zeros(len)?, device.zeros(len)?);
            let spare = Parts {
                keys: spare_keys.flat_mut(),
                values: spare_values.flat_mut(),
            };
            let recode = |to_ordered, keys: &mut PartMut<_>| match TypeId::of::<K>()
                == TypeId::of::<K::Bits>()
            {
                true => Ok(()),
                false => key::recode::<K>(device, len, to_ordered, keys),
            };
            let mut own = Parts { keys, values };
            recode(true, &mut own.keys)?;
            // The keys get their own form back even after an error.
            sort_bits(device, &mut own, spare).and(recode(false, &mut own.keys))
        })
    })
    .map_err(|error| advise(error, "sort", &[type_name::<K>()]))
}

fn sort_bits<B: Bits, const V: usize>(
    device: &Device,
    own: &mut Parts<B, V>,
    mut spare: Parts<B, V>,
) -> Result<(), Error> {
    let len = own.keys.len();
    if digits::suits(device, len) {
        return digits::sort(device, own, spare);
    }
    if !device.runs_on_host() || len > buckets::LONGEST {
        let mut partition = Partition::by_digits(device, len)?;
        for byte in 0..size_of::<B>() {
            partition.choose_digit(2 * byte);
            partition.run(device, own, &mut spare)?;
            partition.choose_digit(2 * byte + 1);
            partition.run(device, &mut spare, own)?;
        }
        return Ok(());
    }
    let is_shared = device.threads() > 1 && len >= FEWEST_FOR_THREADS;
    if !is_shared && len * (size_of::<B>() + V) <= MOST_BYTES_IN_ONE_BUCKET {
        return buckets::sort_buckets(device, 1, &[0, len as u64], false, own.args(), spare.args());
    }
    let mut partition = Partition::evenly(device, own.keys.view_on(device)?.as_slice())?;
    partition.run(device, own, &mut spare)?;
    let starts = partition.starts()?;
    buckets::sort_buckets(
        device,
        starts.len() - 1,
        &starts,
        true,
        own.args(),
        spare.args(),
    )
}
