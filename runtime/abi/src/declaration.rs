//! How the device build describes a kernel to the compiler.

use crate::Axes;

/// A `&'static [T]` with a fixed layout.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct List<T: 'static> {
    data: *const T,
    len: usize,
}

// SAFETY: a `List` is a shared slice.
unsafe impl<T: Sync> Sync for List<T> {}

impl<T> List<T> {
    pub const DATA_OFFSET: usize = std::mem::offset_of!(Self, data);
    pub const LEN_OFFSET: usize = std::mem::offset_of!(Self, len);

    pub const fn new(items: &'static [T]) -> Self {
        Self {
            data: items.as_ptr(),
            len: items.len(),
        }
    }

    /// Where it starts, and its length. Unlike its items, these can be read in device code's lists.
    pub fn range(&self) -> (usize, usize) {
        (self.data.addr(), self.len)
    }

    pub const fn as_slice(&self) -> &'static [T] {
        // SAFETY: the parts come from `new`, or from the compiler, which emits a constant array.
        unsafe { std::slice::from_raw_parts(self.data, self.len) }
    }
}

/// UTF-8 text.
pub type Text = List<u8>;

/// One instance of a kernel, as a static of the device build.
#[repr(C)]
pub struct Declaration {
    /// An `unsafe extern "C" fn` that runs one item. It takes an array with a pointer for each of `params`,
    /// the argument's [`Arg::data`](crate::Arg::data), and asks [`QUERY`](crate::intrinsics::QUERY) for the rest.
    pub entry: *const (),
    /// The path of the kernel with its generic arguments, as in `kernels::sums<f32, 4>`.
    pub name: Text,
    pub rank: usize,
    /// The group shape that `group = ...` fixes, or all zeros.
    pub group: Axes,
    pub sub_group: usize,
    pub float: FloatMode,
    /// The parameters after the `Item`. A struct of parameters stands as its fields.
    pub params: List<Param>,
}

// SAFETY: `entry` points to code.
unsafe impl Sync for Declaration {}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: Text,
    /// Within a struct of parameters, the field's name. Otherwise it is empty.
    pub field: Text,
    pub kind: ParamKind,
    /// Zero for a value.
    pub rank: usize,
    /// The size of the value, or of one element.
    pub size: usize,
    pub align: usize,
    /// The extents of a [`ParamKind::FixedLocal`].
    pub shape: Axes,
    /// Of all that [both builds](crate::layouts) must agree on.
    pub digest: u64,
    /// For a [`ParamKind::Reduce`], the entry of a kernel of rank 1 that takes a `ViewMut` of totals and a `usize`, their count.
    /// On a range of `width` items, item `k` sets total `k` to the fold of those at `k`, `k + width` and so on below the count.
    /// With a count of 0, that is the neutral value. The host build has that kernel's body here.
    pub fold: *const (),
}

// SAFETY: `fold` points to code.
unsafe impl Sync for Param {}

impl std::fmt::Display for Param {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [name, field] =
            [self.name, self.field].map(|text| String::from_utf8_lossy(text.as_slice()));
        let dot = if field.is_empty() { "" } else { "." };
        write!(formatter, "{name}{dot}{field}")
    }
}

#[repr(usize)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    Value,
    /// A slice or a `View`. Nothing writes it during the launch.
    Read,
    /// A `ViewMut`. It overlaps no other argument.
    Write,
    /// Local memory whose shape is given at launch.
    Local,
    /// Local memory whose shape is fixed at build time.
    FixedLocal,
    /// The totals of a reduction over the launch. On the CPU they lie in the scratch memory: one for each item of a group
    /// if its items work together, and otherwise [`REDUCTION_COLUMNS`](crate::REDUCTION_COLUMNS). Elsewhere they are a view with a
    /// power of two of rows, at which the groups take turns.
    Reduce,
}

impl ParamKind {
    pub const ALL: [Self; 6] = [
        Self::Value,
        Self::Read,
        Self::Write,
        Self::Local,
        Self::FixedLocal,
        Self::Reduce,
    ];

    pub const fn is_local(self) -> bool {
        matches!(self, Self::Local | Self::FixedLocal)
    }

    pub const fn is_read_only(self) -> bool {
        matches!(self, Self::Value | Self::Read)
    }
}

#[repr(usize)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatMode {
    Strict,
    Contract,
    Fast,
}

impl FloatMode {
    pub const ALL: [Self; 3] = [Self::Strict, Self::Contract, Self::Fast];
}

/// What an item can ask about one axis.
#[repr(usize)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    GlobalId,
    LocalId,
    GroupId,
    /// The first global id of the range.
    Start,
    /// The range's length, without padding.
    Extent,
    GroupSize,
    /// The extent of the view at index `param`.
    Shape,
    /// It has no axis, nor have the rest.
    LocalLinearId,
    /// The items of a group, padding included.
    GroupItems,
    /// Not 0 if one sub-group of a concurrent group can work alone at no cost.
    HasSubGroups,
    SubGroupWidth,
    /// The local linear id modulo `param`, which is a power of two.
    Lane,
}

impl Query {
    pub const ALL: [Self; 12] = [
        Self::GlobalId,
        Self::LocalId,
        Self::GroupId,
        Self::Start,
        Self::Extent,
        Self::GroupSize,
        Self::Shape,
        Self::LocalLinearId,
        Self::GroupItems,
        Self::HasSubGroups,
        Self::SubGroupWidth,
        Self::Lane,
    ];
}
