//! The kernels of the conformance suite, by topic. None has a data race.

pub mod basics;
pub mod language;
pub mod masks;
pub mod math;
pub mod panics;
pub mod ranges;
