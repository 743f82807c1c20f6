//! Hyperbolic functions and their inverses.

use crate::coefficients::{sinh_series, tanh_series};
use crate::exponential::{Reduced, SATURATION};
use crate::float::{Float, PerWidth};
use crate::logarithm::{Decomposed, log_of_pair};
use crate::pair::Pair;

/// Below this, `x²` is lost when added to one.
const TINY: PerWidth = PerWidth(1.0 / 8192.0, 1.0 / (1 << 27) as f64);
/// Above this, one is lost when added to `x²`.
const HUGE: PerWidth = PerWidth(1.0 / TINY.0, 1.0 / TINY.1);

/// `exp(x) / 2` and `exp(-x) / 2`. The first is finite a little further than `exp(x)`.
#[inline]
fn half_exponentials<F: Float>(x: F) -> (F, F) {
    let reduced = Reduced::new(x);
    let growing = reduced.doublings.plus(-1.0).scale(reduced.exp_of_rest());
    (growing, F::from(0.25) / growing)
}

#[inline]
pub fn sinh<F: Float>(x: F) -> F {
    let square = x * x;
    if square < 1.0 {
        (x * square).mul_add(sinh_series(square), x)
    } else {
        let (growing, decaying) = half_exponentials(x.abs());
        (growing - decaying).times_sign_of(x)
    }
}

#[inline]
pub fn cosh<F: Float>(x: F) -> F {
    let (growing, decaying) = half_exponentials(x.abs());
    growing + decaying
}

#[inline]
pub fn tanh<F: Float>(x: F) -> F {
    let size = x.abs();
    let result = if size > 0.625 {
        let twice = size + size;
        let reduced = Reduced::new(if twice < SATURATION {
            twice
        } else {
            SATURATION.into()
        });
        let exponential = reduced.doublings.add_to_exponent(reduced.exp_of_rest());
        F::from(1.0) - F::from(2.0) / (exponential + 1.0)
    } else {
        let square = size * size;
        (size * square).mul_add(tanh_series(square), size)
    };
    result.times_sign_of(x)
}

/// `ln(x + √(x² + offset))`, where `offset` is 1 or -1 and the radicand is positive.
#[inline]
fn area<F: Float>(x: F, offset: f64) -> F {
    if x < HUGE {
        log_of_pair(Pair::product(x, x).plus(offset).sqrt().plus(x))
    } else {
        let mut twice = Decomposed::new(x);
        twice.exponent = twice.exponent + 1.0;
        twice.log()
    }
}

#[inline]
pub fn asinh<F: Float>(x: F) -> F {
    let result = area(x.abs(), 1.0).times_sign_of(x);
    if x.abs() < TINY { x } else { result }
}

#[inline]
pub fn acosh<F: Float>(x: F) -> F {
    let result = area(x, -1.0);
    if x > 1.0 {
        result
    } else if x == 1.0 {
        0.0.into()
    } else {
        f64::NAN.into()
    }
}

#[inline]
pub fn atanh<F: Float>(x: F) -> F {
    let size = x.abs();
    let gap = Pair::ordered_sum(F::from(1.0), -size);
    let ratio = Pair::new(size + size, 0.0).divided_by(gap).plus(1.0);
    let result = log_of_pair(ratio) * 0.5;
    let result = if size < TINY {
        size
    } else if size < 1.0 {
        result
    } else if size == 1.0 {
        f64::INFINITY.into()
    } else {
        f64::NAN.into()
    };
    result.times_sign_of(x)
}
