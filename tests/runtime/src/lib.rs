//! Kernels that exercise the runtime.

pub mod fitting;
pub mod instances;
pub mod profiled;
pub mod stress;
