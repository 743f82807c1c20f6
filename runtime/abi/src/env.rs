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

/// Unless the stage is [`Stage::Device`] or no build was tried, the path of the table that [`crate::layouts`] reads.
pub const LAYOUTS: &str = "PRECAST_LAYOUTS";

/// In [`Stage::Unbuilt`], one line that says why there is no code.
pub const UNBUILT_REASON: &str = "PRECAST_UNBUILT_REASON";

/// Beside [`LAYOUTS`], the build script's executable. The macro runs it as [`reconcile`] says.
pub const BUILD_SCRIPT: &str = "PRECAST_BUILD_SCRIPT";

/// How the macro has the kernels brought into line with what the host's rustc really compiles.
///
/// The script gets rustc's arguments on its standard input, with a NUL after each. If it succeeds,
/// it prints nothing, or the reason for [`Stage::Unbuilt`]. If it fails, it prints the error.
pub mod reconcile {
    /// Makes the executable do this in place of its `main`. The value is one of the next two.
    pub const VARIABLE: &str = "PRECAST_RECONCILE";
    pub const READ: &str = "read";
    pub const WRITE: &str = "write";

    /// The exit code under [`READ`] if the kernels have to be compiled again.
    pub const MUST_WRITE: i32 = 75;

    /// A file in `OUT_DIR`. Each rustc holds it until it ends, exclusively if it said [`WRITE`], so
    /// that none links the kernels of another.
    pub const LOCK: &str = "precast-lock";
}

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
