//! Precast's algorithms beside CUB's, and its copies beside those of CUDA's runtime. All elements are `u32`.

use std::ffi::c_void;

use anyhow::{Result, ensure};
use precast::{Buffer, op};
use precast_algorithms::{compact, reduce, scan, sort, sort_by_key};

use crate::cuda::{Twins, check, pointer};
use crate::race::{Table, time};

/// Each function of `twins.cu` takes these. With no room, it only says how much it needs.
type Algorithm = unsafe extern "C" fn(
    room: u64,
    bytes: &mut usize,
    arrays: &[u64; 4],
    host: *mut u32,
    len: usize,
    stream: *mut c_void,
) -> i32;

/// An input, an output, and a second of each.
type Arrays = [Buffer<u32>; 4];

/// Precast's side. It may also use host memory of the arrays' length.
type Own = fn(&precast::Device, &mut Arrays, &mut [u32]) -> Result<()>;

/// Precast works in place and CUB doesn't, so in the sorts both copy the input first.
const ROWS: [(&str, Own); 7] = [
    ("reduce", |device, [x, ..], host| {
        host[0] = reduce(device, op::Add, &*x)?;
        Ok(())
    }),
    ("scan", |device, [x, ..], _| Ok(scan(device, op::Add, x)?)),
    ("compact", |device, [x, out, flags, _], host| {
        host[0] = compact(device, flags.cast::<u8>()?.slice(..x.len()), &*x, out)? as u32;
        Ok(())
    }),
    ("sort", |device, [x, out, ..], _| {
        out.copy_from(&*x)?;
        Ok(sort(device, out)?)
    }),
    ("sort_by_key", |device, [x, out, values, sorted], _| {
        out.copy_from(&*x)?;
        sorted.copy_from(&*values)?;
        Ok(sort_by_key(device, out, sorted)?)
    }),
    ("upload", |_, [x, ..], host| Ok(x.copy_from(&*host)?)),
    ("download", |_, [x, ..], host| Ok(x.read_into(host)?)),
];

pub fn run(twins: &Twins, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    let mut table = Table::new(&twins.device, "CUB");
    for power in [20, 27] {
        let mut random = fastrand::Rng::with_seed(1);
        // Half of the second's bytes are zero.
        let inputs = [u32::MAX, 0x0101_0101]
            .map(|mask| Vec::from_iter((0..1 << power).map(|_| random.u32(..) & mask)));
        for (name, own) in ROWS.into_iter().filter(|(name, _)| is_wanted(name)) {
            table.add(
                &format!("{name} 2^{power}"),
                race(twins, name, own, &inputs),
            );
        }
    }
    table.finish()
}

fn race(twins: &Twins, name: &str, own: Own, inputs: &[Vec<u32>; 2]) -> Result<[f64; 2]> {
    let (device, len) = (&twins.device, inputs[0].len());
    let side = || -> Result<(Arrays, Vec<u32>)> {
        let [first, second] = inputs.each_ref().map(|input| device.upload(input, len));
        Ok((
            [first?, device.zeros(len)?, second?, device.zeros(len)?],
            inputs[1].clone(),
        ))
    };
    let ((mut arrays, mut host), (other_arrays, mut other_host)) = (side()?, side()?);
    // SAFETY: `twins.cu` has this type.
    let algorithm: Algorithm = unsafe { twins.function(&format!("rival_{name}"))? };
    let (pointers, mut bytes, on_host) = (
        other_arrays.each_ref().map(pointer),
        0,
        other_host.as_mut_ptr(),
    );
    let mut call = |room| {
        // SAFETY: all arrays have this length.
        check(unsafe { algorithm(room, &mut bytes, &pointers, on_host, len, twins.stream) })
            .map(|()| bytes)
    };
    let room = device.zeros::<u8, 1>(call(0)?.max(1))?;
    own(device, &mut arrays, &mut host)?;
    call(pointer(&room))?;
    for (own, other) in arrays.iter().zip(&other_arrays) {
        ensure!(own.to_vec()? == other.to_vec()?, "the results differ");
    }
    ensure!(host == other_host, "the results on the host differ");
    time([
        &mut |count| {
            (0..count)
                .try_for_each(|_| own(device, &mut arrays, &mut host))
                .and_then(|()| Ok(device.sync()?))
        },
        &mut |count| {
            (0..count)
                .try_for_each(|_| call(pointer(&room)).map(drop))
                .and_then(|()| Ok(device.sync()?))
        },
    ])
}
