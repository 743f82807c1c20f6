//! Division, square root and fused multiply-add.
//!
//! The first two start from the device's own result, which need only be within 2.5 and 4.5 ULP of a
//! single. Its remainder is small, so wrapping integers give that exactly, and a few steps of long
//! division give the last bits.

macro_rules! arithmetic {
    ($module:ident, $float:ident, $bits:ident, $wide:ident) => {
        #[doc = concat!("Operations on `", stringify!($float), "`.")]
        pub mod $module {
            use crate::rare::rare_path;

            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            const IS_DOUBLE: bool = $bits::BITS == 64;
            const BIAS: i32 = $float::MAX_EXP - 1;
            /// The implicit bit of a significand.
            const ONE: $bits = 1 << FRACTION_BITS;
            const SIGN: $bits = 1 << ($bits::BITS - 1);
            const INFINITY: $bits = $float::INFINITY.to_bits();

            /// Whether a magnitude is finite and not zero.
            #[inline]
            fn is_ordinary(size: $bits) -> bool {
                size.wrapping_sub(1) < INFINITY - 1
            }

            /// An ordinary magnitude's significand, from `ONE` on, and its biased exponent.
            #[inline]
            fn unpack(size: $bits) -> ($bits, i32) {
                if size >= ONE {
                    return (size & (ONE - 1) | ONE, (size >> FRACTION_BITS) as i32);
                }
                rare_path();
                let shift = size.leading_zeros() - ONE.leading_zeros();
                (size.wrapping_shl(shift), 1 - shift as i32)
            }

            /// Rounds a significand that has two more bits. The last says whether any follow.
            #[inline]
            fn pack(sign: $bits, mut extended: $bits, mut exponent: i32) -> $float {
                if (exponent - 1) as u32 >= 2 * BIAS as u32 {
                    rare_path();
                    if exponent > 0 {
                        return $float::from_bits(sign | INFINITY);
                    }
                    (extended, exponent) = (shrink(extended.into(), 1 - exponent) as $bits, 1);
                }
                let rounded = (extended + 1 + (extended >> 2 & 1)) >> 2;
                $float::from_bits(sign | ((((exponent - 1) as $bits) << FRACTION_BITS) + rounded))
            }

            /// Shifts right, and sets the last bit if any that are lost were set.
            #[inline]
            fn shrink(bits: $wide, by: i32) -> $wide {
                let by = if by < $wide::BITS as i32 {
                    by as u32
                } else {
                    $wide::BITS - 1
                };
                let kept = bits.wrapping_shr(by);
                kept | (kept.wrapping_shl(by) != bits) as $wide
            }

            /// The float from 1 to 4 that has this significand and so many doublings.
            #[inline]
            fn scaled(significand: $bits, doublings: u32) -> $float {
                let exponent = (BIAS as u32 - 1 + doublings) as $bits;
                $float::from_bits((exponent << FRACTION_BITS) + significand)
            }

            /// The significand of a float from about 1 to about 2.
            #[inline]
            fn significand(x: $float) -> $bits {
                x.to_bits().wrapping_sub((1.0 as $float).to_bits() - ONE)
            }

            /// `a / b`.
            #[inline]
            pub fn divide(a: $float, b: $float) -> $float {
                divide_with(a, b, |x, y| x / y)
            }

            #[inline]
            pub(in crate::software) fn divide_with(
                a: $float,
                b: $float,
                estimate: impl Fn($float, $float) -> $float,
            ) -> $float {
                let sign = (a.to_bits() ^ b.to_bits()) & SIGN;
                let (a, b) = (a.to_bits() & !SIGN, b.to_bits() & !SIGN);
                if !(is_ordinary(a) & is_ordinary(b)) {
                    rare_path();
                    let size = if a > b { INFINITY } else { 0 };
                    let is_nan = (a == b) | (a > INFINITY) | (b > INFINITY);
                    return if is_nan {
                        $float::NAN
                    } else {
                        $float::from_bits(sign | size)
                    };
                }
                let ((dividend, high), (divisor, low)) = (unpack(a), unpack(b));
                let doublings = (dividend < divisor) as u32;
                let (x, y) = (scaled(dividend, doublings), scaled(divisor, 0));
                let close = if IS_DOUBLE {
                    let refine = |inverse: $float| inverse + inverse * (1.0 - y * inverse);
                    x * refine(refine(estimate(1.0, y)))
                } else {
                    estimate(x, y)
                };
                let mut quotient = significand(close).wrapping_sub(8);
                let whole = dividend.wrapping_shl(FRACTION_BITS + doublings);
                let mut rest = whole.wrapping_sub(quotient.wrapping_mul(divisor));
                let mut step = |size: $bits| {
                    let fits = rest >= size * divisor;
                    rest -= if fits { size * divisor } else { 0 };
                    quotient += if fits { size } else { 0 };
                };
                step(8);
                step(4);
                step(2);
                step(1);
                // No quotient lies half way between two significands.
                let last_bits = 2 * (2 * rest > divisor) as $bits + (rest != 0) as $bits;
                pack(
                    sign,
                    4 * quotient + last_bits,
                    high - low + BIAS - doublings as i32,
                )
            }

            /// The square root.
            #[inline]
            pub fn sqrt(x: $float) -> $float {
                sqrt_with(x, |x| x.sqrt())
            }

            #[inline]
            pub(in crate::software) fn sqrt_with(
                x: $float,
                estimate: impl Fn($float) -> $float,
            ) -> $float {
                if !is_ordinary(x.to_bits()) {
                    rare_path();
                    return if x.to_bits() > SIGN { $float::NAN } else { x };
                }
                let (square, exponent) = unpack(x.to_bits());
                let doublings = (exponent + BIAS) as u32 % 2;
                let x = scaled(square, doublings);
                let close = if IS_DOUBLE {
                    let refine =
                        |inverse: $float| inverse + 0.5 * inverse * (1.0 - x * inverse * inverse);
                    x * refine(refine(1.0 / estimate(x)))
                } else {
                    estimate(x)
                };
                let mut root = significand(close).wrapping_sub(16);
                let whole = square.wrapping_shl(FRACTION_BITS + doublings);
                let mut rest = whole.wrapping_sub(root.wrapping_mul(root));
                let mut step = |size: $bits| {
                    let growth = size * (2 * root + size);
                    let fits = rest >= growth;
                    rest -= if fits { growth } else { 0 };
                    root += if fits { size } else { 0 };
                };
                step(16);
                step(8);
                step(4);
                step(2);
                step(1);
                let exponent = ((exponent + BIAS) as u32 / 2 - 1) as $bits;
                $float::from_bits((exponent << FRACTION_BITS) + root + (rest > root) as $bits)
            }

            /// `a * b + c`, rounded once.
            #[inline]
            pub fn mul_add(a: $float, b: $float, c: $float) -> $float {
                /// Where both terms have their implicit bit. Their sum and its sign fit above.
                const POINT: u32 = $wide::BITS - 4;
                let size = |x: $float| x.to_bits() & !SIGN;
                let has_product = is_ordinary(size(a)) & is_ordinary(size(b));
                if !(has_product & is_ordinary(size(c))) {
                    return match has_product {
                        true if size(c) == 0 => a * b,
                        true => c,
                        false => a * b + c,
                    };
                }
                let ((x, first), (y, second)) = (unpack(size(a)), unpack(size(b)));
                let ((z, of_addend), of_product) = (unpack(size(c)), first + second - BIAS);
                let exponent = if of_product > of_addend {
                    of_product
                } else {
                    of_addend
                };
                let product = (x as $wide * y as $wide) << (POINT - 2 * FRACTION_BITS);
                let product = shrink(product, exponent - of_product);
                let addend = shrink(
                    (z as $wide) << (POINT - FRACTION_BITS),
                    exponent - of_addend,
                );
                let (own_sign, other_sign) =
                    ((a.to_bits() ^ b.to_bits()) & SIGN, c.to_bits() & SIGN);
                let (sign, sum) = if own_sign == other_sign {
                    (own_sign, product + addend)
                } else if product > addend {
                    (own_sign, product - addend)
                } else {
                    (other_sign, addend - product)
                };
                if sum == 0 {
                    return 0.0;
                }
                let zeros = sum.leading_zeros();
                let extended = shrink(
                    sum.wrapping_shl(zeros),
                    ($wide::BITS - 3 - FRACTION_BITS) as i32,
                );
                pack(sign, extended as $bits, exponent + 3 - zeros as i32)
            }
        }
    };
}

arithmetic!(single, f32, u32, u64);
arithmetic!(double, f64, u64, u128);
