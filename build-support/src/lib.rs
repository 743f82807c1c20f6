//! Compiles a crate's Precast kernels from its build script.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! precast_build::compile();
//! ```
//!
//! The crate's library is built a second time, to LLVM bitcode and with `--cfg precast_device`.
//! Its kernels are compiled from that, fully optimised in every profile, and linked into the crate.
//! The second build has the packages, features and cfgs of the first. It uses no network and writes
//! only beneath Cargo's target folder.
//!
//! Cargo is told to run the script again just when an input of the kernels changes, so a script
//! that reads other files must name them with `cargo::rerun-if-changed`.

#![warn(missing_docs)]

mod before_main;
mod compiler;
mod dep_info;
mod error;
mod host;
mod inner;
mod job;
mod link;
mod options;
mod outer;
mod pipeline;
mod reconcile;
mod stage;

pub use error::Error;
pub use options::Build;

/// Compiles the crate's kernels with the default options, as [`Build::compile`] does.
pub fn compile() {
    Build::new().compile();
}
