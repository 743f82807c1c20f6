//! Data-parallel kernels in safe Rust, compiled ahead of time.
//!
//! A [`kernel`] is a function that runs once for each [`Item`] of an [`NdRange`]. It reads
//! [`View`]s and writes [`ViewMut`]s. The crate's `build.rs` compiles it, by calling
//! `precast_build::compile()`, and a launcher of the same name runs it on a [`Device`]:
//!
//! ```no_run,standalone_crate
//! use precast::prelude::*;
//!
//! #[kernel]
//! pub fn saxpy(it: Item<1>, a: f32, x: &[f32], mut y: ViewMut<f32>) {
//!     let [i] = it.global_id();
//!     y[i] += a * x[i];
//! }
//!
//! let (x, mut y) = (vec![1.0; 1000], vec![0.0; 1000]);
//! saxpy(&Device::cpu(), y.len(), 2.0, &x, &mut y)?;
//! # Ok::<(), precast::Error>(())
//! ```

#![warn(missing_docs)]
// The device build launches nothing. What only launches use is dead there, and so costs no code.
#![cfg_attr(precast_device, allow(dead_code))]

mod allocation;
mod argument;
#[cfg(feature = "ndarray")]
mod arrays;
mod axes;
mod buffer;
#[cfg(all(feature = "checked", not(precast_device)))]
mod checked;
mod cooperation;
mod cpu;
mod cuts;
mod device;
#[cfg(precast_device)]
mod device_build;
mod error;
mod float_mode;
#[cfg(not(precast_device))]
mod host_build;
mod info;
#[cfg(all(feature = "cuda", not(precast_device)))]
mod interop;
mod item;
mod local;
#[cfg(offload)]
mod offload;
pub mod op;
mod print;
mod profile;
mod range;
mod reduce;
mod settings;
mod tiles;
#[cfg(any(precast_device, not(feature = "checked")))]
mod untracked;
mod view;

#[cfg(precast_device)]
use device_build as target;
#[cfg(not(precast_device))]
use host_build as target;

#[doc(hidden)]
#[path = "macro_support/mod.rs"]
pub mod __macro_support;

pub use __macro_support::hold::{Accepts, Argument};
pub use __macro_support::instances::RangeOf;
pub use __macro_support::{Compiled, layout::Plain};
pub use argument::{AsView, AsViewMut, Lent};
pub use axes::PerAxis;
pub use buffer::{Buffer, CopySource, Part, PartMut};
pub use cooperation::{Atomic, AtomicInteger, AtomicNumber, Number, SubGroup};
pub use device::Device;
pub use error::{Error, ErrorKind};
pub use info::DeviceInfo;
pub use item::Item;
pub use precast_macros::{Args, Plain, instantiate, kernel};
pub use range::NdRange;
pub use reduce::{Max, Min, Operator, Reduce, Sum};
pub use view::{Iter, View, ViewMut};

/// What most kernel crates need: `use precast::prelude::*;`.
pub mod prelude {
    pub use crate::{
        Buffer, Device, Item, Max, Min, NdRange, Reduce, SubGroup, Sum, View, ViewMut, kernel,
    };
}

// Compiled kernels call its rare paths, so it has to be linked.
use precast_math as _;
