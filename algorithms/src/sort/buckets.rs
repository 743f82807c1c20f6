//! Sorts one bucket in one item.
//!
//! Radix passes order the keys by just so many of their highest bits that few are left out of order, and insertion
//! mends those. Where a key would have to move far, the keys that share those bits are treated like a bucket again.

use super::{Bits, Pairs};
use precast::prelude::*;

/// A bucket's counters are `u32`s.
pub const LONGEST: usize = u32::MAX as usize;

const WIDEST_DIGIT: u32 = 11;
const FARTHEST_INSERTION: usize = 24;

/// With so many more bits than it takes to number the keys, insertion has little to do.
const SPARE_BITS: u32 = 4;

/// Each level orders the keys by at least two digits of 4 bits.
const DEEPEST: usize = 8;

/// Keys up to `end` are in the order of `(key - least) >> shift`.
#[derive(Clone, Copy, Default)]
struct Level {
    end: usize,
    least: u64,
    shift: u32,
}

impl Level {
    fn prefix(&self, key: impl Bits) -> u64 {
        (key.into() - self.least) >> self.shift
    }
}

/// Two neighbouring digits. A pass for each brings the pairs back to where they were.
#[derive(Clone, Copy)]
struct Digits {
    lower: Level,
    width: u32,
}

type Counters = [[u32; 1 << WIDEST_DIGIT]; 2];

impl Digits {
    fn values(self) -> usize {
        1 << self.width.min(WIDEST_DIGIT)
    }

    fn of(self, key: impl Bits, which: usize) -> usize {
        let level = Level {
            shift: self.lower.shift + which as u32 * self.width,
            ..self.lower
        };
        level.prefix(key) as usize & (self.values() - 1)
    }

    /// Gives each value of each digit its first place. Returns the share of pairs of keys that would agree in both.
    fn count<B: Bits>(self, keys: View<B>, counters: &mut Counters) -> f32 {
        counters
            .iter_mut()
            .for_each(|own| own[..self.values()].fill(0));
        for &key in keys.iter() {
            counters[0][self.of(key, 0)] += 1;
            counters[1][self.of(key, 1)] += 1;
        }
        let agreeing = |own: &mut [u32; _]| {
            let (mut place, mut pairs) = (0, 0);
            for counter in &mut own[..self.values()] {
                let count = std::mem::replace(counter, place);
                place += count;
                pairs += u64::from(count) * u64::from(count.wrapping_sub(1));
            }
            pairs as f32 / (keys.len() as f32).powi(2)
        };
        counters.iter_mut().map(agreeing).product()
    }

    fn pass<B: Bits, const V: usize>(
        self,
        which: usize,
        counters: &mut Counters,
        from: &Pairs<B, V>,
        to: &mut Pairs<B, V>,
    ) {
        for i in 0..from.keys.len() {
            let pair = from.get(i);
            let place = &mut counters[which][self.of(pair.0, which)];
            to.set(*place as usize, pair);
            *place += 1;
        }
    }
}

/// Orders the pairs by the highest bits in which their keys differ. The result's `end` is left to the caller.
fn distribute<B: Bits, const V: usize>(
    mut own: Pairs<B, V>,
    mut spare: Pairs<B, V>,
    counters: &mut Counters,
) -> Level {
    let (len, mut range) = (own.keys.len(), [own.keys[0]; 2]);
    for &key in own.keys.iter() {
        range = [range[0].min(key), range[1].max(key)];
    }
    let (least, greatest) = (range[0].into(), range[1].into());
    let bits = u64::BITS - (greatest - least).leading_zeros();
    let wanted = (len.ilog2() + SPARE_BITS).div_ceil(2).min(WIDEST_DIGIT);
    // Slightly wider digits are worth it if they leave nothing to insertion.
    let width = if bits.div_ceil(2) <= WIDEST_DIGIT.min(wanted + 2) {
        bits.div_ceil(2)
    } else {
        wanted
    };
    let upper = Digits {
        lower: Level {
            end: 0,
            least,
            shift: bits.saturating_sub(2 * width),
        },
        width,
    };
    if bits == 0 {
        return upper.lower;
    }
    // Where the keys crowd together, two lower digits go first.
    let is_crowded =
        upper.count(own.keys.view(), counters) * len as f32 > 0.75 && upper.lower.shift > 0;
    let mut digits = upper;
    if is_crowded {
        digits.lower.shift = upper.lower.shift.saturating_sub(2 * width);
    }
    let lowest = digits.lower;
    loop {
        if is_crowded {
            digits.count(own.keys.view(), counters);
        }
        digits.pass(0, counters, &own, &mut spare);
        digits.pass(1, counters, &spare, &mut own);
        if digits.lower.shift == upper.lower.shift {
            return lowest;
        }
        digits = upper;
    }
}

/// Inserts each pair from `next` on among those before it. Returns where it has stopped: at the end, or at a key that would move too far.
fn insert<B: Bits, const V: usize>(mut own: Pairs<B, V>, next: usize) -> usize {
    let mut greatest = own.keys[next.max(1) - 1];
    for i in next..own.keys.len() {
        let key = own.keys[i];
        if key >= greatest {
            greatest = key;
            continue;
        }
        if i >= FARTHEST_INSERTION && key < own.keys[i - FARTHEST_INSERTION] {
            return i;
        }
        let (pair, mut place) = (own.get(i), i);
        while place > 0 && key < own.keys[place - 1] {
            own.set(place, own.get(place - 1));
            place -= 1;
        }
        own.set(place, pair);
    }
    own.keys.len()
}

/// The result is in `own`, wherever the pairs are at first.
#[doc(hidden)]
#[kernel(group = [1], instances(B = [u32, u64], V = [0, 4, 8]))]
pub fn sort_buckets<B: Bits, const V: usize>(
    it: Item<1>,
    starts: &[u64],
    is_in_spare: bool,
    mut own: Pairs<B, V>,
    mut spare: Pairs<B, V>,
) {
    if crate::is_for_gpus() {
        return;
    }
    let [bucket] = it.group_id();
    let (start, end) = (starts[bucket] as usize, starts[bucket + 1] as usize);
    let (mut own, mut spare) = (own.slice(start, end), spare.slice(start, end));
    let len = end - start;
    if is_in_spare {
        // In order, this fetches both into the cache faster than a pass would.
        (0..len).for_each(|i| own.set(i, spare.get(i)));
    }
    let mut counters = [[0; 1 << WIDEST_DIGIT]; 2];
    let (mut levels, mut depth) = (
        [Level {
            end: len,
            ..Level::default()
        }; DEEPEST + 1],
        0,
    );
    let (mut next, mut unordered_end) = (0, if len > FARTHEST_INSERTION { len } else { 0 });
    while next < len {
        if next < unordered_end {
            let level = distribute(
                own.slice(next, unordered_end),
                spare.slice(next, unordered_end),
                &mut counters,
            );
            if level.shift == 0 {
                next = unordered_end;
            } else {
                depth += 1;
                levels[depth] = Level {
                    end: unordered_end,
                    ..level
                };
            }
            unordered_end = 0;
        }
        let level = levels[depth];
        next = insert(own.slice(0, level.end), next);
        if next == level.end {
            depth = depth.saturating_sub(1);
            continue;
        }
        let prefix = level.prefix(own.keys[next]);
        let is_alike =
            |i: usize| own.keys[i].into() >= level.least && level.prefix(own.keys[i]) == prefix;
        unordered_end = next;
        while unordered_end < level.end && is_alike(unordered_end) {
            unordered_end += 1;
        }
        while next > 0 && is_alike(next - 1) {
            next -= 1;
        }
    }
}
