//! Keeps one thread's pinning from passing to a whole pool.
//!
//! On Linux, a thread's affinity decides what `available_parallelism` tells it, and the threads
//! that it starts inherit it. The process as such has none, so its cores are noted before `main`,
//! when only `taskset` and its like have had a say. On macOS and Windows nothing is inherited.

#[cfg(all(target_os = "linux", not(precast_device)))]
pub use linux::unpinned;

#[cfg(not(all(target_os = "linux", not(precast_device))))]
pub fn unpinned<R: Send>(code: impl Fn() -> R + Sync) -> R {
    code()
}

#[cfg(all(target_os = "linux", not(precast_device)))]
mod linux {
    use libc::{c_ulong, cpu_set_t, pid_t};
    use std::sync::OnceLock;
    use std::thread;

    /// The bits of a `cpu_set_t`, with room for the 8192 cores that Linux supports.
    type Cores = [c_ulong; 8192 / c_ulong::BITS as usize];

    const THIS_THREAD: pid_t = 0;

    static AT_START: OnceLock<Cores> = OnceLock::new();

    // SAFETY: the loader calls it before `main`, and it needs nothing that std sets up.
    #[unsafe(link_section = ".init_array")]
    #[used]
    static NOTE_CORES: extern "C" fn() = note_cores;

    extern "C" fn note_cores() {
        // Any thread may load a shared library, so this asks about the main one.
        if let Some(cores) = cores_of(std::process::id() as pid_t) {
            AT_START.get_or_init(|| cores);
        }
    }

    fn cores_of(thread: pid_t) -> Option<Cores> {
        let mut cores: Cores = [0; _];
        let set = cores.as_mut_ptr().cast::<cpu_set_t>();
        // SAFETY: the set has this size.
        let status = unsafe { libc::sched_getaffinity(thread, size_of::<Cores>(), set) };
        (status == 0).then_some(cores)
    }

    /// Runs `code` on a thread that has the cores that the process started with.
    pub fn unpinned<R: Send>(code: impl Fn() -> R + Sync) -> R {
        let differ = |&cores: &&Cores| cores_of(THIS_THREAD).as_ref() != Some(cores);
        let Some(cores) = AT_START.get().filter(differ) else {
            return code();
        };
        let widened = || {
            // It fails if the container has lost all those cores, and the caller's then stay.
            // SAFETY: the set has this size.
            unsafe {
                libc::sched_setaffinity(THIS_THREAD, size_of::<Cores>(), cores.as_ptr().cast());
            }
            code()
        };
        thread::scope(|scope| {
            let helper = thread::Builder::new().spawn_scoped(scope, widened).ok();
            let result = helper.and_then(|helper| helper.join().ok());
            result.unwrap_or_else(&code)
        })
    }
}
