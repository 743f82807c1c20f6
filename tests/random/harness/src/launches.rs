//! Random launches, whose buffers are only just long enough or only just too short.
//!
//! Nothing here knows a kernel's indices. Buffers grow until the compiled kernel stops panicking,
//! and bisection then cuts them back to where it starts again. If the compiled code has that
//! border in the wrong place, the checked device disagrees on one side of it.

use crate::bench::Bench;
use crate::memory::MOST_BYTES;
use crate::{Case, Launch};
use fastrand::Rng;
use precast::{Error, ErrorKind};

/// The most items of each launch. The small ones are all tails. The last is cut to
/// [`Case::most_items`], and is for the runtime to seek an interior and to wake threads.
const SIZES: [usize; 5] = [12, 70, 150, 400, usize::MAX];

/// For each rank, so that the last axis is left long enough for vectors.
const LONGEST_OUTER_AXIS: [usize; 6] = [0, 40, 6, 4, 3, 3];

/// How many launches are drawn in search of one that succeeds.
const ATTEMPTS: usize = 6;

const MOST_GROWTHS: usize = 60;

/// The longest that `n` makes a loop.
const MOST_ROUNDS: usize = 11;

pub fn try_all(bench: &mut Bench, case: &Case) -> Result<(), String> {
    let mut search = Search {
        rng: Rng::with_seed(case.seed),
        bench,
        case,
    };
    for size in SIZES {
        let launch = search.fitted(size.min(case.most_items));
        search.bench.compare(case, &launch)?;
        if search.rng.u8(..3) > 0 {
            let launch = search.nudged(launch);
            search.bench.compare(case, &launch)?;
        }
    }
    case.launch.iter().try_for_each(|launch| {
        bench.memory.seed(case, launch.data);
        bench.compare(case, launch)
    })
}

struct Search<'a> {
    rng: Rng,
    bench: &'a mut Bench,
    case: &'a Case,
}

