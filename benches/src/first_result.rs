//! The time from the start of `main` to a first kernel's result, in fresh copies of this program.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use precast::Device;

use crate::array::Array;
use crate::check::Tolerance;
use crate::contest::{Contest, PRECAST};
use crate::latency::SAXPY_LEN;
use crate::peers::{Driver, Peer, SUITE, VENDORS_VARIABLE};
use crate::timing::{Sampling, Time, Times, micros};
use crate::twin::Twin;

const WARM_STARTS_AFTER_EACH: usize = 3;

pub struct FirstResult {
    /// With an empty kernel cache. Only PoCL keeps one.
    pub cold: Times,
    pub warm: Times,
}

pub fn measure(contest: &Contest, sampling: Sampling) -> Result<FirstResult> {
    let threads = contest.device.threads();
    let peers = contest.peers.iter().map(|peer| Some(peer.driver));
    let contestants: Vec<_> = peers.chain([None]).collect();
    let untimed =
        |&peer: &Option<Driver>| Time::new(peer.map_or(PRECAST, Driver::team), name(peer));
    let mut cold: Vec<_> = contestants.iter().map(untimed).collect();
    let mut warm = cold.clone();
    for _ in 0..sampling.cold_starts {
        for (i, &peer) in contestants.iter().enumerate() {
            let cache = tempfile::tempdir().context("can't make a folder for a kernel cache")?;
            cold[i]
                .rounds
                .push(start_child(peer, threads, cache.path())?);
            for _ in 0..WARM_STARTS_AFTER_EACH {
                warm[i]
                    .rounds
                    .push(start_child(peer, threads, cache.path())?);
            }
        }
    }
    Ok(FirstResult {
        cold: Times(cold),
        warm: Times(warm),
    })
}

fn name(peer: Option<Driver>) -> &'static str {
    peer.map_or(PRECAST, Driver::name)
}

/// Times the peer, or Precast if there is none.
fn start_child(peer: Option<Driver>, threads: usize, cache: &Path) -> Result<f64> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["--threads", &threads.to_string(), "--first-result"]);
    if let Some(driver) = peer {
        let value = driver.to_possible_value().expect("no driver is skipped");
        command.arg(value.get_name());
        // A peer must not pay for loading the other.
        command.env(VENDORS_VARIABLE, driver.icd_file()?);
        command.env("POCL_CACHE_DIR", cache);
    }
    let name = name(peer);
    let output = command.output().context("can't start a fresh process")?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{name}: {}\n{errors}",
        output.status
    );
    let printed = String::from_utf8_lossy(&output.stdout);
    let micros = printed.trim().parse();
    micros.with_context(|| format!("{name} printed {printed:?} and not a time"))
}

/// The fresh process: runs one small saxpy, checks it, and prints the microseconds since `start`.
pub fn run_child(start: Instant, peer: Option<Driver>, threads: usize) -> Result<()> {
    let a = 2.0_f32;
    let x = Array::from_fn(SAXPY_LEN, |i| i as f32);
    let mut y = Array::from_fn(SAXPY_LEN, |_| 1.0_f32);
    // Each arm reads the clock before it drops its device.
    let elapsed = match peer {
        None => {
            let device = Device::cpu_with_threads(threads);
            kernels::saxpy(&device, SAXPY_LEN, a, &x[..], &mut y[..])?;
            start.elapsed()
        }
        Some(driver) => {
            let peer = Peer::load(driver, threads, &saxpy_source())?;
            let twin = Twin::new("saxpy", &[SAXPY_LEN]).input(&x).value(a);
            let call = twin.bind(&peer, &y)?;
            call.launch(None, &mut y)?;
            start.elapsed()
        }
    };
    let expected: Vec<_> = x.iter().map(|x| a * x + 1.0).collect();
    Tolerance::Exact.check(&y, &expected)?;
    println!("{}", micros(elapsed));
    Ok(())
}

/// The suite's macros and saxpy, so that a peer compiles no kernel that it doesn't run.
fn saxpy_source() -> String {
    let mut paragraphs = SUITE.split("\n\n");
    let macros = paragraphs.next();
    let saxpy = paragraphs.find(|text| text.contains("kernel void saxpy("));
    let (macros, saxpy) = macros.zip(saxpy).expect("the suite has a saxpy");
    format!("{macros}\n{saxpy}")
}
