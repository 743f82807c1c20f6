//! The drivers' binaries on disk.

use std::fs;

use pocl_sys::CL_DRIVER_VERSION;
use precast::Device;
use tempfile::TempDir;

use crate::assert_adds;
use crate::child::Child;

/// One that runs a kernel twice on each of two devices, and a cache that it has filled.
fn warmed_up() -> (Child, TempDir) {
    let mut child = Child::doing(|| {
        for device in [Device::opencl(), Device::opencl()].map(Result::unwrap) {
            assert_adds(&device);
            assert_adds(&device);
        }
    });
    let cache = TempDir::with_prefix("caché of ").unwrap();
    assert_eq!(child.told(&[]).env("PRECAST_CACHE", cache.path()).run(), 1);
    (child, cache)
}

pub fn a_program_is_built_once() {
    let (mut child, _cache) = warmed_up();
    assert_eq!(child.run(), 0);
}

pub fn a_damaged_binary_is_built_again() {
    let (mut child, cache) = warmed_up();
    let file = cache
        .path()
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let whole = fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() - 100] ^= 1;
    for damaged in [&flipped, &whole[..whole.len() - 1], &[]] {
        fs::write(&file, damaged).unwrap();
        assert_eq!([child.run(), child.run()], [1, 0]);
    }
}

pub fn a_stale_binary_is_built_again() {
    let (mut child, cache) = warmed_up();
    child.told(&[(CL_DRIVER_VERSION, b"newer\0")]);
    assert_eq!([child.run(), child.run()], [1, 0]);
    assert_eq!(cache.path().read_dir().unwrap().count(), 1);
}

pub fn kernels_run_without_one() {
    let (mut child, _cache) = warmed_up();
    for folder in ["off", "/dev/null/cache"] {
        assert_eq!(child.env("PRECAST_CACHE", folder).run(), 1);
    }
}

/// A driver need not put more than a header in its cache.
pub fn pipelines_are_kept() {
    let mut child = Child::doing(|| assert_adds(&Device::vulkan().unwrap()));
    let cache = TempDir::with_prefix("caché of ").unwrap();
    child.env("PRECAST_CACHE", cache.path()).run();
    let [file] = Vec::from_iter(
        cache
            .path()
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().path()),
    )
    .try_into()
    .unwrap();
    let len = fs::read(&file).unwrap().len();
    child.run();
    fs::write(&file, vec![7; len]).unwrap();
    child.run();
    assert_ne!(fs::read(&file).unwrap(), vec![7; len]);
}
