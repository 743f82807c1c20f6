//! Three hot balls cool in a box with cold walls: `cargo run --release -p heat [SIZE [STEPS]]`.

use std::process::ExitCode;
use std::time::Instant;

use precast::Device;

fn main() -> ExitCode {
    heat::exit_code(run())
}

fn run() -> heat::Result<()> {
    let (size, steps) = heat::size_and_steps()?;
    let device = Device::from_env()?;
    println!("device {}: {}", device.name(), device.info().name);

    let mut u = heat::initial(&device, size, 0..size)?;
    let start = Instant::now();
    heat::advance(&device, &mut u, steps, |step, _| {
        heat::show_progress(step, steps);
        Ok(())
    })?;
    heat::report(&device, &u, steps, start.elapsed().as_secs_f64())
}
