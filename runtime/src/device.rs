//! Where kernels run.

use crate::axes::check_length;
use crate::cpu::{self, Cpu};
use crate::{Buffer, Error, PerAxis, settings};
use bytemuck::Pod;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

/// Runs kernels and holds [`Buffer`]s. Many threads can use one at once.
///
/// Clones share their threads and buffers. Each constructor call makes a new device.
#[derive(Clone)]
pub struct Device {
    id: DeviceId,
    backend: Backend,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct DeviceId(u64);

#[derive(Clone)]
enum Backend {
    /// The CPU's constructors return no `Result`, so a bad setting waits here for the first use.
    Cpu(Result<Cpu, Error>),
    #[cfg(feature = "checked")]
    Checked,
}

impl Device {
    /// The CPU, with the best variant that it can run, on the process-wide pool.
    ///
    /// The pool has a thread for each core that affinity and quotas allow, the caller included.
    /// Its workers start when a launch first needs them.
    ///
    /// `PRECAST_THREADS` overrides the number of threads, and is read once per process.
    /// `PRECAST_CPU` (`x86-64`, `x86-64-v3` or `x86-64-v4`) overrides the variant. If either has a
    /// bad value, every use of the device fails with a [`Device`](crate::ErrorKind::Device) error
    /// that says so.
    pub fn cpu() -> Self {
        Self::new(Backend::Cpu(Cpu::on_shared_pool()))
    }

    /// Like [`Self::cpu`], on a pool of its own with this many threads, the caller included.
    ///
    /// With 1 it starts none. The workers end when the last clone is dropped. With 0 or more than
    /// 4096, every use of the device fails.
    pub fn cpu_with_threads(threads: usize) -> Self {
        let cpu = cpu::variant::chosen().and_then(|variant| Cpu::on_own_pool(variant, threads));
        Self::new(Backend::Cpu(cpu))
    }

    /// Like [`Self::cpu_with_threads`], with one of [`Self::cpu_variants`]. It ignores the
    /// environment.
    ///
    /// # Errors
    ///
    /// If the variant is unknown or this CPU can't run it, or the thread count is out of range.
    pub fn cpu_with_variant(variant: &str, threads: usize) -> Result<Self, Error> {
        let cpu = Cpu::on_own_pool(cpu::variant::named(variant)?, threads)?;
        Ok(Self::new(Backend::Cpu(Ok(cpu))))
    }

    /// The names of the variants that this machine can run, from the oldest to the newest.
    pub fn cpu_variants() -> impl Iterator<Item = &'static str> {
        cpu::variant::supported().map(|variant| variant.name())
    }

    /// Runs kernels as rustc compiled them, item by item and group by group, on the caller.
    ///
    /// It is for debuggers, and for checking other devices. The profile's overflow checks and
    /// std's float functions apply. Panics become errors, unless the profile aborts on them.
    ///
    /// It fails a launch with [`Race`](crate::ErrorKind::Race) if two items access one element of
    /// a `ViewMut` with no barrier or fence to order them, and one writes it. Making a reference to
    /// an element counts as reading all of it, or with `&mut` as writing it. Atomics race only with
    /// plain accesses.
    #[cfg(feature = "checked")]
    pub fn checked() -> Self {
        Self::new(Backend::Checked)
    }

    /// The device that `PRECAST_DEVICE` names: `cpu`, which is the default, or `checked`.
    ///
    /// # Errors
    ///
    /// If that device is unknown, not built in or misconfigured.
    pub fn from_env() -> Result<Self, Error> {
        let named = settings::read("PRECAST_DEVICE", Self::named)?;
        let device = named.unwrap_or_else(Self::cpu);
        device.check_usable()?;
        Ok(device)
    }

    fn named(name: &str) -> Result<Self, Error> {
        let problem = match name {
            "cpu" => return Ok(Self::cpu()),
            #[cfg(feature = "checked")]
            "checked" => return Ok(Self::checked()),
            #[cfg(not(feature = "checked"))]
            "checked" => "is not built in; turn on the `checked` feature of `precast`",
            "rayon" | "opencl" | "cuda" => "is not part of this release",
            _ => "is unknown; the devices are `cpu` and `checked`",
        };
        Err(Error::device(format_args!("the device `{name}` {problem}")))
    }

    fn new(backend: Backend) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = DeviceId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        Self { id, backend }
    }

    /// The kind of device, as `PRECAST_DEVICE` would name it.
    pub fn name(&self) -> &str {
        match self.backend {
            Backend::Cpu(_) => "cpu",
            #[cfg(feature = "checked")]
            Backend::Checked => "checked",
        }
    }

    /// The most host threads that run one launch, the caller included.
    pub fn threads(&self) -> usize {
        self.as_cpu().map_or(1, Cpu::threads)
    }

    /// The instruction set of the code that runs, such as `x86-64-v3`. Only a working CPU device
    /// has one.
    pub fn variant(&self) -> Option<&'static str> {
        self.as_cpu().ok().map(|cpu| cpu.variant().name())
    }

    /// A buffer of this shape with a copy of `data`.
    ///
    /// # Errors
    ///
    /// As for [`Self::zeros`], and if the shape doesn't match the length of `data`.
    pub fn upload<T: Pod, const N: usize>(
        &self,
        data: &[T],
        shape: impl PerAxis<N>,
    ) -> Result<Buffer<T, N>, Error> {
        let shape = shape.per_axis();
        check_length(shape, data.len())?;
        let mut buffer = self.zeros(shape)?;
        buffer.copy_from(data)?;
        Ok(buffer)
    }

    /// A buffer of this shape, filled with zeros.
    ///
    /// # Errors
    ///
    /// If the shape is too large, or the device is misconfigured or out of memory.
    pub fn zeros<T: Pod, const N: usize>(
        &self,
        shape: impl PerAxis<N>,
    ) -> Result<Buffer<T, N>, Error> {
        self.check_usable()?;
        Buffer::zeros(self.id, shape.per_axis())
    }

    /// Waits for queued launches. The CPU queues none: each has finished when it returns.
    ///
    /// # Errors
    ///
    /// The error of a queued launch, or of a misconfigured device.
    pub fn sync(&self) -> Result<(), Error> {
        self.check_usable()
    }

    fn check_usable(&self) -> Result<(), Error> {
        match &self.backend {
            Backend::Cpu(Err(error)) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn id(&self) -> DeviceId {
        self.id
    }

    #[inline]
    pub(crate) fn as_cpu(&self) -> Result<&Cpu, Error> {
        match &self.backend {
            Backend::Cpu(cpu) => cpu.as_ref().map_err(Error::clone),
            #[cfg(feature = "checked")]
            Backend::Checked => Err(Error::device(format_args!(
                "the checked device runs no compiled code"
            ))),
        }
    }

    #[cfg(feature = "checked")]
    #[inline]
    pub(crate) fn is_checked(&self) -> bool {
        matches!(self.backend, Backend::Checked)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Device")
            .field("name", &self.name())
            .field("variant", &self.variant())
            .field("threads", &self.threads())
            .finish()
    }
}
