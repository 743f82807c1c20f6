//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Parser;
use clap::builder::PossibleValuesParser;

use crate::peers::Driver;
use crate::row::{Row, Set};
use crate::timing::Sampling;
use crate::{algorithms, cliffs, fresh, programs, suite, workloads};

pub const SUITE_ROWS: &str = "suite";
pub const LATENCY: &str = "latency";
pub const SAFETY: &str = "safety";
pub const PADDING: &str = "padding";

/// Times Precast beside PoCL, Intel's OpenCL CPU runtime, ISPC and a plain Rust loop on rayon.
///
/// A row's ratio is the faster peer's time over Precast's. The score is the geometric mean of the
/// suite's ratios, each capped at 8. Install the peers with: eval "$(benches/peers)"
#[derive(Parser)]
pub struct Options {
    /// The rows and sections to run [default: the suite, latency, safety and padding]
    #[arg(value_name = "ROW", value_parser = names())]
    pub selection: Vec<String>,

    /// Of `workloads`, `volume_terms`, `cliffs` and `algorithms`, run only the rows whose labels hold each such TEXT
    #[arg(long, value_name = "TEXT")]
    matching: Vec<String>,

    /// The threads that every contestant gets [default: all]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// Time Precast and plain Rust only, without OpenCL or ISPC
    #[arg(long, conflicts_with = "chart")]
    pub no_peers: bool,

    /// Time Precast's SPIR-V beside the twin on each peer, and not its native code. It needs the
    /// `opencl` feature
    #[arg(long, conflicts_with_all = ["no_peers", "load"])]
    pub spirv: bool,

    /// Build the named rows under each plan that the compiler could choose, and compare its choice with the best
    #[arg(long, requires = "selection", conflicts_with_all = ["threads", "spirv", "save", "load", "compare", "chart"])]
    pub plans: bool,

    /// Sample each row for about a tenth of the time
    #[arg(long)]
    pub quick: bool,

    /// Write the run to FILE as JSON
    #[arg(long, value_name = "FILE", value_parser = output_file)]
    pub save: Option<PathBuf>,

    /// Take the run from FILE instead of measuring
    #[arg(long, value_name = "FILE", conflicts_with_all = ["selection", "threads", "no_peers", "quick", "save"])]
    pub load: Option<PathBuf>,

    /// Flag unusual changes since the run in FILE
    ///
    /// A change in Precast's time is unusual when it exceeds both 3% (5% for latency) and three
    /// times the row's noise. So is a launch that starts to allocate.
    #[arg(long, value_name = "FILE")]
    pub compare: Option<PathBuf>,

    /// Write a bar chart of the ratios to FILE as SVG
    #[arg(long, value_name = "FILE", value_parser = output_file)]
    pub chart: Option<PathBuf>,

    /// Print the loaded run as Markdown
    #[arg(long, requires = "load", conflicts_with_all = ["compare", "selection", "threads", "no_peers", "quick", "save"])]
    pub markdown: bool,

    /// Be the fresh process that times a peer's first result, or without one Precast's
    #[arg(long, hide = true)]
    pub first_result: Option<Option<Driver>>,
}

impl Options {
    /// Whether a section that runs by default is wanted.
    pub fn selects(&self, section: &str) -> bool {
        self.selection.is_empty() || self.names(section)
    }

    pub fn sampling(&self) -> Sampling {
        if self.quick {
            Sampling::QUICK
        } else {
            Sampling::THOROUGH
        }
    }

    pub fn suite_rows(&self) -> Vec<Row> {
        self.pick(suite::rows(), self.selects(SUITE_ROWS))
    }

    pub fn rows_of(&self, set: &Set) -> Vec<Row> {
        self.pick((set.rows)(), self.names(set.name))
    }

    /// Each set of workloads that is wanted, and its rows.
    pub fn workloads(&self) -> Vec<(&'static Set, Vec<Row>)> {
        let sets = workloads::SETS.iter().filter(|set| self.names(set.name));
        sets.map(|set| (set, self.matching_rows(set))).collect()
    }

    /// None unless the set is named.
    pub fn matching_rows(&self, set: &Set) -> Vec<Row> {
        let matches = |row: &Row| self.matching.iter().all(|text| row.label().contains(text));
        let mut rows = (set.rows)();
        rows.retain(|row| self.names(set.name) && matches(row));
        rows
    }

    fn pick(&self, mut rows: Vec<Row>, all: bool) -> Vec<Row> {
        rows.retain(|row| all || self.names(row.name));
        rows
    }

    fn names(&self, name: &str) -> bool {
        self.selection.iter().any(|selected| selected == name)
    }
}

fn names() -> PossibleValuesParser {
    let mut names = vec![
        SUITE_ROWS,
        LATENCY,
        SAFETY,
        PADDING,
        cliffs::SET.name,
        algorithms::SET.name,
    ];
    let sets = fresh::SETS.iter().chain(programs::SETS);
    names.extend(sets.clone().chain(workloads::SETS).map(|set| set.name));
    let rows = suite::rows()
        .into_iter()
        .chain(sets.flat_map(|set| (set.rows)()));
    names.extend(rows.map(|row| row.name));
    names.dedup();
    names.into()
}

/// Refuses a mistyped path now, rather than after minutes of measuring.
fn output_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    if path.file_name().is_none() || path.is_dir() {
        Err("it doesn't name a file")
    } else if folder.is_some_and(|folder| !folder.is_dir()) {
        Err("its folder doesn't exist")
    } else {
        Ok(path)
    }
}
