//! Polynomials as straight-line code, without loops or indexing.

/// Evaluates a polynomial, lowest coefficient first, by Estrin's scheme.
macro_rules! estrin {
    ($x:expr; $only:expr) => { $only };
    ($x:expr; $($term:expr),+) => {{
        let x = $x;
        $crate::polynomial::estrin!(@pair x [] $($term),+)
    }};
    (@pair $x:ident [$($paired:expr),*] $even:expr, $odd:expr $(, $rest:expr)*) => {
        $crate::polynomial::estrin!(@pair $x [$($paired,)* $odd.mul_add($x, $even)] $($rest),*)
    };
    (@pair $x:ident [$($paired:expr),*] $($unpaired:expr)?) => {
        $crate::polynomial::estrin!($x * $x; $($paired),* $(, $unpaired)?)
    };
}

/// Defines a function that evaluates the first list of coefficients in single precision and the
/// second in double precision. The constant term is added last, so that only one rounding is as
/// large as the result's.
macro_rules! polynomial {
    (
        $(#[$doc:meta])* $name:ident,
        [$single_constant:expr, $($single:expr),+],
        [$double_constant:expr, $($double:expr),+],
    ) => {
        $(#[$doc])*
        #[inline]
        pub fn $name<F: $crate::float::Float>(x: F) -> F {
            if F::IS_DOUBLE {
                $crate::polynomial::estrin!(x; $(F::from($double)),+).mul_add(x, $double_constant)
            } else {
                $crate::polynomial::estrin!(x; $(F::from($single)),+).mul_add(x, $single_constant)
            }
        }
    };
}

pub(crate) use {estrin, polynomial};
