//! Algorithms that pass over their elements, beside a plain loop and that loop on a chunk for each of rayon's threads.
//!
//! The floats are whole numbers whose sums are exact, so every order gives the same bits.

use std::ops::Add;

use anyhow::Result;
use bytemuck::Pod;
use fastrand::Rng;
use precast::{Operator, op};
use precast_algorithms::{compact, reduce, scan};
use rayon::prelude::*;

use super::{Case, Workload};
use crate::array::Array;
use crate::contest::{Contest, REFERENCE};
use crate::timing::Times;
use crate::widest::widest;

pub const WORKLOADS: &[(&str, Workload)] = &[
    ("reduce u32 Add", |contest, len| {
        total::<u32, _>(contest, len, op::Add)
    }),
    ("reduce i64 Max", |contest, len| {
        total::<i64, _>(contest, len, op::Max)
    }),
    ("reduce f64 Add", |contest, len| {
        total::<f64, _>(contest, len, op::Add)
    }),
    ("Sum of f32 products", dot),
    ("scan u32", prefix_sums::<u32>),
    ("scan u64", prefix_sums::<u64>),
    ("scan f32", prefix_sums::<f32>),
    ("compact u32", kept::<u32>),
    ("compact f64", kept::<f64>),
];

trait Number: Pod + From<bool> + Add<Output = Self> + Send + Sync {}
impl<T: Pod + From<bool> + Add<Output = T> + Send + Sync> Number for T {}

fn bits<T: Number>(len: usize, seed: u64) -> Array<T> {
    let mut rng = Rng::with_seed(seed);
    Array::from_fn(len, |_| rng.bool().into())
}

fn share(len: usize) -> usize {
    len.div_ceil(rayon::current_num_threads())
}

fn total<T: Number, Op: Operator<T> + Copy>(
    contest: &Contest,
    len: usize,
    op: Op,
) -> Result<Times> {
    let (device, x) = (&contest.device, &*bits::<T>(len, 1));
    let buffer = device.upload(x, len)?;
    let plain = |x: &[T]| {
        widest(
            &|x: &[T]| x.iter().fold(Op::NEUTRAL, |a, &b| Op::apply(a, b)),
            x,
        )
    };
    Case {
        start: &[T::zeroed()],
        slices: &|out| reduce(device, op, x).map(|total| out[0] = total),
        buffers: &|out| out.fill(reduce(device, op, &buffer)?),
        rivals: &[
            (REFERENCE, "loop", &|out| out[0] = plain(x)),
            (REFERENCE, "rayon", &|out| {
                out[0] = x
                    .par_chunks(share(len))
                    .map(plain)
                    .reduce(|| Op::NEUTRAL, Op::apply)
            }),
        ],
        rewind: &|| {},
    }
    .run(contest)
}

fn dot(contest: &Contest, len: usize) -> Result<Times> {
    let (device, a, b) = (
        &contest.device,
        &*bits::<f32>(len, 1),
        &*bits::<f32>(len, 2),
    );
    let buffers = [device.upload(a, len)?, device.upload(b, len)?];
    let plain = |(a, b): (&[f32], &[f32])| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let chunks = || a.par_chunks(share(len)).zip(b.par_chunks(share(len)));
    Case {
        start: &[0.0],
        slices: &|out| kernels::arguments::dot(device, len, a, b, &mut out[0]),
        buffers: &|out| kernels::arguments::dot(device, len, &buffers[0], &buffers[1], out),
        rivals: &[
            (REFERENCE, "loop", &|out| out[0] = widest(&plain, (a, b))),
            (REFERENCE, "rayon", &|out| {
                out[0] = chunks().map(|both| widest(&plain, both)).sum()
            }),
        ],
        rewind: &|| {},
    }
    .run(contest)
}

fn prefix_sums<T: Number>(contest: &Contest, len: usize) -> Result<Times>
where
    op::Add: Operator<T>,
{
    let (device, add) = (&contest.device, <op::Add as Operator<T>>::apply);
    let plain = |(x, mut total): (&mut [T], T)| {
        for own in x {
            total = add(total, *own);
            *own = total;
        }
    };
    let on_rayon = |x: &mut [T]| {
        let sum = |x: &[T]| x.iter().fold(T::zeroed(), |a, &b| add(a, b));
        let mut starts = vec![T::zeroed()];
        starts.par_extend(x.par_chunks(share(len)).map(|x| widest(&sum, x)));
        plain((&mut starts, T::zeroed()));
        x.par_chunks_mut(share(len)).zip(starts).for_each(plain);
    };
    Case {
        start: &bits(len, 1),
        slices: &|x| scan(device, op::Add, x),
        buffers: &|x| scan(device, op::Add, x),
        rivals: &[
            (REFERENCE, "loop", &|x| plain((x, T::zeroed()))),
            (REFERENCE, "rayon", &on_rayon),
        ],
        rewind: &|| {},
    }
    .run(contest)
}

/// Half of the elements are kept. The plain loop has no branch on that.
fn kept<T: Number>(contest: &Contest, len: usize) -> Result<Times> {
    let (device, x, mut keep) = (&contest.device, &*bits::<T>(len, 1), bits::<u8>(len, 2));
    // So the plain loop leaves no stray element after those of a chunk.
    keep.chunks_mut(share(len))
        .for_each(|chunk| chunk[chunk.len() - 1] = 1);
    let (keep, buffers) = (&*keep, (device.upload(&keep, len)?, device.upload(x, len)?));
    let plain = |((keep, x), out): ((&[u8], &[T]), &mut [T])| {
        let mut count = 0;
        for (&flag, &value) in keep.iter().zip(x) {
            out[count] = value;
            count += usize::from(flag != 0);
        }
    };
    let on_rayon = |mut out: &mut [T]| {
        let count = |keep: &[u8]| keep.iter().filter(|&&flag| flag != 0).count();
        let counts: Vec<_> = keep
            .par_chunks(share(len))
            .map(|keep| widest(&count, keep))
            .collect();
        let parts = Vec::from_iter(counts.iter().flat_map(|&count| out.split_off_mut(..count)));
        let inputs = keep.par_chunks(share(len)).zip(x.par_chunks(share(len)));
        inputs.zip(parts).for_each(plain);
    };
    Case {
        start: &vec![T::zeroed(); len],
        slices: &|out| compact(device, keep, x, out).map(drop),
        buffers: &|out| compact(device, &buffers.0, &buffers.1, out).map(drop),
        rivals: &[
            (REFERENCE, "loop", &|out| plain(((keep, x), out))),
            (REFERENCE, "rayon", &on_rayon),
        ],
        rewind: &|| {},
    }
    .run(contest)
}
