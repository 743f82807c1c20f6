//! The means and the worst rows.

use super::verdict;
use crate::record::{Kind, Measurement, Run, Section};

/// No row counts for more than this in a score.
const MAX_RATIO: f64 = 8.0;

const MIN_RATIO_TO_RUST: f64 = 0.9;
const MAX_COST_OF_SAFETY: f64 = 1.05;

/// The suite's score comes last, where scripts look for it.
pub fn lines(run: &Run) -> Vec<String> {
    let (mut lines, mut last) = (Vec::new(), None);
    for section in &run.sections {
        match section.kind {
            Kind::Suite => {
                lines.extend(against_rust(section));
                last = Some(score_line(section));
            }
            Kind::Fresh | Kind::Programs | Kind::Cliffs | Kind::Offload | Kind::Interfaces => {
                lines.extend(against_rust(section));
                lines.push(format!("{}: {}", section.name, score_line(section)));
            }
            Kind::Safety => lines.extend(cost_of_safety(section)),
            Kind::Algorithms | Kind::Latency | Kind::Padding => {}
        }
    }
    lines.extend(last);
    lines
}

/// The geometric mean of the capped ratios.
pub fn score(section: &Section) -> Option<f64> {
    let ratios = section.rows.iter().filter_map(Measurement::ratio);
    // Beating one reference makes up for no other cliff.
    let cap = if section.kind == Kind::Cliffs {
        1.0
    } else {
        MAX_RATIO
    };
    geometric_mean(ratios.map(|ratio| ratio.min(cap)))
}

fn score_line(section: &Section) -> String {
    let Some(score) = score(section) else {
        return "score - median - worst - rows 0".to_owned();
    };
    let mut ratios: Vec<_> = section.rows.iter().filter_map(Measurement::ratio).collect();
    ratios.sort_by(f64::total_cmp);
    let (rows, worst) = (ratios.len(), ratios[0]);
    let median = ratios[(rows - 1) / 2].midpoint(ratios[rows / 2]);
    format!("score {score:.2} median {median:.2} worst {worst:.2} rows {rows}")
}

fn against_rust(section: &Section) -> Option<String> {
    let ratios = section
        .rows
        .iter()
        .filter_map(|row| Some((row.ratio_to_rust()?, &row.label)));
    let mean = geometric_mean(ratios.clone().map(|(ratio, _)| ratio))?;
    let (worst, label) = ratios.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let line = format!(
        "{} against plain Rust: mean {mean:.2}, worst {worst:.2} ({label})",
        section.name
    );
    Some(match section.kind {
        Kind::Suite => format!(
            "{line}, at least {MIN_RATIO_TO_RUST}: {}",
            verdict(worst >= MIN_RATIO_TO_RUST)
        ),
        _ => line,
    })
}

fn cost_of_safety(section: &Section) -> Option<String> {
    let mean = geometric_mean(section.rows.iter().filter_map(Measurement::cost_of_safety))?;
    Some(format!(
        "safe over get_unchecked: mean {mean:.3} of {} kernels, at most {MAX_COST_OF_SAFETY}: {}",
        section.rows.len(),
        verdict(mean <= MAX_COST_OF_SAFETY),
    ))
}

pub fn geometric_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let logs: Vec<_> = values.map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contest::{PLAIN_RUST, PRECAST, REFERENCE, UNCHECKED};
    use crate::peers::POCL;
    use crate::record::tests::{measurement, run};

    #[test]
    fn a_cliff_counts_for_at_most_one() {
        let row = |reference| measurement("case", &[(REFERENCE, reference), (PRECAST, 1.0)]);
        let cliffs = run(Kind::Cliffs, vec![row(5.0), row(0.25), row(0.5)]);
        assert_eq!(
            lines(&cliffs),
            ["section: score 0.50 median 0.50 worst 0.25 rows 3"]
        );
    }

    #[test]
    fn the_last_line_is_the_geometric_mean_of_capped_ratios() {
        let row = |label, peer, rust| {
            measurement(label, &[(POCL, peer), (PLAIN_RUST, rust), (PRECAST, 1.0)])
        };
        let cost = |safe| measurement("kernel", &[(UNCHECKED, 1.0), (PRECAST, safe)]);
        let mut whole = run(Kind::Suite, vec![row("a", 0.5, 5.0), row("b", 100.0, 0.8)]);
        whole
            .sections
            .extend(run(Kind::Safety, vec![cost(1.0), cost(1.0816)]).sections);
        let expected = [
            "section against plain Rust: mean 2.00, worst 0.80 (b), at least 0.9: MISSED",
            "safe over get_unchecked: mean 1.040 of 2 kernels, at most 1.05: met",
            "score 2.00 median 50.25 worst 0.50 rows 2",
        ];
        assert_eq!(lines(&whole), expected);
    }
}
