//! `cargo precast`: makes kernel crates, and shows what Precast made of them.

mod args;
mod binary;
mod cargo;
mod doctor;
mod kernels;
mod list;
mod new;
mod report;
mod select;
mod show;
mod sources;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use args::Command;

/// Cargo's code for a command that failed.
const FAILURE: u8 = 101;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // If standard error is closed too, the exit code is all that is left.
            writeln!(io::stderr(), "error: {error:#}").ok();
            ExitCode::from(FAILURE)
        }
    }
}

fn run() -> Result<()> {
    let text = match args::parse() {
        Command::New(args) => new::run(&args),
        Command::Doctor => doctor::run(),
        Command::List(args) => list::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Report(args) => report::run(&args),
    }?;
    match io::stdout().write_all(text.as_bytes()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
