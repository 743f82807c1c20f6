//! Kernels whose items work together, rightly or wrongly. `tests/` launches them.

pub mod collectives;
pub mod control;
pub mod failures;
pub mod memory;
pub mod padding;
pub mod printing;
pub mod races;

/// The path of the build's account of these kernels.
#[cfg(not(precast_device))]
pub const MANIFEST: &str = env!("PRECAST_MANIFEST");
