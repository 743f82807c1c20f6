//! The `f64` functions to more than 70 bits, for finite arguments other than zero inside the
//! domain. They share no code or constants with the library: Taylor series, and Newton's method.

use std::sync::LazyLock;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::wide::{Scaled, Wide, exponent_of, scale};

const ONE: Wide = Wide(1.0, 0.0);
/// Below this, a function that starts as `x + O(x²)` is `x`.
const NEGLIGIBLE: f64 = 1e-25;
const FIXED_POINT_BITS: i32 = 1280;

static INVERSE_FACTORIALS: LazyLock<Vec<Wide>> = LazyLock::new(|| {
    let next = |&(term, n): &(Wide, f64)| Some((term / (n + 1.0), n + 1.0));
    let terms = std::iter::successors(Some((ONE, 0.0)), next);
    terms.take(24).map(|(term, _)| term).collect()
});
static INVERSE_ODDS: LazyLock<Vec<Wide>> =
    LazyLock::new(|| (0..19).map(|n| ONE / f64::from(2 * n + 1)).collect());
static LN_2: LazyLock<Wide> = LazyLock::new(|| {
    let root_2 = Wide::from(2.0).sqrt();
    small_log1p(root_2 - 1.0) * 2.0
});
static LN_10: LazyLock<Wide> = LazyLock::new(|| ln(10.0));
/// By Machin's formula.
static FIXED_QUARTER_TURN: LazyLock<BigInt> =
    LazyLock::new(|| fixed_inverse_cotangent(5) * 8 - fixed_inverse_cotangent(239) * 2);
pub static QUARTER_TURN: LazyLock<Wide> = LazyLock::new(|| from_fixed(&FIXED_QUARTER_TURN));

fn fixed_inverse_cotangent(n: i32) -> BigInt {
    let mut power: BigInt = (BigInt::from(1) << FIXED_POINT_BITS) / n;
    let mut sum = BigInt::ZERO;
    for odd in (1..FIXED_POINT_BITS).step_by(2) {
        sum += &power / odd;
        power /= -n * n;
    }
    sum
}

fn from_fixed(fixed: &BigInt) -> Wide {
    let dropped = fixed.bits() as i32 - 120;
    let leading = (fixed >> dropped).to_i128().unwrap();
    let head = leading as f64;
    Wide(head, (leading - head as i128) as f64).scale(dropped - FIXED_POINT_BITS)
}

fn horner<'a>(x: Wide, terms: impl DoubleEndedIterator<Item = &'a Wide>) -> Wide {
    terms.rfold(0.0.into(), |sum: Wide, &term| sum * x + term)
}

fn small_expm1(x: Wide) -> Wide {
    x * horner(x, INVERSE_FACTORIALS[1..].iter())
}

fn small_log1p(x: Wide) -> Wide {
    let s = x / (x + 2.0);
    s * 2.0 * horner(s * s, INVERSE_ODDS.iter())
}

fn wide_exp(x: Wide) -> Scaled {
    let x = if x.0.abs() > 2000.0 {
        Wide::from(2000.0).times_sign_of(x.0)
    } else {
        x
    };
    let doublings = (x.0 / LN_2.0).round();
    Scaled::new(small_expm1(x - *LN_2 * doublings) + 1.0, doublings as i32)
}

fn wide_expm1(x: f64) -> Wide {
    if x.abs() < 0.35 {
        small_expm1(x.into())
    } else {
        wide_exp(x.into()).wide() - 1.0
    }
}

fn ln(x: impl Into<Wide>) -> Wide {
    let x = x.into();
    let doublings = x.0.log2().round();
    *LN_2 * doublings + small_log1p(x.scale(-doublings as i32) - 1.0)
}

fn wide_log1p(x: Wide) -> Wide {
    if x.0.abs() < 0.25 {
        small_log1p(x)
    } else {
        ln(x + 1.0)
    }
}

/// `x` as quarter turns, modulo 4, and a rest.
fn reduce_angle(x: f64) -> (i64, Wide) {
    let count = (x / QUARTER_TURN.0).round();
    let rest = Wide::from(x) - *QUARTER_TURN * count;
    if x.abs() < 1e6 && rest.0.abs() >= x.abs() * 1e-7 {
        return (count as i64 & 3, rest);
    }
    let exponent = exponent_of(x) - 52;
    let fixed = BigInt::from(scale(x.abs(), -exponent) as u64) << (exponent + FIXED_POINT_BITS);
    let count: BigInt = (&fixed + (&*FIXED_QUARTER_TURN >> 1)) / &*FIXED_QUARTER_TURN;
    let rest = from_fixed(&(fixed - &count * &*FIXED_QUARTER_TURN));
    let count = i64::from(count.bit(0)) + 2 * i64::from(count.bit(1));
    ((count * x.signum() as i64) & 3, rest.times_sign_of(x))
}

fn sin_cos(x: f64) -> (Wide, Wide) {
    let (quarter_turns, r) = reduce_angle(x);
    let sine = r * horner(-r * r, INVERSE_FACTORIALS[1..].iter().step_by(2));
    let cosine = horner(-r * r, INVERSE_FACTORIALS.iter().step_by(2));
    (0..quarter_turns).fold((sine, cosine), |(sine, cosine), _| (cosine, -sine))
}

