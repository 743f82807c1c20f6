//! Hands the compiler's output to the host build.

use crate::compiler::Output;
use crate::error::{Context, Error, Result};
use precast_abi::layouts;
use std::fs;
use std::path::{Path, PathBuf};

/// Bundles the objects into the crate's library.
pub fn archive(objects: &[PathBuf], symbol_prefix: &str) -> Result<()> {
    if objects.is_empty() {
        return Ok(());
    }
    cc::Build::new()
        .objects(objects)
        // No C is compiled, so a change of `CC` or `CFLAGS` is no reason to run again.
        .emit_rerun_if_env_changed(false)
        .try_compile(&format!("{symbol_prefix}kernels"))
        .map_err(|cause| Error::new(format!("cannot archive the kernels' objects: {cause}")))
}

/// Writes the table against which the host build checks its types, and returns its path.
pub fn write_layouts(output: &Output, out_dir: &Path) -> Result<PathBuf> {
    let kernels = output.kernels.iter();
    let table = layouts::encode(kernels.map(|(symbol, params)| (&symbol[..], &params[..])));
    let path = out_dir.join("precast-layouts.bin");
    fs::write(&path, table).cannot("write", &path)?;
    Ok(path)
}
