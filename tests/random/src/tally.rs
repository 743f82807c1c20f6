//! Counts what a run has covered, and what it has not.

use crate::batch::Outcome;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

#[derive(Default)]
pub struct Tally(BTreeMap<String, usize>);

impl Tally {
    pub fn add(&mut self, outcome: &Outcome) {
        let mut count =
            |what: &str, holds: bool| *self.0.entry(what.into()).or_default() += usize::from(holds);
        count("kernels", true);
        count("kernels that failed", outcome.failure.is_some());
        let has_results = outcome.launches.iter().any(|end| end == "succeeded");
        count("kernels with a launch that succeeded", has_results);
        for end in &outcome.launches {
            count("launches", !end.contains("emulator"));
            count(&format!("launches that {end}"), true);
        }
        let Some(kernel) = &outcome.compiled else {
            return;
        };
        count(
            "kernels with checks proved away",
            kernel.interior_checks < kernel.checks,
        );
        let has_regions = kernel
            .variants
            .iter()
            .any(|variant| variant.regions.len() > 1);
        count("kernels cut at barriers", has_regions);
        for variant in &kernel.variants {
            count(
                &format!("kernels vectorised for {}", variant.name),
                variant.vectorised,
            );
        }
    }

    pub fn get(&self, what: &str) -> usize {
        self.0.get(what).copied().unwrap_or(0)
    }
}

impl Display for Tally {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|(what, count)| writeln!(out, "{count:8} {what}"))
    }
}
