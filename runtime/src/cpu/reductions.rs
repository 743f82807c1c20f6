//! Runs a kernel that has reductions, so that their results have the same bits on any variant and any number of threads.
//!
//! The range is cut into *blocks*, and runs of those are the *tasks* that threads share. Neither depends on the machine.
//! A block's items combine their values into a few totals in the scratch memory, which are then folded into the task's.

use super::job::Job;
use super::pool::Invitation;
use super::schedule::{self, GUESSED_WORK, MICROSECOND, Threads, WORTH_SEARCHING};
use super::scratch::Scratch;
use crate::float_mode::DefaultFloatMode;
use crate::range::Grid;
use crate::reduce::{FOLD_NAME, fold_arguments, fold_steps};
use crate::tiles::chunks::Chunks;
use crate::tiles::{Proved, interior};
use crate::{Error, local};
use precast_abi::{Arg, Image, Param, ParamKind, REDUCTION_COLUMNS, Variant, threshold};

/// Starting and folding a block's totals costs a small part of this.
const BLOCK_TIME: u64 = 6 * MICROSECOND;

/// It bounds the error of a sum of floats.
const MOST_BLOCK_ITEMS: usize = threshold(1 << 16, 1 << 9);

/// Where an item's work depends on the data, even a few items are cut this finely.
const FEWEST_GUESSED_BLOCKS: usize = 16;

const MOST_TASKS: usize = threshold(1024, 8);

/// A launch whose arguments have been given their [`place`].
pub(crate) struct Reductions<'a> {
    pub job: &'a Job<'a>,
    pub params: &'a [Param],
    pub args: &'a [Arg],
    pub variant: Variant,
}

// SAFETY: threads only read the arguments, and the caller alone writes the results.
unsafe impl Sync for Reductions<'_> {}

#[derive(Clone, Copy)]
struct Reduction<'a> {
    param: &'a Param,
    arg: &'a Arg,
    fold: &'a Image,
    variant: Variant,
}

/// Gives each reduction its totals in the scratch memory from `start` on, after one for the task. Returns their end.
pub(crate) fn place(
    params: &[Param],
    args: &mut [Arg],
    group_items: Option<usize>,
    start: usize,
) -> usize {
    let (mut end, count) = (start, group_items.unwrap_or(REDUCTION_COLUMNS));
    for (param, arg) in params.iter().zip(args) {
        if param.kind == ParamKind::Reduce {
            arg.memory = local::aligned(end + param.size, param);
            (arg.shape[0], arg.shape[1]) = (1, count);
            end = arg.memory + count * param.size;
        }
    }
    end
}

fn each<'a>(
    image: &'a Image,
    params: &'a [Param],
    args: &'a [Arg],
    variant: Variant,
) -> impl Iterator<Item = Reduction<'a>> {
    let own = params.iter().zip(args);
    let own = own.filter(|(param, _)| param.kind == ParamKind::Reduce);
    let folds = own.zip(image.folds.as_slice());
    folds.map(move |((param, arg), fold)| Reduction {
        param,
        arg,
        fold,
        variant,
    })
}

/// Sets the results of a launch on an empty range.
///
/// # Safety
///
/// They must be the image's parameters and arguments, and the variant one that this machine supports.
pub(crate) unsafe fn of_nothing(
    image: &Image,
    params: &[Param],
    args: &[Arg],
    variant: Variant,
) -> Result<(), Error> {
    // SAFETY: each argument has room for one total.
    each(image, params, args, variant).try_for_each(|own| unsafe { own.fold(own.arg.data, 0, 1) })
}

impl Reduction<'_> {
    /// One launch of [`Param::fold`], on this thread.
    ///
    /// # Safety
    ///
    /// There must be `count` totals, and room for `width`.
    unsafe fn fold(&self, totals: *mut u8, count: usize, width: usize) -> Result<(), Error> {
        let code = self.fold.code[self.variant as usize].expect("it has the kernel's variants");
        let (args, grid) = (
            fold_arguments(totals, Arg::HOST, &count, width),
            Grid::row(width),
        );
        // SAFETY: the caller vouches for the arguments.
        let job = unsafe {
            Job::new(
                FOLD_NAME,
                self.fold,
                code,
                &grid,
                &args,
                code.scratch_for(1),
            )
        };
        match job.tiles.prove(&job.tiles.units.whole) {
            Some(whole) => job.run_interior(&whole),
            None => job.run(&job.tiles.units.whole, None),
        }
    }

    /// Leaves the fold of all in the first.
    ///
    /// # Safety
    ///
    /// There must be so many totals.
    unsafe fn fold_all(&self, totals: *mut u8, count: usize) -> Result<(), Error> {
        // SAFETY: no step is wider than its count.
        fold_steps(count).try_for_each(|(count, width)| unsafe { self.fold(totals, count, width) })
    }

    /// The task's total, and the number of those that follow it.
    fn totals(&self, scratch: *mut u8) -> (*mut u8, usize) {
        (
            scratch.wrapping_add(self.arg.memory - self.param.size),
            self.arg.shape[1],
        )
    }
}

