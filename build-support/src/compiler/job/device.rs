//! A kernel's SPIR-V and PTX.

use std::path::PathBuf;

use precast_abi::manifest;
use precast_abi::offload::Language;

use super::{Compiled, Job, Split, checks_in};
use crate::compiler::backend::cpu::Backend;
use crate::compiler::backend::device::{self, Entry, Flavour, Program, pointers, ptx, spirv};
use crate::compiler::ir::Schedule;
use crate::compiler::{Error, pipeline};

/// Its files are the object, and then the code of each module.
pub fn compile(job: &Job, languages: &[Language]) -> Result<Compiled<manifest::Offload>, Error> {
    let (
        kernel,
        Split {
            edge,
            interior,
            proof,
        },
    ) = (job.kernel, job.split(Schedule::Concurrent)?);
    // The host and a device may not agree on a denormal or a NaN.
    let interior = interior.filter(|_| !device::floats::looks_at_floats(&proof));
    let (mut programs, mut modules, refusal) = (Vec::new(), Vec::new(), device::refusal(&edge.f));
    for &language in languages.iter().filter(|_| refusal.is_none()) {
        // Even a body that assumes nothing gains from a module without padding, or for compact memories.
        for (body, name) in [
            (interior.as_ref().unwrap_or(&edge), "interior"),
            (&edge, "edge"),
        ] {
            let is_interior = name == "interior";
            let mut flavours = Flavour::all(language, &body.f, kernel.signature.float);
            flavours.reverse();
            while let Some(flavour) = flavours.pop() {
                let mut entry = Entry::new(kernel, &body.f, is_interior, flavour);
                job.run(&pipeline::DEVICE, &mut entry)?;
                // The next flavour would be the same.
                if language != Language::Ptx && flavour.has_sub_groups && entry.sub_group.is_none()
                {
                    continue;
                }
                flavours.extend(entry.fallback());
                let name = format!("{}.{name}", flavour.name());
                job.show(&name, &entry.f)?;
                let file = format!("{}.{name}.{}", job.stem, language.extension());
                let code = job.stage("code generation", || match language {
                    Language::OpenCl => Ok(spirv::opencl::module(&entry)),
                    Language::Vulkan => Ok(spirv::vulkan::module(&entry)),
                    Language::Ptx => ptx::module(&entry, job.backend, &file),
                })?;
                modules.push(manifest::Module {
                    device: language.feature().into(),
                    is_interior,
                    file,
                    code_bytes: code.len(),
                    checks: checks_in(&body.f),
                    meeting: entry.meeting,
                    sub_group: entry.sub_group,
                });
                programs.push(Program { entry, code });
            }
        }
    }
    let object = job.stage("proof", || {
        let proof = pointers::as_on_the_device(&proof, &kernel.signature);
        let refusal = refusal.as_deref().unwrap_or_default();
        (job.backend).offload(job.stem, kernel, &proof, &programs, refusal)
    })?;
    let codes = programs.into_iter().map(|program| program.code);
    let files = [object].into_iter().chain(codes).collect();
    let report = manifest::Offload { modules, refusal };
    Ok(Compiled { report, files })
}

/// Writes a kernel's files, and returns the path of its object.
pub fn write(
    backend: &Backend,
    stem: &str,
    compiled: &Compiled<manifest::Offload>,
) -> Result<PathBuf, String> {
    for (module, code) in compiled.report.modules.iter().zip(&compiled.files[1..]) {
        backend.save(&module.file, code)?;
    }
    backend.save(&format!("{stem}.offload.o"), &compiled.files[0])
}
