//! Moves pairs into buckets, in a stable order. Each item takes one chunk of them.

use super::{Bits, Pairs, Parts};
use crate::scan;
use precast::prelude::*;
use precast::{Args, Buffer, Error, Plain, op};

/// Those of [`Partition::by_digits`].
const DIGIT_BITS: u32 = 4;
const CHUNK_WITH_A_DRIVER: usize = 1 << 10;
const CHUNKS_FOR_A_THREAD: usize = 2;

/// With this many bytes of keys, a bucket is sorted within a core's own cache.
const BUCKET_BYTES: usize = 1 << 17;
/// With fewer, neighbouring keys wait for one counter. Writing to more places at once costs more than larger buckets do.
const FEWEST_BUCKETS: usize = 1 << 6;
const MOST_BUCKETS: usize = 1 << 10;
const SAMPLES_FOR_A_BUCKET: usize = 16;

const CELLS: usize = 1 << 10;
const POSITION_BITS: u32 = 24;
const POSITIONS_IN_A_CELL: u64 = (1 << POSITION_BITS) / CELLS as u64;
/// One bucket, in fixed point.
const ONE: u64 = 1 << 32;

/// Gives each key a *position*, which is some of the bits of its distance from the `least`.
#[derive(Clone, Copy, Plain)]
pub struct Scale {
    least: u64,
    longest_distance: u64,
    lead: u32,
}

impl Scale {
    fn position(self, key: u64) -> u64 {
        let distance = key.saturating_sub(self.least).min(self.longest_distance);
        distance << self.lead >> (u64::BITS - POSITION_BITS)
    }
}

/// Gives each key a bucket, as a linear function of its position. For keys that crowd together, as floats do, the
/// positions are cut into equal *cells*, each with a function of its own.
#[derive(Clone, Copy, Args)]
pub struct Buckets<'a> {
    pub scale: Scale,
    /// An offset and a slope: one for all positions, or one for each cell.
    pub lines: &'a [[u64; 2]],
}

impl Buckets<'_> {
    fn find<B: Bits>(&self, keys: View<B>, found: &mut [u32], line: impl Fn(u64) -> [u64; 2]) {
        for (bucket, &key) in found.iter_mut().zip(keys.iter()) {
            let position = self.scale.position(key.into());
            let [offset, slope] = line(position);
            *bucket = (offset.wrapping_add(slope * position) / ONE) as u32;
        }
    }

    /// Visits each index of a chunk with its key's bucket. Those of a block are found first, so that no visit waits for one.
    fn for_each<B: Bits>(
        &self,
        keys: View<B>,
        chunk: usize,
        own: usize,
        mut visit: impl FnMut(usize, usize),
    ) {
        const BLOCK: usize = 128;
        let (end, mut found) = (keys.len().min((own + 1) * chunk), [0; BLOCK]);
        for start in (own * chunk..end).step_by(BLOCK) {
            let block = keys.slice(start..end.min(start + BLOCK));
            let found = &mut found[..block.len()];
            match *self.lines {
                [line] => self.find(block, found, |_| line),
                _ => self.find(block, found, |position| {
                    self.lines[..CELLS][(position / POSITIONS_IN_A_CELL) as usize]
                }),
            }
            for (k, &bucket) in found.iter().enumerate() {
                visit(start + k, bucket as usize % MOST_BUCKETS);
            }
        }
    }
}

/// Each cell spans its weight's share of the buckets.
fn lines(weights: &[u64; CELLS], buckets: usize) -> Vec<[u64; 2]> {
    // So little is left over that even a key past all weights has a bucket.
    let unit = (buckets as u64 * ONE - 1) / weights.iter().sum::<u64>();
    let mut start = 0_u64;
    let line = |(cell, weight): (u64, &u64)| {
        let slope = weight * unit / POSITIONS_IN_A_CELL;
        let offset = start.wrapping_sub(slope * cell * POSITIONS_IN_A_CELL);
        start += weight * unit;
        [offset, slope]
    };
    (0..).zip(weights).map(line).collect()
}

pub struct Partition {
    scale: Scale,
    lines: Buffer<[u64; 2]>,
    chunk: usize,
    /// A 0, and then a number for each bucket and chunk.
    places: Buffer<u64>,
    shape: [usize; 2],
}

impl Partition {
    fn new(
        device: &Device,
        len: usize,
        buckets: usize,
        scale: Scale,
        lines: &[[u64; 2]],
    ) -> Result<Self, Error> {
        let chunk = match device.runs_on_host() {
            true => len.div_ceil(CHUNKS_FOR_A_THREAD * device.threads()),
            false => CHUNK_WITH_A_DRIVER,
        };
        let shape = [buckets, len.div_ceil(chunk)];
        Ok(Self {
            scale,
            lines: device.upload(lines, lines.len())?,
            chunk,
            places: device.zeros(1 + buckets * shape[1])?,
            shape,
        })
    }

