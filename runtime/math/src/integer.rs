//! Integers kept in floats. Baseline x86-64 can't round a vector, and AVX2 can't convert one of
//! 64-bit integers.

use crate::float::{Float, MAX_EXPONENT, MIN_NORMAL, PerWidth, UNIT_SPACING};
use crate::rare::rare_path;

/// Adding this rounds to an integer and leaves it in the low bits, in two's complement.
const SHIFT: PerWidth = PerWidth(1.5 * UNIT_SPACING.0, 1.5 * UNIT_SPACING.1);

/// An integer of magnitude below `UNIT_SPACING / 2`. A larger one keeps only its rough `value`.
#[derive(Clone, Copy)]
pub struct Integer<F> {
    shifted: F,
}

impl<F: Float> Integer<F> {
    #[inline]
    pub fn nearest(x: F) -> Self {
        Self { shifted: x + SHIFT }
    }

    #[inline]
    pub fn nearest_to_product(x: F, factor: f64) -> Self {
        let shifted = x.mul_add(factor, SHIFT);
        Self { shifted }
    }

    #[inline]
    pub fn plus(self, whole: f64) -> Self {
        let shifted = self.shifted + whole;
        Self { shifted }
    }

    #[inline]
    pub fn value(self) -> F {
        self.shifted - SHIFT
    }

    #[inline]
    pub fn is_odd(self) -> bool {
        self.shifted.to_bits() & F::LOWEST_BIT != F::NO_BITS
    }

    /// `x` times (-1)^⌊self / 2⌋.
    #[inline]
    pub fn negate_by_second_bit(self, x: F) -> F {
        x.times_sign_of(F::from_bits(
            self.shifted.to_bits() << const { F::SIGN_BIT - 1 },
        ))
    }

    /// `x` times 2^self, where both `x` and the result are normal.
    #[inline]
    pub fn add_to_exponent(self, x: F) -> F {
        F::from_bits(x.to_bits() + (self.shifted.to_bits() << F::FRACTION_BITS))
    }

    /// Whether 2^self times any number between 1/2 and 2 is normal.
    #[inline]
    pub fn is_safe_exponent(self) -> bool {
        self.value().abs() <= Self::safe_exponent()
    }

    #[inline]
    fn safe_exponent() -> F {
        F::from(MAX_EXPONENT) - 2.0
    }

    /// `x` times 2^self, for any `self` and an `x` between 1/2 and 2. Where the result is far out
    /// of range `x` is ignored, so it may be garbage.
    #[inline]
    pub fn scale(self, x: F) -> F {
        if self.is_safe_exponent() {
            return self.add_to_exponent(x);
        }
        rare_path();
        let (exponent, safe_exponent) = (self.value(), Self::safe_exponent());
        let half = Self::nearest_to_product(exponent, 0.5);
        let rest = Self::nearest(exponent - half.value());
        if exponent > safe_exponent * 2.0 {
            f64::INFINITY.into()
        } else if exponent < safe_exponent * -2.0 {
            0.0.into()
        } else {
            product(
                x * half.add_to_exponent(1.0.into()),
                rest.add_to_exponent(1.0.into()),
            )
        }
    }
}

/// `x` times a power of two. A denormal result is made of bits, so that no device flushes it.
#[inline]
fn product<F: Float>(x: F, power: F) -> F {
    let lift = F::from(UNIT_SPACING) * UNIT_SPACING;
    let (lifted, least_normal) = (x.abs() * (power * lift), lift * MIN_NORMAL);
    let denormal = F::from_bits((lifted + least_normal).to_bits() - least_normal.to_bits());
    if lifted < least_normal {
        denormal.times_sign_of(x)
    } else {
        x * power
    }
}

/// Infinity counts as whole.
#[inline]
pub fn is_whole<F: Float>(x: F) -> bool {
    let size = x.abs();
    (size >= UNIT_SPACING) | (size + UNIT_SPACING - UNIT_SPACING == size)
}
