//! Float functions of literals, beside the same of arguments.

use precast::prelude::*;

macro_rules! of_each_width {
    ($($float:ident),*) => {$(
        pub mod $float {
            use super::*;

            pub const FUNCTIONS: usize = 26;
            pub const POWERS: usize = 10;

            pub const LITERALS: [$float; 6] = [1.0, 0.3, 0.7, 0.9, 2.5, 11.1];
            pub const BASES_AND_EXPONENTS: [$float; POWERS] =
                [0.0, 1.0, -1.0, 0.5, -0.5, 2.0, 3.0, 8.0, 10.0, 0.25];

            #[rustfmt::skip]
            fn functions(x: $float) -> [$float; FUNCTIONS] {
                [
                    x.exp(), x.exp2(), x.exp_m1(), x.ln(), x.log2(), x.log10(), x.ln_1p(), x.log(3.0),
                    x.sin(), x.cos(), x.tan(), x.asin(), x.acos(), x.atan(), x.atan2(1.7), x.sinh(),
                    x.cosh(), x.tanh(), x.asinh(), x.acosh(), x.atanh(), x.cbrt(), x.hypot(1.7),
                    x.powf(1.7), x.powi(23), (x.sin() * 3.0).exp(),
                ]
            }

            #[kernel]
            pub fn of_literals(_: Item<1>, mut y: ViewMut<[$float; FUNCTIONS]>) {
                y[0] = functions(LITERALS[0]);
                y[1] = functions(LITERALS[1]);
                y[2] = functions(LITERALS[2]);
                y[3] = functions(LITERALS[3]);
                y[4] = functions(LITERALS[4]);
                y[5] = functions(LITERALS[5]);
            }

            #[kernel]
            pub fn of_arguments(it: Item<1>, x: &[$float], mut y: ViewMut<[$float; FUNCTIONS]>) {
                let [i] = it.global_id();
                y[i] = functions(x[i]);
            }

            #[kernel]
            pub fn literal_powers(it: Item<1>, x: &[$float], mut y: ViewMut<[[$float; 2]; POWERS]>) {
                let [i] = it.global_id();
                y[i] = BASES_AND_EXPONENTS.map(|literal| [x[i].powf(literal), literal.powf(x[i])]);
            }

            #[kernel]
            pub fn powers(it: Item<1>, x: &[[$float; 2]], mut y: ViewMut<$float>) {
                let [i] = it.global_id();
                y[i] = x[i][0].powf(x[i][1]);
            }
        }
    )*};
}

of_each_width!(f32, f64);
