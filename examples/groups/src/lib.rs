//! Kernels whose items work together in groups. Each module has one algorithm, for any sizes, and
//! a program of the same name runs it: `cargo run --release -p groups --example matmul`.
//! [`recipes`] has the code of the manual's page of that name.

mod histogram;
mod matmul;
mod prefix_sum;
pub mod recipes;
mod sum;
mod transpose;

pub use histogram::*;
pub use matmul::*;
pub use prefix_sum::*;
pub use sum::*;
pub use transpose::*;
