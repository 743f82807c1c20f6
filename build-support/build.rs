//! Links the LLVM that the Rust toolchain ships, which always reads its own rustc's bitcode.

#[cfg(not(unix))]
compile_error!("Precast builds kernels on Linux only");

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use precast_toolchain::{LLVM_OVERRIDE, Llvm};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    println!("cargo::rerun-if-env-changed={LLVM_OVERRIDE}");
    if let Err(error) = link_llvm() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

fn link_llvm() -> Result<()> {
    let rustc = env::var_os("RUSTC").ok_or("Cargo has not set RUSTC")?;
    let library = Llvm::of(&rustc)?.library;

    // Cargo lets build scripts and tests load libraries from its own folders only. The loader
    // asks for the library's soname, which is its real name or the one it was found by.
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let real = fs::canonicalize(&library)?;
    let names = [library.file_name(), real.file_name()];
    for name in names.into_iter().flatten() {
        replace_link(&real, &out_dir.join(name))?;
    }
    replace_link(&real, &out_dir.join("libprecast_llvm.so"))?;
    println!("cargo::rustc-link-search=native={}", out_dir.display());
    println!("cargo::rustc-link-lib=dylib=precast_llvm");
    Ok(())
}

fn replace_link(target: &Path, link: &Path) -> io::Result<()> {
    if link.is_symlink() {
        fs::remove_file(link)?;
    }
    std::os::unix::fs::symlink(target, link)
}
