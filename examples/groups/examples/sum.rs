//! Estimates pi from a million terms of 1 + 1/4 + 1/9 + ... = pi² / 6.

use precast::{Device, Error};

fn main() -> Result<(), Error> {
    let device = Device::from_env()?;
    let terms: Vec<f32> = (1..=1_000_000).map(|n| (n as f32).powi(-2)).collect();
    let sum = groups::sum(&device, &terms)?;
    println!("pi is about {}", (6.0 * sum).sqrt());
    Ok(())
}
