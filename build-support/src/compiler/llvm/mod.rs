//! A safe face on the parts of LLVM's C API that the compiler needs.
//!
//! inkwell owns the contexts, modules and target machines. It cannot show every value that rustc
//! emits, so [`Node`] and [`Ty`] read them through the C API. They borrow their [`Program`], and
//! nothing deletes a value except through `&mut Program`, so they never dangle.

mod debug;
mod edit;
mod enums;
mod node;
mod program;
mod ty;

pub use debug::{File, Frame};
pub use edit::Editor;
pub use inkwell::context::Context;
pub use inkwell::llvm_sys::{
    LLVMAtomicRMWBinOp, LLVMIntPredicate, LLVMOpcode as Opcode, LLVMRealPredicate,
};
pub use inkwell::support::get_llvm_version as version;
pub use inkwell::targets::FileType;
pub use node::{BasicBlock, Node};
pub use program::{Machine, Program};
pub use ty::{Ty, TyKind};
