//! The functions under test, behind one signature, and the measure of their error.

use precast_math::{Fused, Unfused};

use crate::reference;
use crate::wide::{Scaled, Wide, scale};

/// One-argument functions ignore the second.
pub type Arguments = [f64; 2];

#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    pub precision: i32,
    pub max_exponent: i32,
}

pub const SINGLE: Format = Format {
    precision: 24,
    max_exponent: 127,
};
pub const DOUBLE: Format = Format {
    precision: 53,
    max_exponent: 1023,
};

impl Format {
    pub fn round(self, x: f64) -> f64 {
        if self == SINGLE {
            f64::from(x as f32)
        } else {
            x
        }
    }

    /// The exponent of the smallest denormal.
    pub fn lowest_exponent(self) -> i32 {
        2 - self.max_exponent - self.precision
    }

    /// The distance in units of the true value's last place. It is infinite for a wrong sign, and
    /// wherever the true value is zero, NaN or past the range and the result is not the same.
    fn error(self, result: f64, truth: Scaled) -> f64 {
        let Scaled {
            significand,
            exponent,
        } = truth;
        let demand = |is_right| if is_right { 0.0 } else { f64::INFINITY };
        if result.is_nan() || significand.0.is_nan() {
            return demand(result.is_nan() && significand.0.is_nan());
        }
        if result.is_sign_negative() != significand.0.is_sign_negative() {
            return f64::INFINITY;
        }
        if significand.0.is_infinite() || exponent > self.max_exponent + 1 {
            return demand(result.is_infinite());
        }
        if significand.0 == 0.0 || exponent < self.lowest_exponent() - 2 {
            return demand(result == 0.0);
        }
        // Infinity stands for the power of two after the largest float, and all beyond.
        let result = match result.is_infinite() {
            true if exponent > self.max_exponent => return 0.0,
            true => scale(result.signum(), self.max_exponent + 1 - exponent),
            false => scale(result, -exponent),
        };
        let just_under_power = significand.0.abs() == 1.0 && significand.0 * significand.1 < 0.0;
        let binade = (exponent - i32::from(just_under_power)).min(self.max_exponent);
        let last_place = (binade + 1 - self.precision).max(self.lowest_exponent());
        let distance = (Wide::from(result) - significand).0.abs();
        if distance.is_nan() {
            f64::INFINITY
        } else {
            scale(distance, exponent - last_place)
        }
    }
}

pub struct Subject {
    pub name: &'static str,
    /// The name of the `f64` twin.
    pub family: &'static str,
    pub format: Format,
    pub arity: usize,
    /// The unfused and the fused result.
    pub evaluate: fn(Arguments) -> [f64; 2],
    /// The standard library's `f64` function.
    standard: fn(Arguments) -> f64,
    pub reference: fn(Arguments) -> Scaled,
}

impl Subject {
    fn truth(&self, arguments: Arguments, standard: f64) -> Scaled {
        let is_ordinary = |x: &f64| x.is_finite() && *x != 0.0;
        if self.format == DOUBLE
            && !standard.is_nan()
            && arguments[..self.arity].iter().all(is_ordinary)
        {
            // The reference gives NaN at poles, and does not keep the sign of a zero.
            let precise = (self.reference)(arguments);
            if is_ordinary(&precise.significand.0) {
                return precise;
            }
        }
        standard.into()
    }

    /// The unfused and the fused error, in ULP.
    pub fn errors(&self, arguments: Arguments) -> [f64; 2] {
        let (results, standard) = ((self.evaluate)(arguments), (self.standard)(arguments));
        // A short cut for ordinary `f32` results, which lets the survey try billions.
        if self.format == SINGLE
            && (standard as f32).is_normal()
            && results.iter().all(|&result| (result as f32).is_normal())
        {
            let binade = f64::from_bits(standard.to_bits() & f64::INFINITY.to_bits());
            let last_place = binade * f64::from(f32::EPSILON);
            return results.map(|result| (result - standard).abs() / last_place);
        }
        let truth = self.truth(arguments, standard);
        results.map(|result| self.format.error(result, truth))
    }
}

macro_rules! subjects {
    ($($double:ident $single:ident $method:ident $indices:tt,)*) => {
        pub static SUBJECTS: &[Subject] = &[$(
            subjects!(@one $double, $double, f64, DOUBLE, $method, $indices),
            subjects!(@one $single, $double, f32, SINGLE, $method, $indices),
        )*];
    };
    (@one $name:ident, $family:ident, $float:ty, $format:ident, $method:ident, [$($at:tt),+]) => {
        Subject {
            name: stringify!($name),
            family: stringify!($family),
            format: $format,
            arity: [$($at),+].len(),
            evaluate: |arguments| [
                precast_math::$name::<Unfused>($(arguments[$at] as $float),+).into(),
                precast_math::$name::<Fused>($(arguments[$at] as $float),+).into(),
            ],
            standard: |arguments| f64::$method($(arguments[$at]),+),
            reference: |arguments| reference::$family($(arguments[$at]),+),
        }
    };
}

subjects! {
    exp expf exp [0],
    exp2 exp2f exp2 [0],
    expm1 expm1f exp_m1 [0],
    log logf ln [0],
    log2 log2f log2 [0],
    log10 log10f log10 [0],
    log1p log1pf ln_1p [0],
    log_base log_basef log [0, 1],
    pow powf powf [0, 1],
    sin sinf sin [0],
    cos cosf cos [0],
    tan tanf tan [0],
    asin asinf asin [0],
    acos acosf acos [0],
    atan atanf atan [0],
    atan2 atan2f atan2 [0, 1],
    sinh sinhf sinh [0],
    cosh coshf cosh [0],
    tanh tanhf tanh [0],
    asinh asinhf asinh [0],
    acosh acoshf acosh [0],
    atanh atanhf atanh [0],
    cbrt cbrtf cbrt [0],
    hypot hypotf hypot [0, 1],
}

/// The `f64` function of this name, and then its `f32` twin.
pub fn family(name: &str) -> [&'static Subject; 2] {
    let mut members = SUBJECTS.iter().filter(|subject| subject.family == name);
    [(); 2].map(|()| members.next().expect(name))
}
