//! Each case runs on the checked device and on every CPU variant that the machine has.

mod atomics;
mod barriers;
mod basics;
mod collectives;
mod exactness;
mod float_modes;
mod language;
mod manifest;
mod masks;
mod math;
mod panics;
mod parameters;
mod parts;
mod programs;
mod ranges;
mod reductions;
mod sub_groups;
