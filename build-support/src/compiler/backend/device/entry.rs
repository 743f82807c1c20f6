//! One module in the making, and the kind of device that it is for.

use std::sync::Arc;

use precast_abi::FloatMode;
use precast_abi::manifest::Meeting;
use precast_abi::offload::{Abilities, DIMENSIONS, Language};

use super::inputs::{Inputs, Places};
use super::pocl::Risks;
use super::{floats, local_memory};
use crate::compiler::analysis::PointsTo;
use crate::compiler::ir::{ESTIMATED, Function, Kernel, Library, Op, Signature, SubGroupOp, Type};

/// A group's third dimension has at most 64 items on a GPU, so no axis goes there.
const GPU_GROUP_DIMENSIONS: usize = 2;

/// Whether a body tests that an item belongs to its tile. That costs a GPU next to nothing and
/// spares it a dispatch, but OpenCL also runs on CPUs.
fn pads(kernel: &Kernel, is_interior: bool, language: Language) -> bool {
    !is_interior || language.is_for_gpus() && !kernel.is_cooperative()
}

/// How `f32` division and square root get their correct rounding.
#[derive(Clone, Copy, PartialEq)]
pub enum Division {
    Native,
    /// A double has so many more digits that a quotient or root of singles is still rounded correctly.
    InF64,
    InSoftware,
}

/// The kind of device that a module is for.
#[derive(Clone, Copy)]
pub struct Flavour {
    pub language: Language,
    /// Whether it has sub-groups that suit the kernel.
    pub has_sub_groups: bool,
    pub division: Division,
    /// Whether a sub-group's barrier would hold the whole group, as on Intel's CPU runtime and lavapipe. A
    /// sub-group is one vector there, so its items are in step, and a fence does.
    pub fences_sub_groups: bool,
    pub avoids: Risks,
}

impl Flavour {
    /// Those that differ for this body, the best first.
    pub fn all(language: Language, f: &Function, mode: FloatMode) -> Vec<Self> {
        let plain = Self {
            language,
            has_sub_groups: language == Language::Ptx,
            division: if language == Language::Vulkan {
                Division::InSoftware
            } else {
                Division::Native
            },
            fences_sub_groups: false,
            avoids: Risks::default(),
        };
        let mut flavours = vec![plain];
        if language == Language::OpenCl && floats::needs_exact_f32(f, mode) {
            flavours.extend(
                [Division::InF64, Division::InSoftware].map(|division| Self { division, ..plain }),
            );
        }
        if language != Language::Ptx && f.has(|op| matches!(op, Op::SubGroup { .. })) {
            let with_sub_groups = flavours.iter().map(|&other| Self {
                has_sub_groups: true,
                ..other
            });
            flavours = with_sub_groups.chain(flavours.clone()).collect();
        }
        flavours
    }

    pub fn name(self) -> String {
        let has_sub_groups = self.has_sub_groups && self.language != Language::Ptx;
        let marks = [
            (has_sub_groups, "-sub-groups"),
            (self.division == Division::InF64, "-f64-division"),
            (
                self.division == Division::InSoftware && self.language == Language::OpenCl,
                "-soft-division",
            ),
            (self.fences_sub_groups, "-fences"),
            (self.avoids.any(), "-pocl"),
        ];
        let marks = marks
            .into_iter()
            .filter_map(|(is_on, mark)| is_on.then_some(mark));
        [self.language.feature()].into_iter().chain(marks).collect()
    }
}

/// See [`precast_abi::offload::Module`] for the fields.
///
/// Once the passes have run, its ids are a driver's, by dimension. Its other leaves are words of `inputs` and the starts of
/// `places`, and each address is such a start plus an offset. Floats are strict, and a shuffle's lane exists.
pub struct Entry {
    pub name: String,
    pub f: Function,
    pub signature: Signature,
    /// The kernel's own, which outlasts the signature's.
    pub float: FloatMode,
    pub library: Arc<Library>,
    pub flavour: Flavour,
    pub is_interior: bool,
    pub observes_groups: bool,
    pub pads: bool,
    /// The local parameters that start as zeros.
    pub zeroed: Vec<usize>,
    pub row_items: Option<usize>,
    pub overwritten: usize,
    pub meeting: Meeting,
    pub sub_group: Option<usize>,
    pub group_dimensions: usize,
    pub inputs: Inputs,
    pub places: Places,
}

impl Entry {
    pub fn new(kernel: &Kernel, f: &Function, is_interior: bool, flavour: Flavour) -> Self {
        let signature = kernel.signature.clone();
        let body = if is_interior { "interior" } else { "edge" };
        Self {
            name: format!("precast_{}_{body}", signature.short_name()),
            f: f.clone(),
            float: signature.float,
            library: kernel.library.clone(),
            flavour,
            is_interior,
            observes_groups: kernel.observes_groups(),
            pads: pads(kernel, is_interior, flavour.language),
            zeroed: local_memory::used(f, &signature),
            row_items: None,
            overwritten: 0,
            meeting: Meeting::Direct,
            sub_group: None,
            group_dimensions: signature.rank.min(match flavour.language {
                Language::Vulkan | Language::Ptx => GPU_GROUP_DIMENSIONS,
                Language::OpenCl => DIMENSIONS,
            }),
            inputs: Inputs::default(),
            places: Places::default(),
            signature,
        }
    }

