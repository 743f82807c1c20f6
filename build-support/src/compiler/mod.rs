//! From the device build's bitcode to native objects.

#![expect(dead_code, reason = "there is no back end to read the input")]

use precast_abi::layouts::Layout;
use std::fmt;
use std::path::{Path, PathBuf};

pub struct Input<'a> {
    pub symbol_prefix: &'a str,
    pub target: &'a str,
    /// The kernel crate, then its dependencies, each before those that it depends on.
    pub rlibs: &'a [PathBuf],
    /// The target's `core`, then its `compiler_builtins`.
    pub std_rlibs: &'a [PathBuf],
    /// One for each of `rlibs`.
    pub packages: &'a [SourcePackage],
    /// An empty folder.
    pub out_dir: &'a Path,
    pub jobs: usize,
}

pub struct SourcePackage {
    pub name: String,
    /// The folder of its `Cargo.toml`.
    pub root: PathBuf,
}

pub struct Output {
    pub objects: Vec<PathBuf>,
    /// Each kernel's symbol and the layouts of its parameters.
    pub kernels: Vec<(String, Vec<Layout>)>,
    pub manifest: PathBuf,
}

#[derive(Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn compile(input: &Input) -> Result<Output, Error> {
    Err(Error(format!("there is no back end for {}", input.target)))
}
