//! What devices there are, and what each can do.

use crate::{Device, Error};
use precast_abi::{MAX_GROUP_ITEMS, MAX_LOCAL_BYTES};
use std::fmt;

/// A device's name, limits and abilities. [`Device::all`] and [`Device::info`] give one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// As `PRECAST_DEVICE` would name it.
    pub kind: &'static str,
    /// Its position among the devices of its kind, as [`Device::cuda`] takes it.
    pub ordinal: usize,
    /// For OpenCL, the platform's name and then the device's.
    pub name: String,
    /// The most items of a group. A kernel that needs many registers may get fewer.
    pub max_group_items: usize,
    /// The most local memory of a group, in bytes.
    pub max_local_bytes: usize,
    /// The size of the largest buffer, unless only the host's memory limits it.
    pub max_buffer_bytes: Option<usize>,
    /// Whether kernels can use `f64`.
    pub has_f64: bool,
    /// Whether kernels can use atomics of 64 bits.
    pub has_64_bit_atomics: bool,
    /// Whether arithmetic on `f32` is sure to keep denormals. Otherwise it may take them for zero.
    pub keeps_f32_denormals: bool,
    /// Sub-groups of these widths work in registers. Others go through local memory.
    pub sub_group_widths: Vec<usize>,
    /// Whether kernels use host memory where it is, and not a copy.
    pub shares_host_memory: bool,
    /// Why it can't run kernels, if it can't.
    pub problem: Option<String>,
}

pub(crate) fn widths_up_to(widest: usize) -> Vec<usize> {
    Vec::from_iter((0..=widest.ilog2()).map(|power| 1 << power))
}

impl DeviceInfo {
    pub(crate) fn of_host(kind: &'static str, name: String, problem: Option<Error>) -> Self {
        Self {
            kind,
            ordinal: 0,
            name,
            max_group_items: MAX_GROUP_ITEMS,
            max_local_bytes: MAX_LOCAL_BYTES,
            max_buffer_bytes: None,
            has_f64: true,
            has_64_bit_atomics: true,
            keeps_f32_denormals: true,
            sub_group_widths: widths_up_to(crate::SubGroup::MAX_WIDTH),
            shares_host_memory: true,
            problem: problem.map(|error| error.to_string()),
        }
    }

    /// Makes a new [`Device`] of it.
    ///
    /// # Errors
    ///
    /// If it has a [`problem`](Self::problem), or its driver fails.
    pub fn open(&self) -> Result<Device, Error> {
        Device::open(self.kind, Some(self.ordinal))
    }
}

/// One line, for a list of devices.
impl fmt::Display for DeviceInfo {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}: {}", self.kind, self.ordinal, self.name)?;
        if let Some(problem) = &self.problem {
            return write!(out, " (unusable: {problem})");
        }
        let (items, local) = (self.max_group_items, self.max_local_bytes >> 10);
        write!(
            out,
            " (groups of {items} items, {local} KiB of local memory"
        )?;
        if let Some(bytes) = self.max_buffer_bytes {
            write!(out, ", buffers of {} MiB", bytes >> 20)?;
        }
        let abilities = [
            (self.has_f64, "f64"),
            (self.has_64_bit_atomics, "64-bit atomics"),
            (self.keeps_f32_denormals, "f32 denormals"),
            (self.shares_host_memory, "shared host memory"),
        ];
        for (_, ability) in abilities.iter().filter(|(has, _)| *has) {
            write!(out, ", {ability}")?;
        }
        if !self.sub_group_widths.is_empty() {
            write!(out, ", sub-groups of {:?}", self.sub_group_widths)?;
        }
        write!(out, ")")
    }
}
