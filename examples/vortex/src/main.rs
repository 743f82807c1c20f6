//! Runs the Taylor-Green vortex, and plots how its energy decays: `cargo run --release -p vortex`.

use std::error::Error;
use std::io::{IsTerminal, stderr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use plotters::prelude::*;
use precast::Device;
use vortex::{Flow, taylor_green};

/// No sum of the components' magnitudes gets much beyond this.
const TOP_SPEED: f64 = 2.0;

/// Runs the Taylor-Green vortex on the device that PRECAST_DEVICE names
#[derive(Parser)]
struct Options {
    /// The cells along each side
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u16).range(4..))]
    cells: u16,
    #[arg(long, default_value_t = 1600, value_parser = clap::value_parser!(u32).range(1..))]
    reynolds: u32,
    /// The time at which it ends
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    until: u16,
    #[arg(long, default_value = "vortex.svg")]
    plot: PathBuf,
}

fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let (device, n, end) = (
        Device::from_env()?,
        usize::from(options.cells),
        f64::from(options.until),
    );
    println!("device {}: {}", device.name(), device.info().name);
    let mut flow = Flow::new(&device, n, 1.0 / f64::from(options.reynolds), taylor_green)?;
    let steps = (end / flow.longest_step(TOP_SPEED)).ceil() as usize;
    let (time_step, start) = (end / steps as f64, Instant::now());

    let mut energies = vec![(0.0, flow.energy()?)];
    for step in 1..=steps {
        flow.advance(time_step)?;
        let (time, energy) = (step as f64 * time_step, flow.energy()?);
        energies.push((time, energy));
        if stderr().is_terminal() {
            eprint!("time {time:.2} of {end}, energy {energy:.5}\r");
        }
    }
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "{steps} steps of {n}^3 cells at a Reynolds number of {} in {seconds:.2} s",
        options.reynolds
    );

    let loss = |&[(time, before), (_, after)]: &[(f64, f64); 2]| {
        (time + 0.5 * time_step, (before - after) / time_step)
    };
    let losses = Vec::from_iter(energies.array_windows().map(loss));
    let (time, peak) = highest(&losses);
    println!(
        "the energy falls from {:.4} to {:.4}, and fastest at time {time:.1}, by {peak:.4}",
        energies[0].1, energies[steps].1
    );

    let path = options.plot.display();
    let curves = [
        ("Kinetic energy", &energies[..]),
        ("Its rate of decay", &losses),
    ];
    plot(&options.plot, end, curves).map_err(|error| format!("can't write {path}: {error}"))?;
    println!("wrote {path}");
    Ok(())
}

fn highest(points: &[(f64, f64)]) -> (f64, f64) {
    points
        .iter()
        .copied()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or_default()
}

fn plot(path: &Path, end: f64, curves: [(&str, &[(f64, f64)]); 2]) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (1000, 400)).into_drawing_area();
    page.fill(&WHITE)?;
    for (area, (title, points)) in page.split_evenly((1, 2)).iter().zip(curves) {
        let mut chart = ChartBuilder::on(area)
            .caption(title, ("sans-serif", 20))
            .margin(15)
            .x_label_area_size(35)
            .y_label_area_size(50)
            .build_cartesian_2d(0.0..end, 0.0..1.05 * highest(points).1)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .x_desc("time")
            .draw()?;
        chart.draw_series(LineSeries::new(
            points.iter().copied(),
            BLUE.stroke_width(2),
        ))?;
    }
    Ok(page.present()?)
}
