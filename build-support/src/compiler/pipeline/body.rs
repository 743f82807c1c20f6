//! One body of a kernel on its way through the passes.

use precast_abi::{MAX_RANK, REDUCTION_COLUMNS, Variant};

use super::Subject;
use crate::compiler::analysis::Form;
use crate::compiler::barriers::Regions;
use crate::compiler::ir::{self, Builder, Function, Kernel, Leaf, Schedule, Signature};
use crate::compiler::loops::{self, Outcome, Surroundings};
use crate::compiler::split::Proof;
use crate::compiler::tiling::Tiling;
use crate::compiler::vectorise::{Context, Options, Target};

/// A shorter row is left to the stages that take the end of any row, unless it has one item and so no use for lanes.
const SHORTEST_ROW: usize = 4;

#[derive(Clone)]
pub struct Body {
    /// One item's work. It becomes the skeleton if there are regions, and in the end a tile's work.
    pub f: Function,
    /// With the axes in the order of the loops.
    pub signature: Signature,
    pub is_for_cpu: bool,
    pub is_cooperative: bool,
    /// Whether it is the one of the kernel's bodies that runs most.
    pub is_hot: bool,
    /// Whether it is the edge of a kernel whose interior has no vectors.
    pub stays_scalar: bool,
    /// A [`precast_abi::ProveFn`] for what `f` assumes.
    pub proof: Function,
    /// A [`precast_abi::WorkFn`].
    pub work: Option<Function>,
    pub around: Surroundings,
    pub group: Regions,
    pub tiling: Tiling,
    pub variant: Variant,
    pub options: Options,
    /// It is there once the loops are.
    pub outcome: Option<Outcome>,
}

impl Body {
    pub fn new(kernel: &Kernel, schedule: Schedule) -> Self {
        let mut proof = Builder::default();
        let holds = proof.bool(true);
        Self {
            f: kernel.body.clone(),
            signature: kernel.signature.clone(),
            is_for_cpu: schedule == Schedule::InOrder,
            is_cooperative: kernel.is_cooperative(),
            is_hot: true,
            stays_scalar: false,
            proof: proof.finish(Some(holds)),
            work: None,
            around: Surroundings::default(),
            group: Regions::default(),
            tiling: Tiling::default(),
            variant: Variant::X86_64,
            options: Options::default(),
            outcome: None,
        }
    }

    /// Runs a pass that simplifies the body by an assumption, and adds its test to the proof.
    pub(super) fn assume(&mut self, pass: fn(&mut Proof, &Signature) -> Function) {
        self.f = Proof::extend(&mut self.proof, &self.f, |proof| {
            pass(proof, &self.signature)
        });
    }

    /// The same for a pass whose results let it see more, as `i / w` does for `i / w % h`.
    pub(super) fn assume_repeatedly(&mut self, pass: fn(&mut Proof, &Signature) -> Function) {
        for _ in 0..MAX_RANK {
            let before = self.f.clone();
            self.assume(pass);
            if ir::is_same(&self.f, &before) {
                break;
            }
        }
    }

    /// Runs a pass that may add code before and after the loops.
    pub(super) fn surround(
        &mut self,
        pass: impl Fn(&Function, &Signature) -> Option<(Function, [Function; 2])>,
    ) {
        if let Some((f, [before, after])) = pass(&self.f, &self.signature) {
            self.f = f;
            self.around.before.push(before);
            self.around.after.push(after);
        }
    }

    /// The same for one that only adds code before them.
    pub(super) fn prepare(&mut self, pass: fn(&Function) -> Option<(Function, Function)>) {
        if let Some((f, before)) = pass(&self.f) {
            self.f = f;
            self.around.before.push(before);
        }
    }

