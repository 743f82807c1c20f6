//! The twins of the kernels in `suite.cl`: the same algorithms and group shapes, in safe Rust.
//!
//! OpenCL's first axis is the fastest and Precast's last, so every shape here is reversed.

mod dgsem;
pub mod euler;
mod indexing;
mod math;
mod matrices;
mod reductions;
mod sharing;
mod stencils;
mod streaming;

pub use dgsem::*;
pub use indexing::*;
pub use math::*;
pub use matrices::*;
pub use reductions::*;
pub use sharing::*;
pub use stencils::*;
pub use streaming::*;
