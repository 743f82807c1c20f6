//! Runs any range of seeds, or regression tests.

use anyhow::{Context, Result};
use clap::Parser;
use precast_random::{Batch, checkout, generate, run_files, run_seeds};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

/// Compares compiled kernels with the checked device
#[derive(Parser)]
enum Command {
    /// Run the kernels of a range of seeds, and print each that fails as a regression test
    Run {
        /// Such as 0..1000
        #[arg(value_parser = parse_range)]
        seeds: Range<u64>,
        /// Print failing kernels as they were generated
        #[arg(long)]
        no_shrink: bool,
    },
    /// Run regression tests
    Replay { files: Vec<PathBuf> },
    /// Print the kernel of a seed
    Show { seed: u64 },
}

fn parse_range(text: &str) -> Result<Range<u64>> {
    let (start, end) = text
        .split_once("..")
        .context("expected a range, such as 0..1000")?;
    Ok(start.parse()?..end.parse()?)
}

fn main() -> Result<ExitCode> {
    let folder = checkout().join("target/random");
    let batch = || Batch::new(&folder, &folder.join("target"), true);
    let report = |failure: &str| println!("{failure}");
    let tally = match Command::parse() {
        Command::Run { seeds, no_shrink } => run_seeds(&batch()?, seeds, !no_shrink, report)?,
        Command::Replay { files } => run_files(&batch()?, &files, report)?,
        Command::Show { seed } => {
            print!("{}", generate(seed).source());
            return Ok(ExitCode::SUCCESS);
        }
    };
    eprint!("{tally}");
    Ok(u8::from(tally.get("kernels that failed") > 0).into())
}
