//! The two jobs for which the build script's executable is started again.
//!
//! It is the only program that holds this crate. Its `main` is the user's, and must not run again.

use crate::inner::wrapper;
use crate::reconcile;
use std::process::exit;

// SAFETY: both jobs use only the parts of the standard library that work before `main`, and an
// ordinary run does no more than read two variables.
ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn take_over() {
        if let Some(code) = wrapper::run_if_asked().or_else(reconcile::run_if_asked) {
            exit(code);
        }
    }
}
