//! Times Precast beside PoCL, Intel's OpenCL CPU runtime and a plain Rust loop on rayon.

mod array;
mod check;
mod contest;
mod first_result;
mod latency;
mod peers;
mod report;
mod rows;
mod safety;
mod timing;
mod twin;

use std::num::NonZeroUsize;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use precast::Device;

use crate::contest::Contest;
use crate::peers::{Driver, Peer, SUITE};
use crate::report::Score;
use crate::rows::{ROWS, Row};

const LATENCY: &str = "latency";
const SAFETY: &str = "safety";

/// Times Precast beside PoCL, Intel's OpenCL CPU runtime and a plain Rust loop on rayon.
///
/// A row's ratio is the faster peer's time over Precast's. The score is the geometric mean of the
/// ratios, each capped at 8. Install the peers with: eval "$(benches/peers)"
#[derive(Parser)]
struct Options {
    /// The threads that every contestant gets [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// The rows and sections to run [default: all]
    #[arg(value_name = "ROW", value_parser = names())]
    selection: Vec<String>,

    /// Be the fresh process that times a peer's first result, or without one Precast's
    #[arg(long, hide = true)]
    first_result: Option<Option<Driver>>,
}

impl Options {
    fn selects(&self, name: &str) -> bool {
        self.selection.is_empty() || self.selection.iter().any(|selected| selected == name)
    }
}

fn names() -> PossibleValuesParser {
    let mut names: Vec<_> = ROWS.iter().map(|row| row.name).collect();
    names.dedup();
    names.extend([LATENCY, SAFETY]);
    names.into()
}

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
        None => run(&options, drivers, threads),
    }
}

fn run(options: &Options, drivers: &[Driver], threads: usize) -> Result<()> {
    let rows: Vec<_> = ROWS
        .iter()
        .filter(|row| options.selects(row.name))
        .collect();
    let needs_peers = !rows.is_empty() || options.selects(LATENCY);
    let contest = set_up(if needs_peers { drivers } else { &[] }, threads)?;

    let score = run_rows(&contest, &rows)?;
    if options.selects(LATENCY) {
        latency::run(&contest, threads).context(LATENCY)?;
    }
    if options.selects(SAFETY) {
        safety::run(&contest).context(SAFETY)?;
    }
    println!("\n{score}");
    Ok(())
}

fn set_up(drivers: &[Driver], threads: usize) -> Result<Contest> {
    let peers = drivers
        .iter()
        .map(|&driver| Peer::load(driver, threads, SUITE));
    let peers = peers.collect::<Result<Vec<_>>>()?;
    // The caller works too, as it does in Precast's pool.
    let rayon = rayon::ThreadPoolBuilder::new().num_threads(threads);
    rayon.use_current_thread().build_global()?;
    let device = Device::cpu_with_threads(threads);

    println!("threads: {}; times in microseconds", device.threads());
    println!("Precast: {}", device.variant().unwrap_or("no variant"));
    for Peer { driver, device, .. } in &peers {
        let (version, name) = (device.driver_version()?, device.name()?);
        println!("{}: {version} on {}", driver.name(), name.trim());
    }
    Ok(Contest {
        device,
        peers,
        timed: true,
    })
}

fn run_rows(contest: &Contest, rows: &[&Row]) -> Result<Score> {
    if !rows.is_empty() {
        report::print_heading("row", "faster peer");
    }
    let mut score = Score::default();
    for row in rows {
        let times = row.run(contest)?;
        report::print_times(&row.label(), &times, report::faster_peer(&times));
        score.0.extend(report::ratio(&times));
    }
    Ok(score)
}
