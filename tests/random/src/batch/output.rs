//! Reads what a batch's program prints. The harness says what its lines mean.

use super::{Failure, Outcome, Stage};
use anyhow::{Result, bail};
use precast_abi::manifest::{self, Manifest};
use std::fs;
use std::process::Output;

/// Where the program has got to.
#[derive(Default)]
struct Progress<'a> {
    launch: Option<&'a str>,
    /// Each device that has run the launch, and the lines that the kernel printed there.
    runs: Vec<(&'a str, Vec<&'a str>)>,
}

impl Progress<'_> {
    fn failure(&self, how: &str) -> Option<Failure> {
        let device = self.runs.last().map_or("no device", |(device, _)| device);
        Some(Failure {
            description: format!("On {device}:\n{how}"),
            stage: Stage::Launch,
            launch: self.launch.map(Into::into),
        })
    }

    /// A failure if a device has printed other lines than the first, in whatever order.
    fn compare_printing(&mut self) -> Option<Failure> {
        self.runs.iter_mut().for_each(|(_, lines)| lines.sort());
        let expected = self.runs.first()?.1.clone();
        let index = self.runs.iter().position(|(_, lines)| *lines != expected)?;
        self.runs.truncate(index + 1);
        self.failure(&format!(
            "it printed {:?}, not {expected:?}",
            self.runs[index].1
        ))
    }
}

/// An outcome for each case that started, and what the build says about all kernels.
pub fn read(output: &Output) -> Result<(Vec<Outcome>, Vec<manifest::Kernel>)> {
    let [lines, errors] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let (mut outcomes, mut compiled) = (Vec::<Outcome>::new(), Vec::new());
    let mut progress = Progress::default();
    for (key, rest) in lines.lines().filter_map(|line| line.split_once(' ')) {
        match (key, outcomes.last_mut(), progress.runs.last_mut()) {
            ("manifest", ..) => {
                compiled = serde_json::from_slice::<Manifest>(&fs::read(rest)?)?.kernels
            }
            ("case", ..) => outcomes.push(Outcome::default()),
            ("launch", ..) => (progress.launch, progress.runs) = (Some(rest), Vec::new()),
            ("on", ..) => progress.runs.push((rest, Vec::new())),
            ("print", _, Some((_, printed))) => printed.push(rest),
            ("record", Some(outcome), _) => outcome.records.push(rest.into()),
            ("count", Some(outcome), _) => {
                outcome.launches.push(rest.into());
                if rest == "succeeded" && outcome.failure.is_none() {
                    outcome.failure = progress.compare_printing();
                }
            }
            ("wrong", Some(outcome), _) => outcome.failure = progress.failure(rest),
            _ => bail!("the batch printed `{key} {rest}`"),
        }
    }
    let Some(last) = outcomes.last_mut() else {
        bail!("the batch did not start: {errors}");
    };
    if !output.status.success() {
        let status = output.status;
        last.failure = progress.failure(&format!(
            "it crashed or hung, and ended with {status}\n{errors}"
        ));
    }
    Ok((outcomes, compiled))
}
