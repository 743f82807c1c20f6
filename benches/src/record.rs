//! A run's results, as they are saved in JSON.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::contest::{CRATES, PLAIN_RUST, PRECAST, REFERENCE, UNCHECKED};
use crate::peers::PEERS;
use crate::timing::Times;
use crate::workloads::interfaces::{BUFFERS, NDARRAY};

/// It goes up when a field changes its meaning.
const FORMAT: u32 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    format: u32,
    pub setup: Setup,
    pub sections: Vec<Section>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub processor: String,
    pub variant: String,
    pub threads: usize,
    /// Their names and versions.
    pub peers: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub name: String,
    pub kind: Kind,
    pub rows: Vec<Measurement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The rows of the score.
    Suite,
    Fresh,
    /// Whole programs, beside ISPC.
    Programs,
    /// Natural kernels, beside their references.
    Cliffs,
    /// Algorithms and launches through slices and buffers, beside plain Rust and other crates.
    Algorithms,
    Latency,
    Safety,
    Padding,
    /// SPIR-V, beside twins on the same driver.
    Offload,
    /// Precast's time is that through slices, and the other interfaces have theirs.
    Interfaces,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub label: String,
    /// Each team's best time.
    pub micros: BTreeMap<String, f64>,
    /// That of Precast's time, as a fraction of it.
    pub noise: f64,
    /// Those of a warm launch by Precast, where they were counted.
    pub allocations: Option<usize>,
    pub note: String,
}

impl Measurement {
    /// Its note names the faster peer's driver and group shape, ISPC's target, or the fastest crate.
    pub fn new(label: impl Into<String>, times: &Times) -> Self {
        let best = times
            .0
            .iter()
            .filter_map(|time| times.best_of(&[time.team]));
        let precast = times.best_of(&[PRECAST]);
        let peer = times
            .best_of(&PEERS)
            .or(times.best_of(&[CRATES]))
            .map(|time| time.entrant.clone());
        Self {
            label: label.into(),
            micros: best
                .map(|time| (time.team.to_owned(), time.micros()))
                .collect(),
            noise: precast.map_or(0.0, |time| time.noise()),
            allocations: precast.and_then(|time| time.allocations),
            note: peer.unwrap_or_default(),
        }
    }

    pub fn time(&self, team: &str) -> Option<f64> {
        self.micros.get(team).copied()
    }

    pub fn faster_peer_time(&self) -> Option<f64> {
        let peers = PEERS.iter().filter_map(|peer| self.time(peer));
        peers.reduce(f64::min)
    }

    /// The faster peer's or the reference's time over Precast's, through the slowest interface that
    /// was timed.
    pub fn ratio(&self) -> Option<f64> {
        self.ratio_to(self.faster_peer_time().or(self.time(REFERENCE)))
    }

    /// The same for any rival's time.
    pub fn ratio_to(&self, rival: Option<f64>) -> Option<f64> {
        let own = [PRECAST, BUFFERS, NDARRAY]
            .into_iter()
            .filter_map(|team| self.time(team));
        Some(rival? / own.reduce(f64::max)?)
    }

    /// The plain Rust loop's time over Precast's.
    pub fn ratio_to_rust(&self) -> Option<f64> {
        Some(self.time(PLAIN_RUST)? / self.time(PRECAST)?)
    }

    /// The safe kernel's time over that with `get_unchecked`.
    pub fn cost_of_safety(&self) -> Option<f64> {
        Some(self.time(PRECAST)? / self.time(UNCHECKED)?)
    }
}

impl Run {
    pub fn new(setup: Setup, sections: Vec<Section>) -> Self {
        Self {
            format: FORMAT,
            setup,
            sections,
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self)? + "\n";
        fs::write(path, json).with_context(|| format!("can't write {}", path.display()))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let name = path.display();
        let json = fs::read_to_string(path).with_context(|| format!("can't read {name}"))?;
        Self::parse(&json).with_context(|| format!("{name} is not a run that --save wrote"))
    }

    fn parse(json: &str) -> Result<Self> {
        // Another format may lack any other field, so its number is read first.
        #[derive(Deserialize)]
        #[serde(expecting = "a run")]
        struct Header {
            format: u32,
        }
        let Header { format } = serde_json::from_str(json)?;
        ensure!(
            format == FORMAT,
            "it has format {format}, and this program reads {FORMAT}"
        );

        let run: Self = serde_json::from_str(json)?;
        for row in run.sections.iter().flat_map(|section| &section.rows) {
            let label = &row.label;
            ensure!(
                row.time(PRECAST).is_some(),
                "{label} has no time for Precast"
            );
            ensure!(
                row.micros.values().all(|&time| time > 0.0),
                "{label} has a time that isn't positive"
            );
            ensure!(row.noise >= 0.0, "{label} has negative noise");
        }
        Ok(run)
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::peers::{INTEL, POCL};
    use crate::timing::Time;

    pub fn measurement(label: &str, times: &[(&'static str, f64)]) -> Measurement {
        let time = |&(team, micros): &(&'static str, f64)| Time {
            rounds: vec![micros],
            allocations: Some(0),
            ..Time::new(team, team)
        };
        Measurement::new(label, &Times(times.iter().map(time).collect()))
    }

    pub fn run(kind: Kind, rows: Vec<Measurement>) -> Run {
        let setup = Setup {
            processor: "Zen 3".to_owned(),
            variant: "x86-64-v3".to_owned(),
            threads: 2,
            peers: Vec::new(),
        };
        let name = "section".to_owned();
        Run::new(setup, vec![Section { name, kind, rows }])
    }

    #[test]
    fn the_ratio_takes_the_best_entrant_of_either_peer() {
        let times = [
            (POCL, 9.0),
            (POCL, 6.0),
            (INTEL, 7.0),
            (PLAIN_RUST, 1.0),
            (PRECAST, 2.0),
        ];
        let row = measurement("row", &times);
        assert_eq!((row.ratio(), row.ratio_to_rust()), (Some(3.0), Some(0.5)));
    }

    #[test]
    fn a_saved_run_loads_again() -> Result<()> {
        let run = run(Kind::Suite, vec![measurement("row", &[(PRECAST, 2.5)])]);
        let file = tempfile::NamedTempFile::new()?;
        run.save(file.path())?;
        assert_eq!(Run::load(file.path())?, run);
        Ok(())
    }

    #[test]
    fn a_bad_file_says_what_is_wrong() -> Result<()> {
        let saved =
            |times| serde_json::to_string(&run(Kind::Suite, vec![measurement("row", times)]));
        for (json, complaint) in [
            ("saxpy 7.1", "expected value"),
            (r#"{"format": 9}"#, "it has format 9"),
            (r#"{"format": 1}"#, "missing field `setup`"),
            (&saved(&[(POCL, 1.0)])?, "row has no time for Precast"),
            (&saved(&[(PRECAST, 0.0)])?, "isn't positive"),
        ] {
            let error = Run::parse(json).unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
        }
        Ok(())
    }
}
