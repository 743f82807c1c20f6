//! Arithmetic and casts at the edges of each type.

use crate::{bits, digest};

/// Picks among values at which integer operations change their behaviour.
macro_rules! edge {
    ($ty:ty, $seed:expr) => {{
        let (seed, most) = ($seed as u32, <$ty>::MAX);
        let spread =
            (seed as $ty).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835_u128 as $ty);
        [
            0,
            1,
            2,
            7,
            !0,
            most,
            <$ty>::MIN,
            most / 2 + 1,
            spread,
            spread >> 5,
        ][seed as usize % 10]
    }};
}

macro_rules! integer_operations {
    ($ty:ty, $varying:expr, $other:expr, $uniform:expr) => {{
        let [p, q, uniform] = [
            edge!($ty, $varying),
            edge!($ty, $other),
            edge!($ty, $uniform),
        ];
        let shift = $other as u32 % 140;
        let results = [
            p.checked_div(q).unwrap_or(3),
            p.checked_rem_euclid(q).unwrap_or(3),
            p.checked_div(uniform).unwrap_or(3),
            p.checked_rem(uniform).unwrap_or(3),
            p / 7 + p % 10,
            p.saturating_add(q) ^ p.saturating_sub(uniform),
            p.saturating_mul(q),
            p.checked_shl(shift).unwrap_or(5) ^ p.wrapping_shr(shift) ^ p.rotate_left(shift),
            (p.leading_zeros() + 3 * p.trailing_zeros() + p.count_ones()) as $ty,
            p.abs_diff(q) as $ty ^ p.reverse_bits() ^ p.min(q).swap_bytes(),
        ];
        digest(results.map(|result| result as u64 ^ (result as u128 >> 65) as u64))
    }};
}

fn float(seed: u32) -> f32 {
    const EDGES: [f32; 14] = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        -0.0,
        1e-40,
        0.5,
        -2.5,
        255.5,
        -129.0,
        2_147_483_648.0,
        4_294_967_296.0,
        -9.3e18,
        1.9e19,
        f32::MAX,
    ];
    *EDGES
        .get(seed as usize % 20)
        .unwrap_or(&(seed as i32 as f32 / 4096.0))
}

macro_rules! casts {
    ($value:expr, $($ty:ty)*) => { digest([$($value as $ty as u64 ^ bits($value as $ty as f32)),*]) };
}

cases! {
    |i, x, a, b|

    bytes { integer_operations!(i8, x[i], i, a) ^ integer_operations!(u8, i, x[i], b) }
    shorts { integer_operations!(i16, x[i], i, a) ^ integer_operations!(u16, i, x[i], b) }
    signed_words { integer_operations!(i32, x[i], i, a) }
    unsigned_words { integer_operations!(u32, x[i], i, a) }
    longs { integer_operations!(i64, x[i], i, a) ^ integer_operations!(u64, i, x[i], b) }
    signed_128 { integer_operations!(i128, x[i], i, a) }
    unsigned_128 { integer_operations!(u128, x[i], i, a) }

    single_to_integers { casts!(float(x[i]), i8 u8 i16 u16 i32 u32 i64 u64) }
    double_to_integers { casts!((f64::from(float(x[i])) - 0.75), i8 u16 i32 u32 i64 u64 i128 u128) }

    float_methods {
        let (p, q) = (float(x[i]), float(i as u32));
        // Adding zero drops the sign of a zero, which `min` and `max` leave open.
        let results = [
            p.min(q) + 0.0, p.max(q) + 0.0, p.clamp(-1.0, 300.0), p.rem_euclid(q), p.round(),
            p.round_ties_even(), p.floor(), p.fract(), p.signum(), p.mul_add(q, 0.1), p.powi(2),
        ];
        let classes = [p.is_nan(), p.is_finite(), p.is_normal(), p.is_subnormal(), p < q, p != q];
        digest(results.map(bits)) ^ digest(classes.map(u64::from)) ^ p.classify() as u64
    }
}
