//! Hands the compiler's output to the host build.

use crate::compiler::Output;
use crate::error::{Context, Result, utf8};
use ar_archive_writer::{
    ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream,
};
use object::FileKind;
use precast_abi::layouts;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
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
pub fn archive(objects: &[PathBuf], folder: &Path, symbol_prefix: &str) -> Result<()> {
    // rustc finds a library of this name for MSVC too.
    let path = folder.join(format!("lib{}.a", library_name(symbol_prefix)));
    write_archive(objects, &path).cannot("write", &path)
}

/// No archiver is run: a toolchain need not come with one, and least of all for another system.
fn write_archive(objects: &[PathBuf], path: &Path) -> io::Result<()> {
    let member = |object: &PathBuf| {
        let name = object.file_name().unwrap_or_default().display().to_string();
        fs::read(object).map(|bytes| NewArchiveMember::new(bytes, &DEFAULT_OBJECT_READER, name))
    };
    let members = objects.iter().map(member).collect::<io::Result<Vec<_>>>()?;
    let first = members.first().map(|member| (*member.buf).as_ref());
    let kind = match first.map(FileKind::parse) {
        Some(Ok(FileKind::MachO64)) => ArchiveKind::Darwin,
        Some(Ok(FileKind::Coff | FileKind::CoffBig)) => ArchiveKind::Coff,
        _ => ArchiveKind::Gnu,
    };
    let (mut file, is_thin, is_arm64ec) = (BufWriter::new(File::create(path)?), false, Some(false));
    write_archive_to_stream(&mut file, &members, kind, is_thin, is_arm64ec)?;
    file.flush()
}

/// The table against which the host build checks its types.
pub fn layouts(output: &Output) -> Vec<u8> {
    let kernels = output.kernels.iter();
    layouts::encode(kernels.map(|(symbol, params)| (&symbol[..], &params[..])))
}
