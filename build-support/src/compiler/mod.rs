//! The compiler: from the device build's bitcode to native objects.
//!
//! [`front`] reads the kernels into our own [`ir`], and a [`job`] takes each from there. It is
//! [`split`] into an interior and an edge body, which [`groups`] cuts into regions if its items work
//! together, and [`tiling`] fits to its loops if they don't. For each CPU variant, [`loops`] runs the bodies over a tile with the help of
//! [`vectorise`], and [`cpu`] makes the objects.

mod analysis;
mod cpu;
mod dumps;
mod error;
mod front;
mod groups;
mod ir;
mod job;
mod kernel;
mod lines;
mod llvm;
mod loops;
mod split;
mod threads;
mod tiling;
mod transform;
mod vectorise;

use std::path::{Path, PathBuf};

use precast_abi::Variant;
use precast_abi::layouts::Layout;
use precast_abi::manifest::Manifest;

use cpu::Backend;
use dumps::Dumps;
pub use error::Error;
use job::Job;

pub struct Input<'a> {
    pub symbol_prefix: &'a str,
    pub target: &'a str,
    /// The kernel crate, then its dependencies, each before those that it depends on.
    pub rlibs: &'a [PathBuf],
    /// The target's `core`.
    pub core_rlib: &'a Path,
    /// One for each of `rlibs`.
    pub packages: &'a [SourcePackage],
    /// An empty folder.
    pub out_dir: &'a Path,
    pub jobs: usize,
    /// Whether the profile has debug information.
    pub debug: bool,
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

pub fn compile(input: &Input) -> Result<Output, Error> {
    let dumps = Dumps::new(input.out_dir);
    let backend = Backend {
        triple: input.target,
        symbol_prefix: input.symbol_prefix,
        folder: input.out_dir,
        keeps_text: dumps.keeps_all,
        has_lines: dumps.keeps_all || input.debug,
    };
    let unit = threads::with_large_stack(|| front::read(input, &dumps))?;
    let kernels = unit.kernels.iter().enumerate();
    let jobs: Vec<_> = kernels
        .map(|(index, kernel)| Job::new(index, kernel, &backend, &dumps))
        .collect();

    let prepared: Vec<_> = threads::try_map(&jobs, input.jobs, Job::prepare)?;
    let jobs: Vec<_> = jobs.iter().zip(&prepared).collect();
    let variants: Vec<_> = jobs
        .iter()
        .flat_map(|&job| Variant::ALL.map(|variant| (job, variant)))
        .collect();
    let (mut objects, variants): (Vec<_>, Vec<_>) =
        threads::try_map(&variants, input.jobs, |&((job, prepared), variant)| {
            job.build(prepared, variant)
        })?;
    let jobs: Vec<_> = jobs
        .into_iter()
        .zip(variants.chunks(Variant::ALL.len()))
        .collect();
    let (images, kernels): (Vec<_>, Vec<_>) =
        threads::try_map(&jobs, input.jobs, |&((job, prepared), variants)| {
            job.finish(prepared, variants)
        })?;
    objects.extend(images);
    if !unit.tables.is_empty() {
        objects.push(
            backend
                .tables(&unit.tables)
                .map_err(Error::internal("tables"))?,
        );
    }

    let manifest = input.out_dir.join("manifest.json");
    let json =
        serde_json::to_string_pretty(&Manifest { kernels }).map_err(Error::internal("manifest"))?;
    std::fs::write(&manifest, json).map_err(Error::internal("manifest"))?;
    let signatures = unit.kernels.into_iter().map(|kernel| kernel.signature);
    let kernels = signatures.map(|s| (s.symbol, s.params.iter().map(|p| p.layout).collect()));
    Ok(Output {
        objects,
        kernels: kernels.collect(),
        manifest,
    })
}
