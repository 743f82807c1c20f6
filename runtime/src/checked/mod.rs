//! The device that runs a kernel's source, one item at a time.
//!
//! Groups run in row-major order. The `scheduler` switches between a group's items where they
//! wait. Their operations come in through `running`, and `races` sees each access to a view.
//!
//! The compiler has not seen all of that source, so memory safety can't rest on its refusals here.
//! Each view has an `origin`, by which `moved` or `own_views` guards the references into it.

mod coroutine;
mod moved;
mod origin;
mod own_views;
mod panics;
mod races;
pub(crate) mod running;
mod scheduler;
mod shadow;
mod writable;

use crate::axes::row_major;
use crate::cpu::Scratch;
use crate::float_mode::DefaultFloatMode;
use crate::range::Grid;
use crate::{Error, Item};
use moved::Moved;
use precast_abi::{Arg, MAX_GROUP_ITEMS, Param};
use races::{Race, Races};
use running::Running;
use scheduler::{Scheduler, Stopped, Waiter};
use std::array;

/// What the checked device needs to know besides the range and the arguments.
pub(crate) struct Launch<'a> {
    pub kernel: &'a str,
    pub params: &'a [Param],
    pub sub_group_width: usize,
    /// At least the private memory of one item.
    pub item_bytes: usize,
    pub local_bytes: usize,
}

/// An item's group linear id and local linear id, in one word.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct ItemIndex(usize);

impl ItemIndex {
    fn new(group: usize, local: usize) -> Self {
        Self(group * MAX_GROUP_ITEMS + local)
    }

    fn group(self) -> usize {
        self.0 / MAX_GROUP_ITEMS
    }

    fn local(self) -> usize {
        self.0 % MAX_GROUP_ITEMS
    }

    fn sub_group(self, width: usize) -> usize {
        self.local() >> width.trailing_zeros()
    }

    fn global_id<const N: usize>(self, grid: &Grid<N>) -> [usize; N] {
        let (mut group, mut local) = ([0; N], [0; N]);
        unravel(self.group(), &grid.groups(), &mut group);
        unravel(self.local(), &grid.group, &mut local);
        array::from_fn(|k| grid.start[k] + group[k] * grid.group[k] + local[k])
    }
}

/// What ends a launch, apart from a panic.
enum Failure {
    Divergence([Waiter; 2]),
    Race(Race),
    NoMemory(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::NoMemory(error)
    }
}

