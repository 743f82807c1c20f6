//! Prints SPIR-V and PTX.

use std::fs;

use anyhow::{Context, Result, anyhow};
use precast_abi::manifest::Module;
use rspirv::binary::Disassemble;

use crate::kernels::Built;

/// The best of a body's modules, after the files of all of them.
pub fn text(built: &Built, modules: &[&Module]) -> Result<String> {
    let path = built.module_file(modules[0]);
    let code = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = if path.extension().is_some_and(|extension| extension == "spv") {
        let module =
            rspirv::dr::load_bytes(code).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        module.disassemble() + "\n"
    } else {
        String::from_utf8(code)?
    };
    let files = modules.iter().enumerate().map(|(index, module)| {
        let role = if index == 0 {
            "from"
        } else {
            "for drivers that can't run the last:"
        };
        format!("; {role} {}\n", built.module_file(module).display())
    });
    Ok(files.chain([text]).collect())
}
