//! What bounds checks and padding cost the 7-point stencil. Outside the score.

use anyhow::Result;
use precast::{View, ViewMut};

use crate::array::{Noise, unwritten};
use crate::contest::{Contest, verify};
use crate::report::{number, verdict};
use crate::rows::stencils::{Cube, EXACT, PADDED, TOLERANCE};
use crate::timing::{Entrant, Times};

const UNCHECKED: &str = "128^3, get_unchecked";
const SAFE: &str = "128^3, safe";
const PADDING: &str = "130^3, padded by the runtime";
const GUARDED: &str = "130^3, rounded up, guarded";

type Stencil<'a> = &'a dyn Fn(View<f32, 3>, ViewMut<f32, 3>) -> Result<(), precast::Error>;

pub fn run(contest: &Contest) -> Result<()> {
    print(&measure(contest)?);
    Ok(())
}

fn measure(contest: &Contest) -> Result<Times> {
    let device = &contest.device;
    let forms: [(&str, Cube, Stencil); 4] = [
        (UNCHECKED, EXACT, &|x, r| {
            kernels::stencil7_unchecked(device, x, r)
        }),
        (SAFE, EXACT, &|x, r| {
            kernels::stencil7(device, EXACT.interior(), x, r)
        }),
        (PADDING, PADDED, &|x, r| {
            kernels::stencil7(device, PADDED.interior(), x, r)
        }),
        (GUARDED, PADDED, &|x, r| {
            let range = PADDED.rounded_range().map(|extent| 1..extent + 1);
            kernels::stencil7_guarded(device, range, x, r)
        }),
    ];

    // The smaller cube uses the start of the same arrays, so that all forms meet the same pages.
    let x = Noise::new().unit(PADDED.len());
    let mut r = unwritten(PADDED.len());
    let mut entrants = Vec::new();
    for (name, cube, stencil) in forms {
        let x = &x[..cube.len()];
        let entrant = [Entrant::solo(name, move |r| {
            let r = ViewMut::new(&mut r[..cube.len()], cube.shape())?;
            Ok(stencil(View::new(x, cube.shape())?, r)?)
        })];
        verify(&entrant, &mut r, &|r| cube.plain_stencil(x, r), TOLERANCE)?;
        entrants.extend(entrant);
    }
    contest.time(&entrants, &mut r)
}

fn print(times: &Times) {
    let nanos_per_item = |form, cube: Cube| Some(times.micros(form)? * 1e3 / cube.items() as f64);
    let unchecked = nanos_per_item(UNCHECKED, EXACT);
    let safe = nanos_per_item(SAFE, EXACT);
    let padding = nanos_per_item(PADDING, PADDED);
    let guarded = nanos_per_item(GUARDED, PADDED);

    println!();
    print_line(
        "safety: the 7-point stencil",
        "Precast",
        "ns/item",
        "cost per item",
    );
    for (form, nanos, target) in [
        (UNCHECKED, unchecked, None),
        (SAFE, safe, Some((unchecked, "get_unchecked", 1.05))),
        (PADDING, padding, Some((safe, "the exact range", 1.10))),
        (GUARDED, guarded, Some((safe, "the exact range", 1.10))),
    ] {
        let note = target.and_then(|(base, base_name, limit)| {
            let cost = nanos? / base?;
            let verdict = verdict(cost <= limit);
            Some(format!(
                "{cost:.3} of {base_name}, at most {limit:.2}: {verdict}"
            ))
        });
        let (micros, nanos) = (number(times.micros(form)), number(nanos));
        print_line(form, &micros, &nanos, &note.unwrap_or_default());
    }
}

fn print_line(label: &str, micros: &str, nanos: &str, note: &str) {
    let line = format!("{label:<30}{micros:>10}{nanos:>10}  {note}");
    println!("{}", line.trim_end());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_the_stencil_agrees_with_plain_rust() -> Result<()> {
        measure(&Contest::untimed()).map(drop)
    }
}
