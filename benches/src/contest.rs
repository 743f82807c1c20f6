//! Runs one workload on every contestant: first for its result, then for its time.

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use precast::Device;

use crate::array::{Array, Element};
use crate::check::Tolerance;
use crate::ispc::Ispc;
use crate::peers::Peer;
use crate::timing::{Entrant, Sampling, Times, race};

pub const PRECAST: &str = "Precast";
pub const CRATES: &str = "crates";
pub const PLAIN_RUST: &str = "Rust";
pub const REFERENCE: &str = "reference";
pub const UNCHECKED: &str = "unchecked";

/// A workload, written three times over the same inputs.
pub struct Case<'a, T, R> {
    /// What every contestant finds in the output before its checked launch.
    pub output: Array<T>,
    pub tolerance: Tolerance,
    pub precast: PrecastLaunch<'a, T>,
    pub twin: R,
    /// The reference, on rayon.
    pub plain: &'a dyn Fn(&mut [T]),
}

type PrecastLaunch<'a, T> = &'a dyn Fn(&Device, &mut [T]) -> Result<(), precast::Error>;

/// One spelling of a kernel, with its inputs.
pub type Form<'a, T> = &'a dyn Fn(&mut [T]) -> Result<(), precast::Error>;

/// A twin in some language.
pub trait Rival {
    /// The ways in which the contest's peers can run it, on `output` alone.
    fn entrants<'a, T: Pod>(
        &'a self,
        contest: &'a Contest,
        output: &Array<T>,
    ) -> Result<Vec<Entrant<'a, T>>>;
}

pub struct Contest {
    pub device: Device,
    pub peers: Vec<Peer>,
    pub ispc: Option<Ispc>,
    /// Without it, results are checked and no times come back.
    pub sampling: Option<Sampling>,
}

impl Contest {
    /// Checks Precast against plain Rust, and needs no peer.
    #[cfg(test)]
    pub fn untimed() -> Self {
        Self {
            device: Device::cpu(),
            peers: Vec::new(),
            ispc: None,
            sampling: None,
        }
    }

    pub fn run<T: Element>(&self, case: Case<T, impl Rival>) -> Result<Times> {
        let mut output = case.output;
        let mut entrants = vec![Entrant::solo(PRECAST, |output| {
            Ok((case.precast)(&self.device, output)?)
        })];
        // On an OpenCL device, the only rival is the twin.
        if self.device.variant().is_some() {
            entrants.push(Entrant::solo(PLAIN_RUST, |output| {
                (case.plain)(output);
                Ok(())
            }));
        }
        entrants.extend(case.twin.entrants(self, &output)?);
        verify(&entrants, &mut output, case.plain, case.tolerance)?;
        self.time(&entrants, &mut output)
    }

    /// Times two teams' forms of one workload. The trusted one runs first, and gives the result
    /// that both must reach.
    pub fn race_forms<T: Element>(
        &self,
        mut output: Array<T>,
        tolerance: Tolerance,
        trusted: (&'static str, Form<T>),
        other: (&'static str, Form<T>),
    ) -> Result<Times> {
        let mut expected = Array::from_slice(&output);
        trusted.1(&mut expected)?;
        ensure!(
            tolerance.check(&output, &expected).is_err(),
            "{} leaves its output as it was",
            trusted.0
        );
        let entrants = [trusted, other]
            .map(|(team, form)| Entrant::solo(team, move |output| Ok(form(output)?)));
        let copy = |out: &mut [T]| out.copy_from_slice(&expected);
        verify(&entrants, &mut output, &copy, tolerance)?;
        self.time(&entrants, &mut output)
    }

    pub fn time<T>(&self, entrants: &[Entrant<T>], output: &mut Array<T>) -> Result<Times> {
        match self.sampling {
            Some(sampling) => race(entrants, output, sampling),
            None => Ok(Times::default()),
        }
    }
}

/// Launches each entrant once on the output's present contents, which it leaves as they were.
pub fn verify<T: Element>(
    entrants: &[Entrant<T>],
    output: &mut Array<T>,
    plain: &dyn Fn(&mut [T]),
    tolerance: Tolerance,
) -> Result<()> {
    let initial = output.to_vec();
    let mut expected = initial.clone();
    plain(&mut expected);
    for entrant in entrants {
        (entrant.launch)(output)
            .and_then(|()| tolerance.check(output, &expected))
            .with_context(|| format!("{} fails its check", entrant.name))?;
        output.copy_from_slice(&initial);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::array::unwritten;

    #[test]
    fn two_forms_must_write_and_agree() {
        let complaint = |trusted: Form<u32>, other: Form<u32>| {
            let (trusted, other) = ((REFERENCE, trusted), (PRECAST, other));
            let times =
                Contest::untimed().race_forms(unwritten(1), Tolerance::Exact, trusted, other);
            times
                .err()
                .map(|error| error.to_string())
                .unwrap_or_default()
        };
        let idle: Form<u32> = &|_| Ok(());
        let right: Form<u32> = &|out| {
            out.fill(1);
            Ok(())
        };
        assert_eq!(complaint(right, right), "");
        assert_eq!(complaint(right, idle), "Precast fails its check");
        assert_eq!(
            complaint(idle, idle),
            "reference leaves its output as it was"
        );
    }

    #[test]
    fn an_entrant_gets_no_credit_for_the_last_ones_result() {
        let right = Entrant::solo("right", |output: &mut Array<u32>| {
            output.fill(1);
            Ok(())
        });
        let entrants = [right, Entrant::solo("idle", |_| Ok(()))];
        let result = verify(
            &entrants,
            &mut unwritten(4),
            &|x| x.fill(1),
            Tolerance::Exact,
        );
        assert_eq!(result.unwrap_err().to_string(), "idle fails its check");
    }
}
