//! What a small launch costs, beside its target. Outside the score.

use anyhow::{Context, Result};

use crate::contest::Contest;
use crate::timing::Times;
use crate::{first_result, report, rows};

/// How many times faster than the faster peer Precast should be.
const EMPTY_TARGET: f64 = 20.0;
const SAXPY_TARGET: f64 = 8.0;
const FIRST_RESULT_TARGET: f64 = 100.0;

pub const SAXPY_LEN: usize = 1024;

pub fn run(contest: &Contest, threads: usize) -> Result<()> {
    report::print_heading("latency", "target");
    let empty = rows::streaming::empty(contest, 128).context("empty launch")?;
    print_with_target("empty launch of 128", &empty, EMPTY_TARGET);
    let saxpy = rows::streaming::saxpy(contest, SAXPY_LEN).context("small saxpy")?;
    print_with_target(&format!("saxpy of {SAXPY_LEN}"), &saxpy, SAXPY_TARGET);
    let first = first_result::measure(threads).context("first result")?;
    report::print_times("first result, cold cache", &first.cold, "");
    print_with_target("first result, warm cache", &first.warm, FIRST_RESULT_TARGET);
    Ok(())
}

fn print_with_target(label: &str, times: &Times, target: f64) {
    let met = report::ratio(times).is_some_and(|ratio| ratio >= target);
    report::print_times(
        label,
        times,
        &format!("{target}x: {}", report::verdict(met)),
    );
}
