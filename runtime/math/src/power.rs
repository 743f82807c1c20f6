//! `pow` and `log_base`, which need a logarithm that is more precise than their result. They
//! get it from pairs.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::coefficients::{
    LN_2_HEAD, LN_2_TAIL, TWO_THIRDS_HEAD, TWO_THIRDS_TAIL, precise_log_series,
};
use crate::exponential::Reduced;
use crate::float::{Float, MIN_NORMAL};
use crate::integer::is_whole;
use crate::logarithm::Decomposed;
use crate::pair::Pair;
use crate::rare::rare_path;

/// The natural logarithm of a positive, finite double-precision number, to about 64 bits, with
/// half of the significant bits in its head.
#[inline]
fn paired_log<F: Float>(x: Decomposed<F>) -> Pair<F> {
    let f = x.fraction;
    let reciprocal = F::from(1.0) / (f + 2.0);
    let divisor = Pair::<F>::new(2.0, f).shortened();
    let s_head = (f * reciprocal).short_head();
    let remainder = (-s_head).mul_add(divisor.tail, (-s_head).mul_add(divisor.head, f));
    let s = Pair::<F>::new(s_head, remainder * reciprocal);

    let square = Pair::<F>::new(s.head * s.head, s.tail * (s.value() + s.head));
    let cube_tail = square.tail.mul_add(s.value(), square.head * s.tail);
    let cube = Pair::<F>::new(square.head * s.head, cube_tail);
    let series = precise_log_series(square.value());
    let series = square.value().mul_add(series, TWO_THIRDS_TAIL);
    let short_cube = cube.shortened();

    let linear = Pair::ordered_sum(x.exponent * LN_2_HEAD, s.head * 2.0);
    let cubic = Pair::ordered_sum(linear.head, short_cube.head * TWO_THIRDS_HEAD);
    let tail = x.exponent.mul_add(LN_2_TAIL, linear.tail + cubic.tail);
    let tail = short_cube.tail.mul_add(TWO_THIRDS_HEAD, tail);
    let tail = cube.value().mul_add(series, s.tail.mul_add(2.0, tail));
    Pair::new(cubic.head, tail).shortened()
}

/// 2^(-1/4), from which `1 + fraction` is then within 2^(1/4) of one or of √2.
const LOWEST_SINGLE: f64 = 0.840_896_4;

/// √2 to eight bits, and what its logarithm lacks.
const NEAR_SQRT_2: f64 = 181.0 / 128.0;
const NEAR_SQRT_2_LOG_ERROR: f64 = -1.068229338e-04;

/// The natural logarithm of a positive, finite single-precision number from [`LOWEST_SINGLE`] on, to about
/// 30 bits, with half of the significant bits in its head. Two centres keep the cubic term so small that it
/// needs no pair.
#[inline]
fn paired_single_log<F: Float>(x: Decomposed<F>) -> Pair<F> {
    let is_upper = x.fraction > 1.0 / LOWEST_SINGLE - 1.0;
    let if_upper = |number: f64| F::from(if is_upper { number } else { 0.0 });
    let shift = if_upper(NEAR_SQRT_2 - 1.0);
    let (excess, twice_centre) = (x.fraction - shift, shift.mul_add(2.0, 2.0));
    let reciprocal = F::from(1.0) / (twice_centre + excess);
    let s_head = (excess * reciprocal).head();
    let remainder = (-s_head).mul_add(excess.head(), (-s_head).mul_add(twice_centre, excess));
    let s_tail = (-s_head).mul_add(excess - excess.head(), remainder) * reciprocal;

    let (s, exponent) = (s_head + s_tail, x.exponent + if_upper(0.5));
    let square = s * s;
    let series = square.mul_add(precise_log_series(square), 2.0 / 3.0);
    let linear = Pair::ordered_sum(exponent * LN_2_HEAD, s_head + s_head);
    let tail = exponent.mul_add(LN_2_TAIL, if_upper(NEAR_SQRT_2_LOG_ERROR));
    let tail = s_tail.mul_add(2.0, tail + linear.tail);
    Pair::new(linear.head, (s * square).mul_add(series, tail)).shortened()
}

/// A number's parts, and its natural logarithm if it is positive and finite.
#[inline]
fn precise_log<F: Float>(
    x: F,
    decompose: impl Fn(F, f64) -> Decomposed<F>,
) -> (Decomposed<F>, Pair<F>) {
    let parts = decompose(
        x,
        if F::IS_DOUBLE {
            FRAC_1_SQRT_2
        } else {
            LOWEST_SINGLE
        },
    );
    match F::IS_DOUBLE {
        true => (parts, paired_log(parts)),
        false => (parts, paired_single_log(parts)),
    }
}

/// `x^y` for a positive, finite `x` and a finite `y`.
#[inline]
fn ordinary_pow<F: Float>(x: F, y: F, decompose: impl Fn(F, f64) -> Decomposed<F>) -> Reduced<F> {
    Reduced::from_pair(precise_log(x, decompose).1.short_times(y))
}

/// `x^y` for a `y` of 2, 1, 1/2 or -1.
#[inline]
fn simple_pow<F: Float>(x: F, y: F) -> F {
    if y == 2.0 {
        x * x
    } else if y == 1.0 {
        x
    } else if y == -1.0 {
        F::from(1.0) / x
    } else if x == f64::NEG_INFINITY {
        -x
    } else {
        x.sqrt().abs()
    }
}

#[inline]
pub fn pow<F: Float>(x: F, y: F) -> F {
    // These are exact and quick. Where the exponent is a constant, nothing else is compiled.
    if (y == 2.0) | (y == 0.5) | (y.abs() == 1.0) {
        rare_path();
        return simple_pow(x, y);
    }
    // No branch comes before the logarithm, so that it can leave a loop in which only `y` changes.
    let usual = ordinary_pow(x, y, Decomposed::from_normal);
    let is_normal = (x >= MIN_NORMAL) & (x < f64::INFINITY);
    // An exponent that is not finite fails the second test too.
    if is_normal & usual.doublings.is_safe_exponent() {
        return usual.doublings.add_to_exponent(usual.exp_of_rest());
    }
    rare_path();
    if is_normal & y.is_finite() {
        return usual.exp();
    }
    let base = x.abs();
    let ordinary = ordinary_pow(base, y, Decomposed::above).exp();
    let base_is_ordinary = !base.is_zero() & base.is_finite();
    let size = if (y == 0.0) | (base == 1.0) {
        1.0.into()
    } else if x.is_nan() | y.is_nan() {
        x + y
    } else if base_is_ordinary & y.is_finite() {
        ordinary
    } else if (base > 1.0) == (y > 0.0) {
        f64::INFINITY.into()
    } else {
        0.0.into()
    };
    if is_whole(y) & !is_whole(y * 0.5) {
        size.times_sign_of(x)
    } else if x.is_sign_negative() & base_is_ordinary & !is_whole(y) {
        f64::NAN.into()
    } else {
        size
    }
}

/// The special values are those of `ln(x) / ln(base)`.
#[inline]
pub fn log_base<F: Float>(x: F, base: F) -> F {
    let (x, log) = precise_log(x, Decomposed::above);
    let (base, log_of_base) = precise_log(base, Decomposed::above);
    let quotient = log.divided_by(log_of_base).value();
    if quotient.abs() > 0.0 {
        quotient
    } else {
        // A logarithm is zero, infinite or NaN, so only the sign of the other one matters.
        (x.exponent + x.fraction) / (base.exponent + base.fraction)
    }
}
