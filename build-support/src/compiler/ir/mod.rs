//! A small typed SSA form, on which all of Precast's own passes work.
//!
//! Blocks take parameters in place of phi nodes. Constants and [`Leaf`] values belong to no
//! block and may be used anywhere. There is no poison: an operation that LLVM leaves undefined,
//! such as an oversized shift, gives some value, so that lanes which are switched off can compute
//! rubbish safely. Only memory accesses and integer division can trap.

mod access;
mod available;
mod blocks;
mod builder;
mod control;
mod copy;
mod fold;
mod function;
mod kernel;
mod lines;
mod map;
mod op;
mod parse;
mod print;
mod queries;
mod retype;
mod types;

pub use access::Access;
pub use blocks::{CopyRules, copy_blocks};
pub use builder::Builder;
pub use copy::{Copier, copy_into, inline, is_same, only_where, replace_leaves, rewrite, simplify};
pub use function::{Block, Edge, Exit, Function, Inst, Line, Owner, Slot, Value};
pub use kernel::{
    ESTIMATED, Interface, Kernel, Library, Param, Schedule, Signature, Site, Table, TablePointer,
    Unit,
};
pub use lines::{Lines, Numbering, SourceFile};
pub use map::Map;
pub use op::{Arith, Atomic, Cast, Leaf, Memory, Op, Overflow, Predicate, SubGroupOp};
#[cfg(test)]
pub use parse::parse;
pub use parse::round_trip;
pub use retype::{Parts, Retype, retype};
pub use types::{Scalar, Type};
