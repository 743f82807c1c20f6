//! What a build says about the kernels that it compiled.
//!
//! The build writes a [`Manifest`] as `manifest.json` beside its objects. A binary keeps a
//! [`Summary`] of each kernel that it links, as one line of JSON in the section [`SECTION`].

use serde::{Deserialize, Serialize};

pub const SECTION: &str = "precast_kernels";

/// The section's name on Windows, where a program's have eight bytes at most.
pub const COFF_SECTION: &str = ".precast";

/// Set it to make a build keep each stage's output, and give its code line tables.
pub const KEEP_VARIABLE: &str = "PRECAST_KEEP_IR";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub kernels: Vec<Kernel>,
}

/// One instance of a kernel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kernel {
    /// Its path, with its generic arguments.
    pub name: String,
    pub symbol: String,
    /// How the names of its files beside the manifest start.
    pub stem: String,
    /// Whether it is the helper that folds the totals of a reduction, `KERNEL::fold_PARAMETER`.
    pub is_fold: bool,
    pub rank: usize,
    pub group: Option<Vec<usize>>,
    pub observes_groups: bool,
    /// The bounds checks and other ways to panic.
    pub checks: usize,
    /// Those of them that are left where the launch's sizes prove the others.
    pub interior_checks: usize,
    /// What each item of a full group keeps in memory across barriers.
    pub kept: Vec<Kept>,
    pub variants: Vec<Variant>,
    pub offload: Offload,
}

/// A kernel as SPIR-V and PTX, so far as features ask for them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Offload {
    /// Of those for one body and device, the first that the device can run is the best.
    pub modules: Vec<Module>,
    /// Why there are none.
    pub refusal: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Module {
    /// `opencl`, `vulkan` or `cuda`.
    pub device: String,
    pub is_interior: bool,
    /// Its name, beside the manifest.
    pub file: String,
    pub code_bytes: usize,
    /// The ways to panic that are left in it.
    pub checks: usize,
    pub meeting: Meeting,
    /// The width of the device's sub-groups that it uses.
    pub sub_group: Option<usize>,
}

/// How the items of a group are brought to their barriers and collectives, from cheap to costly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meeting {
    /// All get there by themselves.
    Direct,
    /// Items that are no longer live leave, and the device waits only for the others.
    Leaving,
    /// Items that are no longer live follow the branches that all take alike.
    Following,
    /// Items compare where they wait.
    Comparing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kept {
    pub bytes: usize,
    /// Where a variable is computed, or an array is first used.
    pub location: Option<Location>,
}

/// A kernel's code for one level of the instruction set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    pub code_bytes: usize,
    /// This and the next two describe the heaviest of `regions`.
    pub vectorised: bool,
    pub lanes: usize,
    pub scalar_reason: Option<String>,
    /// The parts of the body that runs most. Barriers separate them.
    pub regions: Vec<Region>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    /// Its first line.
    pub location: Option<Location>,
    pub lanes: usize,
    pub vectors_in_flight: usize,
    pub scalar_reason: Option<String>,
    pub remarks: Vec<Remark>,
}

/// Something in a region that costs more than plain vector code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remark {
    pub kind: RemarkKind,
    pub location: Option<Location>,
    pub count: usize,
    /// The estimated part of the work of the region's vectors. That of a loop is all that it holds.
    pub percent: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RemarkKind {
    /// A bounds check, or another way to panic, that could not be proved away.
    Check,
    /// A load from addresses that have no pattern.
    Gather,
    Scatter,
    /// A load from evenly spaced addresses, done lane by lane.
    StridedLoad,
    StridedStore,
    /// A loop that lanes leave one by one.
    DivergentLoop,
    /// An atomic, a division or a call that is done lane by lane.
    LaneByLane,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    /// Relative to the kernel crate, or to the folder above a dependency.
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub name: String,
    /// Each variant's name and bytes of code, and then the same for each device.
    pub variants: Vec<(String, usize)>,
}

impl Kernel {
    pub fn summary(&self) -> Summary {
        let variants = self.variants.iter();
        let variants = variants.map(|variant| (variant.name.clone(), variant.code_bytes));
        let devices = self.offload.modules.chunk_by(|a, b| a.device == b.device);
        let devices = devices.map(|modules| {
            let bytes = modules.iter().map(|module| module.code_bytes).sum();
            (modules[0].device.clone(), bytes)
        });
        Summary {
            name: self.name.clone(),
            variants: variants.chain(devices).collect(),
        }
    }
}
