//! Times Precast beside PoCL, Intel's OpenCL CPU runtime, ISPC and a plain Rust loop on rayon.

mod algorithms;
mod array;
mod check;
mod cliffs;
mod compare;
mod contest;
mod first_result;
mod fresh;
mod ispc;
mod latency;
mod measure;
mod options;
mod padding;
mod peers;
mod plans;
mod programs;
mod record;
mod report;
mod row;
mod safety;
mod suite;
mod timing;
mod twin;
mod widest;
mod workloads;

use std::path::Path;
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result};
use clap::Parser;

use crate::compare::Comparison;
use crate::options::Options;
use crate::peers::Driver;
use crate::record::Run;

fn main() -> Result<()> {
    let start = Instant::now();
    let options = Options::parse();
    let threads = options
        .threads
        .map_or_else(thread::available_parallelism, Ok);
    let threads = threads
        .context("can't count the cores: give --threads")?
        .get();

    let drivers = match &options.first_result {
        Some(peer) => peer.as_slice(),
        None => Driver::for_threads(threads),
    };
    // SAFETY: nothing has started a thread yet.
    unsafe { peers::configure(drivers, threads) };

    match options.first_result {
        Some(peer) => first_result::run_child(start, peer, threads),
        None if options.plans => plans::compare(&options.selection),
        None => run(&options, threads),
    }
}

fn run(options: &Options, threads: usize) -> Result<()> {
    // It is read first, because `--save` may name the same file.
    let baseline = options.compare.as_deref().map(Run::load).transpose()?;
    let run = match &options.load {
        Some(path) => Run::load(path)?,
        None => measure::run(options, threads, baseline.as_ref())?,
    };
    if let Some(path) = &options.save {
        run.save(path)?;
    }
    if let Some(path) = &options.chart {
        write_chart(&run, path)?;
    }
    if options.markdown {
        println!("{}", report::markdown(&run));
        return Ok(());
    }
    if options.load.is_some() {
        report::print_run(&run)?;
    }
    if let Some(baseline) = &baseline {
        println!("{}", Comparison::new(baseline, &run)?);
    }
    report::print_summary(&run);
    Ok(())
}

fn write_chart(run: &Run, path: &Path) -> Result<()> {
    let svg = report::chart::svg(run)?;
    fs::write(path, svg).with_context(|| format!("can't write {}", path.display()))
}
