//! Shows the order of convergence of each solver: `cargo run --release -p euler [PART OF A NAME]`.

use std::io::{IsTerminal, stderr};
use std::process::ExitCode;
use std::time::Instant;

use precast::Device;

const TIME: f64 = 0.2;

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let (device, wanted) = (
        Device::from_env()?,
        std::env::args().nth(1).unwrap_or_default(),
    );
    let mut solvers = euler::solvers();
    solvers.retain(|solver| solver.name.contains(&wanted));
    if solvers.is_empty() {
        return Err(format!("no solver has `{wanted}` in its name").into());
    }
    println!("device {}: {}", device.name(), device.info().name);
    for solvers in solvers.chunk_by(|a, b| a.form == b.form) {
        let sides = if solvers[0].dimensions == 2 {
            [16, 32, 64]
        } else {
            [2, 4, 8]
        };
        println!(
            "\n{}: the error (and order) with {sides:?} elements a side",
            solvers[0].form
        );
        for solver in solvers {
            let (mut line, mut last, start) =
                (format!("{:18}", solver.name), None::<f64>, Instant::now());
            for n in sides {
                let error = (solver.error)(&device, n, TIME, &|step, steps| {
                    if stderr().is_terminal() {
                        eprint!("{line}  step {step} of {steps}\r");
                    }
                })?;
                let order = last
                    .replace(error)
                    .map(|last| format!(" ({:.2})", (last / error).log2()));
                line += &format!("  {error:.2e}{}", order.unwrap_or_default());
            }
            println!("{line}  in {:.2} s", start.elapsed().as_secs_f64());
        }
    }
    Ok(())
}
