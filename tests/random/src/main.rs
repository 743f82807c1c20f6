//! Runs any range of seeds, or regression tests.

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use precast_random::{Avx512, Batch, Settings, checkout, generate, run_files, run_seeds};
use std::num::NonZero;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

/// Compares compiled kernels with the checked device
#[derive(Parser)]
#[command(args_override_self = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// What becomes of x86-64-v4, if this processor cannot run it
    #[arg(long, global = true, value_enum, default_value = "skip")]
    avx512: Avx512,
    /// Where to build, in place of target/random
    #[arg(long, global = true)]
    folder: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the kernels of a range of seeds, and print each that fails as a regression test
    Run {
        /// Such as 0..1000
        #[arg(value_parser = parse_range)]
        seeds: Range<u64>,
        /// Print failing kernels as they were generated
        #[arg(long)]
        no_shrink: bool,
        /// How many batches of kernels are in work at once. Each builds the compiler for itself
        #[arg(long, default_value = "2")]
        batches: NonZero<usize>,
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
    let Arguments {
        command,
        avx512,
        folder,
    } = Arguments::parse();
    let folder = folder.unwrap_or_else(|| checkout().join("target/random"));
    let batch = |index: usize| {
        let folder = folder.join(index.to_string());
        Batch::new(
            &folder,
            &folder.join("target"),
            Settings {
                optimised: true,
                avx512,
            },
        )
    };
    let report = |failure: &str| println!("{failure}");
    let tally = match command {
        Command::Run {
            seeds,
            no_shrink,
            batches,
        } => {
            let batches = (0..batches.get()).map(batch).collect::<Result<Vec<_>>>()?;
            run_seeds(&batches, seeds, !no_shrink, report)?
        }
        Command::Replay { files } => run_files(&batch(0)?, &files, report)?,
        Command::Show { seed } => {
            print!("{}", generate(seed).source());
            return Ok(ExitCode::SUCCESS);
        }
    };
    eprint!("{tally}");
    Ok(u8::from(tally.get("kernels that failed") > 0).into())
}
