//! Where kernels run.

use crate::axes::check_length;
use crate::cpu::{self, Cpu};
#[cfg(offload)]
use crate::offload::{self, Offload};
use crate::{Buffer, DeviceInfo, Error, PerAxis, profile, settings};
use bytemuck::Pod;
use std::fmt;

const KINDS: [&str; 6] = ["cpu", "rayon", "checked", "opencl", "vulkan", "cuda"];

/// Runs kernels and holds [`Buffer`]s. Many threads can use one at once.
///
/// Clones share their threads, queue and buffers. The devices that run on the host take one another's buffers too.
#[derive(Clone)]
pub struct Device {
    kind: &'static str,
    backend: Backend,
}

#[derive(Clone)]
enum Backend {
    /// The CPU's constructors return no `Result`, so a bad setting waits here for the first use.
    Cpu(Result<Cpu, Error>),
    #[cfg(feature = "checked")]
    Checked,
    #[cfg(offload)]
    Offload(Offload),
}

pub(crate) fn not_built_in(kind: &str) -> Error {
    Error::device(format_args!(
        "the device `{kind}` is not built in; turn on the `{kind}` feature of `precast`"
    ))
}

impl Device {
    /// The CPU, with the best variant that it can run, on the process-wide pool.
    ///
    /// The pool has a thread for each core that the process started with, within its container's
    /// quota and the caller included. Its workers start when a launch first needs them.
    ///
    /// `PRECAST_THREADS` overrides the number of threads, and is read once per process.
    /// `PRECAST_CPU` (`x86-64`, `x86-64-v3`, `x86-64-v4` or `neon`) overrides the variant. If either has a
    /// bad value, every use of the device fails with a [`Device`](crate::ErrorKind::Device) error
    /// that says so.
    pub fn cpu() -> Self {
        Self::new("cpu", Backend::Cpu(Cpu::on_shared_pool()))
    }

    /// Like [`Self::cpu`], on a pool of its own with this many threads, the caller included.
    ///
    /// With 1 it starts none. The workers end when the last clone is dropped. With 0 or more than
    /// 4096, every use of the device fails.
    pub fn cpu_with_threads(threads: usize) -> Self {
        let cpu = cpu::variant::chosen().and_then(|variant| Cpu::on_own_pool(variant, threads));
        Self::new("cpu", Backend::Cpu(cpu))
    }

    /// Like [`Self::cpu_with_threads`], with one of [`Self::cpu_variants`]. It ignores the
    /// environment.
    ///
    /// # Errors
    ///
    /// If the variant is unknown or this CPU can't run it, or the thread count is out of range.
    pub fn cpu_with_variant(variant: &str, threads: usize) -> Result<Self, Error> {
        let cpu = Cpu::on_own_pool(cpu::variant::named(variant)?, threads)?;
        Ok(Self::new("cpu", Backend::Cpu(Ok(cpu))))
    }

