//! Finding and loading LLVM. A script stands in for rustc, and small libraries for LLVM's releases.

use crate::fixture::{Ran, Workspace};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

const SET_THE_VARIABLE: &str = "set PRECAST_LLVM to the absolute path";

/// A shared library that says it is this release of LLVM. It takes all other functions from those
/// that the `flags` link.
fn library_of_release(workspace: &Workspace, release: u32, flags: &[&str]) -> PathBuf {
    let source =
        format!("void LLVMGetVersion(int *major, int *a, int *b) {{ *major = {release}; }}");
    workspace.write("llvm/version.c", &source);
    let library = workspace.path(&format!("llvm/{release}-{}.so", flags.len()));
    let mut cc = Command::new("cc");
    cc.current_dir(workspace.path("llvm"));
    cc.args(["-shared", "-fPIC", "version.c", "-o"]);
    Ran::of(cc.arg(&library).args(flags)).succeeded();
    library
}

#[test]
fn a_newer_llvm_is_used_whatever_its_number() {
    let workspace = Workspace::new("newer_llvm");
    workspace.program("", "41 + 1");
    let real = precast_toolchain::Llvm::load("rustc".as_ref()).unwrap();
    // LLVM 21 lacks a function that is called in all later releases.
    let release = if real.release == 21 { 21 } else { 99 };

    // It finds the real one through a library beside it, and is itself named by a link elsewhere.
    let real = fs::canonicalize(&real.library).unwrap();
    let folder = format!("-Wl,-rpath,{}", real.parent().unwrap().display());
    let all = "-Wl,--no-as-needed";
    let inner = library_of_release(&workspace, 1, &[all, real.to_str().unwrap(), &folder]);
    fs::rename(inner, workspace.path("llvm/libinner.so")).unwrap();
    let flags = [all, "-L.", "-linner", "-Wl,-rpath,$ORIGIN"];
    let link = workspace.path("libLLVM.so");
    symlink(library_of_release(&workspace, release, &flags), &link).unwrap();

    let run = |library: &Path| Ran::of(workspace.command(&["run"]).env("PRECAST_LLVM", library));
    assert_eq!(run(&link).succeeded().stdout, "42");
    run(Path::new("/none")).failed_with("cannot load LLVM from /none");
}

/// It needs a target folder of its own, which also tries a space in that path.
#[test]
fn dead_code_may_be_linked() {
    let workspace = Workspace::new("dead_code");
    workspace.program("", "41 + 1");
    let mut cargo = workspace.command(&["run"]);
    cargo.env("RUSTFLAGS", "-Clink-dead-code -Cdebuginfo=0");
    cargo.env("CARGO_TARGET_DIR", workspace.target_dir().join("dead code"));
    assert_eq!(Ran::of(&mut cargo).succeeded().stdout, "42");
}

#[test]
fn a_toolchain_without_a_usable_llvm_is_told_what_to_do() {
    let workspace = Workspace::new("toolchains");
    workspace.program("", "0");
    // Cargo would build all of Precast again for another rustc, so only the script gets it.
    workspace.write(
        "build.rs",
        r#"fn main() {
            unsafe { std::env::set_var("RUSTC", concat!(env!("CARGO_MANIFEST_DIR"), "/rustc")) };
            precast_build::compile();
        }"#,
    );
    // The folder stands for the sysroot too.
    workspace.write("lib/empty.so", "");
    let empty = workspace.path("lib/empty.so");
    let [old, current, future] = [20, 22, 99].map(|n| library_of_release(&workspace, n, &[]));
    for (version, library, cause) in [
        ("99.1.0", None, "the toolchain has no shared LLVM in"),
        ("22.1.0", Some(&empty), "cannot load LLVM from"),
        (
            "19.1.7",
            Some(&old),
            "is LLVM 20, which is older than LLVM 21",
        ),
        (
            "23.1.0",
            Some(&current),
            "is LLVM 22, which is older than LLVM 23",
        ),
        (
            "99.1.0",
            Some(&future),
            "is LLVM 99, and lacks functions that Precast calls: LLVM",
        ),
    ] {
        let ran = build_with(&workspace, &format!("LLVM version: {version}"), library);
        ran.failed_with(cause).failed_with(SET_THE_VARIABLE);
    }
    build_with(&workspace, "Cranelift version: 0.1", None).failed_with("rustc's LLVM back end");
}

fn build_with(workspace: &Workspace, version: &str, library: Option<&PathBuf>) -> Ran {
    let answer = format!("#!/bin/sh\n[ $1 = -vV ] && echo '{version}' || dirname \"$0\"");
    workspace.write("rustc", &answer);
    fs::set_permissions(workspace.path("rustc"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut cargo = workspace.command(&["build"]);
    cargo.env_remove("PRECAST_LLVM");
    Ran::of(cargo.envs(library.map(|path| ("PRECAST_LLVM", path))))
}
