//! Threads that help a caller through a numbered list of tasks.
//!
//! The caller is thread 0, and works too. Each thread starts on its own contiguous share of the
//! tasks, so that repeated launches find their data in the same caches, and then steals from the
//! far ends of the others' shares. One caller has the team at a time. Another, or a nested one,
//! works alone and tries again after each task.
//!
//! [`team`] has the protocol by which workers join, leave, sleep and wake.

mod affinity;
mod fork;
mod share;
mod spin;
mod sync;
mod team;
#[cfg(test)]
mod tests;
mod workers;

pub use share::MAX_TASKS;
pub use team::{Invitation, Task};

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use workers::Workers;

/// Making one is free: it asks the system nothing and starts no thread until it must.
pub struct Pool {
    threads: OnceLock<usize>,
    workers: Workers,
}

impl Pool {
    /// A pool of this many threads, the caller included, or of as many as the process may use.
    pub fn new(threads: Option<usize>) -> Self {
        Self {
            threads: threads.map(OnceLock::from).unwrap_or_default(),
            workers: Workers::default(),
        }
    }

    pub fn threads(&self) -> usize {
        let available = || thread::available_parallelism().map_or(1, usize::from);
        *self.threads.get_or_init(|| affinity::unpinned(available))
    }

    /// Whether there is just the caller, as far as is known without asking the system.
    #[inline]
    pub fn is_known_to_be_solo(&self) -> bool {
        self.threads.get() == Some(&1)
    }

    /// Runs the tasks `0..count`, at most [`MAX_TASKS`], and returns once none is running.
    ///
    /// A task's panic stops the rest like a break, and goes on in the caller.
    pub fn run(&self, count: usize, invitation: Invitation, task: &Task) {
        let caught = Mutex::new(None);
        self.share_out(count, invitation, &|index| {
            panic::catch_unwind(AssertUnwindSafe(|| task(index))).unwrap_or_else(|payload| {
                *caught.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
                ControlFlow::Break(())
            })
        });
        if let Some(payload) = caught.into_inner().unwrap_or_else(PoisonError::into_inner) {
            panic::resume_unwind(payload);
        }
    }

    fn share_out(&self, count: usize, invitation: Invitation, task: &Task) {
        assert!(count <= MAX_TASKS);
        let team = self.workers.team(self.threads());
        for next in 0..count {
            if count - next > 1 && team.try_run(next..count, invitation, task) {
                return;
            }
            if task(next).is_break() {
                return;
            }
        }
    }
}
