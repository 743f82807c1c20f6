use precast::prelude::*;
use precast_conformance::parameters::*;
use precast_test_support::*;

fn padded(i: usize) -> Padded {
    let steps = [
        Step::Stay,
        Step::By(-(i as i16)),
        Step::Flip { twice: i % 8 > 3 },
    ];
    Padded {
        small: i as u8,
        large: i as f64 / 4.0,
        letter: ['a', 'é', '🦀'][i % 3],
        pair: (i as u16 * 3, (i % 5 > 1).then_some(i as u32)),
        flags: [i % 2 == 1, i % 7 > 3, true],
        inner: steps.get(i % 4).copied(),
    }
}

#[test]
fn plain_types_keep_their_padding_and_niches() {
    for device in devices() {
        let (all, mut y) = (table(300, padded), device.zeros([3, 100]).unwrap());
        let uploaded = device.upload(&all, [3, 100]).unwrap();
        for base in &all[..4] {
            scores(&device, [3, 100], *base, &uploaded, &mut y).unwrap();
            assert_eq!(
                y.to_vec().unwrap(),
                table(300, |i| base.score() + all[i].score())
            );
        }
    }
}

#[test]
fn bundles_nest_and_hold_outputs_and_reductions() {
    for device in devices() {
        let (x, mut y, mut total) = ([1, 2, 3, 4, 5, 6], [0; 6], 0);
        let job = Job {
            input: Scaled {
                values: View::new(&x, [2, 3]).unwrap(),
                step: Step::By(10),
            },
            output: ViewMut::new(&mut y, [2, 3]).unwrap(),
            total: Sum::new(&mut total),
        };
        run_job(&device, [2, 3], job).unwrap();
        assert_eq!((y, total), ([11, 12, 13, 14, 15, 16], 81));

        let mut both = device.upload(&[x, y].concat(), [4, 3]).unwrap();
        let (output, values) = both.split_at_mut(2);
        let input = ScaledArgs {
            values,
            step: Step::Flip { twice: false },
        };
        run_job(
            &device,
            [2, 3],
            JobArgs {
                input,
                output,
                total: &mut total,
            },
        )
        .unwrap();
        assert_eq!(
            (both.row(1).to_vec().unwrap(), total),
            (vec![-14, -15, -16], -81)
        );
    }
}