impl Search<'_> {
    fn pick(&mut self, choices: &[usize]) -> usize {
        choices[self.rng.usize(..choices.len())]
    }

    fn fitted(&mut self, mut items: usize) -> Launch {
        let mut launch = self.random(items);
        for _ in 1..ATTEMPTS {
            if self.grow(&mut launch) {
                self.trim(&mut launch);
                break;
            }
            items = items * 2 / 3 + 1;
            launch = self.random(items);
        }
        launch
    }

    fn random(&mut self, items: usize) -> Launch {
        let rank = self.case.rank;
        let group = self.case.group.clone().unwrap_or_else(|| self.group());
        let (mut extent, mut left) = (Vec::new(), self.rng.usize(items / 2..=items).max(1));
        for axis in 1..=rank {
            let most = if axis == rank {
                left
            } else {
                left.isqrt().min(LONGEST_OUTER_AXIS[rank - 1])
            };
            let length = if axis == rank {
                most
            } else {
                self.rng.usize(1..=most)
            };
            let whole_groups = length / group[axis - 1] * group[axis - 1];
            extent.push(if whole_groups > 0 && self.rng.bool() {
                whole_groups
            } else {
                length
            });
            left /= length;
        }
        if self.rng.u8(..5) == 0 {
            self.rng.shuffle(&mut extent);
        }
        // Each start makes a buffer longer along its axis.
        let starts = &[0, 0, 0, 0, 1, 1, 2, 3, 7][..if rank > 3 { 5 } else { 9 }];
        let mut start: Vec<_> = (0..rank).map(|_| self.pick(starts)).collect();
        let length = extent[rank - 1];
        if self.case.starts_anywhere {
            let border = self.pick(&[1 << 16, 1 << 24, 1 << 31, 1 << 32, 1 << 32, 1 << 63]);
            let before = self.rng.usize(..=length);
            start[rank - 1] =
                border - self.pick(&[0, before, before, length - 1, length, length + 1]);
        }
        let [a, b] = [(); 2].map(|()| self.scalar(start[rank - 1], length));
        let mut shapes = Vec::new();
        for buffer in &self.case.buffers {
            let mut shape = vec![0; buffer.rank];
            for (back, length) in shape.iter_mut().rev().enumerate() {
                let natural = rank.checked_sub(back + 1).map(|k| start[k] % 8 + extent[k]);
                let natural = natural.unwrap_or_else(|| self.rng.usize(1..6));
                *length = (natural + self.pick(&[0, 1, 1, 1, 1, 2, 4])).max(2) - 1;
            }
            while buffer.bytes(&shape) > MOST_BYTES {
                shape
                    .iter_mut()
                    .for_each(|length| *length = length.div_ceil(2));
            }
            shapes.push((buffer.name, shape));
        }
        let data = self.rng.u16(..).into();
        self.bench.memory.seed(self.case, data);
        Launch {
            scalars: [a, b, self.rng.usize(..=MOST_ROUNDS)],
            start,
            extent,
            group,
            data,
            shapes,
        }
    }

    fn group(&mut self) -> Vec<usize> {
        let sizes = &[1, 1, 2, 2, 3, 4][..if self.case.rank > 3 { 3 } else { 6 }];
        let mut group: Vec<_> = (1..self.case.rank).map(|_| self.pick(sizes)).collect();
        let (rows, any) = (group.iter().product::<usize>(), self.rng.usize(1..50));
        let row = self.pick(&[1, 4, 8, 16, 32, 32, 64, 96, any, any, any]);
        // Each item of a group takes a stack on the checked device, so large groups are rare.
        let is_large = self.rng.u8(..25) == 0;
        group.push(if is_large {
            self.pick(&[256, 257, 600]) / rows
        } else {
            row.min(128 / rows)
        });
        group
    }

    fn scalar(&mut self, start: usize, length: usize) -> usize {
        let near = match self.rng.u8(..16) {
            0..6 => return self.rng.usize(..5),
            6..10 => return self.rng.usize(..70),
            10 | 11 => return self.rng.usize(..=length),
            12 | 13 => start + length,
            14 => self.pick(&[8, 16, 32, 64]),
            _ => self.pick(&[0, start.wrapping_neg(), 1 << 31, 1 << 32, 1 << 63]),
        };
        near.wrapping_add_signed(self.rng.isize(-2..=1))
    }

    fn panic_of(&mut self, launch: &Launch) -> Option<Error> {
        let error = self.bench.probe(self.case, launch).err();
        error.filter(|error| error.kind() == ErrorKind::Panic)
    }

    /// Returns whether the launch no longer panics.
    fn grow(&mut self, launch: &mut Launch) -> bool {
        for _ in 0..MOST_GROWTHS {
            let Some(error) = self.panic_of(launch) else {
                return true;
            };
            let (bounds, mut has_grown) = (length_and_index(&error), false);
            // The length of a part is none of these.
            let mut lengths = launch.shapes.iter().flat_map(|(_, shape)| shape);
            let is_of_a_part = match bounds {
                Some([length, _]) => !lengths.any(|&own| own == length),
                None => ["range", "slice"]
                    .iter()
                    .any(|word| error.to_string().contains(word)),
            };
            for (buffer, (_, shape)) in self.case.buffers.iter().zip(&mut launch.shapes) {
                for axis in 0..shape.len() {
                    let mut longer = shape.clone();
                    longer[axis] = match bounds {
                        Some([length, index]) if length == shape[axis] => index
                            .max(length + length / 2)
                            .saturating_add(self.rng.usize(1..4)),
                        // The range of a slice, perhaps.
                        None if shape.len() == 1 => 2 * shape[axis],
                        _ if is_of_a_part && self.rng.bool() => shape[axis] + shape[axis] / 2 + 1,
                        _ => continue,
                    };
                    if buffer.bytes(&longer) <= MOST_BYTES {
                        (*shape, has_grown) = (longer, true);
                    }
                }
            }
            if !has_grown && !is_of_a_part {
                break;
            }
        }
        false
    }

    fn trim(&mut self, launch: &mut Launch) {
        for index in 0..launch.shapes.len() {
            for axis in 0..launch.shapes[index].1.len() {
                let mut trial = launch.clone();
                let mut panics = |length: usize| {
                    trial.shapes[index].1[axis] = length;
                    self.panic_of(&trial).is_some()
                };
                // If any length will do, the kernel clamps or wraps, and a long one shows more.
                let (mut short, enough) = (1, &mut launch.shapes[index].1[axis]);
                if panics(short) {
                    while short + 1 < *enough {
                        let middle = short.midpoint(*enough);
                        *(if panics(middle) {
                            &mut short
                        } else {
                            &mut *enough
                        }) = middle;
                    }
                }
            }
        }
    }

    /// Moves one number of the launch by one.
    fn nudged(&mut self, mut launch: Launch) -> Launch {
        let axis = self.rng.usize(..self.case.rank);
        let lengths = launch.shapes.iter_mut().flat_map(|(_, shape)| shape);
        match (self.rng.u8(..8), self.rng.choice(Vec::from_iter(lengths))) {
            (0..5, Some(length)) => *length = length.saturating_sub(1),
            (5, _) => launch.start[axis] = launch.start[axis].saturating_sub(1),
            (6, _) => launch.extent[axis] += 1,
            _ => launch.scalars = launch.scalars.map(|scalar| scalar.wrapping_add(1)),
        }
        launch
    }
}

fn length_and_index(error: &Error) -> Option<[usize; 2]> {
    let message = error.to_string();
    let (_, numbers) = message.split_once("the len is ")?;
    let (length, index) = numbers.split_once(" but the index is ")?;
    Some([length.parse().ok()?, index.parse().ok()?])
}
