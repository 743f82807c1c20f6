use precast::ErrorKind;
use precast::prelude::*;
use precast_conformance::reductions::*;
use precast_test_support::*;

const LENGTHS: [usize; 8] = [0, 1, 31, 33, 257, 4099, 20_000, 70_001];

fn sevenths(n: usize) -> Vec<f32> {
    noise(n, 1000).iter().map(|&v| v as f32 / 7.0).collect()
}

#[test]
fn a_float_sum_has_the_same_bits_on_each_variant_and_thread_count() {
    let x = sevenths(1 << 20);
    let sums = |device: &Device| {
        let mut sums = Vec::new();
        for n in LENGTHS.into_iter().chain([x.len()]) {
            let [mut plain, mut tiled] = [1.0; 2];
            dot(device, n, &x, &x, &mut plain).unwrap();
            neighbours(device, n, &x, &mut tiled).unwrap();
            sums.extend([plain, tiled]);
        }
        for shape in [[3, 5, 7], [40, 33, 65], [100, 100, 3], [1, 2, 50_000]] {
            let (a, mut total) = (View::new(&x[..shape.iter().product()], shape).unwrap(), 1.0);
            sum_of_box(device, shape, a, &mut total).unwrap();
            sums.push(total);
            sum_of_box(
                device,
                shape.map(|extent| extent / 3..extent),
                a,
                &mut total,
            )
            .unwrap();
            sums.push(total);
        }
        sums
    };
    let expected = sums(&Device::cpu());
    for (variant, threads) in Device::cpu_variants().zip([1, 3, 2, 5]) {
        let device = Device::cpu_with_variant(variant, threads).unwrap();
        assert_eq!(sums(&device), expected, "{variant} on {threads}");
    }
}

#[test]
fn each_item_of_a_box_counts_once() {
    for device in devices() {
        let (shape, mut total) = ([9, 20, 45], 0.0);
        let x = table(9 * 20 * 45, |i| (i % 100) as f32);
        sum_of_box(
            &device,
            [1..9, 2..19, 3..44],
            View::new(&x, shape).unwrap(),
            &mut total,
        )
        .unwrap();
        let is_inside = |i: &usize| {
            i / 900 >= 1 && (2..19).contains(&(i / 45 % 20)) && (3..44).contains(&(i % 45))
        };
        assert_eq!(
            total,
            (0..x.len()).filter(is_inside).map(|i| x[i]).sum::<f32>()
        );
    }
}

#[test]
fn items_combine_any_number_of_values_into_several_totals() {
    for device in devices() {
        for n in LENGTHS {
            let (x, mut total, mut count, mut least) = (noise(n, 1000), 1.0, 1, 1);
            ragged(&device, n, &x, &mut total, &mut count, &mut least).unwrap();
            let kept = x.iter().filter(|&v| v % 7 != 0);
            let terms = kept
                .clone()
                .flat_map(|v| (0..v % 5).map(move |k| f64::from(v + k) / 3.0));
            assert_eq!(count, terms.clone().count() as u64);
            assert!((total - terms.sum::<f64>()).abs() <= 1e-9 * total);
            assert_eq!(
                least,
                kept.map(|&v| v as i16 - 500).min().unwrap_or(i16::MAX)
            );
        }
    }
}

#[test]
fn kernels_with_groups_reduce() {
    for device in devices() {
        let (x, mut total, mut count) = (table(6400, |i| (i % 9) as f32), 0.0, 0);
        neighbours(&device, x.len(), &x, &mut total).unwrap();
        assert_eq!(total, 2.0 * x.iter().sum::<f32>());
        leaders(&device, NdRange::new([50, 70]).group([4, 8]), &mut count).unwrap();
        assert_eq!(count, 13 * 9);
    }
}

#[test]
fn totals_are_structs_and_arrays() {
    for device in devices() {
        for n in LENGTHS {
            let (x, mut best, mut counts) = (
                sevenths(n),
                Best {
                    value: 1e9,
                    index: 0,
                },
                [7; 10],
            );
            arg_max(&device, n, &x, &mut best).unwrap();
            let value = x.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            let index = x
                .iter()
                .position(|&v| v == value)
                .map_or(u32::MAX, |i| i as u32);
            assert_eq!(best, Best { value, index });

            let x = noise(n, 1000);
            digits(&device, n, &x, &mut counts).unwrap();
            let count = |digit| x.iter().filter(|&&v| v as usize % 10 == digit).count() as u32;
            assert_eq!(counts, std::array::from_fn(count));
        }
    }
}

#[test]
fn a_result_stays_on_the_device() {
    for device in devices() {
        let mut x = device.upload(&[1.0, 2.0, 1.0, 2.0, 0.0], 5).unwrap();
        let mut totals = device.upload(&[7.0; 3], 3).unwrap();
        dot(&device, 5, &x, &x, totals.slice_mut(1..2)).unwrap();
        divide(&device, 5, totals.slice(1..), &mut x).unwrap();
        assert_eq!(totals.to_vec().unwrap(), [7.0, 10.0, 7.0]);
        assert_eq!(x.to_vec().unwrap(), [0.1, 0.2, 0.1, 0.2, 0.0]);

        let message = fails(
            dot(&device, 5, &x, &x, &mut totals),
            ErrorKind::InvalidLaunch,
        );
        assert!(
            message.contains("`total`") && message.contains("slice_mut(..1)"),
            "{message}"
        );
    }
}

#[test]
fn a_panic_is_reported_and_the_next_reduction_is_right() {
    for device in devices() {
        let (x, mut total) = (vec![1.0; 50_000], 0.0);
        let message = fails(dot(&device, 50_001, &x, &x, &mut total), ErrorKind::Panic);
        assert!(mentions(&message, 50_000), "{message}");
        dot(&device, 50_000, &x, &x, &mut total).unwrap();
        assert_eq!(total, 50_000.0);
    }
}
