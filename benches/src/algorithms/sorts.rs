//! Each run sorts a fresh copy of other keys, so that no branch predictor learns them. All times include that copy.

use std::cell::Cell;
use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;
use precast_algorithms::{sort, sort_by_key};
use rayon::prelude::*;
#[cfg(feature = "sorting-crates")]
use {crate::contest::CRATES, rdst::RadixSort as _, voracious_radix_sort::Voracious as _};

use super::{Case, Workload};
use crate::contest::{Contest, REFERENCE};
use crate::timing::Times;

/// The inputs have at least so many keys in all.
const POOL: usize = 1 << 17;

/// Takes turns at the inputs.
struct Turns {
    next: Cell<usize>,
    len: usize,
}

impl Turns {
    fn new(len: usize) -> Self {
        Self {
            next: Cell::new(0),
            len,
        }
    }

    fn pool<T>(&self, mut key: impl FnMut(&mut Rng) -> T) -> Vec<T> {
        let mut rng = Rng::with_seed(1);
        Vec::from_iter((0..POOL.max(self.len)).map(|_| key(&mut rng)))
    }

    fn next(&self) -> Range<usize> {
        let start = self
            .next
            .replace((self.next.get() + self.len) % POOL.max(self.len));
        start..start + self.len
    }
}

macro_rules! keys {
    ($ty:ty, $order:expr, $key:expr) => {
        |contest, len| {
            let (device, turns) = (&contest.device, Turns::new(len));
            let pool: Vec<$ty> = turns.pool($key);
            let fresh = |run: fn(&mut [$ty], usize)| {
                let (pool, turns) = (&pool, &turns);
                move |keys: &mut [$ty]| {
                    keys.copy_from_slice(&pool[turns.next()]);
                    run(keys, device.threads());
                }
            };
            Case {
                start: &pool[..len],
                slices: &|keys| {
                    keys.copy_from_slice(&pool[turns.next()]);
                    sort(device, keys)
                },
                buffers: &|keys| {
                    keys.copy_from(&pool[turns.next()])
                        .and_then(|()| sort(device, keys))
                },
                rivals: &[
                    (
                        REFERENCE,
                        "sort_unstable",
                        &fresh(|keys, _| keys.sort_unstable_by($order)),
                    ),
                    (
                        REFERENCE,
                        "rayon",
                        &fresh(|keys, _| keys.par_sort_unstable_by($order)),
                    ),
                    #[cfg(feature = "sorting-crates")]
                    (
                        CRATES,
                        "voracious",
                        &fresh(|keys, _| keys.voracious().sort()),
                    ),
                    #[cfg(feature = "sorting-crates")]
                    (
                        CRATES,
                        "voracious, threads",
                        &fresh(|keys, threads| keys.voracious_mt().threads(threads).sort()),
                    ),
                    #[cfg(feature = "sorting-crates")]
                    (CRATES, "rdst", &fresh(|keys, _| keys.radix_sort_unstable())),
                    #[cfg(feature = "sorting-crates")]
                    (CRATES, "radsort", &fresh(|keys, _| radsort::sort(keys))),
                ],
                rewind: &|| turns.next.set(0),
            }
            .run(contest)
        }
    };
}

pub const WORKLOADS: &[(&str, Workload)] = &[
    ("sort u32", keys!(u32, Ord::cmp, |rng| rng.u32(..))),
    ("sort u64", keys!(u64, Ord::cmp, |rng| rng.u64(..))),
    (
        "sort f32",
        keys!(f32, f32::total_cmp, |rng| rng.f32() * 2.0 - 0.7),
    ),
    (
        "sort f64",
        keys!(f64, f64::total_cmp, |rng| rng.f64() * 2.0 - 0.7),
    ),
    (
        "sort skewed i64",
        keys!(i64, Ord::cmp, |rng| rng.i64(..) >> rng.u32(24..60)),
    ),
    ("sort_by_key u32", by_key),
];

/// The output has the keys and then the values. The rivals sort pairs, and are spared cutting those up.
fn by_key(contest: &Contest, len: usize) -> Result<Times> {
    let (device, turns) = (&contest.device, Turns::new(len));
    let keys = turns.pool(|rng| rng.u32(..));
    let values = Vec::from_iter(0..keys.len() as u32);
    let pairs = Vec::from_iter(keys.iter().zip(&values).map(|(&key, &value)| [key, value]));
    let is_checked = Cell::new(false);
    let fresh = |run: fn(&mut [[u32; 2]])| {
        let (pairs, turns, is_checked) = (&pairs, &turns, &is_checked);
        move |out: &mut [u32]| {
            let own = out.as_chunks_mut().0;
            own.copy_from_slice(&pairs[turns.next()]);
            run(own);
            if is_checked.take() {
                let apart = Vec::from_iter((0..2 * len).map(|i| own[i % len][i / len]));
                out.copy_from_slice(&apart);
            }
        }
    };
    Case {
        start: &vec![0; 2 * len],
        slices: &|out| {
            let ((own_keys, own_values), turn) = (out.split_at_mut(len), turns.next());
            own_keys.copy_from_slice(&keys[turn.clone()]);
            own_values.copy_from_slice(&values[turn]);
            sort_by_key(device, own_keys, own_values)
        },
        buffers: &|out| {
            let ((mut own_keys, mut own_values), turn) = (out.split_at_mut(len), turns.next());
            own_keys.copy_from(&keys[turn.clone()])?;
            own_values.copy_from(&values[turn])?;
            sort_by_key(device, own_keys, own_values)
        },
        rivals: &[
            (
                REFERENCE,
                "sort_by_key",
                &fresh(|pairs| pairs.sort_by_key(|pair| pair[0])),
            ),
            (
                REFERENCE,
                "rayon",
                &fresh(|pairs| pairs.par_sort_by_key(|pair| pair[0])),
            ),
            #[cfg(feature = "sorting-crates")]
            (
                CRATES,
                "radsort",
                &fresh(|pairs| radsort::sort_by_key(pairs, |pair| pair[0])),
            ),
        ],
        rewind: &|| {
            turns.next.set(0);
            is_checked.set(true);
        },
    }
    .run(contest)
}
