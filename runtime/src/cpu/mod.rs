//! Runs compiled kernels on the CPU.
//!
//! A launch is a `Job`. `schedule` finds the interior of its range, which needs no bounds checks,
//! cuts the range into chunks, and hands those to a `pool`.

mod job;
mod memory;
mod pool;
#[cfg(feature = "rayon")]
mod rayon;
pub(crate) mod reductions;
mod schedule;
mod scratch;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod variant;

pub(crate) use job::Job;
pub(crate) use memory::Memory;
#[cfg(all(any(offload, feature = "checked"), not(precast_device)))]
pub(crate) use scratch::{Block, Scratch};

use crate::{Error, settings};
use pool::Pool;
use precast_abi::Variant;
use std::sync::{Arc, LazyLock};

/// More than any machine has, so that a slip of the finger doesn't exhaust the system.
const MAX_THREADS: usize = 4096;

#[derive(Clone)]
pub(crate) struct Cpu {
    /// One that this machine supports.
    variant: Variant,
    workers: Workers,
}

#[derive(Clone)]
enum Workers {
    Pool(Arc<Pool>),
    #[cfg(feature = "rayon")]
    Rayon,
}

impl Cpu {
    pub fn on_shared_pool() -> Result<Self, Error> {
        static POOL: LazyLock<Result<Arc<Pool>, Error>> = LazyLock::new(|| {
            let threads = settings::read("PRECAST_THREADS", parse_threads)?;
            Ok(Arc::new(Pool::new(threads)))
        });
        Ok(Self {
            variant: variant::chosen()?,
            workers: Workers::Pool(POOL.clone()?),
        })
    }

    pub fn on_own_pool(variant: Variant, threads: usize) -> Result<Self, Error> {
        let workers = Workers::Pool(Arc::new(Pool::new(Some(check_threads(threads)?))));
        Ok(Self { variant, workers })
    }

    #[cfg(feature = "rayon")]
    pub fn on_rayon() -> Result<Self, Error> {
        let workers = Workers::Rayon;
        variant::chosen().map(|variant| Self { variant, workers })
    }

    #[inline]
    pub fn variant(&self) -> Variant {
        self.variant
    }

    pub fn threads(&self) -> usize {
        match &self.workers {
            Workers::Pool(pool) => pool.threads(),
            #[cfg(feature = "rayon")]
            Workers::Rayon => schedule::Threads::threads(&rayon::CurrentPool),
        }
    }

    #[inline]
    pub fn run(&self, job: &Job) -> Result<(), Error> {
        match &self.workers {
            Workers::Pool(pool) => run_on_pool(job, pool),
            #[cfg(feature = "rayon")]
            Workers::Rayon => run_on_rayon(job),
        }
    }

    pub fn run_reducing(&self, launch: &reductions::Reductions) -> Result<(), Error> {
        let began = crate::profile::is_on().then(std::time::Instant::now);
        let interior = match &self.workers {
            Workers::Pool(pool) => launch.run(&**pool),
            #[cfg(feature = "rayon")]
            Workers::Rayon => launch.run(&rayon::CurrentPool),
        };
        if let Some(began) = began {
            let (job, interior) = (launch.job, interior.iter().flatten().next());
            crate::profile::add(
                job.kernel,
                &job.tiles,
                interior.map(|own| own.tile()),
                began.elapsed(),
            );
        }
        interior.map(drop)
    }
}

// These two keep the scheduler in this crate's code, and out of each launcher's.
fn run_on_pool(job: &Job, pool: &Pool) -> Result<(), Error> {
    schedule::run(job, pool)
}

#[cfg(feature = "rayon")]
fn run_on_rayon(job: &Job) -> Result<(), Error> {
    schedule::run(job, &rayon::CurrentPool)
}

fn parse_threads(text: &str) -> Result<usize, Error> {
    match text.parse() {
        Ok(threads) => check_threads(threads),
        Err(_) => Err(Error::device(format_args!(
            "`{text}` is not a number of threads"
        ))),
    }
}

fn check_threads(threads: usize) -> Result<usize, Error> {
    match threads {
        1..=MAX_THREADS => Ok(threads),
        _ => Err(Error::device(format_args!(
            "a CPU device has 1 to {MAX_THREADS} threads, not {threads}"
        ))),
    }
}
