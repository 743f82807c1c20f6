//! The float functions of generated kernels. It is a module of each batch.
//!
//! The checked device would call the C library, whose last bits differ. So it gets the functions of
//! `precast-math`, which under `float = "strict"` are just what a compiled kernel has to give.

macro_rules! functions {
    ($($method:ident($($other:ident)?): $single:ident, $double:ident;)*) => {
        pub trait Math {
            $(fn $method(self $(, $other: Self)?) -> Self;)*
        }
        functions!(f32: $($method($($other)?) $single)*);
        functions!(f64: $($method($($other)?) $double)*);
    };
    ($float:ident: $($method:ident($($other:ident)?) $own:ident)*) => {
        impl Math for $float {
            $(fn $method(self $(, $other: Self)?) -> Self {
                #[cfg(precast_device)]
                return $float::$method(self $(, $other)?);
                #[cfg(not(precast_device))]
                return precast_math::$own::<precast_math::Unfused>(self $(, $other)?);
            })*
        }
    };
}

functions! {
    exp(): expf, exp;
    exp2(): exp2f, exp2;
    ln(): logf, log;
    ln_1p(): log1pf, log1p;
    sin(): sinf, sin;
    cos(): cosf, cos;
    tan(): tanf, tan;
    acos(): acosf, acos;
    tanh(): tanhf, tanh;
    cbrt(): cbrtf, cbrt;
    atan2(x): atan2f, atan2;
    hypot(y): hypotf, hypot;
    powf(y): powf, pow;
}
