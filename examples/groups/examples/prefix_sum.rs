//! Sums the odd numbers, which gives the squares.

use precast::{Device, Error};

fn main() -> Result<(), Error> {
    let device = Device::from_env()?;
    let odd: Vec<u32> = (0..10_000).map(|i| 2 * i + 1).collect();
    let mut x = device.upload(&odd, odd.len())?;
    groups::prefix_sum(&device, &mut x)?;
    let squares = x.to_vec()?;
    println!("{:?} ... {}", &squares[..5], squares[odd.len() - 1]);
    Ok(())
}
