//! Threads that help a caller through a numbered list of tasks.
//!
//! The caller is thread 0, and works too. Each thread starts on its own contiguous share of the
//! tasks, so that repeated launches find their data in the same caches, and then steals from the
//! far ends of the others' shares. One caller has the team at a time. Another, or a nested one,
//! works alone and tries again after each task.
//!
//! [`team`] has the protocol by which workers join, leave, sleep and wake.

mod share;
mod spin;
mod sync;
mod team;
#[cfg(test)]
mod tests;

pub use share::MAX_TASKS;
pub use team::{Invitation, Task};

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use team::Team;

/// Compiled code keeps its frames far below this, whatever `RUST_MIN_STACK` says.
const STACK_BYTES: usize = 2 << 20;

/// Making one is free: it asks the system nothing and starts no thread until it must.
pub struct Pool {
    threads: OnceLock<usize>,
    workers: OnceLock<Workers>,
}

impl Pool {
    /// A pool of this many threads, the caller included, or of as many as the process may use.
    pub fn new(threads: Option<usize>) -> Self {
        Self {
            threads: threads.map(OnceLock::from).unwrap_or_default(),
            workers: OnceLock::new(),
        }
    }

    pub fn threads(&self) -> usize {
        let available = || thread::available_parallelism().map_or(1, usize::from);
        *self.threads.get_or_init(available)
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
        let team = &self
            .workers
            .get_or_init(|| Workers::start(self.threads()))
            .team;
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

struct Workers {
    team: Arc<Team>,
    handles: Vec<JoinHandle<()>>,
}

impl Workers {
    /// If the system refuses a thread, those that did start steal the shares of the rest.
    #[cold]
    fn start(threads: usize) -> Self {
        let team = Arc::new(Team::new(threads));
        let spawn = |index| {
            let team = Arc::clone(&team);
            let builder = thread::Builder::new().name(format!("precast-{index}"));
            let builder = builder.stack_size(STACK_BYTES);
            builder.spawn(move || team.serve(index)).ok()
        };
        let handles = (1..threads).map_while(spawn).collect();
        Self { team, handles }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.team.dismiss();
        for handle in self.handles.drain(..) {
            // A worker that panicked has said so already.
            let _ = handle.join();
        }
    }
}
