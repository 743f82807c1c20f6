//! A GPU's scan: one pass for the tiles' totals, a scan of those, and one pass for the results.
//!
//! A single pass would have each group wait for an earlier one, which Vulkan and OpenCL need not have started.

use super::Output;
use crate::is_for_cpu;
use bytemuck::Pod;
use precast::prelude::*;
use precast::{Error, Operator, PartMut, op};

const GROUP: usize = 128;
/// An item has so many neighbours, which it loads as vectors.
const RUN: usize = 8;
const TILE: usize = GROUP * RUN;

pub fn scan<T: Pod, Op: Operator<T>>(
    device: &Device,
    output: Output,
    mut x: PartMut<T>,
) -> Result<(), Error> {
    let groups = NdRange::groups(x.len().div_ceil(TILE));
    let mut totals = device.zeros(if x.len() > TILE {
        x.len().div_ceil(TILE)
    } else {
        0
    })?;
    if !totals.is_empty() {
        scan_tiles::<T, Op>(device, groups, Output::Totals, &mut x, &mut totals)?;
        scan::<T, Op>(device, Output::Exclusive, totals.flat_mut())?;
    }
    scan_tiles::<T, Op>(device, groups, output, x, &mut totals)
}

/// Each group starts from its element of `totals`, if it has one and is not to fill that in.
#[doc(hidden)]
#[kernel(group = [GROUP], instances(T = [u32, i32, u64, i64, f32, f64], Op = [op::Add, op::Min, op::Max]))]
pub fn scan_tiles<T: Pod, Op: Operator<T>>(
    it: Item<1>,
    output: Output,
    mut x: ViewMut<T>,
    mut totals: ViewMut<T>,
) {
    if is_for_cpu() {
        return;
    }
    let ([group], start) = (it.group_id(), it.global_id()[0] * RUN);
    let is_whole = start < x.len() && x.len() - start >= RUN;
    let run: [T; RUN] = if is_whole {
        // SAFETY: the run is whole. With a check for each, the elements would not move as vectors.
        std::array::from_fn(|k| unsafe { *x.get_unchecked(start + k) })
    } else {
        std::array::from_fn(|k| x.get(start + k).copied().unwrap_or(Op::NEUTRAL))
    };
    let own = run.into_iter().fold(Op::NEUTRAL, Op::apply);
    let within = it.group_scan_exclusive(own, Op::NEUTRAL, Op::apply);
    if output == Output::Totals {
        if it.local_id() == [GROUP - 1] {
            totals[group] = Op::apply(within, own);
        }
        return;
    }
    let mut total = Op::apply(totals.get(group).copied().unwrap_or(Op::NEUTRAL), within);
    let results = run.map(|element| {
        let before = total;
        total = Op::apply(before, element);
        if output == Output::Exclusive {
            before
        } else {
            total
        }
    });
    let results = (start..).zip(results);
    if is_whole {
        // SAFETY: as above.
        results.for_each(|(i, result)| unsafe { *x.get_unchecked_mut(i) = result });
    } else {
        for (i, result) in results {
            if i < x.len() {
                x[i] = result;
            }
        }
    }
}
