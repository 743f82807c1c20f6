//! Times Precast beside PoCL, Intel's OpenCL CPU runtime and a plain Rust loop on rayon.

mod array;
mod check;
mod contest;
mod first_result;
mod fresh;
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
use crate::fresh::{SETS, Set};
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

    /// The rows and sections to run [default: all but the fresh sets]
    #[arg(value_name = "ROW", value_parser = names())]
    selection: Vec<String>,

    /// Be the fresh process that times a peer's first result, or without one Precast's
    #[arg(long, hide = true)]
    first_result: Option<Option<Driver>>,
}

impl Options {
    fn selects(&self, name: &str) -> bool {
        self.selection.is_empty() || self.names(name)
    }

    fn names(&self, name: &str) -> bool {
        self.selection.iter().any(|selected| selected == name)
    }

    fn rows_of(&self, set: &Set) -> Vec<&'static Row> {
        let named = |row: &&Row| self.names(set.name) || self.names(row.name);
        set.rows.iter().filter(named).collect()
    }
}

fn names() -> PossibleValuesParser {
    let mut names: Vec<_> = ROWS.iter().map(|row| row.name).collect();
    names.dedup();
    names.extend([LATENCY, SAFETY]);
    for set in SETS {
        names.push(set.name);
        names.extend(set.rows.iter().map(|row| row.name));
    }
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
    let sets = SETS.iter().filter(|set| !options.rows_of(set).is_empty());
    let sets: Vec<_> = sets.collect();
    let twins = sets
        .iter()
        .fold(SUITE.to_owned(), |source, set| source + set.twins);
    let needs_peers = !rows.is_empty() || !sets.is_empty() || options.selects(LATENCY);
    let contest = set_up(if needs_peers { drivers } else { &[] }, threads, &twins)?;

    let score = run_rows(&contest, "row", &rows)?;
    for set in &sets {
        let score = run_rows(&contest, set.name, &options.rows_of(set))?;
        println!("\n{}: {score}", set.name);
    }
    if options.selects(LATENCY) {
        latency::run(&contest, threads).context(LATENCY)?;
    }
    if options.selects(SAFETY) {
        safety::run(&contest).context(SAFETY)?;
    }
    if !rows.is_empty() {
        println!("\n{score}");
    }
    Ok(())
}

fn set_up(drivers: &[Driver], threads: usize, twins: &str) -> Result<Contest> {
    let peers = drivers
        .iter()
        .map(|&driver| Peer::load(driver, threads, twins));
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

fn run_rows(contest: &Contest, title: &str, rows: &[&Row]) -> Result<Score> {
    if !rows.is_empty() {
        report::print_heading(title, "faster peer");
    }
    let mut score = Score::default();
    for row in rows {
        let times = row.run(contest)?;
        report::print_times(&row.label(), &times, report::faster_peer(&times));
        score.0.extend(report::ratio(&times));
    }
    Ok(score)
}
