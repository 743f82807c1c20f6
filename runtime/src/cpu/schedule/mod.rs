//! Decides how a launch is cut, and who runs the pieces.

use super::job::Job;
use super::pool::{self, Invitation, Pool, Task};
use crate::Error;
use crate::float_mode::DefaultFloatMode;
use crate::profile;
use crate::tiles::chunks::Chunks;
use crate::tiles::units::Grain;
use crate::tiles::{Proved, interior};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::Instant;

/// Times are counted in instructions, vector or scalar, of about 0.15 ns each.
pub const MICROSECOND: u64 = precast_abi::threshold(6_600, 400) as u64;

/// A shorter launch ends before help could arrive.
const WORTH_SHARING: u64 = 5 * MICROSECOND / 2;
/// A shorter launch runs with all its checks sooner than its interior is found.
pub const WORTH_SEARCHING: u64 = MICROSECOND / 2;

/// Taking a chunk costs a small part of this.
const SHORTEST_CHUNK: u64 = MICROSECOND;
/// It bounds how long other threads go on after a panic.
const LONGEST_CHUNK: u64 = 1000 * MICROSECOND;
/// Enough to even out uneven items and slow threads.
const CHUNKS_PER_THREAD: usize = 32;
/// Fewer, if each ends with hundreds of contended atomics.
const FLUSHING_CHUNKS_PER_THREAD: usize = 4;

/// What an item is taken to cost, where that depends on the data.
pub const GUESSED_WORK: u64 = 256;
/// The guess may be far too low, so even a few such items are cut this finely.
const GUESSED_CHUNKS_PER_THREAD: usize = 8;

/// A chunk's edges run after its interior, and should find their neighbours still in the cache.
const CACHED_ITEMS: usize = precast_abi::threshold(16 * 1024, 512);

/// Who may run a launch's chunks. See [`Pool`] for the methods.
pub trait Threads {
    fn threads(&self) -> usize;
    fn is_known_to_be_solo(&self) -> bool;
    fn run(&self, count: usize, invitation: Invitation, task: &Task);
}

impl Threads for Pool {
    fn threads(&self) -> usize {
        self.threads()
    }

    #[inline]
    fn is_known_to_be_solo(&self) -> bool {
        self.is_known_to_be_solo()
    }

    fn run(&self, count: usize, invitation: Invitation, task: &Task) {
        self.run(count, invitation, task);
    }
}

#[inline]
pub fn run(job: &Job, pool: &impl Threads) -> Result<(), Error> {
    if profile::is_on() {
        run_profiled(job, pool)
    } else {
        run_plainly(job, pool)
    }
}

/// The interior is found a second time, so that other launches need not keep it.
#[cold]
#[inline(never)]
fn run_profiled(job: &Job, pool: &impl Threads) -> Result<(), Error> {
    let began = Instant::now();
    let (result, time) = (run_plainly(job, pool), began.elapsed());
    let _mode = DefaultFloatMode::enter();
    let whole = job.tiles.prove(&job.tiles.units.whole);
    let interior = whole.or_else(|| search(job, Cost::of(job)));
    profile::add(
        job.kernel,
        &job.tiles,
        interior.as_ref().map(Proved::tile),
        time,
    );
    result
}

/// The interior of a range that is not all interior, if it is worth finding.
#[inline]
fn search(job: &Job, cost: Cost) -> Option<Proved> {
    cost.reaches(WORTH_SEARCHING, job)
        .then(|| interior::find(&job.tiles))?
}

#[inline(always)]
fn run_plainly(job: &Job, pool: &impl Threads) -> Result<(), Error> {
    // The proof computes floats too, and must get what the kernel will.
    let mode = DefaultFloatMode::enter();
    let whole = job.tiles.prove(&job.tiles.units.whole);
    if let Some(whole) = &whole
        && pool.is_known_to_be_solo()
    {
        return job.run_interior(whole);
    }
    let cost = Cost::of(job);
    match whole {
        Some(whole) if !cost.is_worth_sharing(job) => job.run_interior(&whole),
        Some(_) => run_in_chunks(job, whole.as_ref(), cost, pool, mode),
        None => run_in_chunks(job, search(job, cost).as_ref(), cost, pool, mode),
    }
}

#[derive(Clone, Copy)]
struct Cost {
    /// The scalar instructions of all items.
    instructions: u64,
    guessed: bool,
}

