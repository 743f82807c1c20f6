//! The compiler: from the device build's bitcode to native objects. docs/compiler.md is its guide.
//!
//! [`front`] reads the kernels into our own [`ir`], and a [`job`] takes each through the passes of the
//! [`pipeline`] to a [`backend`]. The [`cache`] keeps the objects, apart from the kernel's [`placement`].
//! For other devices than the CPU, the front end runs a second time.

mod analysis;
mod backend;
mod barriers;
mod cache;
mod dumps;
mod error;
mod front;
mod ir;
mod job;
mod llvm;
mod loops;
mod opt;
mod pipeline;
mod placement;
mod speculate;
mod split;
#[cfg(test)]
mod tests;
mod threads;
mod tiling;
mod vectorise;

use std::path::{Path, PathBuf};

use precast_abi::Variant;
use precast_abi::manifest::Manifest;
use precast_abi::offload::Language;
use serde::Serialize;
use serde::de::DeserializeOwned;

use backend::cpu::{Backend, Offloaded};
use backend::device;
use cache::Cache;
use dumps::Dumps;
pub use error::Error;
use ir::{Kernel, Schedule};
use job::{Compiled, Job};
use pipeline::Switches;
use placement::Placement;

/// So many kernels for each thread are in work at once, which bounds the memory.
const BATCH: usize = 16;

/// The file in [`Input::out_dir`] that lists what was compiled.
pub const MANIFEST_NAME: &str = "manifest.json";

pub struct Input<'a> {
    pub symbol_prefix: &'a str,
    pub variants: &'a [Variant],
    /// The kernel crate, then its dependencies, each before those that it depends on.
    pub rlibs: &'a [PathBuf],
    /// The target's `core`.
    pub core_rlib: &'a Path,
    /// One for each of `rlibs`.
    pub packages: &'a [SourcePackage],
    /// What stands for the start of a path in debug information. The last that fits counts.
    pub remaps: &'a [(&'a str, &'a str)],
    /// An empty folder.
    pub out_dir: &'a Path,
    /// A folder that lasts from build to build.
    pub cache_dir: &'a Path,
    /// What to embed for other devices.
    pub languages: &'a [Language],
    pub jobs: usize,
    /// Whether the profile has debug information.
    pub debug: bool,
    /// See [`Switches::parse`].
    pub passes: &'a str,
}

pub struct SourcePackage {
    pub name: String,
    /// The folder of its `Cargo.toml`.
    pub root: PathBuf,
    /// What stands for `root` in messages.
    pub shown_as: PathBuf,
    /// Whether it comes from a path, so that the user can change it.
    pub is_local: bool,
}

#[derive(Default)]
pub struct Output {
    pub objects: Vec<PathBuf>,
    /// Each kernel's symbol and its digests for [`precast_abi::layouts`].
    pub kernels: Vec<(String, Vec<u64>)>,
}

