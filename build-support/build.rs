//! Links the LLVM that the Rust toolchain ships, which always reads its own rustc's bitcode.

#[cfg(not(unix))]
compile_error!("Precast builds kernels on Linux only");

use std::ffi::c_uint;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The releases whose C API has all that the compiler calls.
const SUPPORTED_LLVM: RangeInclusive<c_uint> = 21..=22;

/// Names a shared library to use in place of the toolchain's.
const LLVM_OVERRIDE: &str = "PRECAST_LLVM";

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
    let wanted = llvm_release_of_rustc()?;
    // docs.rs runs the newest nightly, and no kernel is compiled there.
    if !SUPPORTED_LLVM.contains(&wanted) && env::var_os("DOCS_RS").is_none() {
        let (oldest, newest) = SUPPORTED_LLVM.into_inner();
        return Err(format!(
            "this rustc uses LLVM {wanted}, but Precast supports LLVM {oldest} to {newest}\n\
             use a toolchain whose `rustc -vV` shows one of those, such as Rust 1.95"
        )
        .into());
    }
    let remedy = format!(
        "set {LLVM_OVERRIDE} to the absolute path of a shared library of LLVM {wanted}, \
         or use rustup's toolchain for x86_64-unknown-linux-gnu, which ships one"
    );
    let library = find_library(wanted).map_err(|cause| format!("{cause}\n{remedy}"))?;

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

/// A shared library that is known to be this major release of LLVM.
fn find_library(wanted: c_uint) -> Result<PathBuf> {
    let library = match env::var_os(LLVM_OVERRIDE) {
        Some(path) => std::path::absolute(path)?,
        None => library_of_toolchain()?,
    };
    let shown = library.display();
    let found = llvm_release_of_library(&library)
        .map_err(|cause| format!("cannot load LLVM from {shown}: {cause}"))?;
    if found != wanted {
        return Err(format!("{shown} is LLVM {found}, but rustc uses LLVM {wanted}").into());
    }
    Ok(library)
}

fn library_of_toolchain() -> Result<PathBuf> {
    let folder = Path::new(ask_rustc("--print=sysroot")?.trim_end()).join("lib");
    // The `libLLVM-*.so` beside it is only a linker script.
    let is_llvm = |name: &str| name.starts_with("libLLVM.so.");
    let library = fs::read_dir(&folder)?
        .flatten()
        .find(|entry| entry.file_name().to_str().is_some_and(is_llvm))
        .ok_or_else(|| format!("the toolchain has no shared LLVM in {}", folder.display()))?;
    Ok(library.path())
}

fn llvm_release_of_rustc() -> Result<c_uint> {
    let report = ask_rustc("-vV")?;
    let (release, _) = report
        .lines()
        .find_map(|line| line.strip_prefix("LLVM version: ")?.split_once('.'))
        .ok_or("`rustc -vV` names no LLVM version; Precast needs rustc's LLVM back end")?;
    Ok(release.parse()?)
}

fn llvm_release_of_library(path: &Path) -> Result<c_uint> {
    type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    // SAFETY: every kernel crate's build script loads this library too, and `GetVersion` is the
    // signature in LLVM's `Core.h`.
    unsafe {
        let library = libloading::Library::new(path)?;
        library.get::<GetVersion>(b"LLVMGetVersion")?(&mut major, &mut minor, &mut patch);
    }
    Ok(major)
}

fn ask_rustc(flag: &str) -> Result<String> {
    let output = Command::new(env::var("RUSTC")?).arg(flag).output()?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(format!("`rustc {flag}` failed: {cause}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn replace_link(target: &Path, link: &Path) -> io::Result<()> {
    if link.is_symlink() {
        fs::remove_file(link)?;
    }
    std::os::unix::fs::symlink(target, link)
}
