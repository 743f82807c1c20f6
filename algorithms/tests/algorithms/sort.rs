use crate::{cases, random};
use bytemuck::{Pod, cast_slice};
use fastrand::Rng;
use precast::{Device, ErrorKind};
use precast_algorithms::{Key, sort, sort_by_key};
use precast_test_support::*;
use std::cmp::Ordering;

/// Keys of which few, many or all bits differ, and which crowd together at several scales.
const SPREADS: [fn(&mut Rng) -> u64; 8] = [
    |rng| rng.u64(..),
    |_| 7,
    |rng| rng.u64(..5) * (u64::MAX / 4),
    |rng| rng.u64(..3000),
    |rng| rng.u64(..) >> rng.u32(..64),
    |rng| {
        if rng.u16(..) < 20 {
            u64::MAX
        } else {
            rng.u64(..1 << 20)
        }
    },
    |rng| rng.u64(..) & 0x8001_0080_1000_8003,
    |rng| rng.u64(..40) << 50 | rng.u64(..8) << 25 | rng.u64(..1000),
];

fn check<K: Key>(device: &Device, mut keys: Vec<K>, order: fn(&K, &K) -> Ordering) {
    let mut expected = keys.clone();
    expected.sort_unstable_by(order);
    sort(device, &mut keys).unwrap();
    assert!(
        cast_slice::<K, u8>(&keys) == cast_slice::<K, u8>(&expected),
        "{} keys",
        keys.len()
    );
}

fn check_pairs<K: Key + Ord, V: Pod + PartialEq>(
    device: &Device,
    mut keys: Vec<K>,
    value: fn(usize) -> V,
) {
    let mut values = table(keys.len(), value);
    let mut expected = Vec::from_iter(keys.iter().copied().zip(values.iter().copied()));
    expected.sort_by_key(|pair| pair.0);
    sort_by_key(device, &mut keys, &mut values).unwrap();
    assert!(keys.into_iter().zip(values).eq(expected));
}

#[test]
fn any_length_is_sorted() {
    for (device, len) in cases() {
        check(&device, random(len, |rng| rng.u32(..)), Ord::cmp);
        check_pairs(&device, random(len, |rng| rng.i32(-500..500)), |i| i as u64);
    }
}

#[test]
fn keys_of_any_spread_are_sorted_stably() {
    for device in compiled_devices() {
        for (spread, len) in SPREADS
            .iter()
            .flat_map(|spread| [(spread, 3000), (spread, 50_000)])
        {
            check_pairs(&device, random(len, spread), |i| i as u32);
            check(&device, random(len, |rng| spread(rng) as i64), Ord::cmp);
        }
        check(&device, table(50_000, |i| i as u64), Ord::cmp);
        check(&device, table(50_000, |i| -(i as i32)), Ord::cmp);
    }
}

#[test]
fn floats_are_in_their_total_order() {
    for device in devices() {
        let special = [
            0.0,
            -0.0,
            f32::NAN,
            -f32::NAN,
            f32::INFINITY,
            f32::NEG_INFINITY,
            1e-44,
            -1e-44,
        ];
        check(
            &device,
            [&special, &random(999, |rng| rng.f32() - 0.5)[..]].concat(),
            f32::total_cmp,
        );
        check(
            &device,
            random(999, |rng| f64::from_bits(rng.u64(..))),
            f64::total_cmp,
        );
    }
}

#[test]
fn parts_are_sorted_with_values_at_any_address() {
    for device in devices() {
        let mut keys = device.upload(&[9.0, 3.0, -1.0, 2.0, 0.0_f32], 5).unwrap();
        let mut bytes = device.upload(&table(14, |i| i as u8), 14).unwrap();
        let mut rest = bytes.slice_mut(1..13);
        sort_by_key(
            &device,
            keys.slice_mut(1..4),
            rest.cast_mut::<[u8; 4]>().unwrap(),
        )
        .unwrap();
        assert_eq!(keys.to_vec().unwrap(), [9.0, -1.0, 2.0, 3.0, 0.0]);
        assert_eq!(
            bytes.to_vec().unwrap(),
            [0, 5, 6, 7, 8, 9, 10, 11, 12, 1, 2, 3, 4, 13]
        );
    }
}

#[test]
fn a_refused_sort_changes_nothing() {
    let (device, mut keys) = (Device::cpu(), [2, -1, 0]);
    let message = fails(
        sort_by_key(&device, &mut keys, &mut [0_u32; 2]),
        ErrorKind::InvalidLaunch,
    );
    assert!(
        message.contains("`keys` has 3 elements and `values` has 2"),
        "{message}"
    );
    assert_eq!(keys, [2, -1, 0]);
    let mut short = [2_i16, -1];
    let message = fails(sort(&device, &mut short), ErrorKind::InvalidLaunch);
    assert!(
        message.contains("precast_algorithms::instantiate!(sort<i16>);"),
        "{message}"
    );
    assert_eq!(short, [2, -1]);
}
