//! The kernels of the conformance suite, by topic. None has a data race.

pub mod atomics;
pub mod barriers;
pub mod basics;
pub mod collectives;
pub mod float_modes;
pub mod language;
pub mod masks;
pub mod math;
pub mod panics;
pub mod ranges;
pub mod sub_groups;

/// The path of the build's account of these kernels.
#[cfg(not(precast_device))]
pub const MANIFEST: &str = env!("PRECAST_MANIFEST");