    /// The names of the variants that this machine can run, from the oldest to the newest.
    pub fn cpu_variants() -> impl Iterator<Item = &'static str> {
        cpu::variant::supported().map(|variant| variant.name())
    }

    /// Like [`Self::cpu`], on the rayon pool that each launch is called in, or else the global one.
    ///
    /// It starts no thread. A launch that is too short to share runs on the caller.
    #[cfg(feature = "rayon")]
    pub fn rayon() -> Self {
        Self::new("rayon", Backend::Cpu(Cpu::on_rayon()))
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
        Self::new("checked", Backend::Checked)
    }

    /// An OpenCL device, which runs the kernels' SPIR-V.
    ///
    /// It is the first GPU that takes SPIR-V, or else the first device that does. `PRECAST_OPENCL`
    /// narrows the choice to those with that text in the name of their platform or their own.
    ///
    /// # Errors
    ///
    /// If there is no driver or no such device.
    #[cfg(feature = "opencl")]
    pub fn opencl() -> Result<Self, Error> {
        Self::open("opencl", None)
    }

    /// The best GPU that Vulkan has, which runs the kernels' SPIR-V.
    ///
    /// A discrete GPU comes before an integrated one, and that before a CPU. `PRECAST_VULKAN` narrows
    /// the choice to those with that text in their name.
    ///
    /// # Errors
    ///
    /// If there is no driver or no such device, or it lacks Vulkan 1.3 or integers of 64 bits.
    #[cfg(feature = "vulkan")]
    pub fn vulkan() -> Result<Self, Error> {
        Self::open("vulkan", None)
    }

    /// The NVIDIA GPU with this number, which runs the kernels' PTX.
    ///
    /// # Errors
    ///
    /// If there is no driver or no such GPU, or its compute capability is below 7.0.
    #[cfg(feature = "cuda")]
    pub fn cuda(ordinal: usize) -> Result<Self, Error> {
        Self::open("cuda", Some(ordinal))
    }

    /// The device that `PRECAST_DEVICE` names: `cpu`, which is the default, `rayon`, `checked`,
    /// `opencl`, `vulkan` or `cuda`.
    ///
    /// # Errors
    ///
    /// If that device is unknown, not built in, missing or misconfigured.
    pub fn from_env() -> Result<Self, Error> {
        let named = settings::read("PRECAST_DEVICE", |kind| Self::open(kind, None))?;
        named.map_or_else(|| Self::open("cpu", None), Ok)
    }

    /// The devices that are built in and present, also those that can't run kernels. This loads
    /// the drivers.
    ///
    /// ```
    /// for info in precast::Device::all() {
    ///     println!("{info}");
    /// }
    /// ```
    pub fn all() -> Vec<DeviceInfo> {
        let all = [Self::cpu().info()].into_iter();
        #[cfg(feature = "rayon")]
        let all = all.chain([Self::rayon().info()]);
        #[cfg(feature = "checked")]
        let all = all.chain([Self::checked().info()]);
        #[cfg(offload)]
        let all = all.chain(offload::all());
        all.collect()
    }

    #[cfg_attr(not(offload), expect(unused_variables))]
    pub(crate) fn open(kind: &str, ordinal: Option<usize>) -> Result<Self, Error> {
        let device = match kind {
            "cpu" => Self::cpu(),
            #[cfg(feature = "rayon")]
            "rayon" => Self::rayon(),
            #[cfg(feature = "checked")]
            "checked" => Self::checked(),
            #[cfg(offload)]
            "opencl" | "vulkan" | "cuda" => {
                let name_in = |variable| settings::read(variable, |name| Ok(name.to_owned()));
                let name = match (kind, ordinal) {
                    ("opencl", None) => name_in("PRECAST_OPENCL")?,
                    ("vulkan", None) => name_in("PRECAST_VULKAN")?,
                    _ => None,
                };
                Self::of_offload(Offload::open(kind, ordinal, &name.unwrap_or_default())?)
            }
            _ if KINDS.contains(&kind) => return Err(not_built_in(kind)),
            _ => {
                return Err(Error::device(format_args!(
                    "the device `{kind}` is unknown; the devices are `{}`",
                    KINDS.join("`, `")
                )));
            }
        };
        device.check_usable().map(|()| device)
    }

    #[cfg(offload)]
    pub(crate) fn of_offload(device: Offload) -> Self {
        Self::new(device.info().kind, Backend::Offload(device))
    }

    fn new(kind: &'static str, backend: Backend) -> Self {
        profile::start();
        Self { kind, backend }
    }

    /// The kind of device, as `PRECAST_DEVICE` would name it.
    pub fn name(&self) -> &str {
        self.kind
    }

    /// Its own name, its limits and its abilities.
    pub fn info(&self) -> DeviceInfo {
        match &self.backend {
            Backend::Cpu(_) => {
                let name = format!(
                    "{}, {} threads",
                    self.variant().unwrap_or("CPU"),
                    self.threads()
                );
                DeviceInfo::of_host(self.kind, name, self.check_usable().err())
            }
            #[cfg(feature = "checked")]
            Backend::Checked => DeviceInfo::of_host("checked", "the kernels' source".into(), None),
            #[cfg(offload)]
            Backend::Offload(device) => device.info().clone(),
        }
    }

    /// Whether kernels run on the host's own threads, as on the devices `cpu`, `rayon` and `checked`.
    #[inline]
    pub fn runs_on_host(&self) -> bool {
        #[cfg(offload)]
        return self.as_offload().is_none();
        #[cfg(not(offload))]
        true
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
    pub fn upload<T: Copy + 'static, const N: usize>(
        &self,
        data: &[T],
        shape: impl PerAxis<N>,
    ) -> Result<Buffer<T, N>, Error> {
        let shape = shape.per_axis();
        check_length(shape, data.len())?;
        // SAFETY: all of it is written next.
        let mut buffer = unsafe { Buffer::unwritten(self, shape)? };
        buffer.copy_from(data).map(|()| buffer)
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
        // SAFETY: on the host it starts as zeros, and elsewhere it is filled next.
        let mut buffer = unsafe { Buffer::unwritten(self, shape.per_axis())? };
        if !self.runs_on_host() {
            buffer.fill(T::zeroed())?;
        }
        Ok(buffer)
    }

    /// Waits for queued launches. The CPU queues none: each has finished when it returns.
    ///
    /// An error that is still queued when the device and its buffers are gone goes to stderr.
    ///
    /// # Errors
    ///
    /// The error of the first queued launch that has failed since the last one was told, or of a misconfigured device.
    pub fn sync(&self) -> Result<(), Error> {
        #[cfg(offload)]
        if let Some(device) = self.as_offload() {
            return device.sync();
        }
        self.check_usable()
    }

    pub(crate) fn check_usable(&self) -> Result<(), Error> {
        match &self.backend {
            Backend::Cpu(Err(error)) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    #[cfg(offload)]
    #[inline]
    pub(crate) fn as_offload(&self) -> Option<&Offload> {
        match &self.backend {
            Backend::Offload(device) => Some(device),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn as_cpu(&self) -> Result<&Cpu, Error> {
        match &self.backend {
            Backend::Cpu(cpu) => cpu.as_ref().map_err(Error::clone),
            #[cfg(any(feature = "checked", offload))]
            _ => Err(Error::device(format_args!(
                "the device runs no code of the CPU"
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
