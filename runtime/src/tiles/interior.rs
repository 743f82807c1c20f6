//! Finds a large tile that can run without bounds checks, when the whole range can't.
//!
//! The search starts from one unit that proves, and pushes each face of the tile outwards in turn.
//! The result is always a tile that the proof accepted as a whole, so nothing is assumed about
//! which tiles it accepts. A stencil's interior takes about two proofs for each face.

use super::{Proved, Tiles, tile};
use precast_abi::Tile;

/// Where to look for a first unit, in quarters of each axis.
const SEEDS: [usize; 5] = [2, 0, 4, 1, 3];

pub fn find(tiles: &Tiles) -> Option<Proved> {
    let whole = &tiles.full_units()?;
    // Often padding is all that failed the proof of the range.
    if *whole != tiles.units.whole
        && let Some(unpadded) = tiles.prove(whole)
    {
        return Some(unpadded);
    }
    let mut seeds = SEEDS
        .iter()
        .map(|&quarters| seed(whole, tiles.rank, quarters));
    let mut interior = seeds.find_map(|seed| tiles.prove(&seed))?;
    // The last axis goes first: where axes compete, long rows are worth the most.
    for axis in (0..tiles.rank).rev() {
        let room = whole.end[axis] - interior.tile().end[axis];
        grow(tiles, &mut interior, room, |tile, gap| {
            tile.end[axis] = whole.end[axis] - gap;
        });
        let room = interior.tile().start[axis] - whole.start[axis];
        grow(tiles, &mut interior, room, |tile, gap| {
            tile.start[axis] = whole.start[axis] + gap;
        });
    }
    Some(interior)
}

fn seed(whole: &Tile, rank: usize, quarters: usize) -> Tile {
    let mut seed = *whole;
    for axis in 0..rank {
        let last = tile::extent(whole, axis) - 1;
        seed.start[axis] += (last as u128 * quarters as u128 / 4) as usize;
        seed.end[axis] = seed.start[axis] + 1;
    }
    seed
}

/// Narrows the gap between one face and the range's edge, which is now `room`, as far as it proves.
fn grow(tiles: &Tiles, interior: &mut Proved, room: usize, set_gap: impl Fn(&mut Tile, usize)) {
    // Gaps below `least` have failed, and `proved` has not.
    let (mut least, mut proved) = (0, room);
    while least < proved {
        // Edges are usually thin, so try 0, 1, 3, 7 and so on. Once one proves, this bisects.
        let gallop = least.saturating_mul(2).saturating_sub(1);
        let gap = gallop.min(least.midpoint(proved));
        let mut tile = *interior.tile();
        set_gap(&mut tile, gap);
        match tiles.prove(&tile) {
            Some(larger) => (*interior, proved) = (larger, gap),
            None => least = gap + 1,
        }
    }
}
