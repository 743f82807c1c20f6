//! Conversions between `f32` and the bits of an `f16`.

/// The difference of the two biases, where an `f32` has its exponent.
const REBIAS: u32 = (127 - 15) << 23;
const DROPPED_BITS: u32 = 13;

const HALF_INFINITY: u32 = 0x7c00;
const HALF_MIN_NORMAL: u32 = 0x400;
const HALF_QUIET: u32 = 0x200;

/// It is exact, but for a NaN, which becomes quiet.
#[inline]
pub fn half_to_float(bits: u16) -> f32 {
    let (sign, size) = (u32::from(bits & 0x8000), u32::from(bits & 0x7fff));
    let quiet = if size > HALF_INFINITY { HALF_QUIET } else { 0 };
    let wide = if size < HALF_MIN_NORMAL {
        (size as i32 as f32 * const { 1.0 / (1 << 24) as f32 }).to_bits()
    } else if size < HALF_INFINITY {
        (size << DROPPED_BITS) + REBIAS
    } else {
        ((size | quiet) << DROPPED_BITS) + 2 * REBIAS
    };
    f32::from_bits(sign << 16 | wide)
}

/// Rounds to the nearest, and a tie to the even one.
#[inline]
pub fn float_to_half(x: f32) -> u16 {
    let (sign, size) = (x.to_bits() >> 16 & 0x8000, x.to_bits() & 0x7fff_ffff);
    let narrow = if size > f32::INFINITY.to_bits() {
        HALF_INFINITY | HALF_QUIET | size >> DROPPED_BITS & 0x3ff
    } else if size < (HALF_MIN_NORMAL << DROPPED_BITS) + REBIAS {
        // The floats from a half on are as far apart as the denormals of `f16`.
        (f32::from_bits(size) + 0.5).to_bits() - 0.5_f32.to_bits()
    } else {
        let nudge = (1 << (DROPPED_BITS - 1)) - 1 + (size >> DROPPED_BITS & 1);
        let rounded = (size - REBIAS + nudge) >> DROPPED_BITS;
        if rounded < HALF_INFINITY {
            rounded
        } else {
            HALF_INFINITY
        }
    };
    (sign | narrow) as u16
}
