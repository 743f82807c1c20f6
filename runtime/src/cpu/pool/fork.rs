//! Tells a forked child from its parent, whose threads it does not have.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static FORKS: AtomicUsize = AtomicUsize::new(0);

/// A process, as distinct from those that are forked from it. Unlike its id, it is free to check.
#[derive(Clone, Copy)]
pub struct Process {
    forks: usize,
}

impl Process {
    pub fn current() -> Self {
        #[cfg(all(unix, not(precast_device)))]
        count_forks();
        let forks = FORKS.load(Relaxed);
        Self { forks }
    }

    #[inline]
    pub fn is_current(self) -> bool {
        self.forks == FORKS.load(Relaxed)
    }
}

#[cfg(all(unix, not(precast_device)))]
fn count_forks() {
    extern "C" fn in_child() {
        FORKS.fetch_add(1, Relaxed);
    }

    static REGISTERED: std::sync::Once = std::sync::Once::new();
    // SAFETY: the handler takes no lock, so it may run in the child of any process.
    REGISTERED.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
}
