//! Tests the compiler with random kernels.
//!
//! A seed gives a kernel's source. A [`Batch`] of those is built around the harness, which
//! launches each on every CPU variant, or on what `PRECAST_DEVICE` names, and compares with the
//! checked device. A kernel that fails is shrunk, and reported as a file for `regressions/`.

mod batch;
mod generate;
mod kernel;
mod shrink;
mod tally;
mod tree;
mod types;

pub use batch::{Avx512, Batch, Settings, checkout};
pub use generate::generate;
pub use tally::Tally;

use anyhow::{Context, Result};
use batch::{Failure, Module, Outcome};
use kernel::Kernel;
use std::path::PathBuf;
use std::sync::Mutex;

/// A larger batch saves no more time, and takes longer to build again if one kernel stops it.
const KERNELS_IN_A_BATCH: usize = 100;

/// One in so many runs of seeds is built with line tables, which take longer.
const RUNS_FOR_ONE_WITH_LINES: u64 = 4;

/// Runs the kernels of these seeds, and reports each failure as the source of a regression test.
/// The batches work at once, because much of a build keeps only one core busy.
pub fn run_seeds(
    batches: &[Batch],
    seeds: impl IntoIterator<Item = u64, IntoIter: Send>,
    shrinks: bool,
    report: impl Fn(&str) + Sync,
) -> Result<Tally> {
    let (seeds, tally) = (Mutex::new(seeds.into_iter()), Mutex::new(Tally::default()));
    let take = || Vec::from_iter(seeds.lock().unwrap().by_ref().take(KERNELS_IN_A_BATCH));
    let work = |batch: &Batch| -> Result<()> {
        while let seeds @ [first, ..] = &take()[..] {
            batch.set_line_tables(
                first / KERNELS_IN_A_BATCH as u64 % RUNS_FOR_ONE_WITH_LINES == 1,
            )?;
            for (mut kernel, outcome) in
                run_kernels(batch, seeds.iter().copied().map(generate).collect())?
            {
                tally.lock().unwrap().add(&outcome);
                let Some(mut failure) = outcome.failure else {
                    continue;
                };
                if shrinks {
                    (kernel, failure) = shrunk(batch, kernel, failure)?;
                }
                let heading = heading(&format!("Seed {}", kernel.seed), &failure);
                report(&format!("{heading}\n{}", kernel.source()));
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers = Vec::from_iter(batches.iter().map(|batch| scope.spawn(|| work(batch))));
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().unwrap())
    })?;
    Ok(tally.into_inner().unwrap())
}

/// Runs regression tests, and reports each failure.
pub fn run_files(batch: &Batch, files: &[PathBuf], mut report: impl FnMut(&str)) -> Result<Tally> {
    let read =
        |file| std::fs::read_to_string(file).with_context(|| format!("cannot read {file:?}"));
    let sources = files.iter().map(read).collect::<Result<Vec<_>>>()?;
    let mut tally = Tally::default();
    for (file, outcome) in files.iter().zip(run_sources(batch, sources)?) {
        tally.add(&outcome);
        if let Some(failure) = &outcome.failure {
            report(&heading(&file.display().to_string(), failure));
        }
    }
    Ok(tally)
}

fn run_sources(batch: &Batch, sources: Vec<String>) -> Result<Vec<Outcome>> {
    let module = |(index, source)| Module {
        name: format!("case{index}"),
        source,
    };
    batch.run(&Vec::from_iter(sources.into_iter().enumerate().map(module)))
}

/// Each kernel comes back with the launch that failed, if one did.
fn run_kernels(batch: &Batch, mut kernels: Vec<Kernel>) -> Result<Vec<(Kernel, Outcome)>> {
    let outcomes = run_sources(batch, kernels.iter().map(Kernel::source).collect())?;
    for (kernel, outcome) in kernels.iter_mut().zip(&outcomes) {
        kernel.launch = outcome
            .failure
            .as_ref()
            .and_then(|failure| failure.launch.clone());
    }
    Ok(kernels.into_iter().zip(outcomes).collect())
}

fn shrunk(batch: &Batch, kernel: Kernel, failure: Failure) -> Result<(Kernel, Failure)> {
    let is_alike = |other: &Failure| other.stage == failure.stage;
    let small = shrink::shrink(kernel.clone(), |kernels| {
        let outcomes = run_kernels(batch, kernels)?.into_iter();
        Ok(outcomes
            .map(|(kernel, outcome)| outcome.failure.filter(is_alike).map(|_| kernel))
            .collect())
    })?;
    Ok(match run_kernels(batch, vec![small])?.pop() {
        Some((
            small,
            Outcome {
                failure: Some(failure),
                ..
            },
        )) => (small, failure),
        // It depends on the threads' timing.
        _ => (kernel, failure),
    })
}

fn heading(title: &str, failure: &Failure) -> String {
    let text = format!("{title} fails. {}", failure.description);
    text.lines().map(|line| format!("// {line}\n")).collect()
}
