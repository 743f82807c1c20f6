//! The benchmark's kernels. Those of the scored suite are at the root.
//!
//! They are the twins of the kernels in `suite.cl`: the same algorithms and group shapes, in safe
//! Rust. OpenCL's first axis is the fastest and Precast's last, so every shape here is reversed.

pub mod arguments;
pub mod cliffs;
mod dgsem;
pub mod euler;
pub mod fresh1;
pub mod fresh2;
pub mod fresh3;
pub mod fresh4;
pub mod fresh5;
mod indexing;
mod math;
mod matrices;
pub mod programs1;
pub mod programs2;
pub mod programs3;
pub mod programs4;
mod random;
mod ray;
mod reductions;
mod sharing;
mod stencils;
mod streaming;
pub mod unchecked;
pub mod workloads;

pub use dgsem::*;
pub use indexing::*;
pub use math::*;
pub use matrices::*;
pub use reductions::*;
pub use sharing::*;
pub use stencils::*;
pub use streaming::*;
