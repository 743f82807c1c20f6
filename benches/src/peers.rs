//! Finds the two OpenCL CPU runtimes, gives them their threads, and builds kernels on them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use clap::ValueEnum;
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device};
use opencl3::platform::get_platforms;
use opencl3::program::Program;

pub const SUITE: &str = include_str!("../suite.cl");

pub const POCL: &str = "PoCL";
pub const INTEL: &str = "Intel";
pub const ISPC: &str = "ISPC";
pub const PEERS: [&str; 3] = [POCL, INTEL, ISPC];

pub const HOW_TO_INSTALL: &str = "the peers are missing. To install them and point this shell \
    at them, run this in the repository's root (it needs micromamba):\n\n    \
    eval \"$(benches/peers)\"";

/// The ICD loader's list of runtimes: a folder of `.icd` files, or one such file.
pub const VENDORS_VARIABLE: &str = "OCL_ICD_VENDORS";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Driver {
    Pocl,
    /// PoCL without a thread pool: it runs kernels on the caller.
    PoclBasic,
    Intel,
}

impl Driver {
    pub fn for_threads(threads: usize) -> &'static [Self] {
        match threads {
            1 => &[Self::Pocl, Self::PoclBasic, Self::Intel],
            _ => &[Self::Pocl, Self::Intel],
        }
    }

    pub fn team(self) -> &'static str {
        match self {
            Self::Pocl | Self::PoclBasic => POCL,
            Self::Intel => INTEL,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::PoclBasic => "PoCL basic",
            Self::Pocl | Self::Intel => self.team(),
        }
    }

    /// The file that makes the ICD loader load this driver's runtime and no other.
    pub fn icd_file(self) -> Result<PathBuf> {
        let vendors = env::var_os(VENDORS_VARIABLE).context(HOW_TO_INSTALL)?;
        let file = Path::new(&vendors).join(match self {
            Self::Pocl | Self::PoclBasic => "pocl.icd",
            Self::Intel => "intel-ocl-cpu.icd",
        });
        ensure!(file.is_file(), HOW_TO_INSTALL);
        Ok(file)
    }

    /// Its name in `POCL_DEVICES`.
    fn pocl_device(self) -> Option<&'static str> {
        match self {
            Self::Pocl => Some("pthread"),
            Self::PoclBasic => Some("basic"),
            Self::Intel => None,
        }
    }

    pub fn platform(self) -> &'static str {
        match self {
            Self::Pocl | Self::PoclBasic => "Portable Computing Language",
            Self::Intel => "Intel(R) OpenCL",
        }
    }

    fn find_device(self) -> Result<Device> {
        for platform in get_platforms().context("no OpenCL platform loads")? {
            if platform.name()? != self.platform() {
                continue;
            }
            for device in platform.get_devices(CL_DEVICE_TYPE_CPU)? {
                let device = Device::new(device);
                let is_basic = device.name()?.starts_with("cpu-minimal");
                if is_basic == (self == Self::PoclBasic) {
                    return Ok(device);
                }
            }
        }
        Err(anyhow!("{} has no CPU device here", self.name()))
    }
}

/// Sets the variables that the runtimes read when they load.
///
/// # Safety
///
/// The process must have no other thread yet.
pub unsafe fn configure(drivers: &[Driver], threads: usize) {
    let pocl_devices: Vec<_> = drivers.iter().filter_map(|d| d.pocl_device()).collect();
    for (name, value) in [
        ("POCL_DEVICES", pocl_devices.join(" ")),
        ("POCL_CPU_MAX_CU_COUNT", threads.to_string()),
        ("DPCPP_CPU_NUM_CUS", threads.to_string()),
    ] {
        // SAFETY: the caller promises that no other thread can be reading the environment.
        unsafe { env::set_var(name, value) };
    }
}

/// A driver with a built program.
pub struct Peer {
    pub driver: Driver,
    pub device: Device,
    pub program: Program,
    pub queue: CommandQueue,
    pub context: Context,
}

impl Peer {
    /// The driver must have been [configured](configure) for `threads`.
    pub fn load(driver: Driver, threads: usize, source: &str) -> Result<Self> {
        let name = driver.name();
        let device = driver.find_device().context(HOW_TO_INSTALL)?;
        let units = device.max_compute_units()? as usize;
        let units = match driver {
            Driver::Pocl | Driver::PoclBasic => units,
            // It keeps to its limit, yet still reports every core.
            Driver::Intel => units.min(threads),
        };
        ensure!(
            units == threads,
            "{name} would use {units} threads instead of {threads}, which is no fair comparison"
        );
        let context = Context::from_device(&device)?;
        Ok(Self {
            driver,
            device,
            program: build(driver, &context, source)?,
            queue: CommandQueue::create_default(&context, 0)?,
            context,
        })
    }
}

pub fn build(driver: Driver, context: &Context, source: &str) -> Result<Program> {
    Program::create_and_build_from_source(context, source, "-cl-std=CL3.0")
        .map_err(|log| anyhow!("{} can't build the kernels: {log}", driver.name()))
}
