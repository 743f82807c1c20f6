//! `sin`, `cos` and `tan`, from `|x| = n * π/2 + r` with `|r| <= π/4`.

use std::f64::consts::FRAC_2_PI;

use crate::coefficients::{
    QUARTER_TURN_1, QUARTER_TURN_2, QUARTER_TURN_3, QUARTER_TURN_4, QUARTER_TURN_LIMIT, cos_series,
    sin_series, tan_series,
};
use crate::float::Float;
use crate::huge_angle;
use crate::integer::Integer;
use crate::pair::Pair;
use crate::rare::{precast_math_rare_cos, precast_math_rare_sin, precast_math_rare_tan, rare_path};

/// An angle as `quarter_turns * π/2 + rest`.
#[derive(Clone, Copy)]
pub struct Angle<F> {
    pub quarter_turns: Integer<F>,
    pub rest: Pair<F>,
}

impl<F: Float> Angle<F> {
    /// Cody and Waite's reduction, for an `x` below `QUARTER_TURN_LIMIT`.
    #[inline]
    fn new(x: F) -> Self {
        let quarter_turns = Integer::nearest_to_product(x, FRAC_2_PI);
        let n = quarter_turns.value();
        let subtract = |from: F, piece| n.mul_add(-F::from(piece), from);
        let exact = subtract(subtract(x, QUARTER_TURN_1), QUARTER_TURN_2);
        let close = subtract(exact, QUARTER_TURN_3);
        let head = subtract(close, QUARTER_TURN_4);
        let tail = subtract(exact - close, QUARTER_TURN_3) + subtract(close - head, QUARTER_TURN_4);
        Self {
            quarter_turns,
            rest: Pair::new(head, tail),
        }
    }

    /// The sine of the angle that is `quarter_turns * π/2` past the rest.
    #[inline]
    fn sine_after(self, quarter_turns: Integer<F>) -> F {
        let r = self.rest.head;
        let square = r * r;
        let sine = (r * square).mul_add(sin_series(square), r);
        let cosine = square.mul_add(cos_series(square), 1.0);
        quarter_turns.negate_by_second_bit(if quarter_turns.is_odd() { cosine } else { sine })
    }
}

/// A function of an angle that is not negative.
pub trait Periodic {
    fn of_reduced<F: Float>(angle: Angle<F>) -> F;
    fn of_huge(x: f64) -> f64;

    #[inline]
    fn of<F: Float>(x: F) -> F {
        let ordinary = Self::of_reduced(Angle::new(x));
        if x >= QUARTER_TURN_LIMIT {
            rare_path();
            if F::IS_DOUBLE {
                Self::of_huge(x.to_f64()).into()
            } else if x.is_finite() {
                Self::of_reduced(huge_angle::reduce_single(x.to_f32()))
            } else {
                f64::NAN.into()
            }
        } else {
            ordinary
        }
    }
}

pub struct Sine;

impl Periodic for Sine {
    #[inline]
    fn of_reduced<F: Float>(angle: Angle<F>) -> F {
        angle.sine_after(angle.quarter_turns)
    }

    #[inline]
    fn of_huge(x: f64) -> f64 {
        precast_math_rare_sin(x)
    }
}

pub struct Cosine;

impl Periodic for Cosine {
    #[inline]
    fn of_reduced<F: Float>(angle: Angle<F>) -> F {
        angle.sine_after(angle.quarter_turns.plus(1.0))
    }

    #[inline]
    fn of_huge(x: f64) -> f64 {
        precast_math_rare_cos(x)
    }
}

pub struct Tangent;

impl Periodic for Tangent {
    #[inline]
    fn of_reduced<F: Float>(angle: Angle<F>) -> F {
        let Pair { head: r, tail } = angle.rest;
        let square = r * r;
        let slope = square.mul_add(square + 1.0, 1.0);
        let tangent = Pair::new(r, (r * square).mul_add(tan_series(square), tail * slope));
        if angle.quarter_turns.is_odd() {
            Pair::<F>::new(-1.0, 0.0).divided_by(tangent).value()
        } else {
            tangent.value()
        }
    }

    #[inline]
    fn of_huge(x: f64) -> f64 {
        precast_math_rare_tan(x)
    }
}

#[inline]
pub fn sin<F: Float>(x: F) -> F {
    Sine::of(x.abs()).times_sign_of(x)
}

#[inline]
pub fn cos<F: Float>(x: F) -> F {
    Cosine::of(x.abs())
}

#[inline]
pub fn tan<F: Float>(x: F) -> F {
    Tangent::of(x.abs()).times_sign_of(x)
}
