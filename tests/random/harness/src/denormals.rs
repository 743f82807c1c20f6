//! Tells whether a computation on this thread has met a denormal, which a GPU may flush.

/// The flags of MXCSR for a denormal operand and for an underflow.
#[cfg(target_arch = "x86_64")]
pub fn watch<T>(compute: impl FnOnce() -> T) -> (T, bool) {
    use std::arch::asm;
    const FLAGS: u32 = 0x12;
    let mut word = 0_u32;
    // SAFETY: it writes only `word`, and flags that record exceptions.
    unsafe {
        asm!("stmxcsr [{0}]", "and dword ptr [{0}], {1}", "ldmxcsr [{0}]", in(reg) &raw mut word, const !FLAGS as i32)
    };
    let result = compute();
    // SAFETY: it writes only `word`.
    unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word) };
    (result, word & FLAGS != 0)
}

#[cfg(not(target_arch = "x86_64"))]
pub fn watch<T>(compute: impl FnOnce() -> T) -> (T, bool) {
    (compute(), false)
}
