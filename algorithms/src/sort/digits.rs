//! A GPU's sort. For each byte, it counts the digits of each tile, scans the counts, and scatters the tiles.
//!
//! A group orders its tile in local memory first, so that neighbouring items write neighbouring keys.

use super::{Bits, Parts};
use crate::is_for_cpu;
use precast::prelude::*;
use precast::{Error, Part, PartMut, SubGroup, op};

/// A group has an item for each.
const DIGITS: usize = 256;
const LANES: usize = 32;
const SUB_GROUPS: usize = DIGITS / LANES;
const MOST_ROWS: usize = 16;

/// An item has a key in each row. Every device has local memory for a tile.
const fn rows<B>() -> usize {
    if size_of::<B>() > 4 {
        MOST_ROWS / 2
    } else {
        MOST_ROWS
    }
}

pub fn suits(device: &Device, len: usize) -> bool {
    !device.runs_on_host()
        && u32::try_from(len).is_ok()
        && device.info().sub_group_widths.contains(&LANES)
}

pub fn sort<B: Bits, const V: usize>(
    device: &Device,
    own: &mut Parts<B, V>,
    spare: Parts<B, V>,
) -> Result<(), Error> {
    match V {
        0 => sort_words::<B, V, 0>(device, own, spare),
        4 => sort_words::<B, V, 1>(device, own, spare),
        _ => sort_words::<B, V, 2>(device, own, spare),
    }
}

/// Values move as `W` words, since a GPU would move bytes one by one.
fn sort_words<B: Bits, const V: usize, const W: usize>(
    device: &Device,
    own: &mut Parts<B, V>,
    mut spare: Parts<B, V>,
) -> Result<(), Error> {
    let keys = [own.keys.flat_mut(), spare.keys.flat_mut()];
    if W == 0 {
        let mut nothing = [device.zeros(0)?, device.zeros(0)?];
        return passes::<B, W>(device, keys, nothing.each_mut().map(Buffer::flat_mut));
    }
    let spare_values = spare.values.cast_mut()?;
    if let Ok(values) = own.values.cast_mut() {
        return passes::<B, W>(device, keys, [values, spare_values]);
    }
    let mut aligned = device.zeros::<[u32; W], 1>(own.values.len())?;
    aligned.cast_mut()?.copy_from(&own.values)?;
    passes(device, keys, [aligned.flat_mut(), spare_values])?;
    own.values.copy_from(aligned.cast()?)
}

/// The first of each pair has the input, and gets the result.
fn passes<B: Bits, const W: usize>(
    device: &Device,
    mut keys: [PartMut<B>; 2],
    mut values: [PartMut<[u32; W]>; 2],
) -> Result<(), Error> {
    let tile = rows::<B>() * DIGITS;
    let tiles = keys[0].len().div_ceil(tile);
    let (groups, mut places) = (NdRange::groups(tiles), device.zeros([DIGITS, tiles])?);
    // After an odd number of passes, one more by a digit that all keys share moves them back.
    for shift in (0..8 * size_of::<B>().max(2) as u32).step_by(8) {
        let ([from, to], [from_values, to_values]) = (&mut keys, &mut values);
        let (from, from_values): (Part<B>, _) = (from.flat(), from_values.flat());
        count_digits(device, groups, shift, from, &mut places)?;
        crate::scan_exclusive(device, op::Add, places.flat_mut())?;
        scatter_digits(
            device,
            groups,
            shift,
            &places,
            from,
            from_values,
            to,
            to_values,
            tile,
            if W == 0 { 0 } else { tile },
        )?;
        keys.reverse();
        values.reverse();
    }
    Ok(())
}

fn digit<B: Bits>(key: B, shift: u32) -> usize {
    match size_of::<B>() {
        ..=4 => ((key.into() as u32) >> shift) as u8 as usize,
        _ => (key.into() >> shift) as u8 as usize,
    }
}

/// Those past the end are all ones, and so come last in their tile.
fn load<B: Bits>(keys: &[B], first: usize, stride: usize) -> [B; MOST_ROWS] {
    let last: B = bytemuck::pod_read_unaligned(&[u8::MAX; 8][..size_of::<B>()]);
    std::array::from_fn(|row| keys.get(first + row * stride).copied().unwrap_or(last))
}

/// The counts of the last tile's last digit include what lies past the end, but no place depends on those.
#[doc(hidden)]
#[kernel(group = [DIGITS], instances(B = [u32, u64]))]
pub fn count_digits<B: Bits>(
    it: Item<1>,
    shift: u32,
    keys: &[B],
    mut counts: ViewMut<u32, 2>,
    #[local(DIGITS)] found: ViewMut<u32>,
) {
    if is_for_cpu() {
        return;
    }
    let ([tile], [own]) = (it.group_id(), it.local_id());
    let keys = load(keys, tile * rows::<B>() * DIGITS + own, DIGITS);
    for &key in &keys[..rows::<B>()] {
        found.atomic(digit(key, shift)).fetch_add(1);
    }
    it.barrier();
    counts[[own, tile]] = found[own];
}

