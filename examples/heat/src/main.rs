//! Three hot balls cool in a box with cold walls: `cargo run --release -p heat [SIZE [STEPS]]`.

#[cfg(test)]
mod tests;

use std::error::Error;
use std::fs::File;
use std::ops::Range;
use std::process::ExitCode;
use std::time::Instant;

use precast::{Buffer, Device};

/// Diffusivity × time step / cell size².
const ALPHA: f32 = 0.125;
const IMAGE_SIZE: usize = 640;
const IMAGE_PATH: &str = "heat.png";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run() -> Result<()> {
    let (size, steps) = size_and_steps()?;
    let device = Device::from_env()?;
    let (name, threads) = (device.name(), device.threads());
    let variant = device.variant().unwrap_or("none");
    println!("device {name}, variant {variant}, threads {threads}");

    let mut u: Buffer<f32, 3> = device.zeros([size; 3])?;
    kernels::initialise(&device, interior(&u), &mut u)?;

    let start = Instant::now();
    advance(&device, &mut u, steps)?;
    let seconds = start.elapsed().as_secs_f64();
    let rate = (size - 2).pow(3) as f64 * steps as f64 / seconds / 1e6;
    println!("{steps} steps of {size}^3 cells in {seconds:.2} s: {rate:.0} million cells/s");

    let mut image = vec![[0; 3]; IMAGE_SIZE * IMAGE_SIZE];
    let pixels = precast::ViewMut::new(&mut image, [IMAGE_SIZE; 2])?;
    kernels::colour_slice(&device, [IMAGE_SIZE; 2], &u, pixels)?;
    write_png(&image).map_err(|error| format!("can't write {IMAGE_PATH}: {error}"))?;
    println!("wrote {}", std::path::absolute(IMAGE_PATH)?.display());
    Ok(())
}

/// Takes `steps` time steps. No kernel writes the walls, so they stay at 0.
fn advance(device: &Device, u: &mut Buffer<f32, 3>, steps: usize) -> Result<()> {
    let mut next: Buffer<f32, 3> = device.zeros(u.shape())?;
    for _ in 0..steps {
        kernels::diffuse(device, interior(u), ALPHA, &*u, &mut next)?;
        std::mem::swap(u, &mut next);
    }
    Ok(device.sync()?)
}

fn interior(u: &Buffer<f32, 3>) -> [Range<usize>; 3] {
    u.shape().map(|extent| 1..extent - 1)
}

fn size_and_steps() -> Result<(usize, usize)> {
    let numbers: Vec<_> = std::env::args().skip(1).map(|arg| arg.parse()).collect();
    match numbers[..] {
        [] => Ok((160, 500)),
        [Ok(size @ 3..)] => Ok((size, 500)),
        [Ok(size @ 3..), Ok(steps)] => Ok((size, steps)),
        _ => Err("usage: heat [SIZE [STEPS]], with whole numbers and a SIZE of at least 3".into()),
    }
}

fn write_png(image: &[[u8; 3]]) -> Result<()> {
    let side = IMAGE_SIZE as u32;
    let mut encoder = png::Encoder::new(File::create(IMAGE_PATH)?, side, side);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.as_flattened())?;
    Ok(writer.finish()?)
}
