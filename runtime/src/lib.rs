//! Data-parallel kernels in safe Rust, compiled ahead of time.
