//! A kernel as SPIR-V and PTX, and how the runtime hands it to a driver.
//!
//! A *dispatch* runs a tile of *units*. Those are groups if the kernel [observes](Code::observes_groups)
//! them, and otherwise items, in groups of the runtime's choice. A driver has three dimensions, of
//! which the first is the fastest. Axes fill them from the last on, and the last dimension in use
//! counts all the axes that are left, in row-major order.

use crate::{Fault, List, ProveFn, Site, Text};

pub const DIMENSIONS: usize = 3;

/// A per-item array has an entry for each item of a group, rounded up to a multiple of this.
pub const SLOT_MULTIPLE: usize = 64;

/// Local memory that the runtime provides is aligned to this, and a multiple of it long.
pub const LOCAL_ALIGN: usize = 16;

/// A pointer in device code is no address. Its bits from this one up say which memory it points
/// into, and the rest are the offset there.
pub const POINTER_OFFSET_BITS: u32 = 48;

/// The pointer to the start of [`Offload::tables`].
pub const TABLES_POINTER: usize = 1 << POINTER_OFFSET_BITS;

/// Lays the extents of the axes out over so many dimensions.
pub fn fold(extents: &[usize], dimensions: usize) -> [usize; DIMENSIONS] {
    let mut folded = [1; DIMENSIONS];
    for (position, extent) in extents.iter().rev().enumerate() {
        folded[position.min(dimensions - 1)] *= extent;
    }
    folded
}

#[repr(usize)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// SPIR-V for kernels.
    OpenCl,
    /// SPIR-V for compute shaders.
    Vulkan,
    Ptx,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::OpenCl, Self::Vulkan, Self::Ptx];

    /// The feature of `precast` that asks for it.
    pub const fn feature(self) -> &'static str {
        match self {
            Self::OpenCl => "opencl",
            Self::Vulkan => "vulkan",
            Self::Ptx => "cuda",
        }
    }

    /// That of its files.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::OpenCl | Self::Vulkan => "spv",
            Self::Ptx => "ptx",
        }
    }

    /// Whether its code is made for GPUs alone. It then gets its memories as addresses, and an
    /// interior body takes them for [compact](is_compact).
    pub const fn is_for_gpus(self) -> bool {
        !matches!(self, Self::OpenCl)
    }
}

/// A compact memory has at most so many units of its element's alignment, so its indices fit 32 bits.
/// No extent of a compact launch or of its arguments is greater, and no range ends later.
pub const COMPACT_UNITS: usize = 1 << 30;

/// It starts at a multiple of this, so that neighbouring elements can be accessed as a vector.
pub const COMPACT_ALIGN: usize = 16;

/// Whether so many `bytes` at an `address` are compact, for elements with this alignment.
pub const fn is_compact(address: usize, bytes: usize, align: usize) -> bool {
    address.is_multiple_of(COMPACT_ALIGN) && bytes / align <= COMPACT_UNITS
}

/// How a Vulkan module takes its [`Input`]s.
pub mod vulkan {
    /// The inputs that are not local are push constants, of which every device has room for this many.
    /// If there are more, the last push constant is the address of the rest.
    pub const PUSHED_WORDS: usize = 16;

    /// The first specialisation constants are the extents of a group. This one is 0 with [`Abilities::MASKED_LOADS`](super::Abilities::MASKED_LOADS), and else 1.
    pub const GUARDS_CONSTANT: usize = super::DIMENSIONS;

    /// From this one on, they are the bytes of each local input.
    pub const FIRST_LOCAL_CONSTANT: usize = GUARDS_CONSTANT + 1;

    /// How many of so many words are pushed themselves.
    pub const fn pushed(words: usize) -> usize {
        if words > PUSHED_WORDS {
            PUSHED_WORDS - 1
        } else {
            words
        }
    }
}

/// A set of things that not every device can do.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Abilities(pub usize);

impl Abilities {
    pub const F64: Self = Self(1);
    pub const GLOBAL_ATOMICS_64: Self = Self(2);
    pub const LOCAL_ATOMICS_64: Self = Self(4);
    /// Division and square root are correctly rounded.
    pub const EXACT_F32: Self = Self(8);
    /// The driver has none of the faults with loops and barriers that PoCL has.
    pub const ANY_PROGRAM: Self = Self(16);
    /// A fence can order accesses across groups.
    pub const DEVICE_FENCES: Self = Self(32);
    /// A sub-group's barrier waits for no other sub-group.
    pub const SUB_GROUP_BARRIERS: Self = Self(64);
    /// Integers of 8 and 16 bits, also in memory.
    pub const SMALL_INTEGERS: Self = Self(128);
    /// The driver survives barriers in branches that items follow which are no longer live.
    pub const FOLLOWED_BRANCHES: Self = Self(256);
    /// A Vulkan driver does no load for which no item has come.
    pub const MASKED_LOADS: Self = Self(512);
    pub const ALL: Self = Self(1023);

