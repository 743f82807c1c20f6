//! Compiles a crate's Precast kernels from its build script.

pub mod compiler;

#[cfg(test)]
mod tests {
    #[test]
    fn the_toolchains_llvm_is_linked() {
        let (major, _, _) = inkwell::support::get_llvm_version();
        assert!((21..=22).contains(&major));
    }
}
