//! Runs the compiler's independent jobs on several threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

/// Several passes recurse as deep as a kernel's calls, its dominator tree or its longest expression.
const STACK_BYTES: usize = 256 << 20;

/// `inputs.map(job).collect()`, in order.
pub fn try_map<I: Sync, O: Send, E: Send, C: FromIterator<O>>(
    inputs: &[I],
    threads: usize,
    job: impl Fn(&I) -> Result<O, E> + Sync,
) -> Result<C, E> {
    let mut outputs: Vec<Option<Result<O, E>>> = inputs.iter().map(|_| None).collect();
    let queue = Mutex::new(inputs.iter().zip(&mut outputs));
    let take = || queue.lock().ok()?.next();
    std::thread::scope(|scope| {
        for _ in 0..threads.clamp(1, inputs.len().max(1)) {
            let work = || {
                while let Some((input, output)) = take() {
                    *output = Some(job(input));
                }
            };
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let started = thread.spawn_scoped(scope, work);
            started.expect("the system starts a thread");
        }
    });
    outputs.into_iter().flatten().collect()
}

/// Turns a broken assumption of the compiler into a message.
pub fn catching<T>(step: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(|payload| {
        let literal = payload.downcast_ref::<&str>().map(|text| text.to_string());
        Err(literal
            .or_else(|| payload.downcast_ref::<String>().cloned())
            .unwrap_or_default())
    })
}
