use crate::{cases, random};
use precast::ErrorKind;
use precast_algorithms::compact;
use precast_test_support::*;

#[test]
fn what_is_kept_stays_in_order_and_the_rest_of_the_output_is_untouched() {
    for (device, len) in cases() {
        for percent in [0, 1, 50, 100] {
            let keep = random(len, |rng| {
                if rng.u8(..100) < percent {
                    rng.u8(1..)
                } else {
                    0
                }
            });
            let (x, mut out) = (table(len, |i| i as f64), vec![-1.0; len + 1]);
            let mut expected = Vec::from_iter((0..len).filter(|&i| keep[i] != 0).map(|i| x[i]));
            assert_eq!(
                compact(&device, &keep, &x, &mut out).unwrap(),
                expected.len()
            );
            expected.resize(len + 1, -1.0);
            assert!(out == expected, "{percent}% of {len}");
        }
    }
}

#[test]
fn parts_of_buffers_are_compacted_into_just_enough_room() {
    for device in devices() {
        let keep = device.upload(&[9, 1, 0, 0, 2, 0], 6).unwrap();
        let mut all = device.upload(&[1, 2, 3, 4, 5, 0, 0], 7).unwrap();
        let (x, mut out) = all.split_at_mut(5);
        let message = fails(
            compact(&device, keep.slice(1..), &x, out.slice_mut(1..)),
            ErrorKind::InvalidLaunch,
        );
        assert!(
            message.contains("2 elements are kept, and `out` has room for 1"),
            "{message}"
        );
        let message = fails(
            compact(&device, &keep, &x, &mut out),
            ErrorKind::InvalidLaunch,
        );
        assert!(
            message.contains("`keep` has 6 elements and `x` has 5"),
            "{message}"
        );
        assert_eq!(compact::<i32>(&device, keep.slice(1..), x, out).unwrap(), 2);
        assert_eq!(all.to_vec().unwrap(), [1, 2, 3, 4, 5, 1, 4]);
    }
}
