//! The paths for extreme arguments.

/// Tells the kernel compiler that the branch which starts here is seldom taken.
#[inline]
pub fn rare_path() {
    #[cfg(precast_device)]
    {
        // SAFETY: the kernel compiler removes the call.
        unsafe extern "C" {
            safe fn precast_rare_path();
        }
        precast_rare_path();
    }
}

/// These are too large to inline where that can be helped: on the CPU, kernels call the host's lane
/// by lane. They never fuse, so they give the same bits everywhere.
macro_rules! huge_angle_functions {
    ($($name:ident, $inline:ident: $function:ident),*) => {$(
        // SAFETY: this is the signature of the safe function below.
        #[cfg(precast_device)]
        unsafe extern "C" {
            pub safe fn $name(x: f64) -> f64;
        }

        #[cfg(not(precast_device))]
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(x: f64) -> f64 {
            $inline(x)
        }

        #[cfg_attr(precast_device, unsafe(no_mangle))]
        extern "C" fn $inline(x: f64) -> f64 {
            use crate::trigonometric::{Periodic, $function};
            crate::huge_angle::reduce(x).map_or(f64::NAN, |angle| $function::of_reduced(angle).0)
        }
    )*};
}

huge_angle_functions!(
    precast_math_rare_sin, precast_math_huge_sin: Sine,
    precast_math_rare_cos, precast_math_huge_cos: Cosine,
    precast_math_rare_tan, precast_math_huge_tan: Tangent
);
