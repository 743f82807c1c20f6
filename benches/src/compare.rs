//! Finds the changes since a saved run that noise doesn't explain.

use std::fmt;

use anyhow::{Result, ensure};

use crate::contest::PRECAST;
use crate::record::{Kind, Measurement, Run, Section, Setup};
use crate::report::{LABEL_WIDTH, describe, number};

/// A change in Precast's time is unusual when it exceeds both its floor and a multiple of the noise.
const FLOOR: f64 = 0.03;
const LATENCY_FLOOR: f64 = 0.05;
const TIMES_THE_NOISE: f64 = 3.0;

pub struct Comparison<'a> {
    changes: Vec<Change<'a>>,
    /// The rows that the saved run lacks.
    unmatched: Vec<&'a str>,
}

struct Change<'a> {
    section: &'a Section,
    old: &'a Measurement,
    new: &'a Measurement,
}

/// Times from different setups say nothing about the code.
pub fn check_setup(old: &Setup, new: &Setup) -> Result<()> {
    let (old, new) = (describe(old), describe(new));
    ensure!(
        old == new,
        "can't compare: the saved run is from {old}, and this one from {new}"
    );
    Ok(())
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a Run, new: &'a Run) -> Result<Self> {
        check_setup(&old.setup, &new.setup)?;
        let (mut changes, mut unmatched) = (Vec::new(), Vec::new());
        for section in &new.sections {
            let before = old.sections.iter().find(|old| old.name == section.name);
            for new in &section.rows {
                match before.and_then(|old| old.rows.iter().find(|old| old.label == new.label)) {
                    Some(old) => changes.push(Change { section, old, new }),
                    None => unmatched.push(new.label.as_str()),
                }
            }
        }
        ensure!(
            !changes.is_empty(),
            "the saved run has none of this run's rows"
        );
        Ok(Self { changes, unmatched })
    }
}

impl Change<'_> {
    fn micros(&self) -> [f64; 2] {
        [self.old, self.new].map(|row| row.micros[PRECAST])
    }

    /// Positive if it has become slower.
    fn fraction(&self) -> f64 {
        let [old, new] = self.micros();
        new / old - 1.0
    }

    /// Either run's noise can make a difference, so the greater counts.
    fn noise(&self) -> f64 {
        self.old.noise.max(self.new.noise)
    }

    fn flags(&self) -> Vec<&'static str> {
        let floor = match self.section.kind {
            Kind::Latency => LATENCY_FLOOR,
            _ => FLOOR,
        };
        let limit = floor.max(TIMES_THE_NOISE * self.noise());
        let starts_to_allocate = matches!(
            (self.old.allocations, self.new.allocations),
            (Some(0), Some(1..))
        );
        let flags = [
            (self.fraction() > limit, "SLOWER"),
            (self.fraction() < -limit, "FASTER"),
            (starts_to_allocate, "STARTS TO ALLOCATE"),
        ];
        flags
            .into_iter()
            .filter_map(|(raised, flag)| raised.then_some(flag))
            .collect()
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = ["saved", "now", "change", "noise"].map(|heading| format!("{heading:>10}"));
        let mut last_section = None;
        for change in &self.changes {
            if last_section.replace(&change.section.name) != Some(&change.section.name) {
                let title = format!("{}, compared", change.section.name);
                writeln!(f, "\n{title:<LABEL_WIDTH$}{}", headings.concat())?;
            }
            let [old, new] = change.micros().map(|micros| number(Some(micros)));
            let line = format!(
                "{:<LABEL_WIDTH$}{old:>10}{new:>10}{:>+9.1}%{:>9.1}%  {}",
                change.new.label,
                100.0 * change.fraction(),
                100.0 * change.noise(),
                change.flags().join(", "),
            );
            writeln!(f, "{}", line.trim_end())?;
        }
        writeln!(f)?;
        if !self.unmatched.is_empty() {
            writeln!(f, "not in the saved run: {}", self.unmatched.join(", "))?;
        }
        let unusual = self
            .changes
            .iter()
            .filter(|change| !change.flags().is_empty());
        write!(
            f,
            "unusual changes: {} of {} rows",
            unusual.count(),
            self.changes.len()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::tests::{measurement, run};

    fn row(micros: f64, noise: f64) -> Measurement {
        Measurement {
            noise,
            ..measurement("row", &[(PRECAST, micros)])
        }
    }

    fn flags(kind: Kind, old: Measurement, new: Measurement) -> String {
        let (old, new) = (run(kind, vec![old]), run(kind, vec![new]));
        Comparison::new(&old, &new).unwrap().changes[0]
            .flags()
            .join(", ")
    }

    #[test]
    fn a_change_must_exceed_the_floor_of_its_kind() {
        for (kind, micros, expected) in [
            (Kind::Suite, 102.9, ""),
            (Kind::Suite, 103.1, "SLOWER"),
            (Kind::Suite, 97.1, ""),
            (Kind::Suite, 96.9, "FASTER"),
            (Kind::Latency, 104.9, ""),
            (Kind::Latency, 105.1, "SLOWER"),
        ] {
            let flags = flags(kind, row(100.0, 0.001), row(micros, 0.001));
            assert_eq!(flags, expected, "{kind:?} {micros}");
        }
    }

    #[test]
    fn a_change_must_exceed_three_times_the_noise_of_either_run() {
        for (old, new) in [(0.04, 0.0), (0.0, 0.04)] {
            assert_eq!(flags(Kind::Suite, row(100.0, old), row(111.0, new)), "");
            assert_eq!(
                flags(Kind::Suite, row(100.0, old), row(113.0, new)),
                "SLOWER"
            );
        }
    }

    #[test]
    fn only_a_launch_that_starts_to_allocate_is_flagged() {
        let allocating = |allocations| Measurement {
            allocations,
            ..row(100.0, 0.5)
        };
        for (old, new, expected) in [
            (Some(0), Some(1), "STARTS TO ALLOCATE"),
            (Some(0), Some(0), ""),
            (Some(2), Some(2), ""),
            (None, Some(1), ""),
        ] {
            assert_eq!(
                flags(Kind::Suite, allocating(old), allocating(new)),
                expected
            );
        }
    }

    #[test]
    fn rows_are_matched_by_label() {
        let named = |label, micros| measurement(label, &[(PRECAST, micros)]);
        let old = run(Kind::Suite, vec![named("a", 1.0), named("b", 5.0)]);
        let new = run(Kind::Suite, vec![named("b", 5.0), named("c", 9.0)]);
        let text = Comparison::new(&old, &new).unwrap().to_string();
        assert!(
            text.ends_with("not in the saved run: c\nunusual changes: 0 of 1 rows"),
            "{text}"
        );
    }

    #[test]
    fn runs_that_do_not_match_are_refused() {
        let old = run(Kind::Suite, vec![row(1.0, 0.0)]);
        let mut new = run(Kind::Suite, vec![measurement("other", &[(PRECAST, 1.0)])]);
        let error = |new: &Run| Comparison::new(&old, new).err().unwrap().to_string();
        assert!(error(&new).contains("none of this run's rows"));
        new.setup.threads = 1;
        assert!(error(&new).contains("this one from Zen 3 (x86-64-v3), 1 thread"));
    }
}
