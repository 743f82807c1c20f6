//! Double-double arithmetic, about 104 bits, for the reference.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// The sum of a float and a much smaller one.
#[derive(Clone, Copy, Debug)]
pub struct Wide(pub f64, pub f64);

/// `x * 2^exponent`.
pub fn scale(x: f64, exponent: i32) -> f64 {
    let power = |exponent: i32| f64::from_bits(((1023 + exponent) as u64) << 52);
    let exponent = exponent.clamp(-3000, 3000);
    let third = exponent / 3;
    x * power(third) * power(third) * power(exponent - 2 * third)
}

/// `⌊log2 |x|⌋`, for a finite `x` other than zero.
pub fn exponent_of(x: f64) -> i32 {
    if x.is_subnormal() {
        exponent_of(scale(x, 64)) - 64
    } else {
        (x.abs().to_bits() >> 52) as i32 - 1023
    }
}

fn exact_sum(a: f64, b: f64) -> Wide {
    let sum = a + b;
    let from_b = sum - a;
    Wide(sum, (a - (sum - from_b)) + (b - from_b))
}

impl Wide {
    pub fn scale(self, exponent: i32) -> Self {
        Self(scale(self.0, exponent), scale(self.1, exponent))
    }

    pub fn sqrt(self) -> Self {
        let root = Self::from(self.0.sqrt());
        if root.0 == 0.0 {
            return root;
        }
        root + (self - root * root).0 / (2.0 * root.0)
    }

    pub fn times_sign_of(self, sign: f64) -> Self {
        if sign < 0.0 { -self } else { self }
    }
}

impl From<f64> for Wide {
    fn from(x: f64) -> Self {
        Self(x, 0.0)
    }
}

impl Neg for Wide {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl<Rhs: Into<Self>> Add<Rhs> for Wide {
    type Output = Self;

    fn add(self, rhs: Rhs) -> Self {
        let rhs = rhs.into();
        let heads = exact_sum(self.0, rhs.0);
        exact_sum(heads.0, heads.1 + self.1 + rhs.1)
    }
}

impl<Rhs: Into<Self>> Sub<Rhs> for Wide {
    type Output = Self;

    fn sub(self, rhs: Rhs) -> Self {
        self.add(-rhs.into())
    }
}

impl<Rhs: Into<Self>> Mul<Rhs> for Wide {
    type Output = Self;

    fn mul(self, rhs: Rhs) -> Self {
        let rhs = rhs.into();
        let head = self.0 * rhs.0;
        let cross_terms = self.0 * rhs.1 + self.1 * rhs.0;
        exact_sum(head, self.0.mul_add(rhs.0, -head) + cross_terms)
    }
}

impl<Rhs: Into<Self>> Div<Rhs> for Wide {
    type Output = Self;

    fn div(self, rhs: Rhs) -> Self {
        let rhs = rhs.into();
        let head = self.0 / rhs.0;
        exact_sum(head, (self - rhs * head).0 / rhs.0)
    }
}

/// `significand * 2^exponent`, which keeps its precision beyond the range of `f64`.
#[derive(Clone, Copy, Debug)]
pub struct Scaled {
    pub significand: Wide,
    pub exponent: i32,
}

impl Scaled {
    /// Brings a finite significand other than zero into `[1, 2]`.
    pub fn new(value: Wide, exponent: i32) -> Self {
        let is_special = value.0 == 0.0 || !value.0.is_finite();
        let shift = if is_special { 0 } else { exponent_of(value.0) };
        Self {
            significand: value.scale(-shift),
            exponent: exponent + shift,
        }
    }

    pub fn wide(self) -> Wide {
        self.significand.scale(self.exponent)
    }
}

impl From<Wide> for Scaled {
    fn from(value: Wide) -> Self {
        Self::new(value, 0)
    }
}

impl From<f64> for Scaled {
    fn from(value: f64) -> Self {
        Wide::from(value).into()
    }
}
