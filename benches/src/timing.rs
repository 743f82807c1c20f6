//! Times several contestants on one output, interleaved, and keeps each one's best sample.
//!
//! They take turns in short bursts. A burst's first launch warms the caches and wakes the threads
//! for the rest, and a pause before it lets the last contestant's threads stop spinning.

use std::alloc::System;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::array::Array;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const PAUSE: Duration = Duration::from_millis(3);
const BURST: Duration = Duration::from_millis(10);
const MIN_SAMPLES_IN_BURST: u32 = 2;

/// Shorter launches are timed in batches, because reading the clock takes tens of nanoseconds.
const MIN_SAMPLE: Duration = Duration::from_micros(3);

/// An entrant that is this much slower than a teammate after the qualifying rounds drops out.
const HOPELESS: f64 = 1.3;

/// The noise is estimated as if the rounds had been this many separate runs.
const STRETCHES: usize = 4;

#[derive(Clone, Copy)]
pub struct Sampling {
    qualifying_rounds: u32,
    /// Rounds go on until both are reached.
    min_rounds: u32,
    min_duration: Duration,
    /// For the time to a first result.
    pub cold_starts: usize,
}

impl Sampling {
    pub const THOROUGH: Self = Self {
        qualifying_rounds: 3,
        min_rounds: 8,
        min_duration: Duration::from_secs(2),
        cold_starts: 3,
    };
    pub const QUICK: Self = Self {
        qualifying_rounds: 1,
        min_rounds: 4,
        min_duration: Duration::from_millis(200),
        cold_starts: 2,
    };
}

/// One launch, which has finished when it returns.
pub type Launch<'a, T> = Box<dyn Fn(&mut Array<T>) -> Result<()> + 'a>;

/// One way to compute the output. A team's entrants differ in driver or group shape.
pub struct Entrant<'a, T> {
    pub team: &'static str,
    pub name: String,
    pub launch: Launch<'a, T>,
}

impl<'a, T> Entrant<'a, T> {
    /// The only entrant of its team.
    pub fn solo(team: &'static str, launch: impl Fn(&mut Array<T>) -> Result<()> + 'a) -> Self {
        Self {
            team,
            name: team.to_owned(),
            launch: Box::new(launch),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Time {
    pub team: &'static str,
    pub entrant: String,
    /// Each round's best, in microseconds.
    pub rounds: Vec<f64>,
    /// Those of a warm launch, on all threads, where they were counted.
    pub allocations: Option<usize>,
}

impl Time {
    pub fn new(team: &'static str, entrant: &str) -> Self {
        Self {
            team,
            entrant: entrant.to_owned(),
            rounds: Vec::new(),
            allocations: None,
        }
    }

    pub fn micros(&self) -> f64 {
        least(&self.rounds)
    }

    /// How much the time would vary from run to run, as a fraction of it: the standard deviation
    /// of the minima of consecutive stretches of rounds.
    pub fn noise(&self) -> f64 {
        let (rounds, count) = (self.rounds.len(), self.rounds.len().min(STRETCHES));
        if count < 2 {
            return 0.0;
        }
        let stretch = |i| &self.rounds[i * rounds / count..(i + 1) * rounds / count];
        let minima = (0..count).map(|i| least(stretch(i)));
        let mean = minima.clone().sum::<f64>() / count as f64;
        let squares: f64 = minima.map(|minimum| (minimum - mean).powi(2)).sum();
        (squares / (count - 1) as f64).sqrt() / mean
    }
}

fn least(times: &[f64]) -> f64 {
    times.iter().copied().fold(f64::INFINITY, f64::min)
}

#[derive(Default)]
pub struct Times(pub Vec<Time>);

impl Times {
    /// The fastest entrant of these teams, if any took part.
    pub fn best_of(&self, teams: &[&str]) -> Option<&Time> {
        let times = self.0.iter().filter(|time| teams.contains(&time.team));
        times.min_by(|a, b| a.micros().total_cmp(&b.micros()))
    }

    fn is_hopeless(&self, time: &Time) -> bool {
        self.best_of(&[time.team])
            .is_some_and(|best| time.micros() > HOPELESS * best.micros())
    }
}

pub fn race<T>(
    entrants: &[Entrant<T>],
    output: &mut Array<T>,
    sampling: Sampling,
) -> Result<Times> {
    let untimed = |entrant: &Entrant<T>| Time::new(entrant.team, &entrant.name);
    let mut times = Times(entrants.iter().map(untimed).collect());
    let start = Instant::now();
    let mut rounds = 0;
    while rounds < sampling.min_rounds || start.elapsed() < sampling.min_duration {
        for (i, entrant) in entrants.iter().enumerate() {
            if rounds >= sampling.qualifying_rounds && times.is_hopeless(&times.0[i]) {
                continue;
            }
            thread::sleep(PAUSE);
            burst(&entrant.launch, output, &mut times.0[i])
                .with_context(|| entrant.name.clone())?;
        }
        rounds += 1;
    }
    Ok(times)
}

/// Adds a round to `time`.
fn burst<T>(launch: &Launch<T>, output: &mut Array<T>, time: &mut Time) -> Result<()> {
    let start = Instant::now();
    let (mut best, mut samples, mut batch) = (f64::INFINITY, 0, 1_usize);
    while samples < MIN_SAMPLES_IN_BURST || start.elapsed() < BURST {
        let heap = Region::new(ALLOCATOR);
        let sample_start = Instant::now();
        for _ in 0..batch {
            launch(output)?;
        }
        let sample = sample_start.elapsed();
        let heap = heap.change();
        if sample < MIN_SAMPLE {
            batch *= 2;
            continue;
        }
        best = best.min(micros(sample) / batch as f64);
        samples += 1;
        // The fewest leaves out what a cold launch sets up, and what other pools' threads do.
        let allocations = (heap.allocations + heap.reallocations).div_ceil(batch);
        time.allocations = Some(allocations.min(time.allocations.unwrap_or(usize::MAX)));
    }
    time.rounds.push(best);
    Ok(())
}

pub fn micros(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e6
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;
    use crate::array::unwritten;

    fn noise(rounds: &[f64]) -> f64 {
        let rounds = rounds.to_vec();
        Time {
            rounds,
            ..Time::new("team", "entrant")
        }
        .noise()
    }

    #[test]
    fn noise_is_the_spread_of_the_stretches_minima() {
        assert_eq!(
            noise(&[10.0, 50.0, 90.0, 10.0, 10.0, 11.0, 12.0, 10.0]),
            0.0
        );
        assert_eq!(noise(&[9.0, 10.0, 11.0]), 0.1);
        assert_eq!(noise(&[9.0]), 0.0);
    }

    #[test]
    fn a_launch_that_allocates_is_told_from_one_that_does_not() -> Result<()> {
        let entrants = [
            Entrant::solo("frugal", |output: &mut Array<u32>| {
                black_box(output);
                Ok(())
            }),
            Entrant::solo("lavish", |output: &mut Array<u32>| {
                black_box(output.to_vec());
                Ok(())
            }),
        ];
        let times = race(&entrants, &mut unwritten(4), Sampling::QUICK)?;
        let counts: Vec<_> = times.0.iter().map(|time| time.allocations).collect();
        assert_eq!(counts, [Some(0), Some(1)]);
        Ok(())
    }
}
