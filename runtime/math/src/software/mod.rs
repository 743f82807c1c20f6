//! Correctly rounded operations in integer arithmetic, for devices whose own are inexact or missing.
//!
//! They keep denormals, even where the device's floats don't. Under `cfg(precast_device)`, each
//! is exported as `precast_math_<name>`, with its name from [`NAMES`].

mod arithmetic;
mod half;
#[cfg(test)]
mod tests;

pub use arithmetic::{double, single};
pub use half::{float_to_half, half_to_float};

macro_rules! routines {
    ($($name:ident = $function:path, ($($argument:ident: $ty:ty),+) -> $result:ty;)*) => {
        /// That of an `f32` routine is its twin's plus an `f`.
        pub const NAMES: &[&str] = &[$(stringify!($name)),*];

        $(
            #[cfg(precast_device)]
            #[unsafe(export_name = concat!("precast_math_", stringify!($name)))]
            extern "C" fn $name($($argument: $ty),+) -> $result {
                $function($($argument),+)
            }
        )*
    };
}

routines! {
    soft_div = double::divide, (a: f64, b: f64) -> f64;
    soft_divf = single::divide, (a: f32, b: f32) -> f32;
    soft_sqrt = double::sqrt, (x: f64) -> f64;
    soft_sqrtf = single::sqrt, (x: f32) -> f32;
    soft_fma = double::mul_add, (a: f64, b: f64, c: f64) -> f64;
    soft_fmaf = single::mul_add, (a: f32, b: f32, c: f32) -> f32;
    soft_from_half = half_to_float, (bits: u16) -> f32;
    soft_to_half = float_to_half, (x: f32) -> u16;
}
