//! What Precast's macro, compiler and runtime agree on. None of it is meant for users.
//!
//! A kernel crate is compiled twice. In the *device* build, `#[kernel]` exports a
//! [`Declaration`] for each instance of a kernel. The compiler reads it from the bitcode and
//! emits an [`Image`] under the same symbol, which the launcher of the *host* build links to.

mod declaration;
pub mod env;
mod image;
pub mod intrinsics;
pub mod layouts;
#[cfg(feature = "manifest")]
pub mod manifest;
pub mod offload;

pub use declaration::{Declaration, FloatMode, List, Param, ParamKind, Query, Text};
pub use image::{
    Arg, Code, Fault, Image, Launch, ProveFn, RunFn, Site, SiteKind, Tile, Variant, WorkFn,
};

/// The most axes that a range or a view has.
pub const MAX_RANK: usize = 6;

/// The most items in a group.
pub const MAX_GROUP_ITEMS: usize = 4096;

/// The most local memory that a group may have, in bytes.
pub const MAX_LOCAL_BYTES: usize = 16 << 20;

/// The most that a group's items may keep in memory together, in bytes.
pub const MAX_PRIVATE_BYTES: usize = 256 << 20;

/// On the CPU, independent items take turns along a row at so many totals of a reduction. It fixes the order of the operations.
pub const REDUCTION_COLUMNS: usize = 32;

/// A size past which the compiler or the runtime takes another way to the same result.
///
/// Random kernels are small, and so are their launches. They get the `small` size, to take both ways.
pub const fn threshold(real: usize, small: usize) -> usize {
    if cfg!(feature = "small-thresholds") {
        small
    } else {
        real
    }
}

/// One number per axis. Entries past the rank mean nothing.
pub type Axes = [usize; MAX_RANK];
