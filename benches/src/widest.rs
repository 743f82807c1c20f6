//! Runs plain loops with this processor's widest vectors.

/// Returns from the caller after the run, if the processor has the features.
#[cfg(target_arch = "x86_64")]
macro_rules! run_with {
    ($run:ident($argument:ident), $($feature:tt),*) => {
        if $(is_x86_feature_detected!($feature))&&* {
            /// # Safety
            ///
            /// The processor must have the features.
            $(#[target_feature(enable = $feature)])*
            fn wide<A, R>(run: &impl Fn(A) -> R, argument: A) -> R {
                run(argument)
            }
            // SAFETY: the processor has these features.
            return unsafe { wide($run, $argument) };
        }
    };
}

/// Only code that is inlined into `run` gets them.
pub fn widest<A, R>(run: &impl Fn(A) -> R, argument: A) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        run_with!(
            run(argument),
            "avx512bw",
            "avx512dq",
            "avx512vl",
            "bmi1",
            "bmi2"
        );
        run_with!(run(argument), "avx2", "fma", "bmi1", "bmi2");
    }
    run(argument)
}
