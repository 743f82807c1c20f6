//! Three hot balls cool in a box with cold walls. `main.rs` solves that in one process, and `mpi.rs`
//! in several.

#[cfg(test)]
mod tests;

use std::error::Error;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{IsTerminal, stderr};
use std::ops::Range;
use std::process::ExitCode;

use precast::{Buffer, Device};

/// Diffusivity × time step / cell size².
const ALPHA: f32 = 0.125;
const IMAGE_SIZE: usize = 640;
const IMAGE_PATH: &str = "heat.png";

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;
pub type Field = Buffer<f32, 3>;

/// These planes of the box. The first and the last are left at 0.
pub fn initial(device: &Device, size: usize, planes: Range<usize>) -> Result<Field> {
    let mut u = device.zeros([planes.len(), size, size])?;
    kernels::initialise(device, interior(&u), planes.start, &mut u)?;
    Ok(u)
}

/// Takes `steps` time steps, and calls `prepare` before each. No step writes the outermost cells.
pub fn advance(
    device: &Device,
    u: &mut Field,
    steps: usize,
    mut prepare: impl FnMut(usize, &mut Field) -> Result<()>,
) -> Result<()> {
    let mut next: Field = device.zeros(u.shape())?;
    for step in 0..steps {
        prepare(step, u)?;
        kernels::diffuse(device, interior(u), ALPHA, &*u, &mut next)?;
        std::mem::swap(u, &mut next);
    }
    Ok(device.sync()?)
}

fn interior(u: &Field) -> [Range<usize>; 3] {
    u.shape().map(|extent| 1..extent - 1)
}

/// The next line of output takes its place.
pub fn show_progress(step: usize, steps: usize) {
    if step.is_multiple_of(steps.div_ceil(100)) && stderr().is_terminal() {
        eprint!("step {step} of {steps}\r");
    }
}

/// It differs if any bit does.
pub fn digest(u: &Field) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    u.to_vec()?
        .iter()
        .for_each(|cell| hasher.write_u32(cell.to_bits()));
    Ok(hasher.finish())
}

/// Prints the rate, and draws the middle slice.
pub fn report(device: &Device, u: &Field, steps: usize, seconds: f64) -> Result<()> {
    let size = u.shape()[0];
    let rate = (size - 2).pow(3) as f64 * steps as f64 / seconds / 1e6;
    println!("{steps} steps of {size}^3 cells in {seconds:.2} s: {rate:.0} million cells/s");
    println!("digest {:016x}", digest(u)?);

    let mut image = vec![[0; 3]; IMAGE_SIZE * IMAGE_SIZE];
    let pixels = precast::ViewMut::new(&mut image, [IMAGE_SIZE; 2])?;
    kernels::colour_slice(device, [IMAGE_SIZE; 2], u.row(size / 2), pixels)?;
    write_png(&image).map_err(|error| format!("can't write {IMAGE_PATH}: {error}"))?;
    println!("wrote {}", std::path::absolute(IMAGE_PATH)?.display());
    Ok(())
}

pub fn exit_code(outcome: Result<()>) -> ExitCode {
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

pub fn size_and_steps() -> Result<(usize, usize)> {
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
