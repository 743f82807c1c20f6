//! The index of a periodic neighbour.
//!
//! As a function of this library it is one call to LLVM, which then computes it once for all
//! neighbours that share it, and finds a loop over a stencil's offsets short enough to unroll.

use std::num::NonZero;

/// `at + by` modulo a `length` of 1 to `isize::MAX`.
#[cfg_attr(not(precast_device), inline)]
#[cfg_attr(
    precast_device,
    unsafe(export_name = "precast_math_precast_wrap_index")
)]
pub extern "C" fn wrap_index(at: usize, by: isize, length: usize) -> usize {
    let moved = at.wrapping_add(by as usize);
    if at < length && moved < length {
        return moved;
    }
    // LLVM may run it before the length is checked.
    let divisor = NonZero::new(length).unwrap_or(NonZero::<usize>::MIN);
    // A neighbour across the border needs no division, which has no vector form.
    let reduced = |x: usize| if x < length { x } else { x % divisor };
    let distance = reduced(by.unsigned_abs());
    let sum = reduced(at) + if by < 0 { length - distance } else { distance };
    if sum < length { sum } else { sum - length }
}

// SAFETY: the kernel compiler puts the function above in its place.
#[cfg(precast_device)]
unsafe extern "C" {
    /// `at + by` modulo a `length` of 1 to `isize::MAX`.
    #[link_name = "precast_wrap_index"]
    pub safe fn call(at: usize, by: isize, length: usize) -> usize;
}
