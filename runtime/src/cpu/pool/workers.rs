//! The threads of a pool, from their start to their end.

use super::affinity;
use super::fork::Process;
use super::team::Team;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

/// Compiled code keeps its frames far below this, whatever `RUST_MIN_STACK` says.
const STACK_BYTES: usize = 2 << 20;

/// They start when they are first needed, and again in a forked child.
#[derive(Default)]
pub struct Workers(OnceLock<Box<Started>>);

struct Started {
    team: Arc<Team>,
    handles: Vec<JoinHandle<()>>,
    process: Process,
    /// Their replacements, if this is a child of that process.
    after_fork: Workers,
}

impl Workers {
    /// `threads` counts the caller too.
    pub fn team(&self, threads: usize) -> &Arc<Team> {
        let started = self.0.get_or_init(|| Box::new(Started::new(threads)));
        match started.process.is_current() {
            true => &started.team,
            false => started.after_fork.team(threads),
        }
    }

    #[cfg(test)]
    pub fn have_started(&self) -> bool {
        self.0.get().is_some()
    }
}

impl Started {
    /// If the system refuses a thread, those that did start steal the shares of the rest.
    #[cold]
    fn new(threads: usize) -> Self {
        let team = Arc::new(Team::new(threads));
        let spawn = |index| {
            let team = Arc::clone(&team);
            let builder = thread::Builder::new().name(format!("precast-{index}"));
            let builder = builder.stack_size(STACK_BYTES);
            builder.spawn(move || team.serve(index)).ok()
        };
        Self {
            process: Process::current(),
            handles: affinity::unpinned(|| (1..threads).map_while(spawn).collect()),
            team,
            after_fork: Workers::default(),
        }
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        if !self.process.is_current() {
            // Even to detach them would be wrong: the child may have reused what they refer to.
            return self.handles.drain(..).for_each(std::mem::forget);
        }
        self.team.dismiss();
        for handle in self.handles.drain(..) {
            // A worker that panicked has said so already.
            let _ = handle.join();
        }
    }
}
