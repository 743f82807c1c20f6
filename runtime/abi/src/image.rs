//! The compiled form of a kernel, and how the runtime calls it.

use std::mem::offset_of;

use crate::offload::Offload;
use crate::{Axes, List, Text};

/// A level of the instruction set for which kernels are compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    X86_64,
    X86_64V3,
    X86_64V4,
    Neon,
}

impl Variant {
    /// Each architecture's, from the oldest to the newest, as in [`Image::code`].
    pub const ALL: [Self; 4] = [Self::X86_64, Self::X86_64V3, Self::X86_64V4, Self::Neon];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.name() == name)
    }

    /// The one that every processor of its architecture runs.
    pub const fn baseline(self) -> Self {
        match self {
            Self::X86_64 | Self::X86_64V3 | Self::X86_64V4 => Self::X86_64,
            Self::Neon => Self::Neon,
        }
    }

    /// The name that `PRECAST_CPU` knows it by.
    pub const fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86-64",
            Self::X86_64V3 => "x86-64-v3",
            Self::X86_64V4 => "x86-64-v4",
            Self::Neon => "neon",
        }
    }
}

/// One argument of a launch.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Arg {
    /// The value, or the first element of a dense row-major view. Aligned and not null.
    ///
    /// For local memory it is an offset into the scratch memory instead, past all that
    /// [`Code::scratch_for`] counts. Compiled code zeroes that memory itself.
    pub data: *mut u8,
    /// A view's extents, each at most `isize::MAX`.
    pub shape: Axes,
    /// [`Self::HOST`], or a driver's name for memory on its device. `data` is then an offset into that.
    ///
    /// For a reduction on the CPU it is the offset of the totals in the scratch memory, while `data` is the result's place.
    pub memory: usize,
}

impl Arg {
    pub const HOST: usize = usize::MAX;

    pub const fn is_resident(&self) -> bool {
        self.memory != Self::HOST
    }
}

/// What is the same for all items of a launch.
///
/// No extent or group size is zero, and `start + extent + group_size` does not overflow.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub args: *const Arg,
    pub start: Axes,
    pub extent: Axes,
    pub group_size: Axes,
    /// Prints a message that device code has encoded. Any thread may call it.
    pub print: unsafe extern "C" fn(message: *const u8, len: usize),
}

/// The items whose global ids lie in `start..end` on every axis. It is never empty, lies within
/// the launch's range, and follows the borders of groups only if [`Image::whole_groups`] is set.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub start: Axes,
    pub end: Axes,
}

/// A panic, as compiled code reports it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Fault {
    /// An index into [`Image::sites`].
    pub site: usize,
    pub values: [u64; Site::VALUES],
    /// The global id of the item.
    pub item: Axes,
}

impl Fault {
    /// Where its words lie: the site, the values, and the id along each axis.
    pub fn word_offsets() -> impl Iterator<Item = usize> {
        let words = |start: usize, count| (start..).step_by(size_of::<u64>()).take(count);
        words(offset_of!(Self, site), 1)
            .chain(words(offset_of!(Self, values), Site::VALUES))
            .chain(words(offset_of!(Self, item), crate::MAX_RANK))
    }
}

#[repr(usize)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    Panic,
    /// A barrier or collective, at which an item waits while others wait elsewhere.
    Divergence,
}

/// A place where a launch can fail.
#[repr(C)]
pub struct Site {
    pub kind: SiteKind,
    /// `file:line:column`.
    pub location: Text,
    /// The message. A byte below [`Site::VALUES`] stands for that entry of [`Fault::values`].
    pub message: Text,
}

impl Site {
    pub const VALUES: usize = 3;
}

/// Runs the items of a tile, and returns `true` unless one panicked. Then it has filled in the
/// fault, and other items of the tile may or may not have run.
///
/// `scratch` is [`Code::scratch_for`] bytes and then the local memory. No other thread uses it,
/// it has any contents, and it is aligned to [`Code::SCRATCH_ALIGN`].
pub type RunFn = unsafe extern "C" fn(
    launch: *const Launch,
    tile: *const Tile,
    scratch: *mut u8,
    fault: *mut Fault,
) -> bool;

/// Whether [`Code::interior`] may run this tile, and so any tile that is a part of it.
pub type ProveFn = unsafe extern "C" fn(launch: *const Launch, tile: *const Tile) -> bool;

/// About how many scalar instructions the heaviest item of the tile runs: at least 1, and
/// `u64::MAX` if that depends on the data.
pub type WorkFn = unsafe extern "C" fn(launch: *const Launch, tile: *const Tile) -> u64;

/// A kernel compiled for one [`Variant`].
#[repr(C)]
pub struct Code {
    /// The body without the checks that [`Image::prove`] makes needless.
    pub interior: RunFn,
    /// The body with every check, for any tile.
    pub edge: RunFn,
    pub scratch_bytes: usize,
    /// More scratch memory for each of [`Code::item_slots`].
    pub item_bytes: usize,
    /// Items per vector instruction; 1 for scalar code.
    pub lanes: usize,
    /// Items per round of the innermost loop. Rows run best in multiples of it.
    pub step: usize,
    /// Tiles run best with a multiple of this many rows.
    pub rows: usize,
    /// Not 0 if each tile ends by adding what it has combined to memory that threads share.
    pub flushes: usize,
}

impl Code {
    pub const SCRATCH_ALIGN: usize = 4096;

    /// So many bytes before and after each local array belong to nothing else. Lanes that are
    /// switched off may read them and write them back, which spares masked accesses.
    pub const LOCAL_MARGIN: usize = 512;

    /// An array with an entry for each item of a group is a multiple of this long, which aligns
    /// the rows of interleaved arrays.
    pub const SLOT_MULTIPLE: usize = 16;
    /// It also has this many more, so that those rows do not compete for one set of the cache.
    pub const SPARE_SLOTS: usize = 80;
    /// A smaller group gets neither, as they would multiply its memory.
    pub const SMALLEST_PADDED_GROUP: usize = 32;

    pub const fn item_slots(group_items: usize) -> usize {
        if group_items < Self::SMALLEST_PADDED_GROUP {
            return group_items;
        }
        group_items.next_multiple_of(Self::SLOT_MULTIPLE) + Self::SPARE_SLOTS
    }

    /// What the items of such a group hold at once, without padding.
    pub const fn private_bytes(&self, group_items: usize) -> usize {
        self.scratch_bytes + self.item_bytes * group_items
    }

    /// The scratch memory for groups of this many items, without their local memory.
    pub const fn scratch_for(&self, group_items: usize) -> usize {
        self.scratch_bytes + self.item_bytes * Self::item_slots(group_items)
    }
}

/// One instance of a kernel, as a constant in the objects that the build links in.
#[repr(C)]
pub struct Image {
    pub prove: ProveFn,
    pub work: WorkFn,
    /// For each [`Variant`], the best code that was built and that it can run.
    pub code: [Option<&'static Code>; Variant::ALL.len()],
    pub sites: List<Site>,
    /// Not 0 if a group's items work together. Every tile, proved or run, is then made of whole
    /// groups, apart from their padding.
    pub whole_groups: usize,
    /// `None` unless a feature of `precast` asks for SPIR-V or PTX.
    pub offload: Option<&'static Offload>,
    /// For each reduction in turn, its [fold](crate::Param::fold).
    pub folds: List<&'static Image>,
}
