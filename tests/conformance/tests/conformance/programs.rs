use precast_conformance::programs::*;
use precast_test_support::*;

#[test]
fn parts_of_one_buffer_go_to_one_launch() {
    for device in devices() {
        let mut grid = device.upload(&table(12, |i| i as u32), [4, 3]).unwrap();
        let (mut top, mut bottom) = grid.split_at_mut(1);
        add(&device, 3, bottom.row(2), top.row_mut(0)).unwrap();
        bottom.slice_mut(..1).fill(7).unwrap();
        assert_eq!(
            grid.flat().slice(..7).to_vec().unwrap(),
            [9, 11, 13, 7, 7, 7, 6]
        );
    }
}

#[test]
fn buffers_are_copied_on_their_device() {
    for device in devices() {
        let mut a = device.upload(&[1u32, 2, 3, 4], 4).unwrap();
        let b = a.try_clone().unwrap();
        a.slice_mut(2..).copy_from(b.slice(..2)).unwrap();
        assert_eq!(a.to_vec().unwrap(), [1, 2, 1, 2]);
        assert_eq!(b.to_vec().unwrap(), [1, 2, 3, 4]);
        assert!(b.reshape([3, 2]).is_err());
    }
}

#[test]
fn views_are_cut_in_a_kernel() {
    for device in devices() {
        let (a, mut y) = (table(24, |i| i as u32), [0; 3]);
        middles(
            &device,
            3,
            1,
            precast::View::new(&a, [2, 3, 4]).unwrap(),
            &mut y,
        )
        .unwrap();
        assert_eq!(y, [27, 35, 43]);
    }
}

#[test]
fn enums_are_values_and_elements() {
    for device in devices() {
        let shapes = [
            Shape::Square(200),
            Shape::Nothing,
            Shape::Box {
                sides: [3, 5],
                double: true,
            },
        ];
        let mut y = [0; 3];
        areas(&device, 3, Shape::Square(2), &shapes, &mut y).unwrap();
        assert_eq!(y, [40_000, 4, 30]);
    }
}

#[test]
fn a_struct_bundles_host_memory_or_buffers() {
    for device in devices() {
        let (starts, values, mut y) = ([0, 2, 2, 5], [1, 2, 3, 4, 5], [0; 3]);
        row_sums(
            &device,
            3,
            Ragged {
                starts: &starts,
                values: &values,
                scale: 1,
            },
            &mut y,
        )
        .unwrap();
        assert_eq!(y, [3, 0, 12]);
        let values = device.upload(&values, 5).unwrap();
        row_sums(
            &device,
            3,
            RaggedArgs {
                starts: &starts,
                values: &values,
                scale: 10,
            },
            &mut y,
        )
        .unwrap();
        assert_eq!(y, [30, 0, 120]);
    }
}

#[test]
fn a_reduction_overwrites_its_result_and_repeats() {
    for device in devices() {
        let x: Vec<f32> = noise(1_000_003, 1000)
            .iter()
            .map(|&v| v as f32 / 7.0)
            .collect();
        let run = |n| {
            let (mut total, mut highest) = (5.0, 5000.0);
            moments(&device, n, &x, &mut total, &mut highest).unwrap();
            (total, highest)
        };
        assert_eq!(run(0), (0.0, f32::NEG_INFINITY));
        let (total, highest) = run(x.len());
        let exact: f64 = x.iter().map(|&v| f64::from(v)).sum();
        assert!((f64::from(total) / exact - 1.0).abs() < 1e-4);
        assert_eq!(highest, 999.0 / 7.0);
        assert!((0..5).all(|_| run(x.len()) == (total, highest)));
    }
}
