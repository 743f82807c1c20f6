//! Times several contestants on one output, interleaved, and keeps each one's best sample.
//!
//! They take turns in short bursts. A burst's first launch warms the caches and wakes the threads
//! for the rest, and a pause before it lets the last contestant's threads stop spinning.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::array::Array;

const PAUSE: Duration = Duration::from_millis(3);
const BURST: Duration = Duration::from_millis(10);
const MIN_SAMPLES_IN_BURST: u32 = 2;

/// Shorter launches are timed in batches, because reading the clock takes tens of nanoseconds.
const MIN_SAMPLE: Duration = Duration::from_micros(3);

/// After these rounds, an entrant that is `HOPELESS` times slower than a teammate drops out.
const QUALIFYING_ROUNDS: u32 = 3;
const HOPELESS: f64 = 1.3;

/// Rounds go on until both are reached.
const MIN_ROUNDS: u32 = 8;
const MIN_DURATION: Duration = Duration::from_secs(2);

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
    pub micros: f64,
}

#[derive(Default)]
pub struct Times(pub Vec<Time>);

impl Times {
    /// The fastest entrant of these teams, if any took part.
    pub fn best_of(&self, teams: &[&str]) -> Option<&Time> {
        let times = self.0.iter().filter(|time| teams.contains(&time.team));
        times.min_by(|a, b| a.micros.total_cmp(&b.micros))
    }

    pub fn micros(&self, team: &str) -> Option<f64> {
        self.best_of(&[team]).map(|time| time.micros)
    }

    fn is_hopeless(&self, time: &Time) -> bool {
        self.micros(time.team)
            .is_some_and(|best| time.micros > HOPELESS * best)
    }
}

pub fn race<T>(entrants: &[Entrant<T>], output: &mut Array<T>) -> Result<Times> {
    let untimed = |entrant: &Entrant<T>| Time {
        team: entrant.team,
        entrant: entrant.name.clone(),
        micros: f64::INFINITY,
    };
    let mut times = Times(entrants.iter().map(untimed).collect());
    let start = Instant::now();
    let mut rounds = 0;
    while rounds < MIN_ROUNDS || start.elapsed() < MIN_DURATION {
        for (i, entrant) in entrants.iter().enumerate() {
            if rounds >= QUALIFYING_ROUNDS && times.is_hopeless(&times.0[i]) {
                continue;
            }
            thread::sleep(PAUSE);
            let micros = burst(&entrant.launch, output).with_context(|| entrant.name.clone())?;
            times.0[i].micros = times.0[i].micros.min(micros);
        }
        rounds += 1;
    }
    Ok(times)
}

/// The best time of one launch, in microseconds.
fn burst<T>(launch: &Launch<T>, output: &mut Array<T>) -> Result<f64> {
    let start = Instant::now();
    let (mut best, mut samples, mut batch) = (f64::INFINITY, 0, 1_u32);
    while samples < MIN_SAMPLES_IN_BURST || start.elapsed() < BURST {
        let sample_start = Instant::now();
        for _ in 0..batch {
            launch(output)?;
        }
        let sample = sample_start.elapsed();
        if sample < MIN_SAMPLE {
            batch *= 2;
        } else {
            best = best.min(micros(sample) / f64::from(batch));
            samples += 1;
        }
    }
    Ok(best)
}

pub fn micros(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e6
}
