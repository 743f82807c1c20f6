//! `manifest.json`: what was built, and why anything stayed scalar.

use serde::Serialize;

#[derive(Serialize)]
pub struct Manifest {
    pub kernels: Vec<Kernel>,
}

#[derive(Serialize)]
pub struct Kernel {
    pub name: String,
    pub symbol: String,
    pub rank: usize,
    pub group: Option<Vec<usize>>,
    pub observes_groups: bool,
    /// The bounds checks and other ways to panic.
    pub checks: usize,
    /// Those of them that are left where the launch's sizes prove the others.
    pub interior_checks: usize,
    pub variants: Vec<Variant>,
}

/// Describes the body that runs most, or its heaviest region.
#[derive(Serialize)]
pub struct Variant {
    pub name: &'static str,
    pub vectorised: bool,
    pub lanes: usize,
    pub vectors_in_flight: usize,
    pub scalar_reason: Option<String>,
}
