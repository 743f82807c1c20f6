//! The tables: as text, row by row while a run goes on, and as Markdown.

pub mod chart;
mod summary;

pub use summary::geometric_mean;

use anyhow::Result;

use crate::contest::{CRATES, PLAIN_RUST, PRECAST, REFERENCE, UNCHECKED};
use crate::peers::{INTEL, ISPC, POCL};
use crate::record::{Kind, Measurement, Run, Section, Setup};
use crate::workloads::interfaces::{BUFFERS, NDARRAY};

pub const LABEL_WIDTH: usize = 40;

/// A heading, and how a row's figure is found.
type Column = (&'static str, fn(&Measurement) -> Option<f64>);

const PRECAST_TIME: Column = (PRECAST, |row| row.time(PRECAST));
const CONTEST: &[Column] = &[
    (POCL, |row| row.time(POCL)),
    (INTEL, |row| row.time(INTEL)),
    (PLAIN_RUST, |row| row.time(PLAIN_RUST)),
    PRECAST_TIME,
    ("ratio", Measurement::ratio),
    ("vs Rust", Measurement::ratio_to_rust),
];
const PROGRAMS: &[Column] = &[
    (ISPC, |row| row.time(ISPC)),
    (PLAIN_RUST, |row| row.time(PLAIN_RUST)),
    PRECAST_TIME,
    ("ratio", Measurement::ratio),
    ("vs Rust", Measurement::ratio_to_rust),
];
const CLIFFS: &[Column] = &[
    (REFERENCE, |row| row.time(REFERENCE)),
    ("natural", PRECAST_TIME.1),
    ("ratio", Measurement::ratio),
];
const INTERFACES: &[Column] = &[
    (POCL, |row| row.time(POCL)),
    (INTEL, |row| row.time(INTEL)),
    ("slices", PRECAST_TIME.1),
    (BUFFERS, |row| row.time(BUFFERS)),
    (NDARRAY, |row| row.time(NDARRAY)),
    ("ratio", Measurement::ratio),
];
const ALGORITHMS: &[Column] = &[
    (REFERENCE, |row| row.time(REFERENCE)),
    (CRATES, |row| row.time(CRATES)),
    ("slices", PRECAST_TIME.1),
    (BUFFERS, |row| row.time(BUFFERS)),
    ("ratio", Measurement::ratio),
    ("vs crates", |row| row.ratio_to(row.time(CRATES))),
];

const OFFLOAD: &[Column] = &[
    ("twin", Measurement::faster_peer_time),
    PRECAST_TIME,
    ("ratio", Measurement::ratio),
];
const SAFETY: &[Column] = &[
    (UNCHECKED, |row| row.time(UNCHECKED)),
    ("safe", PRECAST_TIME.1),
    ("cost", Measurement::cost_of_safety),
];

/// The columns of figures, and the heading of the notes.
fn layout(kind: Kind) -> (&'static [Column], &'static str) {
    match kind {
        Kind::Suite | Kind::Fresh => (CONTEST, "faster peer"),
        Kind::Programs => (PROGRAMS, "best target"),
        Kind::Cliffs => (CLIFFS, ""),
        Kind::Algorithms => (ALGORITHMS, "fastest crate"),
        Kind::Latency => (CONTEST, "target"),
        Kind::Interfaces => (INTERFACES, "faster peer"),
        Kind::Offload => (OFFLOAD, "twin's group"),
        Kind::Safety => (SAFETY, ""),
        Kind::Padding => (&[PRECAST_TIME], "cost per item"),
    }
}

struct Line<'a> {
    label: &'a str,
    figures: Vec<String>,
    note: &'a str,
}

impl<'a> Line<'a> {
    fn heading(section: &'a Section) -> Self {
        let (columns, note) = layout(section.kind);
        let figures = columns.iter().map(|&(heading, _)| heading.to_owned());
        Self {
            label: &section.name,
            figures: figures.collect(),
            note,
        }
    }

