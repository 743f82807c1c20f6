//! Keeps each kernel's objects from one build to the next.
//!
//! A kernel has one file. It starts with a *key*, the full text of all that decides the objects,
//! and is used only if that is the same again and the checksum of the rest holds. So a stale,
//! damaged or half-written file costs a compilation and no more.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::ir::Kernel;
use super::job::Compiled;
use super::llvm;

pub struct Cache<'a> {
    folder: &'a Path,
    /// How every key starts.
    compiler: String,
}

impl<'a> Cache<'a> {
    /// Drops the files of all kernels but those with these stems.
    pub fn open(folder: &'a Path, settings: impl Debug, stems: &HashSet<&str>) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        for file in fs::read_dir(folder)? {
            let file = file?;
            let name = file.file_name();
            if !name.to_str().is_some_and(|name| stems.contains(name)) {
                fs::remove_file(file.path())?;
            }
        }
        // Cargo links the build script again whenever Precast's code changes.
        let script = fs::metadata(std::env::current_exe()?)?;
        let identity = (script.len(), script.modified()?, llvm::version());
        let compiler = format!("{identity:?}\n{settings:?}\n");
        Ok(Self { folder, compiler })
    }

    pub fn load<R: DeserializeOwned>(&self, stem: &str, kernel: &Kernel) -> Option<Compiled<R>> {
        let file = fs::read(self.folder.join(stem)).ok()?;
        decode(file.strip_prefix(self.key(kernel).as_bytes())?)
    }

    pub fn store(
        &self,
        stem: &str,
        kernel: &Kernel,
        compiled: &Compiled<impl Serialize>,
    ) -> io::Result<()> {
        let file = [self.key(kernel).into_bytes(), encode(compiled)?].concat();
        fs::write(self.folder.join(stem), file)
    }

    /// The kernel has no sites: its [`Placement`](super::placement::Placement) has taken them.
    fn key(&self, kernel: &Kernel) -> String {
        let Kernel {
            signature,
            body: f,
            lines,
            sites: _,
            library: _,
        } = kernel;
        // The text gives all but the order of the leaves.
        let names = [&signature.name, &signature.symbol];
        let leaves = Vec::from_iter(f.leaves());
        format!(
            "{}{names:?}\n{lines:?}\n{leaves:?}\n{signature}{f}\n",
            self.compiler
        )
    }
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish().to_le_bytes()
}

/// The report and each file, after their lengths, and then the checksum.
fn encode(compiled: &Compiled<impl Serialize>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let report = serde_json::to_vec(&compiled.report)?;
    for part in [&report].into_iter().chain(&compiled.files) {
        bytes.extend_from_slice(&part.len().to_le_bytes());
        bytes.extend_from_slice(part);
    }
    bytes.extend(checksum(&bytes));
    Ok(bytes)
}

fn decode<R: DeserializeOwned>(bytes: &[u8]) -> Option<Compiled<R>> {
    let (mut rest, _) = bytes
        .split_last_chunk()
        .filter(|&(rest, &sum)| checksum(rest) == sum)?;
    let mut parts = std::iter::from_fn(|| {
        let len = rest.split_off(..size_of::<usize>())?.try_into().ok()?;
        rest.split_off(..usize::from_le_bytes(len))
    });
    Some(Compiled {
        report: serde_json::from_slice(parts.next()?).ok()?,
        files: parts.map(Vec::from).collect(),
    })
}
