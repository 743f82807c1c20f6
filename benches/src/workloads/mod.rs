//! The workloads of KernelAbstractions.jl's benchmarks, small and large. Outside the score.

mod groups;
pub mod interfaces;
mod maps;
mod volume;

use anyhow::{Context, Result};

use crate::contest::Contest;
use crate::timing::Times;

/// OpenCL C, which uses the suite's macros.
pub const TWINS: &str = include_str!("../../workloads/twins.cl");

/// The name of each section, and its rows.
pub const SECTIONS: [(&str, Rows); 2] = [
    ("workloads", || {
        maps::all().into_iter().chain(groups::all()).collect()
    }),
    ("volume_terms", volume::all),
];

type Rows = fn() -> Vec<Workload>;

pub struct Workload {
    pub label: String,
    run: Box<Run>,
}

type Run = dyn Fn(&Contest) -> Result<Times>;

impl Workload {
    pub fn run(&self, contest: &Contest) -> Result<Times> {
        (self.run)(contest).with_context(|| self.label.clone())
    }
}

/// A row for each size.
fn sized(
    name: &str,
    sizes: &[usize],
    run: impl Fn(&Contest, usize) -> Result<Times> + Copy + 'static,
) -> Vec<Workload> {
    let row = |&size: &usize| Workload {
        label: format!("{name} {size}"),
        run: Box::new(move |contest| run(contest, size)),
    };
    sizes.iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_interface_agrees_with_plain_rust() {
        let contest = Contest::untimed();
        let rows = SECTIONS.iter().flat_map(|(_, rows)| rows());
        let failures: Vec<_> = rows.filter_map(|row| row.run(&contest).err()).collect();
        assert!(failures.is_empty(), "{failures:#?}");
    }
}
