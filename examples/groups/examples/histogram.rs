//! Counts the vowels in its own source.

use precast::{Device, Error};

fn main() -> Result<(), Error> {
    let bins = groups::histogram(&Device::from_env()?, include_bytes!("histogram.rs"))?;
    for vowel in "aeiou".chars() {
        println!("{vowel}: {}", bins[vowel as usize]);
    }
    Ok(())
}
