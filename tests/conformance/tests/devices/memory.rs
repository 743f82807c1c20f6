//! Host memory, buffers and the queue, in each way that a device can get at memory.

use std::array;

use pocl_sys::*;
use precast::{Device, ErrorKind, NdRange};
use precast_conformance::devices::*;

use crate::assert_fails;
use crate::child::Child;

const NO_ADDRESSES: (u32, &[u8]) = (CL_DEVICE_SVM_CAPABILITIES, &[0; 8]);

pub fn shared_by_address() {
    on_opencl(true).run();
}

pub fn shared_by_buffer() {
    on_opencl(true).told(&[NO_ADDRESSES]).run();
}

pub fn copied() {
    on_opencl(false)
        .told(&[NO_ADDRESSES, (CL_DEVICE_HOST_UNIFIED_MEMORY, &[0; 4])])
        .run();
}

pub fn on_cuda() {
    exercise(&Device::cuda(0).unwrap());
}

/// lavapipe crashes in a process that has loaded PoCL's older LLVM.
pub fn on_vulkan() {
    Child::doing(|| exercise(&Device::vulkan().unwrap())).run();
}

fn on_opencl(shares_host_memory: bool) -> Child {
    Child::doing(|| {
        let device = Device::opencl().unwrap();
        assert_eq!(device.info().shares_host_memory, shares_host_memory);
        exercise(&device);
    })
}

fn exercise(device: &Device) {
    host_memory(device);
    many_words(device);
    outputs_keep_what_is_not_written(device);
    parts_start_anywhere(device);
    long_copies(device);
    large_groups(device);
    estimates_keep_their_bounds(device);
    launches_keep_their_order(device);
    a_queued_failure_comes_once(device);
}

fn host_memory(device: &Device) {
    let (x, mut y) = (Vec::from_iter(0..1000), vec![9; 1000]);
    // The inputs overlap, no slice starts where a driver would like, and one element isn't written.
    multiply(device, 997, &x[1..], &x[3..], &mut y[1..999]).unwrap();
    let expected = (0..1000).map(|i| {
        if (1..998).contains(&i) {
            i * (i + 2)
        } else {
            9
        }
    });
    assert_eq!(y, Vec::from_iter(expected));
    multiply(device, 1000, &x, &x, &mut y).unwrap();
    assert_eq!(y, Vec::from_iter(x.iter().map(|x| x * x)));
    assert_fails(
        add(device, 1, &[], &mut y),
        ErrorKind::Panic,
        "out of bounds",
    );
}

fn outputs_keep_what_is_not_written(device: &Device) {
    for range in [[0..5, 0..7], [0..5, 0..6], [1..5, 0..7], [0..5, 0..8]] {
        let mut out = [[9; 4]; 35];
        let launched = number(
            device,
            range.clone(),
            precast::ViewMut::new(&mut out, [5, 7]).unwrap(),
        );
        for (index, found) in out.into_iter().enumerate() {
            let (row, column) = (index / 7, index % 7);
            let written = [row, column, row + column, 1].map(|n| n as u32);
            let is_inside = range[0].contains(&row) && range[1].contains(&column);
            let is_allowed = if found == written {
                is_inside
            } else {
                found == [9; 4] && (!is_inside || launched.is_err())
            };
            assert!(is_allowed, "{range:?} leaves {found:?} at {index}");
        }
    }
}

/// A GPU moves four words at once only where they are aligned.
fn parts_start_anywhere(device: &Device) {
    for start in 0..5 {
        let mut words = device.zeros::<u32, 1>(start + 8).unwrap();
        let mut part = words.slice_mut(start..);
        number(
            device,
            [1, 2],
            part.cast_mut().unwrap().reshape_mut([1, 2]).unwrap(),
        )
        .unwrap();
        assert_eq!(
            words.to_vec().unwrap(),
            [&vec![0; start][..], &[0, 0, 0, 1, 0, 1, 1, 1]].concat()
        );
    }
}

/// They go through staging memory in several pieces, between short ones.
fn long_copies(device: &Device) {
    let x = Vec::from_iter(0..3_000_001_u32);
    let buffers = [5, x.len(), 7, x.len() / 2].map(|len| device.upload(&x[..len], len).unwrap());
    buffers
        .iter()
        .for_each(|buffer| assert!(buffer.to_vec().unwrap() == x[..buffer.len()]));
}

fn large_groups(device: &Device) {
    let items = device.info().max_group_items.min(1024);
    let x = Vec::from_iter((0..items).map(|i| array::from_fn(|k| (i * 96 + k) as u32 | 1)));
    let [found, expected] = [device, &Device::cpu()].map(|device| {
        let mut y = vec![0; items];
        hoard(device, NdRange::new([items]).group([items]), &x, &mut y)
            .map(|()| y)
            .unwrap()
    });
    assert_eq!(found, expected);
}

/// Those of `docs/gpus.md`.
fn estimates_keep_their_bounds(device: &Device) {
    let x = Vec::from_iter((1..3141).map(|k| k as f32 / 1000.0));
    let mut y = vec![[0.0; 9]; x.len()];
    estimates(device, x.len(), &x, &mut y).unwrap();
    for (&x, found) in x.iter().zip(y) {
        for (k, (found, expected)) in found.into_iter().zip(estimated(x)).enumerate() {
            assert!(
                (found - expected).abs() <= 1e-6 * expected.abs().max(1.0),
                "result {k} of {x} is {found}, not {expected}"
            );
        }
    }
}

fn many_words(device: &Device) {
    let weights = array::from_fn(|row| array::from_fn(|column| (row * 16 + column) as u64));
    let [on_device, on_cpu] = [device, &Device::cpu()].map(|device| {
        let mut out = [0; 5];
        weigh(device, 5, weights, &mut out).map(|()| out).unwrap()
    });
    assert_eq!(on_device, on_cpu);
}

fn launches_keep_their_order(device: &Device) {
    let n = 50_001;
    let (mut a, mut b) = (device.zeros([n]).unwrap(), device.zeros([n]).unwrap());
    b.fill(1).unwrap();
    for _ in 0..10 {
        add(device, n, &b, &mut a).unwrap();
        add(device, n, &a, &mut b).unwrap();
    }
    // These come after the launches, which must not see them.
    b.copy_from(&vec![5; n]).unwrap();
    add(device, n, &b, &mut a).unwrap();
    drop(b);
    const FIBONACCI_20: u32 = 6765;
    assert_eq!(a.to_vec().unwrap(), vec![FIBONACCI_20 + 5; n]);
}

fn a_queued_failure_comes_once(device: &Device) {
    let (short, mut y) = (device.zeros([2]).unwrap(), device.zeros([3]).unwrap());
    let launched = add(device, 3, &short, &mut y);
    assert_fails(
        launched.and_then(|()| device.sync()),
        ErrorKind::Panic,
        "item [2]",
    );
    device.sync().unwrap();
    assert_eq!(y.to_vec().unwrap(), [0; 3]);
}

pub fn a_dropped_device_tells_of_its_failure() {
    let mut child = Child::doing(|| {
        let device = Device::opencl().unwrap();
        // This one is heard, and so is not told again.
        a_queued_failure_comes_once(&device);
        let (short, mut y) = (device.zeros([4]).unwrap(), device.zeros([5]).unwrap());
        add(&device, 5, &short, &mut y).unwrap();
        drop(device);
    });
    let told = String::from_utf8(child.output().stderr).unwrap();
    assert_eq!(told.matches("panicked").count(), 1, "{told}");
    assert!(
        told.contains("dropped") && told.contains("item [4]"),
        "{told}"
    );
}