fn direction(y: Wide, x: Wide) -> Wide {
    let estimate = y.0.atan2(x.0);
    let (sine, cosine) = sin_cos(estimate);
    (y * cosine - x * sine) / (x * cosine + y * sine) + estimate
}

fn other_leg(x: f64) -> Wide {
    ((ONE - x) * (ONE + x)).sqrt()
}

/// For a function that starts as `x + O(x²)`, whose formula would underflow near zero.
fn unless_negligible(x: f64, value: impl Into<Scaled>) -> Scaled {
    if x.abs() < NEGLIGIBLE {
        x.into()
    } else {
        value.into()
    }
}

fn half_exp(x: f64) -> Scaled {
    wide_exp(Wide::from(x) - *LN_2)
}

pub fn exp(x: f64) -> Scaled {
    wide_exp(x.into())
}

pub fn exp2(x: f64) -> Scaled {
    wide_exp(*LN_2 * x)
}

pub fn expm1(x: f64) -> Scaled {
    if x > 100.0 {
        exp(x)
    } else {
        unless_negligible(x, wide_expm1(x))
    }
}

pub fn log(x: f64) -> Scaled {
    ln(x).into()
}

pub fn log2(x: f64) -> Scaled {
    (ln(x) / *LN_2).into()
}

pub fn log10(x: f64) -> Scaled {
    (ln(x) / *LN_10).into()
}

pub fn log1p(x: f64) -> Scaled {
    unless_negligible(x, wide_log1p(x.into()))
}

pub fn log_base(x: f64, base: f64) -> Scaled {
    (ln(x) / ln(base)).into()
}

pub fn pow(x: f64, y: f64) -> Scaled {
    let size = wide_exp(ln(x.abs()) * y.clamp(-1e30, 1e30));
    let sign = if y % 2.0 == 0.0 { 1.0 } else { x };
    Scaled::new(size.significand.times_sign_of(sign), size.exponent)
}

pub fn sin(x: f64) -> Scaled {
    sin_cos(x).0.into()
}

pub fn cos(x: f64) -> Scaled {
    sin_cos(x).1.into()
}

pub fn tan(x: f64) -> Scaled {
    let (sine, cosine) = sin_cos(x);
    (sine / cosine).into()
}

pub fn asin(x: f64) -> Scaled {
    direction(x.into(), other_leg(x)).into()
}

pub fn acos(x: f64) -> Scaled {
    direction(other_leg(x), x.into()).into()
}

pub fn atan(x: f64) -> Scaled {
    atan2(x, 1.0)
}

pub fn atan2(y: f64, x: f64) -> Scaled {
    if x > 0.0 && (y / x).abs() < NEGLIGIBLE {
        let (y, x) = (Scaled::from(y), Scaled::from(x));
        return Scaled::new(y.significand / x.significand, y.exponent - x.exponent);
    }
    let (y, x, _) = near_one(y, x);
    direction(y, x).into()
}

pub fn sinh(x: f64) -> Scaled {
    if x.abs() > 50.0 {
        let size = half_exp(x.abs());
        return Scaled::new(size.significand.times_sign_of(x), size.exponent);
    }
    unless_negligible(x, (wide_expm1(x) - wide_expm1(-x)) * 0.5)
}

pub fn cosh(x: f64) -> Scaled {
    if x.abs() > 50.0 {
        return half_exp(x.abs());
    }
    (half_exp(x).wide() + half_exp(-x).wide()).into()
}

pub fn tanh(x: f64) -> Scaled {
    let growth = wide_expm1(2.0 * x.clamp(-50.0, 50.0));
    unless_negligible(x, growth / (growth + 2.0))
}

pub fn asinh(x: f64) -> Scaled {
    let size = Wide::from(x.abs());
    let area = if size.0 > 1.0 / NEGLIGIBLE {
        ln(size) + *LN_2
    } else {
        wide_log1p(size + size * size / ((size * size + 1.0).sqrt() + 1.0))
    };
    unless_negligible(x, area.times_sign_of(x))
}

pub fn acosh(x: f64) -> Scaled {
    if x > 1.0 / NEGLIGIBLE {
        return asinh(x);
    }
    let excess = Wide::from(x) - 1.0;
    wide_log1p(excess + (excess * (excess + 2.0)).sqrt()).into()
}

pub fn atanh(x: f64) -> Scaled {
    unless_negligible(x, (wide_log1p(x.into()) - wide_log1p((-x).into())) * 0.5)
}

pub fn cbrt(x: f64) -> Scaled {
    let third = exponent_of(x) / 3;
    let cube = scale(x, -3 * third);
    let root = Wide::from(cube.cbrt());
    Scaled::new(
        root - (root * root * root - cube) / (root * root * 3.0),
        third,
    )
}

pub fn hypot(x: f64, y: f64) -> Scaled {
    let (x, y, exponent) = near_one(x, y);
    Scaled::new((x * x + y * y).sqrt(), exponent)
}

/// Divides both by the larger one's power of two, and returns its exponent.
fn near_one(a: f64, b: f64) -> (Wide, Wide, i32) {
    let exponent = exponent_of(a.abs().max(b.abs()));
    (
        scale(a, -exponent).into(),
        scale(b, -exponent).into(),
        exponent,
    )
}
