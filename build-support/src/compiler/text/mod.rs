//! Writes LLVM's IR as text, which every supported release reads alike.

mod debug;
mod function;
mod instructions;
mod module;

pub use debug::Scope;
pub use function::{Dialect, Writer};
pub(super) use module::emit;
pub use module::{Module, global, quoted, table_symbol};
