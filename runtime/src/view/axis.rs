//! Index arithmetic along one axis, whose length is at most `isize::MAX`.

/// Panics unless `index < length`.
///
/// It indexes a slice so that the panic is core's own bounds check, which the compiler knows.
#[inline(always)]
#[track_caller]
pub fn check(index: usize, length: usize) {
    units(length)[index]
}

/// The length of `start..end`. It panics as a slice's range does.
#[inline(always)]
#[track_caller]
pub fn check_range(start: usize, end: usize, length: usize) -> usize {
    units(length)[start..end].len()
}

#[inline(always)]
fn units(length: usize) -> &'static [()] {
    const START: *const () = std::ptr::dangling();
    // SAFETY: a slice of zero-sized elements needs only an aligned address that is not null.
    unsafe { &*std::ptr::slice_from_raw_parts(START, length) }
}

/// The index nearest to `at + by`. It panics if the axis is empty.
#[inline(always)]
#[track_caller]
pub fn clamp(at: usize, by: isize, length: usize) -> usize {
    check(0, length);
    let last = length - 1;
    let forward = if by > 0 { by as usize } else { 0 };
    let back = forward.wrapping_sub(by as usize);
    // One of the two moves is by zero. Clamping between them keeps the sum from overflowing.
    min(min(max(at, back) - back, last) + forward, last)
}

/// `at + by`, modulo the length. It panics if the axis is empty.
#[inline(always)]
#[track_caller]
pub fn wrap(at: usize, by: isize, length: usize) -> usize {
    check(0, length);
    precast_math::wrap_index(at, by, length)
}

// Unoptimised, the methods of `Ord` are several calls deep.
#[inline(always)]
fn min(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

#[inline(always)]
fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clamping_and_wrapping_agree_with_wide_arithmetic() {
        let longest = isize::MAX as usize;
        let distances = [isize::MIN, isize::MIN + 1, isize::MAX - 1, isize::MAX];
        for length in [1, 2, 3, 7, longest - 1, longest] {
            for at in (0..9).chain([length - 1, length, longest + 1, usize::MAX]) {
                for by in (-16..16).chain(distances) {
                    let (sum, wide_length) = (at as i128 + by as i128, length as i128);
                    assert_eq!(clamp(at, by, length) as i128, sum.clamp(0, wide_length - 1));
                    assert_eq!(wrap(at, by, length) as i128, sum.rem_euclid(wide_length));
                }
            }
        }
    }
}
