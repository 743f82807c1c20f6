//! What the front end hands to the other stages.

use std::collections::HashMap;
use std::sync::Arc;

use precast_abi::layouts::Layout;
use precast_abi::offload::Input;
use precast_abi::{FloatMode, ParamKind, SiteKind};

use super::lines::Lines;
use super::{Arith, Builder, Function, Leaf, Memory, Op, Value};

/// All that a crate's kernels consist of.
#[derive(Default)]
pub struct Unit {
    /// LLVM's name for the target, which is not always Rust's.
    pub triple: String,
    pub kernels: Vec<Kernel>,
    /// One for each kernel.
    pub interfaces: Vec<Interface>,
    pub tables: Vec<Table>,
}

/// What the host must know of a kernel, and its code does not depend on.
#[derive(Default)]
pub struct Interface {
    /// For [`precast_abi::layouts`].
    pub digests: Vec<u64>,
    /// For each reduction, the index of the kernel that folds its totals.
    pub folds: Vec<usize>,
}

/// How the items of a group run. Collectives and the math library differ between the two.
#[derive(Clone, Copy, PartialEq)]
pub enum Schedule {
    /// On the CPU.
    InOrder,
    Concurrent,
}

/// One instance of a kernel.
pub struct Kernel {
    pub signature: Signature,
    /// What one item does, with every call inlined.
    pub body: Function,
    pub sites: Vec<Site>,
    pub lines: Lines,
    /// What a device may need in place of an operation that it lacks.
    pub library: Arc<Library>,
}

/// Functions of the math library, by their C names. Each takes its arguments as [`Leaf::Carried`].
pub type Library = HashMap<String, Function>;

/// The functions that stay calls in a device's fast kernels, since a GPU has instructions for them.
pub const ESTIMATED: [&str; 7] = ["expf", "exp2f", "logf", "log2f", "log10f", "sinf", "cosf"];

impl Kernel {
    pub fn observes_groups(&self) -> bool {
        use Leaf::*;
        let of_group = |leaf| {
            matches!(
                leaf,
                LocalId(_) | GroupId(_) | GroupSize(_) | LocalLinearId | SubGroupLane(_)
            )
        };
        self.is_cooperative() || self.body.leaves().any(|(_, leaf)| of_group(leaf))
    }

    pub fn is_cooperative(&self) -> bool {
        self.signature.is_cooperative(&self.body)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub symbol: String,
    pub name: String,
    pub rank: usize,
    /// The group shape, if it is fixed at build time.
    pub group: Option<Vec<usize>>,
    /// For each of our axes, the launch's. The choice of the last may have swapped two.
    pub axes: Vec<usize>,
    pub sub_group: usize,
    pub float: FloatMode,
    pub params: Vec<Param>,
    /// The size of each of its tables, once it is detached.
    pub tables: Vec<usize>,
}

impl Signature {
    /// The axis along which items become lanes.
    pub fn last_axis(&self) -> usize {
        self.rank - 1
    }

    pub fn group_size(&self, b: &mut Builder, axis: usize) -> Value {
        match &self.group {
            Some(group) => b.usize(group[axis]),
            None => b.leaf(Leaf::GroupSize(axis)),
        }
    }

    /// The global id of the first item of a group.
    pub fn group_start(&self, b: &mut Builder, axis: usize, group: Value) -> Value {
        let (start, size) = (b.leaf(Leaf::Start(axis)), self.group_size(b, axis));
        let before = b.mul(group, size);
        b.add(start, before)
    }

    /// The group id and the local id of an item.
    pub fn group_and_local(&self, b: &mut Builder, axis: usize, global: Value) -> [Value; 2] {
        let (start, size) = (b.leaf(Leaf::Start(axis)), self.group_size(b, axis));
        let offset = b.sub(global, start);
        [Arith::UDiv, Arith::URem].map(|op| b.arith(op, &[offset, size]))
    }

    /// Whether a group's items wait for one another or share memory, and so run together.
    pub fn is_cooperative(&self, body: &Function) -> bool {
        body.has(Op::waits) || self.locals().next().is_some()
    }

    /// The parameters that are local memory.
    pub fn locals(&self) -> impl Iterator<Item = usize> {
        (0..self.params.len()).filter(|&param| self.params[param].kind.is_local())
    }

    /// The parameters that are the totals of reductions over the launch.
    pub fn reductions(&self) -> impl Iterator<Item = usize> {
        (0..self.params.len()).filter(|&param| self.params[param].kind == ParamKind::Reduce)
    }

    /// Whether independent items must run in row-major order, as they share totals.
    pub fn keeps_order(&self) -> bool {
        self.reductions().next().is_some()
    }

    pub fn elements_of(&self, b: &mut Builder, param: usize) -> Value {
        b.product(0..self.params[param].rank, |b, axis| {
            match &self.params[param].shape {
                Some(shape) => b.usize(shape[axis]),
                None => b.leaf(Leaf::Shape { param, axis }),
            }
        })
    }

    /// The size of an argument, of the tables, or of a slot that all items share.
    pub fn bytes_of(&self, b: &mut Builder, memory: Memory) -> Value {
        match memory {
            Memory::Arg(param) => {
                let elements = self.elements_of(b, param);
                b.mul(elements, self.params[param].layout.size as i128)
            }
            Memory::Private(slot) => b.usize(b.f.slots[slot].size),
            _ => b.leaf(Leaf::Given(Input::TableBytes)),
        }
    }

    /// The start of the kernel's own name, in ASCII letters, digits and underscores.
    pub fn short_name(&self) -> String {
        let path = self.name.split('<').next().unwrap_or_default();
        let short = path.rsplit("::").next().unwrap_or_default().chars();
        let short = short.filter(|&c| c.is_ascii_alphanumeric() || c == '_');
        short.take(64).collect()
    }

    pub fn fixed_items(&self) -> Option<usize> {
        Some(self.group.as_ref()?.iter().product())
    }

    /// Whether sub-groups of `width` items, counted through the group, never straddle two rows.
    pub fn rows_hold_sub_groups(&self, width: usize) -> bool {
        let fits = |group: &Vec<usize>| {
            let (row, outer) = (group[self.last_axis()], &group[..self.last_axis()]);
            row % width == 0 || outer.iter().all(|&extent| extent == 1)
        };
        self.rank == 1 || self.group.as_ref().is_some_and(fits)
    }

    pub fn is_read_only(&self, memory: Memory) -> bool {
        match memory {
            Memory::Arg(index) => self.params[index].kind.is_read_only(),
            Memory::Table(_) => true,
            Memory::Private(_) => false,
            Memory::Provided(input) => input == Input::Overflow,
        }
    }

    /// Whether it is neither local nor private.
    pub fn is_global(&self, memory: Memory) -> bool {
        match memory {
            Memory::Arg(index) => !self.params[index].kind.is_local(),
            Memory::Table(_) | Memory::Provided(_) => true,
            Memory::Private(_) => false,
        }
    }

    /// Whether other groups can write it.
    pub fn is_contended(&self, memory: Memory) -> bool {
        matches!(memory, Memory::Arg(index) if self.params[index].kind == ParamKind::Write)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub kind: ParamKind,
    pub layout: Layout,
    pub rank: usize,
    /// The extents of local memory, if they are fixed.
    pub shape: Option<Vec<usize>>,
}

/// A place where a launch can fail. See [`precast_abi::Site`].
#[derive(PartialEq)]
pub struct Site {
    pub kind: SiteKind,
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
