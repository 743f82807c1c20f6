//! A float of either width that carries its way of fusing, so that each function is written once.

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use crate::MulAdd;

/// A constant whose value depends on the precision.
#[derive(Clone, Copy)]
pub struct PerWidth(pub f32, pub f64);

pub const MIN_NORMAL: PerWidth = PerWidth(f32::MIN_POSITIVE, f64::MIN_POSITIVE);
/// The exponent of the largest finite float, which is also the bias.
pub const MAX_EXPONENT: PerWidth = PerWidth(127.0, 1023.0);
/// From here to its double, the floats are the integers.
pub const UNIT_SPACING: PerWidth = PerWidth(1.0 / f32::EPSILON, 1.0 / f64::EPSILON);

/// The operators, with `Rhs` on the right.
pub trait Arithmetic<Rhs>:
    From<Rhs>
    + Add<Rhs, Output = Self>
    + Sub<Rhs, Output = Self>
    + Mul<Rhs, Output = Self>
    + Div<Rhs, Output = Self>
    + PartialOrd<Rhs>
{
}

pub trait Float:
    Copy + Neg<Output = Self> + Arithmetic<Self> + Arithmetic<f64> + Arithmetic<PerWidth>
{
    /// An unsigned integer of the same width, which wraps on overflow.
    type Bits: Copy
        + PartialEq
        + Add<Output = Self::Bits>
        + Sub<Output = Self::Bits>
        + BitAnd<Output = Self::Bits>
        + BitOr<Output = Self::Bits>
        + BitXor<Output = Self::Bits>
        + Not<Output = Self::Bits>
        + Shl<usize, Output = Self::Bits>
        + Shr<usize, Output = Self::Bits>;

    const IS_DOUBLE: bool;
    const SIGN_BIT: usize;
    /// Not counting the implicit leading one.
    const FRACTION_BITS: usize;
    const NO_BITS: Self::Bits;
    const LOWEST_BIT: Self::Bits;

    fn to_bits(self) -> Self::Bits;
    fn from_bits(bits: Self::Bits) -> Self;
    fn to_f32(self) -> f32;
    fn from_f32(value: f32) -> Self;
    fn to_f64(self) -> f64;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn is_nan(self) -> bool;
    fn is_sign_negative(self) -> bool;
    /// `self * factor + addend`, with one rounding or two.
    fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self;

    #[inline]
    fn is_finite(self) -> bool {
        self.abs() < f64::INFINITY
    }

    /// Unlike a comparison, it tells a denormal from zero on any device.
    #[inline]
    fn is_zero(self) -> bool {
        self.to_bits() << 1 == Self::NO_BITS
    }

    /// Negates `self` if the sign bit of `sign` is set.
    #[inline]
    fn times_sign_of(self, sign: Self) -> Self {
        Self::from_bits(self.to_bits() ^ (sign.to_bits() & (Self::LOWEST_BIT << Self::SIGN_BIT)))
    }

    /// Keeps the first `count` significant bits.
    #[inline]
    fn leading_bits(self, count: usize) -> Self {
        let dropped = Self::FRACTION_BITS.wrapping_add(1).wrapping_sub(count);
        Self::from_bits(self.to_bits() & (!Self::NO_BITS << dropped))
    }

    /// Keeps half of the significant bits, so that the product of two such heads is exact.
    #[inline]
    fn head(self) -> Self {
        self.leading_bits(const { Self::FRACTION_BITS.div_ceil(2) })
    }

    /// Keeps a third of the significant bits, so that the cube is exact.
    #[inline]
    fn short_head(self) -> Self {
        self.leading_bits(const { (Self::FRACTION_BITS + 1) / 3 })
    }
}

macro_rules! operators {
    ($name:ident: $($operator:ident $method:ident $symbol:tt),*) => {$(
        impl<M, Rhs: Into<Self>> $operator<Rhs> for $name<M> {
            type Output = Self;

            #[inline]
            fn $method(self, rhs: Rhs) -> Self {
                Self::new(self.0 $symbol rhs.into().0)
            }
        }
    )*};
}

/// Spelled out because the provided methods go through an `Option<Ordering>`.
macro_rules! comparisons {
    ($($method:ident $symbol:tt),*) => {$(
        #[inline]
        fn $method(&self, rhs: &Rhs) -> bool {
            self.0 $symbol (*rhs).into().0
        }
    )*};
}

macro_rules! float {
    ($name:ident, $float:ident, $bits:ident, $per_width:tt, $mul_add:ident) => {
        #[derive(Clone, Copy)]
        pub struct $name<M>(pub $float, PhantomData<M>);

        impl<M> $name<M> {
            #[inline]
            pub fn new(value: $float) -> Self {
                Self(value, PhantomData)
            }
        }

        impl<M> From<f64> for $name<M> {
            #[inline]
            fn from(value: f64) -> Self {
                Self::new(value as $float)
            }
        }

        impl<M> From<PerWidth> for $name<M> {
            #[inline]
            fn from(value: PerWidth) -> Self {
                Self::new(value.$per_width)
            }
        }

        operators!($name: Add add +, Sub sub -, Mul mul *, Div div /);

        impl<M> Neg for $name<M> {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                Self::new(-self.0)
            }
        }

        impl<M, Rhs: Into<Self> + Copy> PartialEq<Rhs> for $name<M> {
            comparisons!(eq ==);
        }

        impl<M, Rhs: Into<Self> + Copy> PartialOrd<Rhs> for $name<M> {
            fn partial_cmp(&self, rhs: &Rhs) -> Option<Ordering> {
                self.0.partial_cmp(&(*rhs).into().0)
            }

            comparisons!(lt <, le <=, gt >, ge >=);
        }

        impl<M, Rhs: Copy> Arithmetic<Rhs> for $name<M> where Self: From<Rhs> {}

        impl<M: MulAdd> Float for $name<M> {
            type Bits = Wrapping<$bits>;

            const IS_DOUBLE: bool = $bits::BITS == 64;
            const SIGN_BIT: usize = $bits::BITS as usize - 1;
            const FRACTION_BITS: usize = $float::MANTISSA_DIGITS as usize - 1;
            const NO_BITS: Self::Bits = Wrapping(0);
            const LOWEST_BIT: Self::Bits = Wrapping(1);

            #[inline]
            fn to_bits(self) -> Self::Bits {
                Wrapping(self.0.to_bits())
            }

            #[inline]
            fn from_bits(bits: Self::Bits) -> Self {
                Self::new($float::from_bits(bits.0))
            }

            #[inline]
            fn to_f32(self) -> f32 {
                self.0 as f32
            }

            #[inline]
            fn from_f32(value: f32) -> Self {
                Self::new(value.into())
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self.0.into()
            }

            #[inline]
            fn abs(self) -> Self {
                Self::new(self.0.abs())
            }

            #[inline]
            fn sqrt(self) -> Self {
                Self::new(self.0.sqrt())
            }

            #[inline]
            fn is_nan(self) -> bool {
                self.0.is_nan()
            }

            #[inline]
            fn is_sign_negative(self) -> bool {
                self.0.is_sign_negative()
            }

            #[inline]
            fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
                Self::new(M::$mul_add(self.0, factor.into().0, addend.into().0))
            }
        }
    };
}

float!(Single, f32, u32, 0, mul_add_f32);
float!(Double, f64, u64, 1, mul_add_f64);
