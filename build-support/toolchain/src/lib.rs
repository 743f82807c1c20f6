//! Finds the LLVM that a Rust toolchain ships, for `precast-build` and `cargo precast doctor`.

#![warn(missing_docs)]

use std::ffi::{OsStr, c_uint};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The releases whose C API has all that the compiler calls.
const SUPPORTED_LLVM: RangeInclusive<c_uint> = 21..=22;

/// Names a shared library to use in place of the toolchain's.
pub const LLVM_OVERRIDE: &str = "PRECAST_LLVM";

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A shared library of LLVM that reads a rustc's bitcode.
pub struct Llvm {
    /// The major one.
    pub release: c_uint,
    /// Its path.
    pub library: PathBuf,
}

impl Llvm {
    /// An error has the cause on one line, and the remedy on the next.
    pub fn of(rustc: &OsStr) -> Result<Self> {
        let wanted = llvm_release_of_rustc(rustc)?;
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
        let library = find_library(rustc, wanted).map_err(|cause| format!("{cause}\n{remedy}"))?;
        Ok(Self {
            release: wanted,
            library,
        })
    }
}

/// A shared library that is known to be this major release of LLVM.
fn find_library(rustc: &OsStr, wanted: c_uint) -> Result<PathBuf> {
    let library = match env::var_os(LLVM_OVERRIDE) {
        Some(path) => std::path::absolute(path)?,
        None => library_of_toolchain(rustc)?,
    };
    let shown = library.display();
    let found = llvm_release_of_library(&library)
        .map_err(|cause| format!("cannot load LLVM from {shown}: {cause}"))?;
    if found != wanted {
        return Err(format!("{shown} is LLVM {found}, but rustc uses LLVM {wanted}").into());
    }
    Ok(library)
}

fn library_of_toolchain(rustc: &OsStr) -> Result<PathBuf> {
    let folder = Path::new(ask(rustc, "--print=sysroot")?.trim_end()).join("lib");
    // The `libLLVM-*.so` beside it is only a linker script.
    let is_llvm = |name: &str| name.starts_with("libLLVM.so.");
    let library = fs::read_dir(&folder)?
        .flatten()
        .find(|entry| entry.file_name().to_str().is_some_and(is_llvm))
        .ok_or_else(|| format!("the toolchain has no shared LLVM in {}", folder.display()))?;
    Ok(library.path())
}

fn llvm_release_of_rustc(rustc: &OsStr) -> Result<c_uint> {
    let report = ask(rustc, "-vV")?;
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

fn ask(rustc: &OsStr, flag: &str) -> Result<String> {
    let output = Command::new(rustc).arg(flag).output()?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(format!("`rustc {flag}` failed: {cause}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
