//! The kernels of the conformance suite, by topic. Only some in [`groups`] have a data race.

pub mod atomics;
pub mod barriers;
pub mod basics;
pub mod collectives;
#[cfg(feature = "offload")]
pub mod devices;
pub mod exactness;
pub mod float_modes;
pub mod groups;
pub mod language;
pub mod masks;
pub mod math;
pub mod panics;
pub mod parameters;
pub mod programs;
pub mod ranges;
pub mod reductions;
pub mod sub_groups;
