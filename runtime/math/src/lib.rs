//! Precast's math library: the elementary functions of `f32` and `f64` under their C names, within
//! 2 ULP over the whole domain and with C99's special values.
//!
//! The kernel compiler inlines this scalar code and vectorises it across items. So the common path
//! has no tables, loops, panics or conversions between floats and integers, and extreme arguments
//! sit behind one `if`. Conditions are joined with `&` and `|` to keep each a single branch.
//!
//! ```
//! use precast_math::{Unfused, cbrt};
//!
//! assert_eq!(cbrt::<Unfused>(27.0), 3.0);
//! ```
//!
//! Under `cfg(precast_device)`, each function in [`NAMES`] is exported as `precast_math_<name>`.
//! Those call `precast_mul_add_{f32, f64}` and `precast_rare_path`, which the compiler implements,
//! and `precast_math_rare_{sin, cos, tan}`, from `f64` to `f64`, which the host's build defines. For
//! devices that can't call the host, they are also exported as `precast_math_huge_{sin, cos, tan}`.

#![warn(missing_docs)]
#![allow(unexpected_cfgs, reason = "the kernel compiler sets `precast_device`")]

#[rustfmt::skip]
mod coefficients;
mod exponential;
mod float;
mod huge_angle;
mod hyperbolic;
mod integer;
mod inverse_trigonometric;
mod logarithm;
mod mul_add;
mod pair;
mod periodic;
mod polynomial;
mod power;
mod rare;
mod remainder;
mod root;
pub mod software;
mod trigonometric;

use float::{Double, Single};
pub use mul_add::{Fused, MulAdd, Unfused};
#[cfg(precast_device)]
pub use periodic::call as wrap_index;
#[cfg(not(precast_device))]
pub use periodic::wrap_index;

macro_rules! function {
    ($doc:literal, $name:ident($($argument:ident),+), $float:ty, $wrapper:ident, $generic:path) => {
        #[doc = $doc]
        #[inline]
        pub fn $name<M: MulAdd>($($argument: $float),+) -> $float {
            $generic($($wrapper::<M>::new($argument)),+).0
        }

        #[cfg(precast_device)]
        const _: () = {
            #[unsafe(export_name = concat!("precast_math_", stringify!($name)))]
            extern "C" fn export($($argument: $float),+) -> $float {
                $name::<mul_add::CompilersChoice>($($argument),+)
            }
        };
    };
}

macro_rules! functions {
    ($($module:ident::$double:ident, $single:ident($($argument:ident),+): $doc:literal;)*) => {
        /// The C name of every function that rounds. That of an `f32` function is its twin's plus an `f`.
        pub const NAMES: &[&str] = &[$(stringify!($double), stringify!($single)),*];

        /// The function with one of the [`NAMES`], for the compiler to fold constants with.
        pub fn evaluate<M: MulAdd>(name: &str, arguments: &[f64]) -> Option<f64> {
            $(
                if let (stringify!($double), &[$($argument),+]) = (name, arguments) {
                    return Some($double::<M>($($argument),+));
                }
                if let (stringify!($single), &[$($argument),+]) = (name, arguments) {
                    return Some($single::<M>($($argument as f32),+).into());
                }
            )*
            None
        }

        $(
            function!($doc, $double($($argument),+), f64, Double, $module::$double);
            function!($doc, $single($($argument),+), f32, Single, $module::$double);
        )*
    };
}

functions! {
    exponential::exp, expf(x): "`e^x`.";
    exponential::exp2, exp2f(x): "`2^x`.";
    exponential::expm1, expm1f(x): "`e^x - 1`.";
    logarithm::log, logf(x): "The natural logarithm.";
    logarithm::log2, log2f(x): "The logarithm to base 2.";
    logarithm::log10, log10f(x): "The logarithm to base 10.";
    logarithm::log1p, log1pf(x): "`ln(1 + x)`.";
    power::log_base, log_basef(x, base): "`ln(x) / ln(base)`.";
    power::pow, powf(x, y): "`x^y`.";
    trigonometric::sin, sinf(x): "The sine.";
    trigonometric::cos, cosf(x): "The cosine.";
    trigonometric::tan, tanf(x): "The tangent.";
    inverse_trigonometric::asin, asinf(x): "The inverse sine.";
    inverse_trigonometric::acos, acosf(x): "The inverse cosine.";
    inverse_trigonometric::atan, atanf(x): "The inverse tangent.";
    inverse_trigonometric::atan2, atan2f(y, x): "The angle of the point `(x, y)`.";
    hyperbolic::sinh, sinhf(x): "The hyperbolic sine.";
    hyperbolic::cosh, coshf(x): "The hyperbolic cosine.";
    hyperbolic::tanh, tanhf(x): "The hyperbolic tangent.";
    hyperbolic::asinh, asinhf(x): "The inverse hyperbolic sine.";
    hyperbolic::acosh, acoshf(x): "The inverse hyperbolic cosine.";
    hyperbolic::atanh, atanhf(x): "The inverse hyperbolic tangent.";
    root::cbrt, cbrtf(x): "The cube root.";
    root::hypot, hypotf(x, y): "`√(x² + y²)`, without needless overflow or underflow.";
}

function!(
    "`x % y`, exactly.",
    fmod(x, y),
    f64,
    Double,
    remainder::fmod
);
function!(
    "`x % y`, exactly.",
    fmodf(x, y),
    f32,
    Single,
    remainder::fmod
);
