//! The environment variables through which a build script speaks to `#[kernel]`.

/// Which build this is: the name of a [`Stage`]. It is unset if the crate has no build script.
pub const STAGE: &str = "PRECAST_STAGE";

/// How the symbols of this crate's kernels start. It differs between any two crates that can be
/// linked together, and holds only ASCII letters, digits and underscores.
pub const SYMBOL_PREFIX: &str = "PRECAST_SYMBOL_PREFIX";

/// The name under which the crate depends on `precast`, as an identifier.
pub const RUNTIME_NAME: &str = "PRECAST_RUNTIME_NAME";

/// The [`VERSION`] of the build helper.
pub const BUILD_VERSION: &str = "PRECAST_BUILD_VERSION";

/// In [`Stage::Host`], the path of the table that [`crate::layouts`] reads.
pub const LAYOUTS: &str = "PRECAST_LAYOUTS";

/// In [`Stage::Unbuilt`], one line that says why there is no code.
pub const UNBUILT_REASON: &str = "PRECAST_UNBUILT_REASON";

/// The release of the ABI. The macro, the build helper and the runtime must share it.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The inner build, whose bitcode the compiler reads. It also has `--cfg precast_device`.
    Device,
    /// The user's build, with the kernels' objects linked in.
    Host,
    /// The user's build, without objects: it only makes documentation, or rustc is about to
    /// report the errors that stopped the device build. Generating code for a launch must fail.
    Unbuilt,
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Device, Self::Host, Self::Unbuilt];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Device => "device",
            Self::Host => "host",
            Self::Unbuilt => "unbuilt",
        }
    }
}