    fn row(kind: Kind, row: &'a Measurement) -> Self {
        let figures = layout(kind).0.iter().map(|(_, figure)| number(figure(row)));
        Self {
            label: &row.label,
            figures: figures.collect(),
            note: &row.note,
        }
    }

    fn print(&self) {
        let figures: String = self
            .figures
            .iter()
            .map(|cell| format!("{cell:>10}"))
            .collect();
        let line = format!("{:<LABEL_WIDTH$}{figures}  {}", self.label, self.note);
        println!("{}", line.trim_end());
    }

    fn markdown(&self, with_note: bool) -> String {
        let figures = self.figures.iter().map(String::as_str);
        let cells = [self.label]
            .into_iter()
            .chain(figures)
            .chain(with_note.then_some(self.note));
        format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
    }
}

pub fn describe(setup: &Setup) -> String {
    let Setup {
        processor,
        variant,
        threads,
        ..
    } = setup;
    let plural = if *threads == 1 { "" } else { "s" };
    format!("{processor} ({variant}), {threads} thread{plural}")
}

fn preamble(setup: &Setup) -> String {
    let peers = match setup.peers.join(", ") {
        peers if peers.is_empty() => "none".to_owned(),
        peers => peers,
    };
    format!(
        "{}. Times are in microseconds.\nPeers: {peers}.",
        describe(setup)
    )
}

pub fn print_setup(setup: &Setup) {
    println!("{}", preamble(setup));
}

/// Prints a table, each row as it arrives, and collects them.
pub fn print_section(
    name: &str,
    kind: Kind,
    rows: impl IntoIterator<Item = Result<Measurement>>,
) -> Result<Section> {
    let mut section = Section {
        name: name.to_owned(),
        kind,
        rows: Vec::new(),
    };
    println!();
    Line::heading(&section).print();
    for row in rows {
        let row = row?;
        Line::row(kind, &row).print();
        section.rows.push(row);
    }
    Ok(section)
}

/// The tables of a run that has already been measured.
pub fn print_run(run: &Run) -> Result<()> {
    print_setup(&run.setup);
    for Section { name, kind, rows } in &run.sections {
        print_section(name, *kind, rows.iter().cloned().map(Ok))?;
    }
    Ok(())
}

pub fn print_summary(run: &Run) {
    let lines = summary::lines(run);
    if !lines.is_empty() {
        println!("\n{}", lines.join("\n"));
    }
}

pub fn markdown(run: &Run) -> String {
    let mut lines = vec![preamble(&run.setup)];
    for section in &run.sections {
        let heading = Line::heading(section);
        let with_note = !heading.note.is_empty();
        let rule = Line {
            label: "---",
            figures: vec!["---:".to_owned(); heading.figures.len()],
            note: "---",
        };
        let rows = section.rows.iter().map(|row| Line::row(section.kind, row));
        let table = [heading, rule].into_iter().chain(rows);
        lines.push(String::new());
        lines.extend(table.map(|line| line.markdown(with_note)));
    }
    lines.push(String::new());
    lines.extend(summary::lines(run).iter().map(|line| format!("- {line}")));
    lines.join("\n").trim_end().to_owned()
}

pub fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

/// About three significant digits, or a dash.
pub fn number(value: Option<f64>) -> String {
    match value {
        None => "-".to_owned(),
        Some(value @ ..1.0) => format!("{value:.3}"),
        Some(value @ ..10.0) => format!("{value:.2}"),
        Some(value @ ..100.0) => format!("{value:.1}"),
        Some(value) => format!("{value:.0}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::tests::{measurement, run};

    #[test]
    fn markdown_has_a_cell_for_every_heading() {
        let row = measurement("saxpy", &[(POCL, 6.0), (PLAIN_RUST, 300.0), (PRECAST, 2.0)]);
        let text = markdown(&run(Kind::Suite, vec![row]));
        let table = "\n\n| section | PoCL | Intel | Rust | Precast | ratio | vs Rust | faster peer |\n\
            | --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |\n\
            | saxpy | 6.00 | - | 300 | 2.00 | 3.00 | 150 | PoCL |\n\n";
        assert!(text.contains(table), "{text}");
    }
}
