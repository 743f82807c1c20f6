use precast::ErrorKind;
use precast_conformance::parameters::number_rows;
use precast_conformance::programs::{add, middles};
use precast_test_support::*;

#[test]
fn a_kernel_writes_through_parts() {
    for device in devices() {
        let mut a = device.upload(&[7; 24], [3, 2, 4]).unwrap();
        number_rows(&device, [1, 2], 2, a.slice_mut(1..)).unwrap();
        let plane = [7, 7, 0, 1, 7, 7, 10, 11];
        assert_eq!(a.to_vec().unwrap(), [[7; 8], plane, [7; 8]].concat());
    }
}

#[test]
fn a_cut_past_the_end_panics_in_a_kernel() {
    for device in devices() {
        let (mut a, mut y) = (device.zeros([3, 2, 4]).unwrap(), [0; 2]);
        let outcome = number_rows(&device, [1, 2], 5, &mut a).and_then(|()| device.sync());
        assert!(fails(outcome, ErrorKind::Panic).contains("src/parameters.rs"));
        let message = fails(
            middles(&device, 2, 2, a.slice(1..), &mut y),
            ErrorKind::Panic,
        );
        assert!(
            message.contains("the len is 2 but the index is 2"),
            "{message}"
        );
    }
}

#[test]
fn a_kernel_cannot_reach_past_its_part() {
    for device in devices() {
        let (x, mut y) = (
            device.upload(&[1; 100], 100).unwrap(),
            device.zeros(100).unwrap(),
        );
        let outcome = add(&device, 60, &x, y.slice_mut(13..63)).and_then(|()| device.sync());
        fails(outcome, ErrorKind::Panic);
        let y = y.to_vec().unwrap();
        assert!(y[..13].iter().chain(&y[63..]).all(|&v| v == 0));
    }
}

#[test]
fn parts_at_any_offset_are_launched_on_filled_and_copied() {
    for device in devices() {
        let mut expected = noise(50_000, 1000);
        let mut a = device.upload(&expected, expected.len()).unwrap();
        for (from, to, len) in [
            (1, 20_003, 20_000),
            (7, 64, 33),
            (0, 49_999, 1),
            (5, 50_000, 0),
        ] {
            let (mut before, mut after) = a.split_at_mut(to);
            add(&device, len, before.slice(from..), after.slice_mut(..len)).unwrap();
            before.slice_mut(from..from + len).fill(len as u32).unwrap();
            before
                .slice_mut(..len / 2)
                .copy_from(after.slice(..len / 2))
                .unwrap();
            (0..len).for_each(|k| expected[to + k] += expected[from + k]);
            expected[from..from + len].fill(len as u32);
            expected.copy_within(to..to + len / 2, 0);
            assert_eq!(a.to_vec().unwrap(), expected);
        }
    }
}

#[test]
fn bytes_are_cast_where_they_fit() {
    for device in devices() {
        let mut bytes = device.upload(&[1_u8; 20], [5, 4]).unwrap();
        add(
            &device,
            2,
            &[2, 2],
            bytes.slice_mut(1..3).cast_mut::<u32>().unwrap(),
        )
        .unwrap();
        let mut row = [0; 4];
        bytes.row(2).read_into(&mut row).unwrap();
        assert_eq!(u32::from_ne_bytes(row), 0x0101_0103);
        let message = fails(
            bytes.flat().slice(1..5).cast::<u32>(),
            ErrorKind::InvalidLaunch,
        );
        assert!(message.contains("align"), "{message}");
        let message = fails(bytes.cast::<u64>(), ErrorKind::InvalidLaunch);
        assert!(mentions(&message, 20), "{message}");
        fails(
            bytes.row_mut(0).copy_from(&[1, 2, 3]),
            ErrorKind::InvalidLaunch,
        );
    }
}
