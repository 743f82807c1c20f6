//! The ways to evaluate `a * b + c`.

/// How `a * b + c` is evaluated. Every function meets its error bound with one rounding or two.
pub trait MulAdd: Copy {
    /// `a * b + c` in single precision.
    fn mul_add_f32(a: f32, b: f32, c: f32) -> f32;
    /// `a * b + c` in double precision.
    fn mul_add_f64(a: f64, b: f64, c: f64) -> f64;
}

/// Rounds the product and then the sum, which every CPU can do.
#[derive(Clone, Copy, Debug)]
pub struct Unfused;

impl MulAdd for Unfused {
    #[inline]
    fn mul_add_f32(a: f32, b: f32, c: f32) -> f32 {
        a * b + c
    }

    #[inline]
    fn mul_add_f64(a: f64, b: f64, c: f64) -> f64 {
        a * b + c
    }
}

/// Rounds once.
#[derive(Clone, Copy, Debug)]
pub struct Fused;

impl MulAdd for Fused {
    #[inline]
    fn mul_add_f32(a: f32, b: f32, c: f32) -> f32 {
        a.mul_add(b, c)
    }

    #[inline]
    fn mul_add_f64(a: f64, b: f64, c: f64) -> f64 {
        a.mul_add(b, c)
    }
}

/// Leaves the choice to the kernel compiler, which knows the float mode and the CPU variant.
#[cfg(precast_device)]
#[derive(Clone, Copy)]
pub struct CompilersChoice;

// SAFETY: the kernel compiler defines them for all arguments.
#[cfg(precast_device)]
unsafe extern "C" {
    safe fn precast_mul_add_f32(a: f32, b: f32, c: f32) -> f32;
    safe fn precast_mul_add_f64(a: f64, b: f64, c: f64) -> f64;
}

#[cfg(precast_device)]
impl MulAdd for CompilersChoice {
    #[inline]
    fn mul_add_f32(a: f32, b: f32, c: f32) -> f32 {
        precast_mul_add_f32(a, b, c)
    }

    #[inline]
    fn mul_add_f64(a: f64, b: f64, c: f64) -> f64 {
        precast_mul_add_f64(a, b, c)
    }
}