    /// The extents of a group along the dimensions, if they are fixed.
    pub fn group(&self) -> Option<[usize; DIMENSIONS]> {
        let group = self
            .signature
            .group
            .as_ref()
            .filter(|_| self.observes_groups)?;
        Some(precast_abi::offload::fold(group, self.group_dimensions))
    }

    fn risks(&self) -> Risks {
        match (
            self.flavour.language,
            self.flavour.has_sub_groups || self.flavour.avoids.any(),
        ) {
            (Language::OpenCl, false) => Risks::of(&self.f, &self.signature),
            _ => Risks::default(),
        }
    }

    /// The flavour for devices that can't run this one, if only lowering could show the need for it.
    pub fn fallback(&self) -> Option<Flavour> {
        let flavour = Flavour {
            avoids: self.risks(),
            fences_sub_groups: self.has_sub_group_barriers(),
            ..self.flavour
        };
        (flavour.avoids.any() || flavour.fences_sub_groups).then_some(flavour)
    }

    fn has_sub_group_barriers(&self) -> bool {
        let is_one = |op: &Op| matches!(op, Op::SubGroup { op, .. } if *op == SubGroupOp::Barrier);
        self.flavour.language != Language::Ptx
            && !self.flavour.fences_sub_groups
            && self.f.has(is_one)
    }

    pub fn needs(&self) -> Abilities {
        let (f, points_to) = (&self.f, PointsTo::new(&self.f));
        let has_type = |types: &[Type]| f.values().any(|value| types.contains(&f.ty(value)));
        let has_wide_atomics = |is_global: bool| {
            let wide = f
                .accesses()
                .filter(|own| own.is_atomic() && own.ty.bits() == 64);
            let mut memories = wide.filter_map(|own| points_to.memory(own.pointer));
            memories.any(|memory| self.signature.is_global(memory) == is_global)
        };
        // Intel's CPU runtime can crash on these, but not on the module for PoCL.
        let follows_branches = self.flavour.language == Language::OpenCl
            && !self.flavour.avoids.any()
            && self.meeting != Meeting::Direct
            && Risks::of(f, &self.signature).in_branches;
        Abilities::default()
            .with_if(Abilities::ANY_PROGRAM, self.risks().any())
            .with_if(Abilities::FOLLOWED_BRANCHES, follows_branches)
            .with_if(Abilities::F64, has_type(&[Type::F64]))
            .with_if(Abilities::SMALL_INTEGERS, has_type(&[8, 16].map(Type::int)))
            .with_if(Abilities::GLOBAL_ATOMICS_64, has_wide_atomics(true))
            .with_if(Abilities::LOCAL_ATOMICS_64, has_wide_atomics(false))
            .with_if(Abilities::DEVICE_FENCES, f.has(|op| *op == Op::Fence))
            .with_if(Abilities::SUB_GROUP_BARRIERS, self.has_sub_group_barriers())
            .with_if(
                Abilities::EXACT_F32,
                self.flavour.division == Division::Native && floats::needs_exact_f32(f, self.float),
            )
    }

    /// Whether the arguments are [compact](precast_abi::offload::is_compact).
    pub fn has_compact_arguments(&self) -> bool {
        self.is_interior && self.flavour.language.is_for_gpus()
    }

    /// Whether a parameter is the only way to memory that changes, and whether it is only read.
    /// Other items are such a way, once anything orders their accesses with the item's own.
    pub fn promises(&self, position: usize) -> (bool, bool) {
        let memory = self.places.at(position);
        let is_read_only = memory.is_some_and(|memory| self.signature.is_read_only(memory));
        let orders = |op: &Op| op.waits() || *op == Op::Fence;
        // LLVM 22 crashes on an atomic load of memory that it takes for constant.
        let (f, points_to) = (&self.f, PointsTo::new(&self.f));
        let has_atomics = f
            .accesses()
            .any(|own| own.is_atomic() && points_to.memory(own.pointer) == memory);
        (is_read_only || !f.has(orders) && !has_atomics, is_read_only)
    }
}

/// What keeps a kernel from all devices but the CPU, if anything does.
pub fn refusal(f: &Function) -> Option<String> {
    f.instructions().find_map(|value| match &f[value].op {
        Op::Call(name) if !ESTIMATED.contains(&&**name) => Some(format!(
            "it calls `{name}` of the C library, which only the CPU has"
        )),
        Op::Atomic(_) if f.access(value)?.ty.bits() < 32 => {
            Some("it has an atomic operation on fewer than 32 bits".into())
        }
        _ => None,
    })
}
