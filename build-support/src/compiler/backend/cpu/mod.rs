//! The CPU back end, which has LLVM make the objects that the host links.

mod blends;
pub(super) mod export;
mod frame;
pub(super) mod image;
mod lane_stores;
mod large;
mod line_table;
mod masked_accesses;
mod masks;
mod summaries;
#[cfg(test)]
mod tests;
pub(super) mod words;

use std::path::{Path, PathBuf};

use object::{Object, ObjectSection, SectionKind};
use precast_abi::Variant;
use precast_abi::manifest;

use super::writer::{self, Module, Platform};
use crate::compiler::ir::{self, Function, Lines, Op, Signature, Unit};
use crate::compiler::llvm::{Context, FileType, Machine, Program};
use crate::compiler::loops::Outcome;
use crate::compiler::placement::Placement;

use crate::compiler::vectorise::Target;
pub use blends::hoist_blends;
use export::Role;
use frame::Needs;
pub use image::Offloaded;
pub use lane_stores::loop_over_lanes;
pub use large::{divert_idle_lanes, hide_large_loops};

/// Our own passes have done the large transformations. This tidies up after them, and is much
/// quicker than LLVM's full pipeline.
const VECTOR_PASSES: &str = "\
    function(\
        sroa<preserve-cfg>,early-cse<memssa>,jump-threading,simplifycfg,instcombine<no-verify-fixpoint>,\
        reassociate,loop-mssa(loop-rotate,licm),gvn,dse,instcombine<no-verify-fixpoint>,\
        loop-mssa(licm),adce,simplifycfg\
    )";

/// The same without the passes that search the blocks for each load or branch.
const LARGE_PASSES: &str = "\
    function(sroa<preserve-cfg>,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),adce,simplifycfg)";

/// Scalar code gets all of LLVM, which may still vectorise an item's own loops. That takes
/// quadratic time, so a large function goes without.
const SCALAR_PASSES: &str = "default<O3>";

pub const PROOF_PASSES: &str = "function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg)";

/// A kernel's loops for one variant.
pub struct Bodies<'a> {
    pub interior: Option<&'a Function>,
    pub edge: &'a Function,
    /// That of the one that runs most.
    pub hot: &'a Outcome,
}

/// AArch64's ordinary fences cover streaming stores too.
pub fn drop_stream_fences(f: &Function) -> Function {
    ir::rewrite(f, |copy, value| {
        (f[value].op == Op::EndStreaming).then(|| copy.b.bool(true))
    })
}

/// What all objects of a crate share.
#[derive(Debug)]
pub struct Backend<'a> {
    /// LLVM's name for the target.
    pub triple: &'a str,
    /// At least one, in order, and all of the target's architecture.
    pub variants: &'a [Variant],
    pub symbol_prefix: &'a str,
    pub folder: &'a Path,
    pub keeps_text: bool,
    pub has_lines: bool,
}

