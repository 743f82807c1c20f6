//! SPIR-V and PTX, for devices that run a group's items at the same time.
//!
//! The passes here bring a body into a form that each language can spell one instruction at a time,
//! and [`spirv`] and [`ptx`] do that. Devices differ in what they can do, so a body may get several
//! modules, from which the runtime picks.

mod addresses;
pub mod atomics;
pub mod barriers;
pub mod checked_loops;
mod embed;
mod entry;
pub mod floats;
pub mod ids;
pub mod inputs;
pub mod integers;
pub mod local_memory;
mod locality;
mod overwritten;
mod pieces;
mod pocl;
pub mod pointers;
pub mod ptx;
pub mod reports;
pub mod software;
pub mod spirv;
mod structure;
mod tables;

pub use addresses::narrow_addresses;
pub use embed::Program;
pub use entry::{Division, Entry, Flavour, refusal};
pub use locality::row_items;
pub use overwritten::overwritten;
pub use pieces::split_accesses;
pub use tables::gather_tables;
