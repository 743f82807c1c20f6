//! Payne and Hanek's reduction of an angle of any size.

use crate::Unfused;
use crate::coefficients::{EIGHTH_TURN_HEAD, EIGHTH_TURN_TAIL, TWO_OVER_PI};
use crate::float::{Double, Float};
use crate::integer::Integer;
use crate::pair::Pair;
use crate::trigonometric::Angle;

/// The 64 bits of `TWO_OVER_PI` that follow the first `skipped`.
fn two_over_pi_word(skipped: usize) -> u128 {
    // No exponent goes past the table, but the library may hold no bounds check.
    let (index, shift) = ((skipped / 64).min(TWO_OVER_PI.len() - 2), skipped % 64);
    let both = u128::from(TWO_OVER_PI[index]) << 64 | u128::from(TWO_OVER_PI[index + 1]);
    both << shift >> 64
}

/// The fraction of a full turn in `x`, in units of 2^-128.
fn turns(x: f64) -> u128 {
    let significand = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52);
    // With x = significand * 2^e, the bits of 2/π that weigh 2^(2 - e) or more give whole turns.
    // There are 64 + e - 2 of them in the table, and e is the biased exponent less 1075.
    let skipped = (x.to_bits() >> 52) as usize + 62 - 1075;
    let product = |at: usize| significand * two_over_pi_word(skipped + at);
    let (high, middle, low) = (product(0), product(64), product(128));
    (high << 64).wrapping_add(middle).wrapping_add(low >> 64)
}

/// Reduces a finite `x` of at least 1, and refuses any other.
pub fn reduce(x: f64) -> Option<Angle<Double<Unfused>>> {
    if !(1.0..f64::INFINITY).contains(&x) {
        return None;
    }
    let turns = turns(x);
    let quarter_turns = (turns.wrapping_add(1 << 125) >> 126) as u8;
    // No float is within 2^-62 of a multiple of π/2, so at least 64 bits are significant.
    let fraction = (turns << 2) as i128 >> 1;
    let head = fraction as f64;
    let tail = (fraction - head as i128) as f64;
    let eighth_turns = |units: f64| Double::new(units / (1u128 << 126) as f64);
    let rest = Pair::new(eighth_turns(head), eighth_turns(tail));
    Some(angle(Double::new(quarter_turns.into()), rest))
}

/// The same as [`turns`] in units of 2^-64, without a table, so that it can be vectorised.
#[inline]
fn turns_of_single(x: f32) -> u64 {
    let significand = u64::from(x.to_bits() & ((1 << 23) - 1) | 1 << 23);
    let skipped = (x.to_bits() >> 23).wrapping_sub(150 - 62);
    let [a, b, c, d, e, ..] = TWO_OVER_PI;
    let pick = |first: u64, second: u64, third: u64| {
        let later = if skipped < 128 { second } else { third };
        if skipped < 64 { first } else { later }
    };
    let (first, second, third) = (pick(a, b, c), pick(b, c, d), pick(c, d, e));
    let join = |high: u64, low: u64| high << (skipped % 64) | low >> 1 >> (!skipped % 64);
    let low = significand.wrapping_mul(join(second, third) >> 32) >> 32;
    significand
        .wrapping_mul(join(first, second))
        .wrapping_add(low)
}

/// Reduces a finite `x` of at least 1.
#[inline]
pub fn reduce_single<F: Float>(x: f32) -> Angle<F> {
    let turns = turns_of_single(x);
    let quarter_turns = (turns.wrapping_add(1 << 61) >> 62) as i32;
    // No single is within 2^-30 of a multiple of π/2, so over 32 bits are significant. Each piece fits a float.
    let fraction = (turns << 2) as i64;
    let piece = |bits: i64, unit: f64| F::from_f32(bits as i32 as f32) * unit;
    let high = piece(fraction >> 40, const { 1.0 / (1_u64 << 23) as f64 });
    let middle = piece(
        fraction >> 16 & 0xff_ffff,
        const { 1.0 / (1_u64 << 47) as f64 },
    );
    let low = piece(fraction & 0xffff, const { 1.0 / (1_u64 << 63) as f64 });
    angle(
        F::from_f32(quarter_turns as f32),
        Pair::sum(high, middle).plus(low),
    )
}

#[inline]
fn angle<F: Float>(quarter_turns: F, eighth_turns: Pair<F>) -> Angle<F> {
    let Pair { head, tail } = eighth_turns;
    let product = Pair::product(head, EIGHTH_TURN_HEAD.into());
    let small_terms = head * EIGHTH_TURN_TAIL + tail * EIGHTH_TURN_HEAD;
    Angle {
        quarter_turns: Integer::nearest(quarter_turns),
        rest: Pair::new(product.head, product.tail + small_terms).normalized(),
    }
}
