//! Hands the compiler's output to the host build.

use crate::compiler::Output;
use crate::error::{Context, Result, utf8};
use precast_abi::layouts;
use std::fs;
use std::path::{Path, PathBuf};

fn library_name(symbol_prefix: &str) -> String {
    format!("{symbol_prefix}kernels")
}

/// Tells Cargo to link the [`archive`] in this folder.
pub fn announce(folder: &Path, symbol_prefix: &str) -> Result<()> {
    println!("cargo::rustc-link-search=native={}", utf8(folder)?);
    println!(
        "cargo::rustc-link-lib=static={}",
        library_name(symbol_prefix)
    );
    Ok(())
}

/// Bundles the objects, which lie in `folder`, into the crate's library. There is one even without
/// objects, because kernels may be compiled after Cargo has been told of it.
///
/// `cc` would add them in batches, and `ar` writes the whole archive again for each.
pub fn archive(objects: &[PathBuf], folder: &Path, symbol_prefix: &str) -> Result<()> {
    let names = objects.iter().filter_map(|object| object.file_name());
    let names = names.collect::<Vec<_>>().join("\n".as_ref());
    let list = folder.join("objects.txt");
    fs::write(&list, names.as_encoded_bytes()).cannot("write", &list)?;

    let library = library_name(symbol_prefix);
    let mut archiver = cc::Build::new()
        // No C is compiled, so a change of `CC` or `CFLAGS` is no reason to run again.
        .emit_rerun_if_env_changed(false)
        .try_get_archiver()
        .cannot("find an archiver for", folder)?;
    archiver.args(["cqsD", &format!("lib{library}.a"), "@objects.txt"]);
    let output = archiver.current_dir(folder).output();
    let output = output.cannot("run", archiver.get_program())?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr)).cannot("archive", folder);
    }
    Ok(())
}

/// Writes the table against which the host build checks its types, and returns its path.
pub fn write_layouts(output: &Output, out_dir: &Path) -> Result<PathBuf> {
    let kernels = output.kernels.iter();
    let table = layouts::encode(kernels.map(|(symbol, params)| (&symbol[..], &params[..])));
    let path = out_dir.join("precast-layouts.bin");
    fs::write(&path, table).cannot("write", &path)?;
    Ok(path)
}