/// The lanes that have the same digit as this one.
fn peers(lanes: SubGroup, digit: usize) -> u32 {
    let agree = |bit: u32| {
        let is_set = digit >> bit & 1 != 0;
        lanes.ballot(is_set) as u32 ^ if is_set { 0 } else { u32::MAX }
    };
    agree(0) & agree(1) & agree(2) & agree(3) & agree(4) & agree(5) & agree(6) & agree(7)
}

/// The `places` say where each digit of each tile goes. `ordered` has room for a tile, as have the `origins` if there are values.
#[doc(hidden)]
#[kernel(group = [DIGITS], instances(B = [u32, u64], W = [0, 1, 2]))]
pub fn scatter_digits<B: Bits, const W: usize>(
    it: Item<1>,
    shift: u32,
    places: View<u32, 2>,
    from: &[B],
    from_values: &[[u32; W]],
    mut to: ViewMut<B>,
    mut to_values: ViewMut<[u32; W]>,
    #[local] mut ordered: ViewMut<B>,
    #[local] mut origins: ViewMut<u16>,
    #[local(SUB_GROUPS, DIGITS)] mut counts: ViewMut<u16, 2>,
    #[local(DIGITS)] mut moves: ViewMut<u32>,
) {
    if is_for_cpu() {
        return;
    }
    let ([tile], [own], lanes) = (it.group_id(), it.local_id(), it.sub_group());
    let (rows, len) = (rows::<B>(), rows::<B>() * DIGITS);
    let (start, sub_group) = (tile * len, own / LANES);
    // A sub-group has consecutive rows, and ranks each key among its own of that digit.
    let first = sub_group * rows * LANES + lanes.lane();
    let (keys, place) = (load(from, start + first, LANES), places[[own, tile]]);
    let mut ranks = [0; MOST_ROWS];
    let mut rank = |row: usize| {
        let digit = digit(keys[row], shift);
        let (peers, before) = (peers(lanes, digit), counts[[sub_group, digit]]);
        let earlier = (peers & !(u32::MAX << lanes.lane())).count_ones() as u16;
        lanes.barrier();
        if earlier == 0 {
            counts[[sub_group, digit]] = before + peers.count_ones() as u16;
        }
        lanes.barrier();
        ranks[row] = before + earlier;
    };
    macro_rules! each_row {
        ($($row:literal)*) => { $(if $row < rows { rank($row) })* };
    }
    each_row!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    it.barrier();

    // The counts become where each sub-group's keys of a digit start.
    let column: [u16; SUB_GROUPS] = std::array::from_fn(|sub_group| counts[[sub_group, own]]);
    let mut next = it.group_scan_exclusive(
        column.iter().map(|&count| u32::from(count)).sum(),
        0,
        |a, b| a + b,
    );
    moves[own] = place.wrapping_sub(next);
    for (sub_group, count) in column.into_iter().enumerate() {
        counts[[sub_group, own]] = next as u16;
        next += u32::from(count);
    }
    it.barrier();
    for row in 0..rows {
        let position = usize::from(counts[[sub_group, digit(keys[row], shift)]] + ranks[row]) % len;
        ordered[position] = keys[row];
        if W != 0 {
            origins[position] = (first + row * LANES) as u16;
        }
    }
    it.barrier();
    for position in (0..rows).map(|row| row * DIGITS + own) {
        if start + position >= from.len() {
            break;
        }
        let key = ordered[position];
        let target = moves[digit(key, shift)].wrapping_add(position as u32) as usize;
        to[target] = key;
        if W != 0 {
            to_values[target] = from_values[start + usize::from(origins[position])];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No driver for CPUs takes this way, so the checked device does.
    #[test]
    fn tiles_are_sorted_stably() -> Result<(), Error> {
        let (device, len, mut random) = (Device::checked(), 4500, fastrand::Rng::with_seed(1));
        let input = Vec::from_iter((0..len).map(|_| random.u32(..) | 0xf0fe_fc3f));
        let mut keys = [device.upload(&input, len)?, device.zeros(len)?];
        let mut values = [
            device.upload(&Vec::from_iter((0..len as u32).map(|i| [i])), len)?,
            device.zeros(len)?,
        ];
        passes(
            &device,
            keys.each_mut().map(Buffer::flat_mut),
            values.each_mut().map(Buffer::flat_mut),
        )?;
        let mut expected = Vec::from_iter(input.into_iter().zip((0..).map(|i| [i])));
        expected.sort();
        assert!(
            keys[0]
                .to_vec()?
                .into_iter()
                .zip(values[0].to_vec()?)
                .eq(expected)
        );
        Ok(())
    }
}
