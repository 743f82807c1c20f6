//! Toolchains without a usable LLVM. None is installed, so a script stands in for rustc.
//!
//! Cargo would build all of Precast again for each, so the test runs the build script by itself.

use crate::fixture::{Ran, Workspace};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const SET_THE_VARIABLE: &str = "set PRECAST_LLVM to the absolute path";

#[test]
fn a_toolchain_without_a_usable_llvm_is_told_what_to_do() {
    let workspace = Workspace::new("toolchains");
    workspace.program("", "0");
    let built = workspace.cargo(&["build", "--message-format=json"]);
    let messages = built.succeeded().stdout;
    let is_script =
        |text: &&str| text.contains("/precast-build-") && text.ends_with("script-build");
    let script = messages.split('"').find(is_script).unwrap();

    // The folder stands for the sysroot too.
    let (rustc, empty) = (workspace.path("rustc"), workspace.path("lib/empty.so"));
    workspace.write("lib/empty.so", "");
    let complaint = |version: &str, library: Option<_>| {
        let answer = format!("#!/bin/sh\n[ $1 = -vV ] && echo '{version}' || dirname \"$0\"");
        workspace.write("rustc", &answer);
        fs::set_permissions(&rustc, fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = Command::new(script);
        command.env_clear().env("PATH", "/usr/bin:/bin");
        command
            .env("RUSTC", &rustc)
            .envs(library.map(|path| ("PRECAST_LLVM", path)));
        let output = Ran::of(&mut command).stdout;
        let errors = output
            .lines()
            .filter_map(|l| l.strip_prefix("cargo::error="));
        Vec::from_iter(errors).join("\n")
    };
    for (version, library, cause, remedy) in [
        (
            "LLVM version: 19.1.7",
            None,
            "uses LLVM 19, but Precast supports",
            "use a toolchain",
        ),
        (
            "Cranelift version: 0.1",
            None,
            "names no LLVM version",
            "rustc's LLVM back end",
        ),
        (
            "LLVM version: 22.1.0",
            None,
            "the toolchain has no shared LLVM in",
            SET_THE_VARIABLE,
        ),
        (
            "LLVM version: 22.1.0",
            Some(&empty),
            "cannot load LLVM from",
            SET_THE_VARIABLE,
        ),
    ] {
        let message = complaint(version, library);
        assert!(
            message.contains(cause) && message.contains(remedy),
            "{message}"
        );
    }

    // The real library is of one supported release, and so does not suit the other.
    let sysroot = Ran::of(Command::new("rustc").arg("--print=sysroot")).stdout;
    let mut files = fs::read_dir(format!("{}/lib", sysroot.trim_end()))
        .unwrap()
        .flatten();
    let real = files.find(|file| {
        file.file_name()
            .as_encoded_bytes()
            .starts_with(b"libLLVM.so.")
    });
    let real = std::env::var_os("PRECAST_LLVM").map_or_else(|| real.unwrap().path(), Into::into);
    let messages =
        ["21.1.0", "22.1.0"].map(|v| complaint(&format!("LLVM version: {v}"), Some(&real)));
    let mismatch = |m: &&String| m.contains("but rustc uses LLVM") && m.contains(SET_THE_VARIABLE);
    assert_eq!(messages.iter().filter(mismatch).count(), 1, "{messages:?}");
}
