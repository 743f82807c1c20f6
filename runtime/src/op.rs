//! The usual [operators](Operator), for all primitive numbers.

use crate::Operator;

/// Integers wrap.
#[derive(Clone, Copy, Debug, Default)]
pub struct Add;

/// A NaN is skipped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Min;

/// A NaN is skipped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Max;

macro_rules! operator {
    ($op:ty, $($ty:ty)*: $neutral:ident, |$a:ident, $b:ident| $result:expr) => {$(
        impl Operator<$ty> for $op {
            const NEUTRAL: $ty = operator!(@ $ty, $neutral);

            #[inline(always)]
            fn apply($a: $ty, $b: $ty) -> $ty {
                $result
            }
        }
    )*};
    (@ $ty:ty, ZERO) => { 0 as $ty };
    (@ $ty:ty, $constant:ident) => { <$ty>::$constant };
}

macro_rules! integers {
    ($($ty:ty)*) => {
        operator!(Add, $($ty)*: ZERO, |a, b| a.wrapping_add(b));
        operator!(Min, $($ty)*: MAX, |a, b| if b < a { b } else { a });
        operator!(Max, $($ty)*: MIN, |a, b| if b > a { b } else { a });
    };
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
operator!(Add, f32 f64: ZERO, |a, b| a + b);
// Unlike `f32::min`, these give a zero the same sign on every processor. A total starts as a number and stays one.
operator!(Min, f32 f64: INFINITY, |a, b| if b < a { b } else { a });
operator!(Max, f32 f64: NEG_INFINITY, |a, b| if b > a { b } else { a });