impl Launch<'_> {
    /// Runs the groups until one fails.
    ///
    /// # Safety
    ///
    /// The local arguments must hold offsets within `local_bytes`, and the other writable ones be
    /// borrowed exclusively. `body` must reach them only through views that end with its call.
    pub unsafe fn run<const N: usize>(
        &self,
        grid: Grid<N>,
        args: &mut [Arg],
        body: &dyn Fn(Item<N>, &[Arg]),
    ) -> Result<(), Error> {
        let _mode = DefaultFloatMode::enter();
        Scratch::new(self.local_bytes).lend(self.kernel, |local_memory| {
            let arguments = self.params.iter().zip(&mut *args);
            for (_, arg) in arguments.filter(|(param, _)| param.kind.is_local()) {
                arg.data = local_memory.wrapping_add(arg.data.addr());
            }
            // SAFETY: this much is lent, and between groups no item refers to it.
            let zero_local = || unsafe { local_memory.write_bytes(0, self.local_bytes) };
            // SAFETY: the caller's promise, and the local memory is now in place.
            unsafe { self.run_groups(grid, args, body, &zero_local) }
        })?
    }

    /// # Safety
    ///
    /// As for [`Self::run`], but the local arguments hold addresses.
    unsafe fn run_groups<const N: usize>(
        &self,
        grid: Grid<N>,
        args: &[Arg],
        body: &dyn Fn(Item<N>, &[Arg]),
        zero_local: &dyn Fn(),
    ) -> Result<(), Error> {
        let races = Races::new(self.params, args, grid.group_items(), self.sub_group_width);
        // SAFETY: the caller's promise.
        let moved = unsafe { Moved::new(self.params, args, grid.group_items()) };
        let running = Running::new(self.sub_group_width, races, moved);
        // SAFETY: a group's items end with `run_group`, whether it returns or unwinds.
        let end_group = || unsafe { running.moved.borrow_mut().end_group() };
        let run_item = |index: ItemIndex| {
            let id = index.global_id(&grid);
            body(Item { id, grid }, args);
        };
        let mut scheduler = Scheduler::new(&running, &run_item, self.item_bytes);
        let mut run_group = |(group, id): (usize, [usize; N])| {
            zero_local();
            running.races.borrow_mut().start_group();
            let live =
                array::from_fn(|k| grid.group[k].min(grid.extent[k] - id[k] * grid.group[k]));
            let index = |local| ItemIndex::new(group, row_major(&local, &grid.group));
            scheduler
                .run_group(points(live).map(index))
                .map(|()| end_group())
        };
        let outcome = running.during(|| {
            panics::catch(&mut || {
                let (Ok(()) | Err(Stopped)) = points(grid.groups())
                    .enumerate()
                    .try_for_each(&mut run_group);
            })
        });
        // What a group wrote before it failed stays written.
        end_group();
        // A race comes first, since it may be what caused a panic.
        if let Some(failure) = running.failure.get() {
            return Err(self.report(failure, args, &|item| item.global_id(&grid).to_vec()));
        }
        let item = scheduler.last_resumed.global_id(&grid);
        outcome.map_err(|panic| Error::panic(self.kernel, &panic.location, &item, &panic.message))
    }

    fn report(
        &self,
        failure: &Failure,
        args: &[Arg],
        id: &dyn Fn(ItemIndex) -> Vec<usize>,
    ) -> Error {
        match failure {
            Failure::Divergence(waiters) => {
                let [here, there] = waiters
                    .map(|(_, point)| format!("the {} at {}", point.operation, point.location));
                let others = format!("item {:?} waits at {there}", id(waiters[1].0));
                Error::divergence(self.kernel, &here, &id(waiters[0].0), &others)
            }
            Failure::Race(race) => {
                let param = &self.params[race.param];
                let mut index = vec![0; param.rank];
                unravel(race.element, &args[race.param].shape, &mut index);
                let [first, second] = race.accesses.map(|(class, witness)| {
                    let (item, verb) = (id(witness.item), class.verb());
                    format!("item {item:?} {verb} it at {}", witness.location)
                });
                Error::race(format_args!(
                    "kernel `{}` has a data race on `{param}{index:?}`: {first}, and {second}, with \
                     nothing to order the two",
                    self.kernel,
                ))
            }
            Failure::NoMemory(error) => {
                (error.clone()).context(format_args!("can't check kernel `{}`", self.kernel))
            }
        }
    }
}

/// Finds the index that has this row-major position in a shape.
fn unravel(mut position: usize, shape: &[usize], index: &mut [usize]) {
    for axis in (0..index.len()).rev() {
        index[axis] = position % shape[axis];
        position /= shape[axis];
    }
}

/// The indices of a shape that is not empty, in row-major order.
fn points<const N: usize>(shape: [usize; N]) -> impl Iterator<Item = [usize; N]> {
    std::iter::successors(Some([0; N]), move |&(mut point)| {
        for axis in (0..N).rev() {
            point[axis] += 1;
            if point[axis] < shape[axis] {
                return Some(point);
            }
            point[axis] = 0;
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NdRange;
    use std::cell::RefCell;

    #[test]
    fn items_run_in_group_order_and_know_their_ids() {
        let range = NdRange::new([1..4, 10..13]).group([2, 2]);
        let grid = range.resolve(None).unwrap().unwrap();
        let launch = Launch {
            kernel: "ids",
            params: &[],
            sub_group_width: 2,
            item_bytes: 0,
            local_bytes: 0,
        };
        let (items, local_ids) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()));
        let record = |item: Item<2>, _: &[Arg]| {
            items.borrow_mut().push(item);
            local_ids.borrow_mut().push(item.local_linear_id());
        };
        // SAFETY: there are no arguments.
        unsafe { launch.run(grid, &mut [], &record) }.unwrap();

        let items = items.take();
        let each = |id: fn(Item<2>) -> usize| items.iter().copied().map(id).collect::<Vec<_>>();
        assert_eq!(each(Item::global_linear_id), [0, 1, 3, 4, 2, 5, 6, 7, 8]);
        assert_eq!(local_ids.take(), [0, 1, 2, 3, 0, 2, 0, 1, 0]);
        assert_eq!(each(Item::group_linear_id), [0, 0, 0, 0, 1, 1, 2, 2, 3]);
        let item = items[5];
        assert_eq!(item.global_id(), [2, 12]);
        assert_eq!((item.group_id(), item.local_id()), ([0, 1], [1, 0]));
        assert_eq!((item.range(), item.num_groups()), ([3, 3], [2, 2]));
    }
}
