//! The kernels of the benchmark's suite, without the many others of `benches/kernels`.

#[path = "../../kernels/src/dgsem.rs"]
mod dgsem;
#[path = "../../kernels/src/euler.rs"]
pub mod euler;
#[path = "../../kernels/src/indexing.rs"]
mod indexing;
#[path = "../../kernels/src/math.rs"]
mod math;
#[path = "../../kernels/src/matrices.rs"]
mod matrices;
#[path = "../../kernels/src/reductions.rs"]
mod reductions;
#[path = "../../kernels/src/sharing.rs"]
mod sharing;
#[path = "../../kernels/src/stencils.rs"]
mod stencils;
#[path = "../../kernels/src/streaming.rs"]
mod streaming;

pub use dgsem::*;
pub use indexing::*;
pub use math::*;
pub use matrices::*;
pub use reductions::*;
pub use sharing::*;
pub use stencils::*;
pub use streaming::*;

#[cfg(not(precast_device))]
pub const MANIFEST: &str = env!("PRECAST_MANIFEST");
