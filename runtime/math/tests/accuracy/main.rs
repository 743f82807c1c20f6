//! Measures every function, fused and unfused, against a reference of higher precision.

mod inputs;
mod reference;
mod special_values;
mod subject;
mod wide;

use inputs::Inputs;
use precast_math::Unfused;
use subject::{Arguments, SINGLE, SUBJECTS, Subject, family};
use wide::{Wide, scale};

const BOUND: f64 = 2.0;

/// The largest error and its arguments, unfused and fused.
fn worst_errors(
    subject: &Subject,
    inputs: impl Iterator<Item = Arguments>,
) -> [(f64, Arguments); 2] {
    let mut worst = [(0.0, [0.0; 2]); 2];
    for arguments in inputs {
        for (worst, error) in worst.iter_mut().zip(subject.errors(arguments)) {
            if error > worst.0 {
                *worst = (error, arguments);
            }
        }
    }
    worst
}

#[track_caller]
fn assert_within_bound(subject: &Subject, inputs: impl Iterator<Item = Arguments>) {
    let worst = worst_errors(subject, inputs);
    let name = subject.name;
    assert!(
        worst.iter().all(|(error, _)| *error <= BOUND),
        "{name}: {worst:?}"
    );
}

#[test]
fn every_exported_function_is_measured() {
    let measured: Vec<_> = SUBJECTS.iter().map(|subject| subject.name).collect();
    assert_eq!(measured, precast_math::NAMES);
}

#[test]
fn the_reference_agrees_with_mpmath() {
    let mut checked = Vec::new();
    for line in include_str!("mpmath_samples.txt").lines().skip(1) {
        let (name, numbers) = line.split_once(' ').unwrap();
        let numbers: Vec<f64> = numbers.split(' ').map(|n| n.parse().unwrap()).collect();
        let [x, y, head, tail, exponent] = numbers[..].try_into().unwrap();
        let value = (family(name)[0].reference)([x, y]);
        let value = value.significand.scale(value.exponent - exponent as i32);
        let difference = (value - Wide(head, tail)).0;
        assert!(
            difference.abs() < scale(1.0, -70),
            "{line}: off by {difference:e}"
        );
        checked.push(name);
    }
    assert!(
        SUBJECTS
            .iter()
            .all(|subject| checked.contains(&subject.family))
    );
}

#[test]
fn sampled_errors_are_within_the_bound() {
    for subject in SUBJECTS {
        assert_within_bound(subject, Inputs::of(subject).take(100_000));
    }
}

#[test]
fn angles_next_to_multiples_of_a_quarter_turn_are_within_the_bound() {
    // The f64 and the f32 that come closest to a multiple of π/2.
    let closest = [scale(6_381_956_970_095_103.0, 797), scale(16_367_173.0, 72)];
    for subject in ["sin", "cos", "tan"].into_iter().flat_map(family) {
        // Every multiple that is reduced inline, and some more.
        let multiples = (1..270_000).map(|n| (*reference::QUARTER_TURN * f64::from(n)).0);
        let angles = multiples.chain(closest);
        assert_within_bound(subject, angles.map(|x| [subject.format.round(x), 0.0]));
    }
}

#[test]
fn results_just_under_a_power_of_two_are_within_the_bound() {
    // An error made in the binade above counts double. The sines also need a reduction that
    // rounds only once.
    for (name, x) in [
        ("sin", 505.800_32),
        ("sin", 1_011.600_65),
        ("asin", 0.839_105_55),
    ] {
        assert_within_bound(family(name)[1], [[SINGLE.round(x), 0.0]].into_iter());
    }
}

#[test]
fn remainders_are_exact() {
    let same =
        |got: f64, want: f64| got.to_bits() == want.to_bits() || got.is_nan() && want.is_nan();
    let edges = [
        0.0,
        -0.0,
        5e-324,
        1e-45,
        -3.0,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let edges = edges.into_iter().flat_map(|x| edges.map(|y| [x, y]));
    let samples = family("hypot").map(|subject| Inputs::of(subject).take(20_000));
    for [x, y] in edges.chain(samples.into_iter().flatten()) {
        assert!(
            same(precast_math::fmod::<Unfused>(x, y), x % y),
            "{x:e} % {y:e}"
        );
        let (x, y) = (x as f32, y as f32);
        let got = precast_math::fmodf::<Unfused>(x, y);
        assert!(same(got.into(), (x % y).into()), "{x:e} % {y:e} in f32");
    }
}

/// Prints the table of `docs/math.md`.
#[test]
#[ignore = "takes minutes"]
fn survey() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (samples, stride) = (setting("SAMPLES", 4_000_000), setting("STRIDE", 251));
    let mut failures = Vec::new();
    let names = std::env::var("FUNCTIONS").ok();
    let is_wanted = |name| {
        names
            .as_ref()
            .is_none_or(|names| names.split(',').any(|each| each == name))
    };
    for twins in SUBJECTS
        .chunks(2)
        .filter(|twins| is_wanted(twins[0].family))
    {
        print!("| `{}` |", twins[0].family);
        for subject in twins.iter().rev() {
            let is_swept = subject.format == SINGLE && subject.arity == 1;
            let sweep = is_swept
                .then(|| inputs::sweep(stride))
                .into_iter()
                .flatten();
            let inputs = Inputs::of(subject).take(samples).chain(sweep);
            for (error, arguments) in worst_errors(subject, inputs) {
                print!(" {:.2} |", (error * 100.0).ceil() / 100.0);
                if error > BOUND {
                    failures.push((subject.name, arguments));
                }
            }
        }
        println!();
    }
    assert!(failures.is_empty(), "over the bound: {failures:?}");
}