impl Backend<'_> {
    pub fn platform(&self) -> Platform {
        Platform::of(self.triple)
    }

    /// How far apart the numbers must be that stand in for lines, for [`Self::write`] to change them.
    pub fn line_step(&self) -> u32 {
        line_table::step(self.platform())
    }

    pub fn baseline(&self) -> Variant {
        self.variants[0].baseline()
    }

    /// The object with a kernel's [`precast_abi::Code`] for one variant, and its bytes of code.
    pub fn code(
        &self,
        stem: &str,
        signature: &Signature,
        lines: &Lines,
        variant: Variant,
        bodies: &Bodies,
    ) -> Result<(Vec<u8>, usize), String> {
        let lines = self.has_lines.then_some(lines);
        let mut module = Module::new(&signature.symbol, self.platform());
        let name = image::symbol_of(signature, variant.name());
        let mut needs = Needs::default();
        let mut export = |f: &Function, part: &str| {
            let symbol = format!("{}.{}.{part}", signature.name, variant.name());
            let own = export::function(&mut module, f, &symbol, Role::Run, signature, lines);
            needs.scratch_bytes = needs.scratch_bytes.max(own.scratch_bytes);
            needs.item_bytes = needs.item_bytes.max(own.item_bytes);
            symbol
        };
        let edge = export(bodies.edge, "edge");
        let interior = bodies
            .interior
            .map_or(edge.clone(), |f| export(f, "interior"));
        image::code(&mut module, &name, [&interior, &edge], needs, bodies.hot);
        let functions = || bodies.interior.into_iter().chain([bodies.edge]);
        let passes = match functions().any(Function::has_vectors) {
            _ if functions().any(large::has_many_blocks) => LARGE_PASSES,
            true => VECTOR_PASSES,
            false => SCALAR_PASSES,
        };
        self.object(
            &format!("{stem}.{}", variant.name()),
            module,
            variant,
            passes,
        )
    }

    /// The object with what the runtime asks a kernel before it runs.
    pub fn proof(
        &self,
        stem: &str,
        signature: &Signature,
        [proof, work]: [&Function; 2],
    ) -> Result<Vec<u8>, String> {
        let mut module = Module::new(&signature.symbol, self.platform());
        for (f, part, role) in [
            (proof, image::PROVE, Role::Prove),
            (work, image::WORK, Role::Work),
        ] {
            let name = format!("{}.{part}", signature.name);
            export::function(&mut module, f, &name, role, signature, None);
            module.export(&image::symbol_of(signature, part), &writer::global(&name));
        }
        self.object(stem, module, self.baseline(), PROOF_PASSES)
            .map(|(object, _)| object)
    }

    /// Writes a kernel's objects to files, with its real lines.
    pub fn write(
        &self,
        placement: &Placement,
        objects: Vec<Vec<u8>>,
    ) -> Result<Vec<PathBuf>, String> {
        let parts = self
            .variants
            .iter()
            .map(|variant| variant.name())
            .chain([image::PROVE]);
        let write = |(part, mut object): (&str, Vec<u8>)| {
            if let Some(numbering) = &placement.numbering {
                line_table::renumber(&mut object, |line| numbering.real(line))?;
            }
            self.save(&format!("{}.{part}.o", placement.stem), &object)
        };
        parts.zip(objects).map(write).collect()
    }

    /// The object with the crate's tables and each kernel's [`precast_abi::Image`]. A crate without
    /// kernels has it too, because not every linker accepts an empty archive.
    pub fn constants(
        &self,
        unit: &Unit,
        placements: &[Placement],
        reports: &[manifest::Kernel],
        offloaded: &[Offloaded],
    ) -> Result<PathBuf, String> {
        let mut module = Module::new(self.symbol_prefix, self.platform());
        image::tables(&mut module, &unit.tables);
        let mut summaries = Vec::new();
        for (index, (placement, report)) in placements.iter().zip(reports).enumerate() {
            let offload = offloaded.get(index).map(|twin| twin.define(&mut module));
            let folds = Vec::from_iter(
                unit.interfaces[index]
                    .folds
                    .iter()
                    .map(|&fold| &placements[fold]),
            );
            image::image(
                &mut module,
                &unit.kernels[index],
                placement,
                self.variants,
                offload,
                &folds,
            );
            let json = serde_json::to_string(&report.summary());
            summaries.push((placement, json.map_err(|error| error.to_string())?));
        }
        summaries::define(&mut module, &summaries);
        let (object, _) = self.object("constants", module, self.baseline(), "verify")?;
        self.save("constants.o", &object)
    }

    pub fn save(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, String> {
        let path = self.folder.join(name);
        match std::fs::write(&path, bytes) {
            Ok(()) => Ok(path),
            Err(error) => Err(format!("cannot write {}: {error}", path.display())),
        }
    }

    /// After a failure, the text is left in the folder.
    pub fn object(
        &self,
        stem: &str,
        module: Module,
        variant: Variant,
        passes: &str,
    ) -> Result<(Vec<u8>, usize), String> {
        let write =
            |extension: &str, bytes: &[u8]| self.save(&format!("{stem}.{extension}"), bytes);
        let text = module.finish();
        let compile = || {
            let (context, target) = (Context::create(), Target::of(variant));
            let (processor, features) = match variant {
                Variant::X86_64 => (variant.name(), ""),
                // Without this hint, LLVM turns every masked gather into a branch for each lane.
                Variant::X86_64V3 | Variant::X86_64V4 => (variant.name(), "+fast-gather"),
                Variant::Neon => ("generic", "+neon"),
            };
            let machine = Machine::new(self.triple, processor, features)?;
            let mut program = Program::parse(&context, &text, &machine)?;
            program.run_passes(passes, &machine)?;
            if target.has_mask_registers {
                masked_accesses::hide_stored_values(&program);
                masked_accesses::hide_loaded_values(&program);
            } else if passes == VECTOR_PASSES || passes == LARGE_PASSES {
                masks::keep_in_vectors(&program, target.register_bits);
                program.run_passes("function(adce)", &machine)?;
            }
            program.verify()?;
            if self.keeps_text {
                write("opt.ll", program.text().as_bytes())?;
                write(
                    "s",
                    &program
                        .duplicate()
                        .into_code(&machine, FileType::Assembly)?,
                )?;
            }
            let object = program.into_code(&machine, FileType::Object)?;
            let file = object::File::parse(&*object).map_err(|error| error.to_string())?;
            let code = file
                .sections()
                .filter(|section| section.kind() == SectionKind::Text);
            let code_bytes = code.map(|section| section.size() as usize).sum();
            Ok((object, code_bytes))
        };
        let outcome = compile();
        if outcome.is_err() || self.keeps_text {
            write("ll", text.as_bytes())?;
        }
        outcome
    }
}
