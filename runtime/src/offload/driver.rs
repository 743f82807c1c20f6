//! What OpenCL, Vulkan and CUDA have in common.

use crate::{DeviceInfo, Error};
use precast_abi::offload::{Abilities, DIMENSIONS, Language, Module};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// A driver's name for memory or code on its device. On a GPU, that of memory is its address. Memory of no bytes is [`Handle::NULL`].
#[derive(Clone, Copy, PartialEq)]
pub struct Handle(pub usize);

impl Handle {
    pub const NULL: Self = Self(0);
}

/// A byte of a device's memory.
#[derive(Clone, Copy)]
pub struct Place {
    pub memory: Handle,
    pub offset: usize,
}

impl Place {
    /// On a GPU.
    pub fn address(self) -> usize {
        self.memory.0 + self.offset
    }
}

impl From<Handle> for Place {
    fn from(memory: Handle) -> Self {
        Self { memory, offset: 0 }
    }
}

/// CUDA's limits on the groups of a dispatch. OpenCL has none, but its drivers count in 32 bits.
#[cfg(any(test, feature = "opencl", feature = "cuda"))]
pub const MOST_GROUPS: [usize; DIMENSIONS] =
    [i32::MAX as usize, u16::MAX as usize, u16::MAX as usize];

/// What the runtime has to know of a device.
pub struct Facts {
    pub info: DeviceInfo,
    pub language: Language,
    pub abilities: Abilities,
    pub is_cpu: bool,
    pub compute_units: usize,
    pub max_group_extents: [usize; DIMENSIONS],
    /// Of one dispatch.
    pub max_groups: [usize; DIMENSIONS],
    pub max_params: usize,
    /// What an item may keep in memory, and all of a group together.
    pub max_item_private_bytes: usize,
    pub max_group_private_bytes: usize,
}

/// One piece of hardware. It lasts as long as the process, and so do the programs built for it.
pub trait Adapter: Sync {
    fn facts(&self) -> &Facts;

    fn new_queue(&'static self) -> Result<Box<dyn Queue>, Error>;
}

/// A module that is ready to run on a queue.
#[derive(Clone, Copy)]
pub struct Entry {
    pub handle: Handle,
    pub max_group_items: usize,
}

#[derive(Clone, Copy)]
pub enum Param {
    /// It may hold the padding of a value.
    Word(MaybeUninit<u64>),
    Buffer(Handle),
    /// Host memory that the device uses where it is.
    #[cfg_attr(not(feature = "opencl"), expect(dead_code))]
    Host(NonNull<u8>),
    /// So many bytes of local memory.
    Local(usize),
}

#[cfg(all(any(feature = "cuda", feature = "vulkan"), not(precast_device)))]
impl Param {
    /// What a GPU gets, unless it is local memory.
    pub fn word(self) -> Option<MaybeUninit<u64>> {
        match self {
            Self::Word(word) => Some(word),
            Self::Buffer(memory) => Some(MaybeUninit::new(memory.0 as u64)),
            Self::Local(_) => None,
            Self::Host(_) => unreachable!("its queue shares no memory"),
        }
    }
}

/// Commands run in order. Those that take host memory have finished with it when they return.
///
/// Every `unsafe` method asks that its handles are alive and from this queue, and that offsets and
/// lengths are within their memory and not empty.
pub trait Queue: Send {
    /// `bytes` is not zero.
    fn allocate(&self, bytes: usize) -> Result<Handle, Error>;

    /// Queued commands may still use it.
    ///
    /// # Safety
    ///
    /// See the trait.
    unsafe fn free(&self, memory: Handle);

    /// Lets the device use host memory where it is, if it can. What a kernel writes to a
    /// [`Param::Buffer`] is there only after it has been read.
    ///
    /// # Safety
    ///
    /// The memory must stay borrowed until the queue has finished with it, and must not overlap
    /// other memory that is shared, unless it `overlaps`.
    unsafe fn share(
        &self,
        _memory: NonNull<[u8]>,
        _is_written: bool,
        _overlaps: bool,
    ) -> Result<Option<Param>, Error> {
        Ok(None)
    }

    /// # Safety
    ///
    /// See the trait. `from` must be readable, and may hold padding.
    unsafe fn write(&self, to: Place, from: NonNull<[u8]>) -> Result<(), Error>;

    /// # Safety
    ///
    /// See the trait. `to` must be writable.
    unsafe fn read(&self, from: Place, to: NonNull<[u8]>) -> Result<(), Error>;

    /// # Safety
    ///
    /// See the trait. The two ranges must be apart.
    unsafe fn copy(&self, from: Place, to: Place, bytes: usize) -> Result<(), Error>;

    /// `kernel` is its name. The entry lasts as long as the queue. If the driver can, it makes do
    /// with so few registers that a group may have this many `items`.
    fn load(&mut self, kernel: &str, module: &'static Module, items: usize)
    -> Result<Entry, Error>;

    /// Runs so many `groups` of the shape `group`.
    ///
    /// # Safety
    ///
    /// See the trait. The parameters and shapes must be what the entry's module asks for.
    unsafe fn dispatch(
        &self,
        entry: Entry,
        params: &[Param],
        groups: [usize; DIMENSIONS],
        group: [usize; DIMENSIONS],
    ) -> Result<(), Error>;

    /// Ends a launch. Its commands get started, unless the device is busy and others may join them.
    fn flush(&self) -> Result<(), Error> {
        Ok(())
    }

    fn finish(&self) -> Result<(), Error>;

    /// CUDA's name for it.
    #[cfg(feature = "cuda")]
    fn cuda_stream(&self) -> Option<Handle> {
        None
    }
}