impl Reductions<'_> {
    fn each(&self) -> impl Iterator<Item = Reduction<'_>> {
        each(self.job.image, self.params, self.args, self.variant)
    }

    /// Returns the interior that ran.
    pub(super) fn run(&self, pool: &impl Threads) -> Result<Option<Proved>, Error> {
        let (job, mode) = (self.job, DefaultFloatMode::enter());
        let (tiles, work) = (&job.tiles, job.work());
        // Any one variant's lanes are the same on every machine.
        let newest = job.image.code.iter().flatten().next_back();
        let newest = newest.expect("a build has at least one variant");
        let instructions = work
            .unwrap_or(GUESSED_WORK)
            .saturating_mul(job.items as u64);
        let (grain, time) = (
            tiles.units.grain(newest),
            instructions / newest.lanes as u64,
        );
        let whole = tiles.prove(&tiles.units.whole);
        let interior =
            whole.or_else(|| (time >= WORTH_SEARCHING).then(|| interior::find(tiles))?);

        let wanted = ((time / BLOCK_TIME) as usize)
            .max(job.items / MOST_BLOCK_ITEMS)
            .max(work.map_or(FEWEST_GUESSED_BLOCKS, |_| 1));
        let size = tiles.units.count.div_ceil(wanted).max(grain.lanes);
        let step = if size < grain.step {
            grain.lanes
        } else {
            grain.step
        };
        let blocks =
            (wanted > 1).then(|| Chunks::new(&tiles.units.whole, tiles.rank, size, step, 1));
        let Some(blocks) = blocks.filter(|blocks| blocks.count() > 1) else {
            let whole = [tiles.units.whole].into_iter();
            return (self.task(whole, interior.as_ref(), |_, own| own.arg.data)).map(|()| interior);
        };

        let blocks_in_task = blocks.count().div_ceil(MOST_TASKS);
        let tasks = blocks.count().div_ceil(blocks_in_task);
        // Where each reduction's totals of the tasks start, and where the last ends.
        let (mut starts, mut bytes) = (Vec::new(), 0);
        for Reduction { param, .. } in self.each() {
            starts.push(local::aligned(bytes, param));
            bytes = local::aligned(bytes, param) + tasks * param.size;
        }
        let mut block = Scratch::block(bytes)?;
        let memory = Shared(block.as_mut_ptr().cast());
        let run_task = |task: usize| {
            let own = task * blocks_in_task..blocks.count().min((task + 1) * blocks_in_task);
            let place =
                |index: usize, own: Reduction| memory.at(starts[index] + task * own.param.size);
            self.task(own.map(|block| blocks.get(block)), interior.as_ref(), place)
        };
        match pool.threads() {
            1 => (0..tasks).try_for_each(run_task)?,
            _ => {
                drop(mode);
                let invitation = work.map_or(Invitation::IfItLasts, |_| Invitation::Now);
                schedule::share(pool, tasks, invitation, &run_task)?;
            }
        }
        let _mode = DefaultFloatMode::enter();
        for (own, &start) in self.each().zip(&starts) {
            // SAFETY: each task has left its totals, and each argument has room for one.
            unsafe {
                own.fold_all(memory.at(start), tasks)?;
                own.arg.data.copy_from(memory.at(start), own.param.size);
            }
        }
        Ok(interior)
    }

    /// Runs blocks, and copies the total of the reduction with each index to its `place`.
    fn task(
        &self,
        blocks: impl Iterator<Item = precast_abi::Tile>,
        interior: Option<&Proved>,
        place: impl Fn(usize, Reduction) -> *mut u8,
    ) -> Result<(), Error> {
        // SAFETY: the scratch memory is the job's, and has the totals where `place` has put them.
        self.job.with_scratch(|scratch| unsafe {
            for (index, block) in blocks.enumerate() {
                for own in self.each() {
                    let ((of_task, count), kept) = (own.totals(scratch), index.min(1));
                    own.fold(of_task.add(kept * own.param.size), 0, count + 1 - kept)?;
                }
                self.job.run_in(scratch, &block, interior)?;
                for own in self.each() {
                    let (of_task, count) = own.totals(scratch);
                    own.fold_all(of_task, count + 1)?;
                }
            }
            for (index, own) in self.each().enumerate() {
                place(index, own).copy_from(own.totals(scratch).0, own.param.size);
            }
            Ok(())
        })
    }
}

/// Memory of which each task writes its own bytes.
struct Shared(*mut u8);

// SAFETY: no two threads use the same bytes.
unsafe impl Sync for Shared {}

impl Shared {
    fn at(&self, offset: usize) -> *mut u8 {
        self.0.wrapping_add(offset)
    }
}