    #[must_use]
    pub const fn with_if(self, more: Self, condition: bool) -> Self {
        Self(if condition { self.0 | more.0 } else { self.0 })
    }

    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// A parameter of a [`Module`]'s entry.
#[repr(usize)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The argument at this index, in global memory.
    Memory(usize),
    Tables,
    /// The device's [`Report`].
    Report,
    /// The device's [`Printed`].
    Printed,
    /// Global memory with the words that follow this input, for which the entry has no room.
    Overflow,
    /// The local memory of the argument at this index.
    LocalArgument(usize),
    /// Local memory of so many bytes, and so many more for each slot of a per-item array.
    Local(usize, usize),

    // The rest are words of 64 bits. A bare number is an axis.
    Start(usize),
    Extent(usize),
    GroupSize(usize),
    /// A group's id, or an item's global id.
    FirstUnit(usize),
    Units(usize),
    /// The extent of an argument along an axis.
    Shape(usize, usize),
    /// Where an argument starts in its [`Self::Memory`], in bytes. Only OpenCL needs it.
    Offset(usize),
    /// The bytes of a value from an offset on, as far as it has any.
    Field(usize, usize),
    /// The length of [`Offload::tables`].
    TableBytes,
    /// What a failure puts in [`Report::ticket`].
    Ticket,
}

impl Input {
    /// How it lies in memory.
    pub const fn words(self) -> [usize; 3] {
        use Input::*;
        // SAFETY: an enum of this representation starts with its discriminant.
        let kind = unsafe { *(&raw const self).cast::<usize>() };
        match self {
            Tables | Report | Printed | Overflow | TableBytes | Ticket => [kind, 0, 0],
            Memory(x) | LocalArgument(x) | Start(x) | Extent(x) => [kind, x, 0],
            GroupSize(x) | FirstUnit(x) | Units(x) | Offset(x) => [kind, x, 0],
            Local(x, y) | Shape(x, y) | Field(x, y) => [kind, x, y],
        }
    }

    pub const fn is_global(self) -> bool {
        use Input::*;
        matches!(self, Memory(_) | Tables | Report | Printed | Overflow)
    }

    pub const fn is_local(self) -> bool {
        matches!(self, Self::LocalArgument(_) | Self::Local(..))
    }
}

/// The first failure on a device since the runtime last looked.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Report {
    /// Zero while nothing has failed. An item claims the report by setting its low half.
    pub ticket: u64,
    pub fault: Fault,
}

/// The start of the memory that kernels print to. Each line follows as its length and its
/// kernel's ticket, in 32 bits each, and its message. A line that doesn't fit ends the list.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Printed {
    /// It may pass the capacity.
    pub bytes: u32,
    pub dropped_lines: u32,
}

impl Printed {
    pub const CAPACITY: usize = 16 << 20;
    /// With room for the start of the line that doesn't fit.
    pub const ALL_BYTES: usize = size_of::<Self>() + Self::CAPACITY + size_of::<u64>();
}

/// One body of a kernel, as a program with one entry.
#[repr(C)]
pub struct Module {
    pub language: Language,
    /// Not 0 if it may only run tiles that [`Code::prove`] accepts.
    pub is_interior: usize,
    /// Not 0 if a dispatch may have more items than its tile.
    pub pads: usize,
    /// The best length for the rows of a group that the runtime chooses, or 0 for the longest.
    pub row_items: usize,
    pub needs: Abilities,
    /// The width of the sub-groups that the device must have, or 0. For Vulkan, they may be wider.
    pub sub_group: usize,
    /// The dimensions over which a group that the kernel observes is laid out.
    pub group_dimensions: usize,
    /// The local memory that it declares itself.
    pub local_bytes: usize,
    /// What each item keeps in memory.
    pub private_bytes: usize,
    /// A bit for each of the first arguments that it only writes, at each item's global id, and without fail.
    pub overwritten: usize,
    pub inputs: List<Input>,
    /// The name of the entry, with a zero byte at its end.
    pub entry: Text,
    /// Aligned to 4. PTX ends in a zero byte.
    pub code: List<u8>,
}

/// What follows from a kernel's body alone.
#[repr(C)]
pub struct Code {
    /// Its tiles are made of whole groups if the kernel observes them.
    pub prove: ProveFn,
    pub observes_groups: usize,
    /// Of the modules for one body, the first that a device can run is the best.
    pub modules: List<Module>,
    /// Why there are no modules, or nothing.
    pub refusal: Text,
}

#[repr(C)]
pub struct Offload {
    pub code: &'static Code,
    pub sites: List<Site>,
    /// The kernel's constants, end to end.
    pub tables: List<u8>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_its_words() {
        for input in [Input::Report, Input::Units(5), Input::Field(3, 40)] {
            // SAFETY: this is what the test claims, and what the compiler's constants rely on.
            let read: Input = unsafe { std::mem::transmute(input.words()) };
            assert_eq!(read, input);
        }
    }
}
