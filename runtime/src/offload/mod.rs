//! Runs a kernel's SPIR-V or PTX through a driver.
//!
//! A `launch` picks the kernel's `modules` that the device can run, cuts the range into the
//! dispatches of a `plan`, and puts those in the `queue`, which also collects failures and printed
//! lines. `driver` is what the rest needs from `opencl`, `vulkan` and `cuda`.

#[cfg(all(any(feature = "opencl", feature = "vulkan"), not(precast_device)))]
mod cache;
#[cfg(all(feature = "cuda", not(precast_device)))]
mod cuda;
mod driver;
mod launch;
mod memory;
mod modules;
#[cfg(all(feature = "opencl", not(precast_device)))]
mod opencl;
mod plan;
#[cfg(all(any(feature = "cuda", feature = "vulkan"), not(precast_device)))]
mod pool;
mod queue;
#[cfg(all(any(feature = "opencl", feature = "vulkan"), not(precast_device)))]
mod spirv;
#[cfg(all(feature = "vulkan", not(precast_device)))]
mod vulkan;

pub(crate) use launch::Launch;
pub(crate) use memory::Resident;

use crate::float_mode::DefaultFloatMode;
use crate::{DeviceInfo, Error};
use driver::{Adapter, Facts};
use queue::Queued;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Adapters = Result<Vec<&'static dyn Adapter>, Error>;

/// A device with a queue of its own.
#[derive(Clone)]
pub(crate) struct Offload {
    facts: &'static Facts,
    queued: Arc<Mutex<Queued>>,
}

impl PartialEq for Offload {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.queued, &other.queued)
    }
}

/// The devices of a kind. It loads their driver.
fn adapters(kind: &str) -> Adapters {
    // Threads that the driver starts inherit the mode.
    let _mode = DefaultFloatMode::enter();
    match kind {
        #[cfg(all(feature = "opencl", not(precast_device)))]
        "opencl" => opencl::adapters(),
        #[cfg(all(feature = "cuda", not(precast_device)))]
        "cuda" => cuda::adapters(),
        #[cfg(all(feature = "vulkan", not(precast_device)))]
        "vulkan" => vulkan::adapters(),
        _ => Err(crate::device::not_built_in(kind)),
    }
}

/// The devices of all drivers that load.
pub(crate) fn all() -> impl Iterator<Item = DeviceInfo> {
    let adapters = ["opencl", "vulkan", "cuda"]
        .into_iter()
        .flat_map(adapters)
        .flatten();
    adapters.map(|adapter| adapter.facts().info.clone())
}

impl Offload {
    /// Without an `ordinal`, it is the first GPU that works, or else the first device that does,
    /// among those that have `name_part` in their name.
    pub fn open(kind: &str, ordinal: Option<usize>, name_part: &str) -> Result<Self, Error> {
        let adapters = adapters(kind)?;
        let is_wanted = |DeviceInfo {
                             name, ordinal: own, ..
                         }: &DeviceInfo| {
            ordinal.is_none_or(|wanted| wanted == *own)
                && name.to_lowercase().contains(&name_part.to_lowercase())
        };
        let wanted = adapters
            .iter()
            .filter(|adapter| is_wanted(&adapter.facts().info));
        let best = wanted.min_by_key(|adapter| {
            (
                adapter.facts().info.problem.is_some(),
                adapter.facts().is_cpu,
            )
        });
        let Some(&adapter) = best else {
            let which = ordinal.map_or(format!("with `{name_part}` in its name"), |n| {
                format!("number {n}")
            });
            let others: String = adapters
                .iter()
                .map(|other| format!("\n  {}", other.facts().info))
                .collect();
            return Err(Error::device(format_args!(
                "there is no {kind} device {which}; there are:{others}"
            )));
        };
        let facts = adapter.facts();
        if let Some(problem) = &facts.info.problem {
            return Err(Error::device(format_args!(
                "`{}` can't run kernels: {problem}",
                facts.info.name
            )));
        }
        Ok(Self::with_queue(facts, adapter.new_queue()?))
    }

    fn with_queue(facts: &'static Facts, queue: Box<dyn driver::Queue>) -> Self {
        let queued = Arc::new(Mutex::new(Queued::new(facts, queue)));
        Self { facts, queued }
    }

    pub fn info(&self) -> &'static DeviceInfo {
        &self.facts.info
    }

    pub fn sync(&self) -> Result<(), Error> {
        self.lock().sync()
    }

    /// It is held for a whole launch, so that one which waits gets its own error.
    fn lock(&self) -> MutexGuard<'_, Queued> {
        self.queued.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