pub fn compile(input: &Input) -> Result<Output, Error> {
    let dumps = Dumps::new(input.out_dir);
    let switches = Switches::parse(input.passes).map_err(Error::internal("passes"))?;
    let mut schedules = vec![Schedule::InOrder];
    schedules.extend(input.languages.first().map(|_| Schedule::Concurrent));
    let read = |&schedule: &Schedule| front::read(input, &dumps, schedule);
    let mut units: Vec<_> = threads::try_map(&schedules, input.jobs, read)?;
    let (mut unit, mut twin) = (units.remove(0), units.pop().unwrap_or_default());
    let triple = std::mem::take(&mut unit.triple);
    let backend = Backend {
        triple: &triple,
        variants: input.variants,
        symbol_prefix: input.symbol_prefix,
        folder: input.out_dir,
        keeps_text: dumps.keeps_all,
        has_lines: dumps.keeps_all || input.debug,
    };
    let batches = Batches {
        input,
        backend: &backend,
        dumps: &dumps,
        switches: &switches,
    };
    let tables = device::gather_tables(&mut twin);
    // What is kept for people to read shows the real lines, and only a full run makes it.
    let line_step = (!dumps.keeps_all).then(|| backend.line_step());
    let [placements, twin_placements] =
        [&mut unit, &mut twin].map(|unit| placement::detach(unit, input.symbol_prefix, line_step));

    let (mut objects, mut kernels) = (Vec::new(), Vec::new());
    let compile = |jobs: &[&Job]| job::cpu::compile(jobs, input.jobs);
    batches.run(
        "cpu",
        &unit.kernels,
        &placements,
        compile,
        |index, mut compiled| {
            objects.extend(backend.write(&placements[index], compiled.files)?);
            placements[index].restore(&mut compiled.report);
            kernels.push(compiled.report);
            Ok(())
        },
    )?;
    let compile = |jobs: &[&Job]| {
        threads::try_map(jobs, input.jobs, |job| {
            job::device::compile(job, input.languages)
        })
    };
    batches.run(
        "offload",
        &twin.kernels,
        &twin_placements,
        compile,
        |index, compiled| {
            objects.push(job::device::write(
                &backend,
                &placements[index].stem,
                &compiled,
            )?);
            kernels[index].offload = compiled.report;
            Ok(())
        },
    )?;

    for &fold in unit.interfaces.iter().flat_map(|own| &own.folds) {
        kernels[fold].is_fold = true;
    }
    let twins = twin.kernels.iter().zip(&twin_placements).zip(&tables);
    let twins = twins.map(|((kernel, placement), tables)| Offloaded {
        kernel,
        placement,
        tables,
    });
    let constants = backend.constants(&unit, &placements, &kernels, &Vec::from_iter(twins));
    objects.push(constants.map_err(Error::internal("constants"))?);

    let manifest = input.out_dir.join(MANIFEST_NAME);
    let json =
        serde_json::to_string_pretty(&Manifest { kernels }).map_err(Error::internal("manifest"))?;
    std::fs::write(&manifest, json).map_err(Error::internal("manifest"))?;
    let layouts = placements.into_iter().zip(unit.interfaces);
    let layouts = layouts.map(|(placement, interface)| (placement.symbol, interface.digests));
    Ok(Output {
        objects,
        kernels: layouts.collect(),
    })
}

/// Takes kernels through one kind of job, some at a time.
struct Batches<'a> {
    input: &'a Input<'a>,
    backend: &'a Backend<'a>,
    dumps: &'a Dumps<'a>,
    switches: &'a Switches,
}

impl Batches<'_> {
    /// Hands each kernel's index and results to `take`, in order. Only those that the cache of this
    /// `kind` lacks get to `compile`.
    fn run<R: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        kernels: &[Kernel],
        placements: &[Placement],
        compile: impl Fn(&[&Job]) -> Result<Vec<Compiled<R>>, Error>,
        mut take: impl FnMut(usize, Compiled<R>) -> Result<(), String>,
    ) -> Result<(), Error> {
        let jobs: Vec<_> = (kernels.iter().zip(placements))
            .map(|(kernel, placement)| Job {
                kernel,
                stem: &placement.stem,
                backend: self.backend,
                dumps: self.dumps,
                switches: self.switches,
            })
            .collect();
        let stems = jobs.iter().map(|job| job.stem).collect();
        let folder = self.input.cache_dir.join(kind);
        let settings = (self.backend, self.input.languages, self.switches);
        let cache = (!self.dumps.keeps_all).then(|| Cache::open(&folder, settings, &stems));
        let cache = cache.transpose().map_err(Error::internal("cache"))?;
        let batch = BATCH * self.input.jobs.max(1);
        for (start, jobs) in (0..).step_by(batch).zip(jobs.chunks(batch)) {
            for (index, compiled) in (start..).zip(load_or_run(jobs, cache.as_ref(), &compile)?) {
                take(index, compiled).map_err(Error::internal("objects"))?;
            }
        }
        Ok(())
    }
}

fn load_or_run<R: Serialize + DeserializeOwned>(
    jobs: &[Job],
    cache: Option<&Cache>,
    compile: impl Fn(&[&Job]) -> Result<Vec<Compiled<R>>, Error>,
) -> Result<Vec<Compiled<R>>, Error> {
    let mut compiled: Vec<_> = jobs
        .iter()
        .map(|job| cache?.load(job.stem, job.kernel))
        .collect();
    let slots = jobs.iter().zip(&mut compiled);
    let (missing, slots): (Vec<_>, Vec<_>) = slots.filter(|(_, slot)| slot.is_none()).unzip();
    for ((job, slot), made) in missing.iter().zip(slots).zip(compile(&missing)?) {
        if let Some(cache) = cache {
            let stored = cache.store(job.stem, job.kernel, &made);
            stored.map_err(Error::internal("cache"))?;
        }
        *slot = Some(made);
    }
    Ok(compiled.into_iter().flatten().collect())
}
