//! Polynomials as straight-line code, without loops or indexing.

/// Evaluates a polynomial, lowest coefficient first.
macro_rules! horner {
    ($x:expr; $only:expr) => { $only };
    ($x:expr; $first:expr, $($rest:expr),+) => {
        $crate::polynomial::horner!($x; $($rest),+).mul_add($x, $first)
    };
}

/// The same as `even(x²) + x odd(x²)`.
///
/// The two halves run side by side. Estrin's scheme would wait less still, but vectors are short of
/// multipliers and registers, not of independent work.
macro_rules! by_halves {
    ($x:ident; $($term:expr),+) => {
        $crate::polynomial::by_halves!(@deal $x [] [] $($term),+)
    };
    (@deal $x:ident [$($even:expr),*] [$($odd:expr),*] $a:expr, $b:expr $(, $rest:expr)*) => {
        $crate::polynomial::by_halves!(@deal $x [$($even,)* $a] [$($odd,)* $b] $($rest),*)
    };
    (@deal $x:ident [$($even:expr),*] [$($odd:expr),*] $($last:expr)?) => {
        $crate::polynomial::horner!($x * $x; $($odd),*)
            .mul_add($x, $crate::polynomial::horner!($x * $x; $($even),* $(, $last)?))
    };
}

/// Defines a function that evaluates the first list of coefficients in single precision and the
/// second in double precision. The constant term is added last, so that only one rounding is as
/// large as the result's.
macro_rules! polynomial {
    (
        $(#[$doc:meta])* $name:ident, $scheme:ident,
        [$single_constant:expr, $($single:expr),+],
        [$double_constant:expr, $($double:expr),+],
    ) => {
        $(#[$doc])*
        #[inline]
        pub fn $name<F: $crate::float::Float>(x: F) -> F {
            if F::IS_DOUBLE {
                $crate::polynomial::$scheme!(x; $(F::from($double)),+).mul_add(x, $double_constant)
            } else {
                $crate::polynomial::$scheme!(x; $(F::from($single)),+).mul_add(x, $single_constant)
            }
        }
    };
}

pub(crate) use {by_halves, horner, polynomial};