    /// It has a bucket for each value of a digit.
    pub fn by_digits(device: &Device, len: usize) -> Result<Self, Error> {
        let scale = Scale {
            least: 0,
            longest_distance: u64::MAX,
            lead: 0,
        };
        let line = [0, ONE >> (POSITION_BITS - DIGIT_BITS)];
        Self::new(device, len, 1 << DIGIT_BITS, scale, &[line])
    }

    pub fn choose_digit(&mut self, digit: usize) {
        self.scale.lead = u64::BITS - DIGIT_BITS * (digit as u32 + 1);
    }

    /// Its buckets are in the order of the keys, and about equally full as far as a sample shows.
    pub fn evenly<B: Bits>(device: &Device, keys: &[B]) -> Result<Self, Error> {
        let buckets = (size_of_val(keys) / BUCKET_BYTES).clamp(FEWEST_BUCKETS, MOST_BUCKETS);
        // Steps of the golden ratio keep clear of any period in the keys.
        let index =
            |k: u64| (u128::from(k.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * keys.len() as u128) >> 64;
        let indices = (0..(buckets * SAMPLES_FOR_A_BUCKET) as u64).map(index);
        let sample = Vec::from_iter(indices.map(|index| keys[index as usize].into()));
        let least = sample.iter().copied().fold(u64::MAX, u64::min);
        let longest_distance = sample.iter().copied().fold(0, u64::max) - least;
        let scale = Scale {
            least,
            longest_distance,
            lead: (longest_distance | 1).leading_zeros(),
        };
        let slope = (buckets as u64 * ONE - 1) / scale.position(u64::MAX).max(1);
        let (mut weights, mut loads) = ([0; CELLS], [0; MOST_BUCKETS]);
        for &key in &sample {
            weights[(scale.position(key) / POSITIONS_IN_A_CELL) as usize] += 1;
            loads[(scale.position(key) * slope / ONE) as usize] += 1;
        }
        let lines = match loads.iter().all(|&load| load <= 3 * SAMPLES_FOR_A_BUCKET) {
            true => vec![[0, slope]],
            false => lines(&weights, buckets),
        };
        Self::new(device, keys.len(), buckets, scale, &lines)
    }

    pub fn run<B: Bits, const V: usize>(
        &mut self,
        device: &Device,
        from: &mut Parts<B, V>,
        to: &mut Parts<B, V>,
    ) -> Result<(), Error> {
        let (scale, chunk, shape) = (self.scale, self.chunk, self.shape);
        let chunks = shape[1];
        let buckets = || BucketsArgs {
            scale,
            lines: &self.lines,
        };
        let mut counts = self.places.slice_mut(1..);
        count_buckets(
            device,
            chunks,
            buckets(),
            chunk,
            &from.keys,
            counts.reshape_mut(shape)?,
        )?;
        scan(device, op::Add, counts)?;
        let starts = self.places.slice(..shape[0] * chunks);
        fill_buckets(
            device,
            chunks,
            buckets(),
            chunk,
            starts.reshape(shape)?,
            from.args(),
            to.args(),
        )
    }

    /// Where each bucket starts in the last run's result, and where the last ends. This is for the host's devices.
    pub fn starts(&self) -> Result<Vec<u64>, Error> {
        Ok(self
            .places
            .to_vec()?
            .into_iter()
            .step_by(self.shape[1])
            .collect())
    }
}

#[doc(hidden)]
#[kernel(group = [1], instances(B = [u32, u64]))]
pub fn count_buckets<B: Bits>(
    it: Item<1>,
    buckets: Buckets,
    chunk: usize,
    keys: View<B>,
    mut counts: ViewMut<u64, 2>,
) {
    let ([own], mut found) = (it.group_id(), [0; MOST_BUCKETS]);
    buckets.for_each(keys, chunk, own, |_, bucket| found[bucket] += 1);
    for bucket in 0..counts.shape()[0] {
        counts[[bucket, own]] = found[bucket];
    }
}

#[doc(hidden)]
#[kernel(group = [1], instances(B = [u32, u64], V = [0, 4, 8]))]
pub fn fill_buckets<B: Bits, const V: usize>(
    it: Item<1>,
    buckets: Buckets,
    chunk: usize,
    starts: View<u64, 2>,
    from: Pairs<B, V>,
    mut to: Pairs<B, V>,
) {
    let ([own], mut places) = (it.group_id(), [0; MOST_BUCKETS]);
    for bucket in 0..starts.shape()[0] {
        places[bucket] = starts[[bucket, own]] as usize;
    }
    buckets.for_each(from.keys.view(), chunk, own, |i, bucket| {
        to.set(places[bucket], from.get(i));
        places[bucket] += 1;
    });
}
