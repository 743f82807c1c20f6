//! The device that runs a kernel's source, one item at a time.

mod panics;

use crate::range::Grid;
use crate::{Error, Item};
use std::array;

/// Runs the groups in row-major order, and within each its items, until one panics.
pub(crate) fn run<const N: usize>(
    kernel: &str,
    grid: Grid<N>,
    body: &mut dyn FnMut(Item<N>),
) -> Result<(), Error> {
    let end: [usize; N] = array::from_fn(|k| grid.start[k] + grid.extent[k]);
    let mut current = grid.start;
    let outcome = panics::catch(&mut || {
        for first in points(grid.start, end, grid.group) {
            let group_end = array::from_fn(|k| end[k].min(first[k] + grid.group[k]));
            for id in points(first, group_end, [1; N]) {
                current = id;
                body(Item { id, grid });
            }
        }
    });
    outcome.map_err(|panic| Error::panic(kernel, &panic.location, &current, &panic.message))
}

/// The points of a box that is not empty, `step` apart, in row-major order.
fn points<const N: usize>(
    start: [usize; N],
    end: [usize; N],
    step: [usize; N],
) -> impl Iterator<Item = [usize; N]> {
    std::iter::successors(Some(start), move |&(mut point)| {
        for axis in (0..N).rev() {
            point[axis] += step[axis];
            if point[axis] < end[axis] {
                return Some(point);
            }
            point[axis] = start[axis];
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NdRange;

    #[test]
    fn items_run_in_group_order_and_know_their_ids() {
        let range = NdRange::new([1..4, 10..13]).group([2, 2]);
        let mut items = Vec::new();
        let grid = range.resolve(None).unwrap().unwrap();
        run("ids", grid, &mut |item| items.push(item)).unwrap();

        let each = |id: fn(Item<2>) -> usize| items.iter().copied().map(id).collect::<Vec<_>>();
        assert_eq!(each(Item::global_linear_id), [0, 1, 3, 4, 2, 5, 6, 7, 8]);
        assert_eq!(each(Item::local_linear_id), [0, 1, 2, 3, 0, 2, 0, 1, 0]);
        assert_eq!(each(Item::group_linear_id), [0, 0, 0, 0, 1, 1, 2, 2, 3]);
        let item = items[5];
        assert_eq!(item.global_id(), [2, 12]);
        assert_eq!((item.group_id(), item.local_id()), ([0, 1], [1, 0]));
        assert_eq!((item.range(), item.num_groups()), ([3, 3], [2, 2]));
    }
}
