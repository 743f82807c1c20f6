//! Inverse trigonometric functions, as a multiple of π/4 plus an odd polynomial on `[-1/2, 1/2]`.

use crate::coefficients::{EIGHTH_TURN_HEAD, EIGHTH_TURN_TAIL, asin_series, atan_series};
use crate::float::Float;
use crate::rare::rare_path;

/// `eighth_turns * π/4 + t + t * relative_correction`.
#[inline]
fn angle<F: Float>(eighth_turns: F, t: F, relative_correction: F) -> F {
    let small_terms = t.mul_add(relative_correction, eighth_turns * EIGHTH_TURN_TAIL);
    // The multiple comes last: added to `t` alone, it could round in the binade above the result's.
    eighth_turns.mul_add(EIGHTH_TURN_HEAD, t + small_terms)
}

/// `asin(size)` if `size <= 1/2`, and else `acos(size) = 2 asin(√((1 - size) / 2))`, as the last
/// two arguments of [`angle`].
#[inline]
fn nearer_arc<F: Float>(size: F) -> (F, F) {
    let half_gap = size.mul_add(-0.5, 0.5);
    let (t, square) = if size > 0.5 {
        (half_gap.sqrt() * 2.0, half_gap)
    } else {
        (size, size * size)
    };
    (t, square * asin_series(square))
}

#[inline]
pub fn asin<F: Float>(x: F) -> F {
    let (t, correction) = nearer_arc(x.abs());
    let (eighth_turns, t) = if x.abs() > 0.5 {
        (F::from(2.0), -t)
    } else {
        (F::from(0.0), t)
    };
    angle(eighth_turns, t, correction).times_sign_of(x)
}

#[inline]
pub fn acos<F: Float>(x: F) -> F {
    let (t, correction) = nearer_arc(x.abs());
    let (two, t) = (F::from(2.0), t.times_sign_of(x));
    let (eighth_turns, t) = if x.abs() > 0.5 {
        (two - two.times_sign_of(x), t)
    } else {
        (two, -t)
    };
    angle(eighth_turns, t, correction)
}

/// The direction of a point in the first quadrant, as `eighth_turns * π/4 + atan(t)`. The
/// coordinates are not both zero, and their sum overflows only if one alone is infinite.
#[inline]
fn nearest_direction<F: Float>(y: F, x: F) -> (F, F) {
    let (eighth_turns, rise, run) = if y + y <= x {
        (F::from(0.0), y, x)
    } else if x + x <= y {
        (F::from(2.0), -x, y)
    } else {
        (F::from(1.0), y - x, y + x)
    };
    (eighth_turns, rise / run)
}

#[inline]
fn direction_angle<F: Float>(eighth_turns: F, t: F) -> F {
    let square = t * t;
    angle(eighth_turns, t, square * atan_series(square))
}

#[inline]
pub fn atan<F: Float>(x: F) -> F {
    let (eighth_turns, t) = nearest_direction(x.abs(), 1.0.into());
    direction_angle(eighth_turns, t).times_sign_of(x)
}

/// A point of the first quadrant, moved to where [`nearest_direction`] can take it.
#[inline]
fn tamed<F: Float>(y: F, x: F) -> (F, F) {
    let sum = y + x;
    if (sum > 0.0) & (sum < f64::INFINITY) {
        return (y, x);
    }
    rare_path();
    if sum == 0.0 {
        (y, 1.0.into())
    } else if y == x {
        (1.0.into(), 1.0.into())
    } else {
        (y * 0.25, x * 0.25)
    }
}

#[inline]
pub fn atan2<F: Float>(y: F, x: F) -> F {
    let (rise, run) = tamed(y.abs(), x.abs());
    let (eighth_turns, t) = nearest_direction(rise, run);
    let eighth_turns = if x.is_sign_negative() {
        F::from(4.0) - eighth_turns
    } else {
        eighth_turns
    };
    direction_angle(eighth_turns, t.times_sign_of(x)).times_sign_of(y)
}
