//! The compiler: from the device build's bitcode to native objects.
//!
//! [`front`] reads the kernels into our own [`ir`], and a [`job`] takes each from there. It is
//! [`split`] into an interior and an edge body, which [`groups`] cuts into regions if its items work
//! together, and [`tiling`] fits to its loops if they don't. For each CPU variant, [`loops`] runs the bodies over a tile with the help of
//! [`vectorise`], and [`cpu`] makes the objects. The [`cache`] keeps them, apart from the kernel's [`placement`].

mod analysis;
mod cache;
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
mod placement;
mod split;
mod threads;
mod tiling;
mod transform;
mod vectorise;

use std::path::{Path, PathBuf};

use precast_abi::manifest::Manifest;

use cache::Cache;
use cpu::Backend;
use dumps::Dumps;
pub use error::Error;
use job::{Compiled, Job};

/// So many kernels for each thread are in work at once, which bounds the memory.
const BATCH: usize = 16;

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
    /// A folder that lasts from build to build.
    pub cache_dir: &'a Path,
    pub jobs: usize,
    /// Whether the profile has debug information.
    pub debug: bool,
}

pub struct SourcePackage {
    pub name: String,
    /// The folder of its `Cargo.toml`.
    pub root: PathBuf,
    /// What stands for `root` in messages.
    pub shown_as: PathBuf,
}

pub struct Output {
    pub objects: Vec<PathBuf>,
    /// Each kernel's symbol and its digests for [`precast_abi::layouts`].
    pub kernels: Vec<(String, Vec<u64>)>,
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
    let mut unit = threads::with_large_stack(|| front::read(input, &dumps))?;
    // What is kept for people to read shows the real lines, and only a full run makes it.
    let placements = placement::detach(&mut unit.kernels, input.symbol_prefix, dumps.keeps_all);
    let placed = || unit.kernels.iter().zip(&placements);
    let jobs: Vec<_> = placed()
        .map(|(kernel, placement)| Job::new(&placement.stem, kernel, &backend, &dumps))
        .collect();
    let stems = jobs.iter().map(|job| job.stem).collect();
    let cache = (!dumps.keeps_all).then(|| Cache::open(input.cache_dir, &backend, &stems));
    let cache = cache.transpose().map_err(Error::internal("cache"))?;

    let (mut objects, mut kernels) = (Vec::new(), Vec::new());
    let batch = BATCH * input.jobs.max(1);
    for (jobs, placements) in jobs.chunks(batch).zip(placements.chunks(batch)) {
        let compiled = load_or_run(jobs, cache.as_ref(), input.jobs)?;
        for (mut compiled, placement) in compiled.into_iter().zip(placements) {
            let written = backend.write(placement, compiled.objects);
            objects.extend(written.map_err(Error::internal("objects"))?);
            placement.restore(&mut compiled.report);
            kernels.push(compiled.report);
        }
    }
    let constants = backend.constants(placed().zip(&kernels), &unit.tables);
    objects.extend(constants.map_err(Error::internal("constants"))?);

    let manifest = input.out_dir.join("manifest.json");
    let json =
        serde_json::to_string_pretty(&Manifest { kernels }).map_err(Error::internal("manifest"))?;
    std::fs::write(&manifest, json).map_err(Error::internal("manifest"))?;
    let layouts =
        placed().map(|(kernel, placement)| (placement.symbol.clone(), kernel.signature.digests()));
    Ok(Output {
        objects,
        kernels: layouts.collect(),
        manifest,
    })
}

fn load_or_run(
    jobs: &[Job],
    cache: Option<&Cache>,
    threads: usize,
) -> Result<Vec<Compiled>, Error> {
    let mut compiled: Vec<_> = jobs
        .iter()
        .map(|job| cache?.load(job.stem, job.kernel))
        .collect();
    let slots = jobs.iter().zip(&mut compiled);
    let (missing, slots): (Vec<_>, Vec<_>) = slots.filter(|(_, slot)| slot.is_none()).unzip();
    for ((job, slot), made) in missing.iter().zip(slots).zip(job::run(&missing, threads)?) {
        if let Some(cache) = cache {
            let stored = cache.store(job.stem, job.kernel, &made);
            stored.map_err(Error::internal("cache"))?;
        }
        *slot = Some(made);
    }
    Ok(compiled.into_iter().flatten().collect())
}
