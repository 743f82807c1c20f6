//! Checks two contestants' results, and times them in turns.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use precast::Device;

use crate::rows::Case;

const ROUNDS: usize = 7;

/// Launches are queued until they take this long together, so that the wait counts little.
const LEAST_SAMPLE: Duration = Duration::from_millis(4);

/// Queues so many launches, and waits for them.
pub type Contestant<'a> = &'a mut dyn FnMut(usize) -> Result<()>;

/// Twins in some language.
pub trait Rival {
    /// Sets one up on copies of the case's arrays. Gives `race` its output after one launch, and the means to run more.
    fn enter(
        &self,
        case: &Case,
        race: &mut dyn FnMut(Vec<u64>, Contestant) -> Result<()>,
    ) -> Result<()>;
}

/// Each one's least time for a launch, in microseconds.
pub fn time(mut contestants: [Contestant; 2]) -> Result<[f64; 2]> {
    let (mut best, mut counts) = ([f64::INFINITY; 2], [1; 2]);
    for _ in 0..ROUNDS {
        for (index, contestant) in contestants.iter_mut().enumerate() {
            loop {
                let start = Instant::now();
                contestant(counts[index])?;
                let sample = start.elapsed();
                best[index] = best[index].min(sample.as_secs_f64() * 1e6 / counts[index] as f64);
                if sample >= LEAST_SAMPLE {
                    break;
                }
                counts[index] *= 2;
            }
        }
    }
    Ok(best)
}

/// Precast's time and the twin's. Both must give what Precast does on the CPU.
pub fn row(device: &Device, rival: &impl Rival, case: &Case) -> Result<[f64; 2]> {
    let run = |device: &Device| -> Result<_> {
        let inputs = case
            .inputs
            .iter()
            .map(|input| device.upload(input, input.len()));
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        let mut output = device.upload(&case.output, case.output.len())?;
        (case.precast)(device, &inputs, &mut output)?;
        Ok((output.to_vec()?, inputs, output))
    };
    let expected = run(&Device::cpu())?.0;
    ensure!(
        expected != case.output,
        "the kernel leaves its output as it was"
    );
    let (found, inputs, mut output) = run(device)?;
    (case.check)(&found, &expected).context("Precast fails its check")?;
    let mut precast = |count| {
        (0..count).try_for_each(|_| (case.precast)(device, &inputs, &mut output))?;
        Ok(device.sync()?)
    };
    let mut times = [0.0; 2];
    rival.enter(case, &mut |found, twin| {
        (case.check)(&found, &expected).context("the twin fails its check")?;
        times = time([&mut precast, twin])?;
        Ok(())
    })?;
    Ok(times)
}

/// Prints each row as it comes. One that fails hides no other.
pub struct Table {
    ratios: Vec<f64>,
    failures: usize,
}

impl Table {
    pub fn new(device: &Device, rival: &str) -> Self {
        println!(
            "{}\n{:24}{:>12}{:>12}{:>8}",
            device.info(),
            "µs",
            "Precast",
            rival,
            "ratio"
        );
        Self {
            ratios: Vec::new(),
            failures: 0,
        }
    }

    pub fn add(&mut self, name: &str, times: Result<[f64; 2]>) {
        match times {
            Ok([own, other]) => {
                println!("{name:24}{own:12.1}{other:12.1}{:8.2}", other / own);
                self.ratios.push(other / own);
            }
            Err(error) => {
                println!("{name:24}{error:#}");
                self.failures += 1;
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        println!(
            "{:48}{:8.2}\n",
            "geometric mean",
            geometric_mean(&self.ratios)
        );
        ensure!(self.failures == 0, "{} rows have failed", self.failures);
        Ok(())
    }
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
