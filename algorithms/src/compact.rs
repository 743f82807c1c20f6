//! Counts what each chunk keeps, which gives each its place in the output. One thread with room for all needs no count.

use crate::errors::{advise, check_same_length};
use crate::{resident, scan};
use bytemuck::Pod;
use precast::prelude::*;
use precast::{AsView, AsViewMut, Error, ErrorKind, Part, PartMut, op};
use std::any::type_name;

const CHUNK_ON_THE_HOST: usize = 1 << 13;
const CHUNK_ON_A_GPU: usize = 1 << 6;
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
        let outcome = copy_kept(device, starts.len(), chunk, starts, keep, x, &mut out);
        outcome.map_err(|error| advise(error, "compact", &[type_name::<T>()]))
    };
    let is_alone = device.threads() == 1 || x.len() < FEWEST_FOR_THREADS;
    if x.is_empty() || device.runs_on_host() && is_alone && room >= x.len() {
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
        count_kept(device, chunks, chunk, keep, starts.slice_mut(1..))?;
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
