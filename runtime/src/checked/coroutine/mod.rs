//! The coroutines that items run as. They are corosensei's, wherever it has the system.

#[cfg(all(windows, any(target_arch = "aarch64", test)))]
mod fibers;

#[cfg(all(windows, target_arch = "aarch64"))]
pub use fibers::{Coroutine, CoroutineResult, DefaultStack, Yielder};

#[cfg(not(all(windows, target_arch = "aarch64")))]
pub use corosensei::{Coroutine, CoroutineResult, Yielder, stack::DefaultStack};
