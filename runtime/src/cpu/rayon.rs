//! Runs a launch's chunks on the application's rayon pool, and starts no thread.

use super::pool::{Invitation, Task};
use super::schedule::Threads;
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// About what it takes to wake rayon's threads.
const MOMENT: Duration = Duration::from_micros(10);

/// The pool that the caller is in, or else the global one.
pub struct CurrentPool;

impl Threads for CurrentPool {
    fn threads(&self) -> usize {
        rayon::current_num_threads()
    }

    fn is_known_to_be_solo(&self) -> bool {
        self.threads() == 1
    }

    fn run(&self, count: usize, invitation: Invitation, task: &Task) {
        let (mut tasks, start) = (0..count, Instant::now());
        while invitation == Invitation::IfItLasts && start.elapsed() < MOMENT {
            if tasks.next().is_none_or(|index| task(index).is_break()) {
                return;
            }
        }
        // The task keeps its own failure.
        let _ = tasks.into_par_iter().try_for_each(task);
    }
}
