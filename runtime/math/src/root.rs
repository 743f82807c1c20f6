//! `cbrt` and `hypot`.

use crate::coefficients::cbrt_estimate;
use crate::float::{Float, PerWidth};
use crate::integer::Integer;
use crate::logarithm::Decomposed;
use crate::polynomial::by_halves;
use crate::rare::rare_path;

#[inline]
pub fn cbrt<F: Float>(x: F) -> F {
    let parts = Decomposed::new(x.abs());
    let third = Integer::nearest_to_product(parts.exponent, 1.0 / 3.0);
    let leftover = third.value().mul_add(-3.0, parts.exponent);
    let reduced = Integer::nearest(leftover).add_to_exponent(parts.fraction + 1.0);

    // The parabola through 2^(leftover / 3) at -1, 0 and 1.
    let leftover_root = leftover.mul_add(leftover.mul_add(0.026_810_79, 0.233_110_26), 1.0);
    let estimate = (cbrt_estimate(parts.fraction) * leftover_root).short_head();
    let exact_cube = estimate * estimate * estimate;
    let excess = (reduced - exact_cube) / exact_cube;
    // The binomial series of (cbrt(1 + excess) - 1) / excess.
    let series = by_halves!(excess;
        F::from(1.0 / 3.0), F::from(-1.0 / 9.0), F::from(5.0 / 81.0), F::from(-10.0 / 243.0));
    let root = third.add_to_exponent((estimate * excess).mul_add(series, estimate));
    if parts.exponent.is_finite() {
        root.times_sign_of(x)
    } else {
        x
    }
}

/// Sums of squares between this and its reciprocal lost nothing to underflow or overflow.
const SAFE_SUM: PerWidth = PerWidth(1e30, 1e290);
/// 2^100 or 2^600, which brings the larger side of any other sum into that range.
const RESCALE: PerWidth = PerWidth(
    f32::from_bits((127 + 100) << 23),
    f64::from_bits((1023 + 600) << 52),
);

#[inline]
pub fn hypot<F: Float>(x: F, y: F) -> F {
    let sum_of_squares = |x: F, y: F| x.mul_add(x, y * y);
    let one = F::from(1.0);
    let sum = sum_of_squares(x, y);
    if (sum < SAFE_SUM) & (sum > one / SAFE_SUM) {
        return sum.sqrt();
    }
    rare_path();
    let (up, down) = (F::from(RESCALE), one / RESCALE);
    let (scale, undo) = if sum < 1.0 { (up, down) } else { (down, up) };
    if (x.abs() == f64::INFINITY) | (y.abs() == f64::INFINITY) {
        f64::INFINITY.into()
    } else {
        sum_of_squares(x * scale, y * scale).sqrt() * undo
    }
}
