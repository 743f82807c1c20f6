//! Logarithms, from `x = 2^k * (1 + f)` and `ln(1 + f) = 2 atanh(s)` with `s = f / (2 + f)`.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::coefficients::{
    LN_2_HEAD, LN_2_TAIL, LOG2_E_HEAD, LOG2_E_TAIL, LOG10_2_HEAD, LOG10_2_TAIL, LOG10_E_HEAD,
    LOG10_E_TAIL, log_series,
};
use crate::float::{Float, MAX_EXPONENT, MIN_NORMAL, UNIT_SPACING};
use crate::pair::Pair;
use crate::rare::rare_path;

/// A number as `2^exponent * (1 + fraction)`, with `1 + fraction` between √½ and √2.
///
/// Zero, infinity, NaN and negative numbers have their logarithm as the exponent and a finite
/// fraction, so that the ordinary formulas give the special values too.
#[derive(Clone, Copy)]
pub struct Decomposed<F> {
    pub exponent: F,
    pub fraction: F,
}

impl<F: Float> Decomposed<F> {
    #[inline]
    pub fn new(x: F) -> Self {
        Self::above(x, FRAC_1_SQRT_2)
    }

    /// With `1 + fraction` between `lowest` and twice that.
    #[inline]
    pub fn above(x: F, lowest: f64) -> Self {
        if (x >= MIN_NORMAL) & (x < f64::INFINITY) {
            return Self::from_normal(x, lowest);
        }
        rare_path();
        // A device may take a denormal for zero, but not its bits.
        let unit_spacing = F::from(UNIT_SPACING);
        let units = F::from_bits(x.to_bits() | unit_spacing.to_bits()) - unit_spacing;
        let scaled = Self::from_normal(units, lowest);
        let exponent = if x.is_zero() {
            f64::NEG_INFINITY.into()
        } else if x.is_sign_negative() {
            f64::NAN.into()
        } else if x < MIN_NORMAL {
            scaled.exponent - (F::from(MAX_EXPONENT) + const { F::FRACTION_BITS as f64 - 1.0 })
        } else {
            x
        };
        Self { exponent, ..scaled }
    }

    #[inline]
    pub fn from_normal(x: F, lowest: f64) -> Self {
        let lowest = F::from(lowest).to_bits();
        // The offset carries into the exponent when the significand reaches twice the lowest.
        let offset = x.to_bits() + (F::from(1.0).to_bits() - lowest);
        let unit_spacing = F::from(UNIT_SPACING);
        let biased = F::from_bits(unit_spacing.to_bits() | (offset >> F::FRACTION_BITS));
        let fraction_mask = !(!F::NO_BITS << F::FRACTION_BITS);
        Self {
            exponent: biased - (unit_spacing + MAX_EXPONENT),
            fraction: F::from_bits((offset & fraction_mask) + lowest) - 1.0,
        }
    }

    /// `fraction - ln(1 + fraction)`, as a product of two factors.
    #[inline]
    fn shortfall(self) -> (F, F) {
        let f = self.fraction;
        let s = f / (f + 2.0);
        let square = s * s;
        (s, (-square).mul_add(log_series(square), f))
    }

    /// The natural logarithm, given `exponent * LN_2_TAIL` and any correction as `tail`.
    #[inline]
    fn log_with_tail(self, tail: F) -> F {
        let (s, factor) = self.shortfall();
        let small_terms = (-s).mul_add(factor, tail);
        self.exponent
            .mul_add(LN_2_HEAD, self.fraction + small_terms)
    }

    #[inline]
    pub fn log(self) -> F {
        self.log_with_tail(self.exponent * LN_2_TAIL)
    }

    /// `ln(1 + fraction)` times a constant with half of the significant bits in its head.
    #[inline]
    fn fraction_log_times(self, constant: Pair<F>) -> Pair<F> {
        let (s, factor) = self.shortfall();
        let head = self.fraction.head();
        let tail = (-s).mul_add(factor, self.fraction - head);
        let tail = tail.mul_add(constant.value(), head * constant.tail);
        Pair::new(head * constant.head, tail)
    }
}

#[inline]
pub fn log<F: Float>(x: F) -> F {
    Decomposed::new(x).log()
}

#[inline]
pub fn log2<F: Float>(x: F) -> F {
    let parts = Decomposed::new(x);
    let rest = parts.fraction_log_times(Pair::new(LOG2_E_HEAD, LOG2_E_TAIL));
    parts.exponent + rest.head + rest.tail
}

#[inline]
pub fn log10<F: Float>(x: F) -> F {
    let parts = Decomposed::new(x);
    let rest = parts.fraction_log_times(Pair::new(LOG10_E_HEAD, LOG10_E_TAIL));
    let tail = parts.exponent.mul_add(LOG10_2_TAIL, rest.tail);
    parts.exponent.mul_add(LOG10_2_HEAD, rest.head + tail)
}

/// The logarithm of a positive, finite, normalized pair.
#[inline]
pub fn log_of_pair<F: Float>(x: Pair<F>) -> F {
    let parts = Decomposed::from_normal(x.head, FRAC_1_SQRT_2);
    parts.log_with_tail(parts.exponent.mul_add(LN_2_TAIL, x.tail / x.head))
}

#[inline]
pub fn log1p<F: Float>(x: F) -> F {
    let sum = Pair::ordered_sum(F::from(1.0), x);
    let result = log_of_pair(sum);
    if (x > -1.0) & (x < f64::INFINITY) {
        let is_tiny = x.abs() < F::from(1.0) / UNIT_SPACING;
        if is_tiny { x } else { result }
    } else {
        Decomposed::new(sum.head).exponent
    }
}
