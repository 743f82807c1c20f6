//! Counts what each chunk keeps, which gives each its place in the output. One thread with room for all needs no count.

use crate::errors::{advise, check_same_length};
use crate::{is_for_cpu, is_for_gpus, resident, scan};
use bytemuck::Pod;
use precast::prelude::*;
use precast::{AsView, AsViewMut, Error, ErrorKind, Part, PartMut, op};
use std::any::type_name;

const CHUNK_ON_THE_HOST: usize = 1 << 13;
const CHUNK_ON_A_GPU: usize = 1 << 10;
const LANES: usize = 32;
const FEWEST_FOR_THREADS: usize = 1 << 15;

/// Copies, in order, the elements of `x` whose `keep` is not 0 to the start of `out`, and gives their count.
/// The rest of `out` stays as it is.
///
/// # Errors
///
/// [`InvalidLaunch`](ErrorKind::InvalidLaunch) if `keep` and `x` differ in length, or `out` has no room for what is
/// kept. Nothing is written then.
pub fn compact<T: Pod>(
    device: &Device,
    keep: impl AsView<u8>,
    x: impl AsView<T>,
    mut out: impl AsViewMut<T>,
) -> Result<usize, Error> {
    let (keep, x, mut out) = (keep.lend(device)?, x.lend(device)?, out.lend_mut(device)?);
    let (keep, x, mut out) = (keep.part(), x.part(), out.part_mut());
    check_same_length([("keep", keep.len()), ("x", x.len())])?;
    let room = out.len();
    let mut copy = |chunk, keep: Part<u8>, starts: PartMut<u64>| {
        let outcome = match device.runs_on_host() {
            true => copy_kept(device, starts.len(), chunk, starts, keep, x, &mut out),
            false => copy_kept_together(
                device,
                NdRange::groups(starts.len()),
                &starts,
                keep,
                x,
                &mut out,
            ),
        };
        outcome.map_err(|error| advise(error, "compact", &[type_name::<T>()]))
    };
    let is_alone = device.threads() == 1 || x.len() < FEWEST_FOR_THREADS;
    if x.is_empty() {
        return Ok(0);
    }
    if device.runs_on_host() && is_alone && room >= x.len() {
        let mut place = [0];
        copy(x.len(), keep, ViewMut::new(&mut place, 1)?.into())?;
        return Ok(place[0] as usize);
    }
    let chunk = if device.runs_on_host() {
        CHUNK_ON_THE_HOST
    } else {
        CHUNK_ON_A_GPU
    };
    let chunks = x.len().div_ceil(chunk);
    resident::reading(device, keep, |keep| {
        let mut starts = device.zeros(chunks + 1)?;
        match device.runs_on_host() {
            true => count_kept(device, chunks, chunk, keep, starts.slice_mut(1..))?,
            false => {
                count_kept_together(device, NdRange::groups(chunks), keep, starts.slice_mut(1..))?
            }
        }
        scan(device, op::Add, &mut starts)?;
        let count = starts.slice(chunks..).to_vec()?[0] as usize;
        if count > room {
            let message = format!("{count} elements are kept, and `out` has room for {room}");
            return Err(Error::new(ErrorKind::InvalidLaunch, message));
        }
        copy(chunk, keep, starts.slice_mut(..chunks)).map(|()| count)
    })
}

#[kernel(group = [1])]
fn count_kept(it: Item<1>, chunk: usize, keep: &[u8], mut counts: ViewMut<u64>) {
    let [own] = it.group_id();
    let keep = &keep[own * chunk..keep.len().min((own + 1) * chunk)];
    counts[own] = keep
        .iter()
        .map(|&flag| u16::from(flag != 0))
        .sum::<u16>()
        .into();
}

/// Moves each chunk's place from the start of its output to the end.
///
/// Each element up to the last that is kept is written, and overwritten unless it is kept, so that no branch depends on the data.
#[doc(hidden)]
#[kernel(group = [1], instances(T = [u32, i32, u64, i64, f32, f64]))]
pub fn copy_kept<T: Pod>(
    it: Item<1>,
    chunk: usize,
    mut places: ViewMut<u64>,
    keep: &[u8],
    x: &[T],
    mut out: ViewMut<T>,
) {
    const BLOCK: usize = 16;
    if is_for_gpus() {
        return;
    }
    let [own] = it.group_id();
    let (mut from, mut to) = (own * chunk, places[own] as usize);
    let mut end = keep.len().min(from + chunk);
    while end >= from + BLOCK
        && keep[end - BLOCK..end]
            .iter()
            .fold(0, |any, flag| any | flag)
            == 0
    {
        end -= BLOCK;
    }
    while end > from && keep[end - 1] == 0 {
        end -= 1;
    }
    while from + BLOCK <= end && to + BLOCK <= out.len() {
        let (keep, x) = (&keep[from..][..BLOCK], &x[from..][..BLOCK]);
        let (mut block, mut kept) = (out.slice_mut(to..to + BLOCK), 0);
        for k in 0..BLOCK {
            block[kept] = x[k];
            kept += usize::from(keep[k] != 0);
        }
        (from, to) = (from + BLOCK, to + kept);
    }
    for from in from..end {
        out[to] = x[from];
        to += usize::from(keep[from] != 0);
    }
    places[own] = to as u64;
}

/// On a GPU, a sub-group has a chunk, and each lane a column of it.
fn column(it: Item<1>) -> impl Iterator<Item = usize> {
    let first = it.group_id()[0] * CHUNK_ON_A_GPU + it.local_id()[0];
    (0..CHUNK_ON_A_GPU / LANES).map(move |row| first + row * LANES)
}

fn is_kept(keep: &[u8], index: usize) -> bool {
    keep.get(index).is_some_and(|&flag| flag != 0)
}

#[kernel(group = [LANES])]
fn count_kept_together(it: Item<1>, keep: &[u8], mut counts: ViewMut<u64>) {
    if is_for_cpu() {
        return;
    }
    let count = it
        .sub_group()
        .sum(column(it).map(|i| u32::from(is_kept(keep, i))).sum::<u32>());
    if it.local_id() == [0] {
        counts[it.group_id()] = count.into();
    }
}

#[doc(hidden)]
#[kernel(group = [LANES], instances(T = [u32, i32, u64, i64, f32, f64]))]
pub fn copy_kept_together<T: Pod>(
    it: Item<1>,
    starts: &[u64],
    keep: &[u8],
    x: &[T],
    mut out: ViewMut<T>,
) {
    if is_for_cpu() {
        return;
    }
    let (lanes, mut to) = (it.sub_group(), starts[it.group_id()[0]] as usize);
    for from in column(it) {
        let (is_kept, element) = (is_kept(keep, from), x.get(from).copied());
        let kept = lanes.ballot(is_kept) as u32;
        if let Some(element) = element.filter(|_| is_kept) {
            out[to + (kept & !(u32::MAX << lanes.lane())).count_ones() as usize] = element;
        }
        to += kept.count_ones() as usize;
    }
}
