use crate::assert_names;
use crate::common::*;
use precast::ErrorKind;
use precast_group_tests::memory::*;

#[test]
fn local_arrays_are_apart_and_zeroed_for_each_group() {
    for device in devices() {
        // The last is close to the limit.
        for columns in [1, 7, 699_000] {
            let mut y = vec![[0; 2]; 9];
            two_arrays::<3>(&device, 9, &mut y, [3, columns]).unwrap();
            assert_eq!(y, table(9, |i| [(i / 3 * 3 + (i + 1) % 3) as u64; 2]));
        }
    }
}

#[test]
fn local_memory_past_the_limit_is_refused() {
    for device in devices() {
        for shape in [[2, 1 << 20], [1 << 40, 1 << 40], [0, usize::MAX]] {
            let result = two_arrays::<3>(&device, 3, &mut [[0; 2]; 3], shape);
            let message = fails(result, ErrorKind::InvalidLaunch);
            assert_names(&message, &["two_arrays", "`given`", "16 MiB"]);
        }
    }
}

#[test]
fn the_largest_group_keeps_4_kib_for_each_item() {
    for device in devices() {
        let mut y = vec![0; 8192];
        keep::<512>(&device, grouped(8192, 4096), 5, 5, &mut y).unwrap();
        assert_eq!(y, table(8192, |i| i as u64));
    }
}

#[test]
fn private_memory_past_the_limit_is_refused() {
    for device in devices() {
        let mut y = vec![0; 4096];
        let result = keep::<16384>(&device, grouped(4096, 4096), 5, 6, &mut y);
        assert_names(
            &fails(result, ErrorKind::InvalidLaunch),
            &["private", "256 MiB"],
        );
        keep::<16384>(&device, grouped(4, 4), 5, 6, &mut y).unwrap();
        assert_eq!(y[..5], [1, 1, 1, 1, 0]);
    }
}
