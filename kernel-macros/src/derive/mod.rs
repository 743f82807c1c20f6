//! The derives for types that kernels take.

pub mod args;
pub mod plain;
