use crate::{cases, random};
use bytemuck::Pod;
use precast::{Device, ErrorKind, Operator, op};
use precast_algorithms::{reduce, scan, scan_exclusive};
use precast_test_support::*;
use std::fmt::Debug;

fn check<T: Pod + PartialEq + Debug, Op: Operator<T> + Copy>(device: &Device, op: Op, x: &[T]) {
    let mut sums = vec![Op::NEUTRAL];
    x.iter()
        .for_each(|&own| sums.push(Op::apply(sums[sums.len() - 1], own)));
    assert_eq!(reduce(device, op, x).unwrap(), sums[x.len()]);
    let (mut inclusive, mut exclusive) = (x.to_vec(), device.upload(x, x.len()).unwrap());
    scan(device, op, &mut inclusive).unwrap();
    scan_exclusive(device, op, &mut exclusive).unwrap();
    assert!(inclusive == sums[1..], "{} elements", x.len());
    assert!(
        exclusive.to_vec().unwrap() == sums[..x.len()],
        "{} elements",
        x.len()
    );
}

#[test]
fn any_length_is_reduced_and_scanned() {
    for (device, len) in cases() {
        check(&device, op::Add, &random(len, |rng| rng.u32(..)));
        check(&device, op::Min, &random(len, |rng| rng.i64(..)));
    }
}

#[test]
fn each_type_has_each_operator() {
    macro_rules! check {
        ($device:ident, $($ty:ty)*) => {$(
            let x = random(200, |rng| rng.i32(-1000..1000) as $ty);
            check(&$device, op::Add, &x);
            check(&$device, op::Min, &x);
            check(&$device, op::Max, &x);
        )*};
    }
    for device in devices() {
        check!(device, u32 i32 u64 i64 f32 f64);
    }
}

#[test]
fn extrema_skip_nans() {
    for device in devices() {
        let x = random(100, |rng| if rng.bool() { f32::NAN } else { rng.f32() });
        check(&device, op::Min, &x);
        check(&device, op::Max, &x);
    }
}

#[test]
fn float_sums_have_the_same_bits_on_each_variant_and_thread_count() {
    let x = random(700_001, |rng| rng.f32());
    let sums = |device: &Device| {
        let mut sums = x.clone();
        scan(device, op::Add, &mut sums).unwrap();
        (sums, reduce(device, op::Add, &x).unwrap())
    };
    let expected = sums(&Device::cpu_with_threads(1));
    let exact: f64 = x.iter().copied().map(f64::from).sum();
    assert!((f64::from(expected.0[x.len() - 1]) / exact - 1.0).abs() < 1e-5);
    for (variant, threads) in Device::cpu_variants().zip([2, 3, 5]) {
        assert!(sums(&Device::cpu_with_variant(variant, threads).unwrap()) == expected);
    }
}

#[test]
fn a_type_that_no_crate_has_added_is_named() {
    let message = fails(
        scan(&Device::cpu(), op::Add, &mut [1_u16]),
        ErrorKind::InvalidLaunch,
    );
    assert!(
        message.contains("precast_algorithms::instantiate!(scan<u16, precast::op::Add>);"),
        "{message}"
    );
}
