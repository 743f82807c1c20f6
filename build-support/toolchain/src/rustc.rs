//! What a rustc says about itself.

use std::ffi::{OsStr, c_uint};
use std::path::PathBuf;
use std::process::Command;

use crate::Result;

pub struct Rustc {
    /// The major one.
    pub llvm_release: c_uint,
    /// Rustup's name for the toolchain that is at least as new as this.
    pub channel: &'static str,
    pub sysroot: PathBuf,
}

impl Rustc {
    pub fn describe(program: &OsStr) -> Result<Self> {
        let report = ask(program, "-vV")?;
        let field = |name| report.lines().find_map(|line| line.strip_prefix(name));
        let (llvm_release, _) = field("LLVM version: ")
            .and_then(|version| version.split_once('.'))
            .ok_or("`rustc -vV` names no LLVM version; Precast needs rustc's LLVM back end")?;
        let release = field("release: ").unwrap_or_default();
        let mut channels = ["nightly", "beta"].into_iter();
        Ok(Self {
            llvm_release: llvm_release.parse()?,
            channel: channels.find(|&c| release.contains(c)).unwrap_or("stable"),
            sysroot: ask(program, "--print=sysroot")?.trim_end().into(),
        })
    }
}

fn ask(rustc: &OsStr, flag: &str) -> Result<String> {
    let output = Command::new(rustc).arg(flag).output();
    let output = output.map_err(|cause| format!("cannot run `{}`: {cause}", rustc.display()))?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(format!("`rustc {flag}` failed: {cause}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
