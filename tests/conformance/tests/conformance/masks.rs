use precast_conformance::masks::*;
use precast_test_support::*;

#[test]
fn only_the_taken_branch_stores() {
    for device in devices() {
        let (x, mut y) = (noise(301, 100), vec![7; 301]);
        nested_branches(&device, 301, &x, &mut y).unwrap();
        let want = table(301, |i| match (x[i] % 2, x[i]) {
            (0, 51..) => 1,
            (0, _) => 7,
            (_, ..20) => 2,
            (_, v) => 7 + v,
        });
        assert_eq!(y, want);
    }
}

#[test]
fn each_item_has_its_own_trip_count() {
    for device in devices() {
        let mut steps = [0; 27];
        collatz(&device, 27, &mut steps).unwrap();
        assert_eq!(steps[..10], [0, 1, 7, 2, 5, 8, 16, 3, 19, 6]);
        assert_eq!(steps[24..], [23, 10, 111]);
    }
}

#[test]
fn break_and_continue() {
    for device in devices() {
        let (x, mut y) = (noise(200, 9), vec![0; 200]);
        odd_run(&device, 200, &x, &mut y).unwrap();
        let run = |i: usize| x[i..].iter().take_while(|&&v| v != 0);
        assert_eq!(
            y,
            table(200, |i| run(i).filter(|&v| v % 2 == 1).sum::<u32>())
        );
    }
}

#[test]
fn return_from_inside_a_loop() {
    for device in devices() {
        let mut y = [0; 7];
        find(&device, 7, &[5, 2, 5, 0, 2, 6], &mut y).unwrap();
        assert_eq!(y, [3, -1, 1, -1, -1, 0, 5]);
    }
}

/// The address and the value are the same for all items, so it is tempting to store them unmasked.
/// After <https://github.com/ispc/ispc/pull/981>.
#[test]
fn a_uniform_store_needs_an_item_to_reach_it() {
    for device in devices() {
        let (mut x, mut y, mut flag) = ([0; 40], [0; 40], [0]);
        flag_nonzero(&device, 40, &x, &mut y, &mut flag).unwrap();
        assert_eq!((y, flag), ([1; 40], [0]));
        // Its bounds check mustn't run either.
        flag_nonzero(&device, 40, &x, &mut y, &mut flag[..0]).unwrap();
        x[21] = 1;
        flag_nonzero(&device, 40, &x, &mut y, &mut flag).unwrap();
        assert_eq!(flag, [10]);
    }
}

#[test]
fn items_that_returned_fail_no_bounds_check() {
    for device in devices() {
        for n in [0, 1, 13, 64, 99] {
            let (x, mut y) = (noise(n, 1000), vec![0; n]);
            copy_prefix(&device, 100, &x, &mut y).unwrap();
            assert_eq!(y, x);
        }
    }
}

#[test]
fn no_item_loads_from_a_shared_index_that_is_out_of_bounds() {
    for device in devices() {
        for (x, k, want) in [(&[3][..], 0, 8), (&[], 0, 6), (&[3], 0x7654_3210, 1)] {
            let mut y = [9; 16];
            shared_indices(&device, 16, x, k, &mut y).unwrap();
            assert_eq!(y, [want; 16]);
        }
    }
}
