//! What a rustc says about its LLVM, and where that is.

use std::ffi::{OsStr, c_uint};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

/// The major one.
pub fn llvm_release_of(rustc: &OsStr) -> Result<c_uint> {
    let report = ask(rustc, "-vV")?;
    let (release, _) = report
        .lines()
        .find_map(|line| line.strip_prefix("LLVM version: ")?.split_once('.'))
        .ok_or("`rustc -vV` names no LLVM version; Precast needs rustc's LLVM back end")?;
    Ok(release.parse()?)
}

pub fn library_of(rustc: &OsStr) -> Result<PathBuf> {
    let folder = Path::new(ask(rustc, "--print=sysroot")?.trim_end()).join("lib");
    // The `libLLVM-*.so` beside it is only a linker script.
    let is_llvm = |name: &str| name.starts_with("libLLVM.so.");
    let library = fs::read_dir(&folder)?
        .flatten()
        .find(|entry| entry.file_name().to_str().is_some_and(is_llvm))
        .ok_or_else(|| format!("the toolchain has no shared LLVM in {}", folder.display()))?;
    Ok(library.path())
}

fn ask(rustc: &OsStr, flag: &str) -> Result<String> {
    let output = Command::new(rustc).arg(flag).output()?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(format!("`rustc {flag}` failed: {cause}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
