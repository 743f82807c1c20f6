//! Waiting for a short time without sleeping.

use std::time::{Duration, Instant};
use std::{hint, thread};

/// For this long a thread keeps its core. Then it offers it to others between looks.
const SELFISH: Duration = Duration::from_micros(15);

/// Reading the clock takes about as long as a few looks.
const LOOKS_PER_READING: usize = 8;

/// Looks until it finds something, or gives up after about `patience`.
pub fn until<T>(patience: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let mut start = None;
    loop {
        for _ in 0..LOOKS_PER_READING {
            if let Some(found) = look() {
                return Some(found);
            }
            hint::spin_loop();
        }
        let waited = start.get_or_insert_with(Instant::now).elapsed();
        if waited >= patience {
            return None;
        }
        if waited >= SELFISH {
            thread::yield_now();
        }
    }
}
