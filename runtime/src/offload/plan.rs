//! Cuts a launch into dispatches.

use super::driver::Facts;
use crate::Error;
use crate::tiles::tile;
use precast_abi::offload::{DIMENSIONS, Module, fold};
use precast_abi::{Axes, MAX_RANK, Tile};

/// Drivers count the groups of a dispatch in 32 bits.
const MOST_IN_ALL: usize = i32::MAX as usize;

/// The items of a group that the runtime chooses, on a GPU and on a CPU.
const GPU_GROUP: usize = 256;
const CPU_GROUP: usize = 2048;

/// A row of a multiple of this many items fills warps and vectors.
const ROW_MULTIPLE: usize = 32;

/// Smaller groups are chosen so that each compute unit gets this many, down to two rows' multiples.
const GROUPS_FOR_EACH_UNIT: usize = 4;

/// The extents of a group along each axis, for a kernel that can't observe it. Unless the module
/// `pads`, they divide as much of the tile as they can.
pub fn free_group(
    tile: &Tile,
    rank: usize,
    module: &Module,
    most_items: usize,
    facts: &Facts,
) -> Axes {
    let items: usize = (0..rank).map(|axis| tile::extent(tile, axis)).product();
    let share = (items / (GROUPS_FOR_EACH_UNIT * facts.compute_units)).max(2 * ROW_MULTIPLE);
    let mut room = share
        .min(most_items)
        .min(if facts.is_cpu { CPU_GROUP } else { GPU_GROUP });
    let mut group = [1; MAX_RANK];
    // Axes that share the last dimension get one item each.
    let dimensions = if rank > DIMENSIONS {
        DIMENSIONS - 1
    } else {
        rank
    };
    for (dimension, axis) in (0..dimensions).zip((0..rank).rev()) {
        let longest = match dimension {
            0 if (1..=items / tile::extent(tile, axis)).contains(&module.row_items) => {
                module.row_items
            }
            _ => facts.max_group_extents[dimension],
        };
        let (extent, most) = (tile::extent(tile, axis), 1 << room.min(longest).ilog2());
        let divisor = 1 << (extent | most).trailing_zeros();
        group[axis] = match module.pads != 0 {
            true if extent < ROW_MULTIPLE => extent.next_power_of_two().min(most),
            true => extent
                .div_ceil(extent.div_ceil(most))
                .next_multiple_of(ROW_MULTIPLE)
                .min(most),
            false if extent <= most => extent,
            false if dimension > 0 || divisor >= 2 * ROW_MULTIPLE => divisor,
            false => most,
        };
        room /= group[axis];
    }
    group
}

/// The part of a tile that groups of these extents fill.
pub fn whole_groups(tile: &Tile, group: &Axes) -> Tile {
    let mut whole = *tile;
    for (axis, size) in group.iter().enumerate() {
        whole.end[axis] -= tile::extent(tile, axis) % size;
    }
    whole
}

/// Visits the parts of a tile that one dispatch can run, each with its groups along the dimensions.
/// A group has `step` units along each axis.
pub fn for_each_dispatch(
    tile: &Tile,
    rank: usize,
    step: &Axes,
    max_groups: [usize; DIMENSIONS],
    visit: &mut impl FnMut(&Tile, [usize; DIMENSIONS]) -> Result<(), Error>,
) -> Result<(), Error> {
    let along: Axes = std::array::from_fn(|axis| tile::extent(tile, axis).div_ceil(step[axis]));
    let groups = fold(&along[..rank], rank.min(DIMENSIONS));
    let is_long = |&axis: &usize| {
        let dimension = (rank - 1 - axis).min(DIMENSIONS - 1);
        let is_too_much = groups[dimension] > max_groups[dimension]
            || groups.iter().product::<usize>() > MOST_IN_ALL;
        along[axis] > 1 && (is_too_much || along[axis] * step[axis] > u32::MAX as usize)
    };
    let Some(axis) = (0..rank).find(is_long) else {
        return visit(tile, groups);
    };
    let (mut first, mut second) = (*tile, *tile);
    first.end[axis] = tile.start[axis] + along[axis] / 2 * step[axis];
    second.start[axis] = first.end[axis];
    for_each_dispatch(&first, rank, step, max_groups, visit)?;
    for_each_dispatch(&second, rank, step, max_groups, visit)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::axes::widen;
    use crate::offload::driver::MOST_GROUPS;

    #[test]
    fn dispatches_keep_to_the_limits_and_cover_the_tile_once() {
        for (extent, step) in [
            ([3, 70_000, 1 << 33], [1, 1, 256]),
            ([200_000, 7, 9], [2, 1, 4]),
            ([1, 1, 5], [1, 1, 8]),
        ] {
            let (start, step) = (widen([5, 0, 1 << 40], 0), widen(step, 1));
            let end = std::array::from_fn(|axis| start[axis] + widen(extent, 1)[axis]);
            let mut parts: Vec<Tile> = Vec::new();
            let covered = for_each_dispatch(
                &Tile { start, end },
                3,
                &step,
                MOST_GROUPS,
                &mut |part, groups| {
                    assert!(
                        groups
                            .iter()
                            .zip(MOST_GROUPS)
                            .all(|(&count, most)| count <= most)
                    );
                    assert!(groups.iter().product::<usize>() <= MOST_IN_ALL);
                    assert!((0..3).all(|axis| (part.start[axis] - start[axis]) % step[axis] == 0));
                    assert!(
                        parts
                            .iter()
                            .rev()
                            .take(9)
                            .all(|other| tile::intersection(other, part).is_none())
                    );
                    parts.push(*part);
                    Ok(())
                },
            );
            let volume = |part: &Tile| {
                (0..3)
                    .map(|axis| tile::extent(part, axis))
                    .product::<usize>()
            };
            covered.unwrap();
            assert_eq!(
                parts.iter().map(volume).sum::<usize>(),
                extent.iter().product()
            );
        }
    }
}
