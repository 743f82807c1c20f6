//! The thread's floating-point mode, which a kernel's results must not depend on.
//!
//! Audio code and libraries built with `-ffast-math` flush denormals, and interval arithmetic
//! changes the rounding. Kernels and their proofs are compiled for neither.

use std::marker::PhantomData;

/// While it lives, its thread rounds to nearest, keeps denormals and traps on nothing.
///
/// It covers calls that the optimiser cannot see into. Inlined arithmetic may move past it.
#[must_use]
pub struct DefaultFloatMode {
    /// What the thread had before, if that was another mode.
    replaced: Option<register::Word>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl DefaultFloatMode {
    /// A thread in the default mode pays for one read of a register.
    #[inline(always)]
    pub fn enter() -> Self {
        let found = register::read();
        let is_other = found & register::MODE_BITS != register::DEFAULT;
        if is_other {
            // SAFETY: this is the mode that Rust assumes.
            unsafe { register::write(register::DEFAULT) };
        }
        Self {
            replaced: is_other.then_some(found),
            stays_on_its_thread: PhantomData,
        }
    }
}

impl Drop for DefaultFloatMode {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(word) = self.replaced {
            // SAFETY: the code that follows had chosen this mode.
            unsafe { register::write(word) };
        }
    }
}

/// MXCSR. Neither Rust nor a kernel uses the x87 unit.
#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Word = u32;
    /// The others record exceptions.
    pub const MODE_BITS: Word = !0x3f;
    pub const DEFAULT: Word = 0x1f80;

    #[inline(always)]
    pub fn read() -> Word {
        let mut word = 0;
        // SAFETY: it writes only `word`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        word
    }

    /// # Safety
    ///
    /// The word must be a valid mode, which the code that follows expects.
    #[inline(always)]
    pub unsafe fn write(word: Word) {
        // SAFETY: the caller's promise.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &word, options(nostack)) };
    }
}

/// FPCR.
#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Word = u64;
    pub const MODE_BITS: Word = !0;
    pub const DEFAULT: Word = 0;

    #[inline(always)]
    pub fn read() -> Word {
        let word;
        // SAFETY: it changes nothing.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    /// # Safety
    ///
    /// The word must be a valid mode, which the code that follows expects.
    #[inline(always)]
    pub unsafe fn write(word: Word) {
        // SAFETY: the caller's promise.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}

/// No kernel is compiled for other processors.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub type Word = u8;
    pub const MODE_BITS: Word = !0;
    pub const DEFAULT: Word = 0;

    pub fn read() -> Word {
        DEFAULT
    }

    /// # Safety
    ///
    /// It does nothing.
    pub unsafe fn write(_: Word) {}
}
