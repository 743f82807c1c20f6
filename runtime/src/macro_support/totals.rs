//! Reductions on the checked device and on GPUs, where the totals are a view with an element for each item that may run at once.

use super::Kernel;
use crate::cpu::Scratch;
use crate::range::Grid;
use crate::reduce::{fold_arguments, fold_steps};
use crate::{Device, Error, Item, NdRange};
use precast_abi::{Arg, Param, ParamKind, threshold};

/// More totals would not stay in a GPU's cache, and fewer would leave it idle.
const MOST_ON_A_GPU: usize = threshold(1 << 20, 1 << 9);
const MOST_ON_THE_HOST: usize = 1 << 12;
const MOST_BYTES: usize = 64 << 20;

type Launch<'a, const N: usize> =
    dyn Fn(Grid<N>, &mut [Arg], Option<usize>) -> Result<(), Error> + 'a;

/// The totals of one reduction, and where its result goes.
struct Totals<'a> {
    fold: Kernel<'a>,
    param: &'a Param,
    /// The start of the totals.
    arg: Arg,
}

impl Kernel<'_> {
    /// Has `run` launch the kernel unless there is no grid, with totals in place of any results, and at most so many groups at once.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch`].
    pub(super) unsafe fn run_with_totals<const N: usize>(
        &self,
        device: &Device,
        grid: Option<Grid<N>>,
        args: &mut [Arg],
        run: &Launch<N>,
    ) -> Result<(), Error> {
        if !self.has_reductions {
            return grid.map_or(Ok(()), |grid| run(grid, args, None));
        }
        let indices =
            (0..self.params.len()).filter(|&index| self.params[index].kind == ParamKind::Reduce);
        let largest = indices
            .clone()
            .map(|index| self.params[index].size.max(1))
            .max();
        let most = if device.runs_on_host() {
            MOST_ON_THE_HOST
        } else {
            MOST_ON_A_GPU
        };
        let most = most.min(MOST_BYTES / largest.unwrap_or(1));
        let [groups, items] = grid.map_or([1, 1], |grid| {
            let (all, items) = (grid.groups().iter().product::<usize>(), grid.group_items());
            [
                all.min(1 << (most / items).max(1).ilog2())
                    .next_power_of_two(),
                items,
            ]
        });
        let fold_params = Vec::from_iter(
            indices
                .clone()
                .map(|index| fold_params(&self.params[index])),
        );
        let (mut all, mut memories) = (Vec::new(), Vec::new());
        for ((index, params), &image) in
            indices.zip(&fold_params).zip(self.image().folds.as_slice())
        {
            let param = &self.params[index];
            let memory = Memory::new(device, groups * items * param.size)?;
            let mut arg = memory.arg();
            (arg.shape[0], arg.shape[1]) = (groups, items);
            // SAFETY: the image is the fold's.
            let fold = unsafe { Kernel::of_fold(params, image) };
            all.push(Totals { fold, param, arg });
            memories.push((memory, std::mem::replace(&mut args[index], arg)));
        }
        // SAFETY: each step stays within the totals, and each result has room for one.
        unsafe {
            all.iter()
                .try_for_each(|totals| totals.fold(device, 0, groups * items))?;
            grid.map_or(Ok(()), |grid| run(grid, args, Some(groups)))?;
            for totals in &all {
                fold_steps(groups * items)
                    .try_for_each(|(count, width)| totals.fold(device, count, width))?;
            }
            let mut each = memories.iter().zip(&all);
            each.try_for_each(|((memory, result), totals)| {
                memory.copy_to(result, totals.param.size)
            })
        }
    }
}

fn fold_params(reduction: &Param) -> [Param; 2] {
    let totals = Param {
        kind: ParamKind::Write,
        rank: 1,
        ..*reduction
    };
    [totals, super::describe::checked_value::<usize>()]
}

impl Totals<'_> {
    /// # Safety
    ///
    /// There must be as many totals as either number says.
    unsafe fn fold(&self, device: &Device, count: usize, width: usize) -> Result<(), Error> {
        let mut args = fold_arguments(self.arg.data, self.arg.memory, &count, width);
        // SAFETY: that is what `describe::reduction` has put there, and these are its arguments.
        unsafe {
            let body: unsafe fn(Item<1>, &[Arg]) = std::mem::transmute(self.param.fold);
            (self.fold).launch(device, &NdRange::new(width), &mut args, |it, args| {
                body(it, args)
            })
        }
    }
}

enum Memory {
    Host(crate::cpu::Block),
    #[cfg(offload)]
    Device(crate::offload::Resident),
}

impl Memory {
    #[cfg_attr(not(offload), expect(unused_variables))]
    fn new(device: &Device, bytes: usize) -> Result<Self, Error> {
        #[cfg(offload)]
        if let Some(device) = device.as_offload() {
            return crate::offload::Resident::new(device, bytes).map(Self::Device);
        }
        Scratch::block(bytes).map(Self::Host)
    }

    fn arg(&self) -> Arg {
        let (data, memory) = match self {
            Self::Host(block) => (block.as_ptr().cast_mut().cast(), Arg::HOST),
            #[cfg(offload)]
            Self::Device(memory) => (std::ptr::null_mut(), memory.name()),
        };
        let shape = [0; _];
        Arg {
            data,
            shape,
            memory,
        }
    }

    /// # Safety
    ///
    /// Both must have so many bytes, and `result` be writable by this memory's device.
    unsafe fn copy_to(&self, result: &Arg, bytes: usize) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Self::Host(_) => result.data.copy_from(self.arg().data, bytes),
                #[cfg(offload)]
                Self::Device(memory) => memory.copy_to(result, bytes)?,
            }
        }
        Ok(())
    }
}
