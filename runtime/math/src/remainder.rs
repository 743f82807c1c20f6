//! The remainder of a division, for devices that have no exact one.

use crate::float::Float;

/// Long division in base 2. Each subtraction is of a number at least half as large, and so exact.
#[inline]
pub fn fmod<F: Float>(x: F, y: F) -> F {
    let (mut rest, divisor) = (x.abs(), y.abs());
    if !(rest.is_finite() & (divisor > 0.0)) {
        return f64::NAN.into();
    }
    let mut multiple = divisor;
    while multiple + multiple <= rest {
        multiple = multiple + multiple;
    }
    while rest >= divisor {
        if rest >= multiple {
            rest = rest - multiple;
        }
        multiple = multiple * 0.5;
    }
    rest.times_sign_of(x)
}
