//! The host's scan. One group can do it in one pass. Many need the chunks' totals first. Both ways give the same bits.

use super::Output;
use crate::is_for_gpus;
use bytemuck::Pod;
use precast::prelude::*;
use precast::{Error, Operator, PartMut, SubGroup, op};

const LANES: usize = 32;
const CHUNK: usize = 1 << 13;

/// Below these, a second pass costs more than threads gain.
const FEWEST_THREADS: usize = 3;
const FEWEST_BYTES_FOR_THREADS: usize = 1 << 20;

pub fn scan<T: Pod, Op: Operator<T>>(
    device: &Device,
    output: Output,
    mut x: PartMut<T>,
) -> Result<(), Error> {
    let len = x.len();
    if len <= CHUNK
        || device.threads() < FEWEST_THREADS
        || len * size_of::<T>() < FEWEST_BYTES_FOR_THREADS
    {
        return in_one_pass::<T, Op>(device, output, CHUNK, x);
    }
    let mut totals = device.zeros(len.div_ceil(CHUNK))?;
    let groups = NdRange::groups(totals.len());
    scan_chunks::<T, Op>(
        device,
        groups,
        Output::Totals,
        CHUNK,
        CHUNK,
        &mut x,
        &mut totals,
    )?;
    // Chunks of one element are combined in the order of a single pass.
    in_one_pass::<T, Op>(device, Output::Exclusive, 1, totals.flat_mut())?;
    scan_chunks::<T, Op>(device, groups, output, CHUNK, CHUNK, x, &mut totals)
}

fn in_one_pass<T: Pod, Op: Operator<T>>(
    device: &Device,
    output: Output,
    chunk: usize,
    x: PartMut<T>,
) -> Result<(), Error> {
    scan_chunks::<T, Op>(device, LANES, output, chunk, x.len(), x, &mut [Op::NEUTRAL])
}

/// Each group has a `share` of `x`. It starts from its element of `totals`, unless it is to fill that in.
#[doc(hidden)]
#[kernel(group = [LANES], instances(T = [u32, i32, u64, i64, f32, f64], Op = [op::Add, op::Min, op::Max]))]
pub fn scan_chunks<T: Pod, Op: Operator<T>>(
    it: Item<1>,
    output: Output,
    chunk: usize,
    share: usize,
    mut x: ViewMut<T>,
    mut totals: ViewMut<T>,
) {
    if is_for_gpus() {
        return;
    }
    let ([group], lanes) = (it.group_id(), it.sub_group());
    let lane = lanes.lane();
    let (mut start, end) = (group * share, x.len().min((group + 1) * share));
    let mut before = if output == Output::Totals {
        Op::NEUTRAL
    } else {
        totals[group]
    };
    while start < end {
        let (mut x, mut within) = (x.slice_mut(start..end.min(start + chunk)), Op::NEUTRAL);
        let mut scan_row = |mut row: ViewMut<T>| {
            let own = row.get(lane).copied().unwrap_or(Op::NEUTRAL);
            let (result, total) = scan_lanes::<T, Op>(lanes, output, own);
            if output != Output::Totals && lane < row.len() {
                row[lane] = Op::apply(before, Op::apply(within, result));
            }
            within = Op::apply(within, total);
        };
        let whole_rows = x.len() / LANES;
        for row in 0..whole_rows {
            scan_row(x.slice_mut(row * LANES..).slice_mut(..LANES));
        }
        if x.len() % LANES != 0 {
            scan_row(x.slice_mut(whole_rows * LANES..));
        }
        (start, before) = (start + chunk, Op::apply(before, within));
    }
    if output == Output::Totals && lane == 0 {
        totals[group] = before;
    }
}

/// Returns the lane's result, and the total of all.
fn scan_lanes<T: Pod, Op: Operator<T>>(lanes: SubGroup, output: Output, own: T) -> (T, T) {
    let earlier = |own: T, by: usize| {
        let other = lanes.shuffle_up(own, by);
        if lanes.lane() >= by {
            other
        } else {
            Op::NEUTRAL
        }
    };
    // This drops a NaN where the operator skips those.
    let mut own = Op::apply(Op::NEUTRAL, own);
    for step in 0..LANES.ilog2() {
        own = Op::apply(earlier(own, 1 << step), own);
    }
    let result = if output == Output::Exclusive {
        earlier(own, 1)
    } else {
        own
    };
    (result, lanes.shuffle(own, LANES - 1))
}
