//! Results that are fixed to the bit.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use crate::subject::{Arguments, SUBJECTS, family};
use crate::wide::scale;

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

#[track_caller]
fn assert_gives(name: &str, arguments: Arguments, expected: f64) {
    for subject in family(name) {
        let expected = subject.format.round(expected);
        for result in (subject.evaluate)(arguments) {
            assert!(
                result.to_bits() == expected.to_bits() || result.is_nan() && expected.is_nan(),
                "{} of {arguments:?} is {result:?}, not {expected:?}",
                subject.name
            );
        }
    }
}

#[test]
fn zeros_and_infinities_follow_c99() {
    let table = [
        ("exp", [1.0, 1.0, INF, 0.0]),
        ("exp2", [1.0, 1.0, INF, 0.0]),
        ("expm1", [0.0, -0.0, INF, -1.0]),
        ("log", [-INF, -INF, INF, NAN]),
        ("log2", [-INF, -INF, INF, NAN]),
        ("log10", [-INF, -INF, INF, NAN]),
        ("log1p", [0.0, -0.0, INF, NAN]),
        ("sin", [0.0, -0.0, NAN, NAN]),
        ("cos", [1.0, 1.0, NAN, NAN]),
        ("tan", [0.0, -0.0, NAN, NAN]),
        ("asin", [0.0, -0.0, NAN, NAN]),
        ("acos", [FRAC_PI_2, FRAC_PI_2, NAN, NAN]),
        ("atan", [0.0, -0.0, FRAC_PI_2, -FRAC_PI_2]),
        ("sinh", [0.0, -0.0, INF, -INF]),
        ("cosh", [1.0, 1.0, INF, INF]),
        ("tanh", [0.0, -0.0, 1.0, -1.0]),
        ("asinh", [0.0, -0.0, INF, -INF]),
        ("acosh", [NAN, NAN, INF, NAN]),
        ("atanh", [0.0, -0.0, NAN, NAN]),
        ("cbrt", [0.0, -0.0, INF, -INF]),
    ];
    for (name, results) in table {
        for (x, expected) in [0.0, -0.0, INF, -INF].into_iter().zip(results) {
            assert_gives(name, [x, 0.0], expected);
        }
        assert_gives(name, [NAN, 0.0], NAN);
    }
}

#[test]
fn ends_of_domains_follow_c99() {
    for (name, x, expected) in [
        ("log", 1.0, 0.0),
        ("log1p", -1.0, -INF),
        ("asin", -1.0, -FRAC_PI_2),
        ("acos", 1.0, 0.0),
        ("acos", -1.0, PI),
        ("atan", 1.0, FRAC_PI_4),
        ("acosh", 1.0, 0.0),
        ("atanh", 1.0, INF),
        ("atanh", -1.0, -INF),
    ] {
        assert_gives(name, [x, 0.0], expected);
    }
}

#[test]
fn two_argument_functions_follow_c99() {
    for (name, arguments, expected) in [
        ("pow", [NAN, -0.0], 1.0),
        ("pow", [1.0, NAN], 1.0),
        ("pow", [-1.0, NAN], NAN),
        ("pow", [-1.0, -INF], 1.0),
        ("pow", [-1.0, 0.5], NAN),
        ("pow", [-1.0, 16_777_215.0], -1.0),
        ("pow", [-0.0, -3.0], -INF),
        ("pow", [-0.0, 0.5], 0.0),
        ("pow", [-INF, -3.0], -0.0),
        ("pow", [-INF, 0.5], INF),
        ("pow", [-0.5, -INF], INF),
        ("atan2", [-0.0, 0.0], -0.0),
        ("atan2", [-0.0, -0.0], -PI),
        ("atan2", [1.0, -INF], PI),
        ("atan2", [-1.0, 0.0], -FRAC_PI_2),
        ("atan2", [INF, -INF], 3.0 * FRAC_PI_4),
        ("hypot", [NAN, -INF], INF),
        ("hypot", [-3.0, 4.0], 5.0),
        ("log_base", [1.0, 0.5], -0.0),
        ("log_base", [2.0, 1.0], INF),
        ("log_base", [1.0, 1.0], NAN),
    ] {
        assert_gives(name, arguments, expected);
    }
}

#[test]
fn powers_of_two_and_small_cubes_are_exact() {
    for n in -149..128 {
        let (power, n) = (scale(1.0, n), f64::from(n));
        assert_gives("exp2", [n, 0.0], power);
        assert_gives("pow", [2.0, n], power);
        assert_gives("log2", [power, 0.0], n);
        assert_gives("log_base", [power, 2.0], n);
        assert_gives("cbrt", [n * n * n, 0.0], n);
    }
}

#[test]
fn decimal_logarithms_of_powers_of_ten_are_exact() {
    for n in 0..=10 {
        let power = 10u64.pow(n) as f64;
        assert_gives("log10", [power, 0.0], n.into());
        assert_gives("log_base", [power, 10.0], n.into());
    }
}

#[test]
fn every_combination_of_edge_values_is_within_the_bound() {
    for subject in SUBJECTS {
        let format = subject.format;
        let (max, precision) = (format.max_exponent, format.precision);
        let under_two = 2.0 - scale(1.0, 1 - precision);
        let powers = [
            format.lowest_exponent(),
            1 - max,
            -1,
            0,
            1,
            precision - 1,
            precision,
            max,
        ];
        let sizes = [0.0, 1.5, 3.0, scale(1.0, precision - 1) + 1.0, INF, NAN].into_iter();
        let sizes = sizes.chain(
            powers
                .into_iter()
                .flat_map(|e| [scale(1.0, e), scale(under_two, e)]),
        );
        let values: Vec<f64> = sizes
            .map(|x| format.round(x))
            .flat_map(|x| [x, -x])
            .collect();
        let pairs = values
            .iter()
            .flat_map(|&x| values.iter().map(move |&y| [x, y]));
        crate::assert_within_bound(subject, pairs);
    }
}
