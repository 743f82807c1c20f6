//! What the front end hands to the other stages.

use precast_abi::layouts::Layout;
use precast_abi::{FloatMode, ParamKind};

use super::ir::{Function, Leaf};

/// All that a crate's kernels consist of.
pub struct Unit {
    pub kernels: Vec<Kernel>,
    pub tables: Vec<Table>,
}

/// One instance of a kernel.
pub struct Kernel {
    pub signature: Signature,
    /// What one item does, with every call inlined.
    pub body: Function,
    pub sites: Vec<Site>,
}

impl Kernel {
    pub fn observes_groups(&self) -> bool {
        let of_group = |leaf| {
            matches!(
                leaf,
                Leaf::LocalId(_) | Leaf::GroupId(_) | Leaf::GroupSize(_)
            )
        };
        self.body.leaves().any(|(_, leaf)| of_group(leaf))
    }
}

pub struct Signature {
    pub symbol: String,
    pub name: String,
    pub rank: usize,
    /// The group shape, if it is fixed at build time.
    pub group: Option<Vec<usize>>,
    pub float: FloatMode,
    pub params: Vec<Param>,
}

impl Signature {
    /// The axis along which items become lanes.
    pub fn last_axis(&self) -> usize {
        self.rank - 1
    }
}

pub struct Param {
    pub kind: ParamKind,
    pub layout: Layout,
}

/// A place that can panic. See [`precast_abi::Site`].
#[derive(PartialEq)]
pub struct Site {
    pub location: String,
    pub message: String,
}

/// Constant data.
#[derive(Default)]
pub struct Table {
    pub bytes: Vec<u8>,
    pub align: usize,
    /// In the order of their positions.
    pub pointers: Vec<TablePointer>,
}

/// Eight bytes of a table that hold an address.
pub struct TablePointer {
    pub position: usize,
    pub table: usize,
    pub offset: i64,
}
