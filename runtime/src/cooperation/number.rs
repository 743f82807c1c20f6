//! The operators behind `sum`, `min` and `max`.

/// A type that the `sum`, `min` and `max` of groups and sub-groups take: any primitive number.
///
/// Integer sums wrap. The minimum and maximum of floats skip NaNs, as [`f32::min`] does, and are
/// NaN only if every value is.
pub trait Number: Copy + 'static {
    /// The identity of [`Self::sum_of`].
    const SUM_NEUTRAL: Self;
    /// The identity of [`Self::min_of`].
    const MIN_NEUTRAL: Self;
    /// The identity of [`Self::max_of`].
    const MAX_NEUTRAL: Self;

    /// The sum of two values.
    fn sum_of(a: Self, b: Self) -> Self;
    /// The lesser of two values.
    fn min_of(a: Self, b: Self) -> Self;
    /// The greater of two values.
    fn max_of(a: Self, b: Self) -> Self;
}

macro_rules! numbers {
    ($($ty:ty)*: |$a:ident, $b:ident|
        $sum:expr, $zero:expr; $min:expr, $top:expr; $max:expr, $bottom:expr
    ) => {$(
        impl Number for $ty {
            const SUM_NEUTRAL: Self = $zero;
            const MIN_NEUTRAL: Self = $top;
            const MAX_NEUTRAL: Self = $bottom;

            #[inline(always)]
            fn sum_of($a: Self, $b: Self) -> Self {
                $sum
            }

            #[inline(always)]
            fn min_of($a: Self, $b: Self) -> Self {
                $min
            }

            #[inline(always)]
            fn max_of($a: Self, $b: Self) -> Self {
                $max
            }
        }
    )*};
}

// Unoptimised, the methods of `Ord` are several calls deep.
numbers! {
    i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize: |a, b|
    a.wrapping_add(b), 0;
    if a < b { a } else { b }, Self::MAX;
    if a > b { a } else { b }, Self::MIN
}

// Adding 0.0 would change -0.0, and an infinity would replace a NaN.
numbers! {
    f32 f64: |a, b|
    a + b, -0.0;
    a.min(b), Self::NAN;
    a.max(b), Self::NAN
}