impl Cost {
    #[inline]
    fn of(job: &Job) -> Self {
        let work = job.work();
        // A part of a vector takes as long as a full one.
        let items = job.items.max(job.code.lanes) as u64;
        Self {
            instructions: work.unwrap_or(GUESSED_WORK).saturating_mul(items),
            guessed: work.is_none(),
        }
    }

    fn time(self, job: &Job) -> u64 {
        self.instructions / job.code.lanes as u64
    }

    /// Small launches ask this, so it doesn't divide.
    #[inline]
    fn reaches(self, time: u64, job: &Job) -> bool {
        self.instructions >= time * job.code.lanes as u64
    }

    #[inline]
    fn is_worth_sharing(self, job: &Job) -> bool {
        job.tiles.units.count > 1 && (self.guessed || self.reaches(WORTH_SHARING, job))
    }
}

#[inline(never)]
fn run_in_chunks(
    job: &Job,
    interior: Option<&Proved>,
    cost: Cost,
    pool: &impl Threads,
    mode: DefaultFloatMode,
) -> Result<(), Error> {
    let threads = if cost.is_worth_sharing(job) {
        pool.threads()
    } else {
        1
    };
    let has_edges = interior.is_some_and(|interior| *interior.tile() != job.tiles.units.whole);
    let most_units = match has_edges {
        true => CACHED_ITEMS / job.tiles.units.items,
        false => job.tiles.units.count,
    };
    if threads == 1 && job.tiles.units.count <= most_units {
        return job.run(&job.tiles.units.whole, interior);
    }

    let chunks = cut(job, cost, threads, most_units);
    let run_chunk = |index| job.run(&chunks.get(index), interior);
    if threads == 1 {
        return (0..chunks.count()).try_for_each(run_chunk);
    }

    let invitation = if cost.guessed {
        Invitation::IfItLasts
    } else {
        Invitation::Now
    };
    drop(mode);
    share(pool, chunks.count(), invitation, &run_chunk)
}

/// Runs so many tasks until one fails. Each sets the float mode for itself: rayon may run the application's jobs between them.
pub fn share(
    pool: &impl Threads,
    count: usize,
    invitation: Invitation,
    task: &(impl Fn(usize) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let failure = OnceLock::new();
    pool.run(count, invitation, &|index| {
        let _mode = DefaultFloatMode::enter();
        match task(index) {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                failure.get_or_init(|| error);
                ControlFlow::Break(())
            }
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

fn cut<'a>(job: &'a Job, cost: Cost, threads: usize, most_units: usize) -> Chunks<'a> {
    let grain = job.tiles.units.grain(job.code);
    let (size, step) = chunk_size(job, grain, cost, threads);
    // Rounding may cut a range into four times as many chunks as its size suggests.
    let least_units = job.tiles.units.count.div_ceil(pool::MAX_TASKS / 4);
    let size = size.min(most_units).max(least_units);
    let in_bands_of = |rows| Chunks::new(&job.tiles.units.whole, job.tiles.rank, size, step, rows);
    match in_bands_of(grain.rows) {
        chunks if chunks.count() >= threads => chunks,
        _ => in_bands_of(1),
    }
}

/// The units of a chunk, and the multiple at which to cut rows.
fn chunk_size(job: &Job, grain: Grain, cost: Cost, threads: usize) -> (usize, usize) {
    let Grain { step, lanes, .. } = grain;
    let share = job.tiles.units.count.div_ceil(threads);
    if share < step {
        // Every thread gets some of these few items. More chunks would only waste more lanes.
        return (share, if share < lanes { 1 } else { lanes });
    }
    if threads == 1 {
        return (share, step);
    }
    let time = cost.time(job);
    let mut count = (time / SHORTEST_CHUNK) as usize;
    if count > threads {
        let most = match job.code.flushes {
            0 => CHUNKS_PER_THREAD,
            _ => FLUSHING_CHUNKS_PER_THREAD,
        };
        count = threads * most.min(count / threads);
    }
    count = count.max((time / LONGEST_CHUNK) as usize);
    if cost.guessed {
        count = count.max(threads * GUESSED_CHUNKS_PER_THREAD);
    }
    (job.tiles.units.count.div_ceil(count.max(1)).max(step), step)
}

#[cfg(test)]
mod tests;
