//! Runs: arrays whose lengths add up at build time, which those of Rust's own can't in generic code.
//!
//! A run of `X` is an `X`, `()`, or a [`Pair`] of runs.

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Pair<A, B>(pub A, pub B);

/// # Safety
///
/// `R` must be a run of `X`.
#[inline(always)]
pub const unsafe fn as_slice<X, R>(run: &R) -> &[X] {
    match size_of::<R>() / size_of::<X>() {
        0 => &[],
        // SAFETY: a run has nothing between its members.
        len => unsafe { std::slice::from_raw_parts(std::ptr::from_ref(run).cast(), len) },
    }
}

/// # Safety
///
/// `R` must be a run of `X`.
#[inline(always)]
pub const unsafe fn as_slice_mut<X, R>(run: &mut R) -> &mut [X] {
    match size_of::<R>() / size_of::<X>() {
        0 => &mut [],
        // SAFETY: a run has nothing between its members.
        len => unsafe { std::slice::from_raw_parts_mut(std::ptr::from_mut(run).cast(), len) },
    }
}