    /// Runs a pass on each function that is an item's.
    pub(super) fn map_items(&mut self, pass: fn(&Function, &Signature) -> Function) {
        let regions = self.group.regions.iter_mut();
        let whole = (regions.len() == 0).then_some(&mut self.f);
        let regions =
            regions.flat_map(|region| region.across_rows.iter_mut().chain([&mut region.f]));
        let rows = self.tiling.rows.iter_mut().map(|rows| &mut rows.f);
        let flat = self.tiling.flat.iter_mut().map(|flat| &mut flat.f);
        for f in regions.chain(whole).chain(rows).chain(flat) {
            *f = pass(f, &self.signature);
        }
    }

    /// The rows of independent items are cut at the ends of segments, or of the groups that the items ask for.
    fn longest_row(&self) -> Option<usize> {
        let axis = self.signature.last_axis();
        let is_cut = !self.is_cooperative && self.f.asks_for_group(axis);
        match &self.tiling.segment_width {
            Some(width) => width.constant(width.result()).map(|items| items as usize),
            None => Some(self.signature.group.as_ref().filter(|_| is_cut)?[axis])
                .filter(|&items| items == 1 || items >= SHORTEST_ROW),
        }
    }

    pub(super) fn form_loops(&mut self) {
        let most_lanes = match self.signature.keeps_order() && !self.is_cooperative {
            true => REDUCTION_COLUMNS,
            false => Leaf::MOST_LANES,
        };
        let cx = Context {
            signature: &self.signature,
            target: Target::of(self.variant),
            options: self.options,
            is_hot: self.is_hot,
            has_long_loops: false,
            most_lanes: self
                .longest_row()
                .map_or(most_lanes, |items| 1 << items.min(most_lanes).ilog2()),
        };
        let group = std::mem::take(&mut self.group);
        let tiling = std::mem::take(&mut self.tiling);
        let around = std::mem::take(&mut self.around);
        let (f, outcome) = match self.is_cooperative {
            true => loops::groups::form(&self.f, &group, &around, cx),
            false => loops::tiles::form(&self.f, &tiling, &around, cx),
        };
        (self.f, self.outcome) = (f, Some(outcome));
    }
}

impl Subject for Body {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn functions(&self, form: Form) -> Vec<(String, &Function, Form)> {
        let mut all = match self.group.regions.is_empty() {
            true => vec![("body".into(), &self.f, form)],
            false => vec![("skeleton".into(), &self.f, Form::Skeleton)],
        };
        for (index, region) in self.group.regions.iter().enumerate() {
            let name = |suffix: &str| format!("region{index}{suffix}");
            all.push((name(""), &region.f, form));
            all.extend(
                region
                    .across_rows
                    .iter()
                    .map(|f| (name(".linear"), f, form)),
            );
            all.extend(
                (region.clips.iter()).map(|clip| (name(".limit"), &clip.limit, Form::Regions)),
            );
        }
        let Tiling {
            fields: _,
            flat,
            rows,
            spread,
            packing,
            segment_width,
            continuations,
        } = &self.tiling;
        all.extend(rows.iter().map(|rows| ("rows".into(), &rows.f, form)));
        for own in spread.iter().flatten() {
            all.push(("spread".into(), &own.f, form));
            all.extend(
                own.rounds
                    .iter()
                    .map(|f| ("rounds".into(), f, Form::Vector)),
            );
        }
        all.extend(flat.iter().map(|flat| ("flat".into(), &flat.f, form)));
        all.extend(
            flat.iter()
                .map(|flat| ("rounds".into(), &flat.rounds, Form::Vector)),
        );
        all.extend(
            packing
                .iter()
                .map(|own| ("packer".into(), &own.packer, form)),
        );
        all.extend(packing.iter().map(|own| ("packed".into(), &own.f, form)));
        all.extend(
            continuations
                .iter()
                .map(|f| ("continuation".into(), f, Form::Regions)),
        );
        let of_tile = [
            ("width", segment_width.as_slice()),
            ("proof", std::slice::from_ref(&self.proof)),
            ("work", self.work.as_slice()),
            ("before", &self.around.before),
            ("after", &self.around.after),
        ];
        for (name, functions) in of_tile {
            all.extend(functions.iter().map(|f| (name.into(), f, Form::Vector)));
        }
        all
    }
}
