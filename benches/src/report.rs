//! The tables and the score.

use std::fmt;

use crate::contest::{PLAIN_RUST, PRECAST};
use crate::peers::{INTEL, POCL};
use crate::timing::Times;

const COLUMNS: [&str; 4] = [POCL, INTEL, PLAIN_RUST, PRECAST];
const PEERS: [&str; 2] = [POCL, INTEL];

/// No row counts for more than this in the score.
const MAX_RATIO: f64 = 8.0;

/// The faster peer's time over Precast's.
pub fn ratio(times: &Times) -> Option<f64> {
    Some(times.best_of(&PEERS)?.micros / times.micros(PRECAST)?)
}

pub fn print_heading(title: &str, note: &str) {
    println!();
    print_line(title, COLUMNS.map(String::from), "ratio", note);
}

pub fn print_times(label: &str, times: &Times, note: &str) {
    let cells = COLUMNS.map(|team| number(times.micros(team)));
    print_line(label, cells, &number(ratio(times)), note);
}

fn print_line(label: &str, cells: [String; 4], ratio: &str, note: &str) {
    let cells = cells.map(|cell| format!("{cell:>10}")).concat();
    let line = format!("{label:<30}{cells}{ratio:>8}  {note}");
    println!("{}", line.trim_end());
}

/// Which driver and group shape the ratio compares with.
pub fn faster_peer(times: &Times) -> &str {
    times.best_of(&PEERS).map_or("", |time| &time.entrant)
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

/// The scored rows' ratios.
#[derive(Default)]
pub struct Score(pub Vec<f64>);

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(worst) = self.0.iter().copied().reduce(f64::min) else {
            return write!(f, "score - worst - rows 0");
        };
        let rows = self.0.len();
        let log_sum: f64 = self.0.iter().map(|ratio| ratio.min(MAX_RATIO).ln()).sum();
        let score = (log_sum / rows as f64).exp();
        write!(f, "score {score:.2} worst {worst:.2} rows {rows}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::Time;

    #[test]
    fn the_score_is_the_geometric_mean_of_capped_ratios() {
        let score = Score(vec![0.5, 100.0]);
        assert_eq!(score.to_string(), "score 2.00 worst 0.50 rows 2");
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
        let times = times.map(|(team, micros)| Time {
            team,
            entrant: team.to_owned(),
            micros,
        });
        assert_eq!(ratio(&Times(times.into())), Some(3.0));
    }
}
