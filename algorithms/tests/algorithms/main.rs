//! Each case runs on the checked device and on every CPU variant that the machine has, or on `PRECAST_DEVICE`.

mod compact;
mod scan;
mod sort;

use precast::Device;

/// Each device, with lengths on both sides of each change of method. The checked one is slow, and gets the short ones.
fn cases() -> impl Iterator<Item = (Device, usize)> {
    precast_test_support::devices().flat_map(|device| {
        let lengths = [
            0, 1, 2, 24, 25, 33, 1000, 8192, 8193, 20_001, 70_000, 300_007,
        ];
        let longest = if device.name() == "checked" {
            20_001
        } else {
            usize::MAX
        };
        let own = lengths.into_iter().filter(move |&len| len <= longest);
        own.map(move |len| (device.clone(), len))
    })
}

fn random<T>(len: usize, mut element: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    Vec::from_iter((0..len).map(|_| element(&mut rng)))
}
