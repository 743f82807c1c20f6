//! Stands between the inner Cargo and rustc, for what no setting of Cargo's can do.
//!
//! A dependency may ask to be a `dylib`, `cdylib` or `staticlib` too. Bitcode for the device cannot
//! be linked, so such a crate becomes an rlib alone, and its other outputs are files that name that.

use crate::error::{Context, Result, utf8};
use crate::outer::invocation::option_values;
use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The wrapper's executable. The build scripts of other kernel crates inherit it, and hold this
/// code too.
const WRAPPER: &str = "PRECAST_WRAPPER";

/// Flags for build scripts and procedural macros, to which Cargo gives none under `--target`.
const TOOL_FLAGS: &str = "PRECAST_TOOL_FLAGS";

/// How a file starts that stands for a library. The path of the rlib follows.
const STAND_IN: &str = "Precast has made only ";

pub fn install(cargo: &mut Command, tool_flags: &[&str]) -> Result<()> {
    let own = env::current_exe().cannot("find", "the build script")?;
    // With musl, a program has no arguments before its `main`.
    let wrapper = if cfg!(target_env = "musl") {
        ""
    } else {
        utf8(&own)?
    };
    cargo
        .env(WRAPPER, wrapper)
        .env(TOOL_FLAGS, tool_flags.join("\x1f"));
    // Clippy, rust-analyzer and coverage tools have wrappers that change what rustc emits. An empty
    // value also overrides the configuration.
    cargo
        .env("RUSTC_WRAPPER", wrapper)
        .env("RUSTC_WORKSPACE_WRAPPER", "");
    Ok(())
}

/// Returns the exit code, if this process is the wrapper.
pub fn run_if_asked() -> Option<i32> {
    let wrapper = PathBuf::from(env::var_os(WRAPPER)?);
    (wrapper == env::current_exe().ok()?).then(|| {
        run().unwrap_or_else(|error| {
            eprintln!("error: {error}");
            1
        })
    })
}

fn run() -> Result<i32> {
    let mut args = env::args().skip(1);
    let (rustc, mut args) = (args.next().unwrap_or_default(), Vec::from_iter(args));
    let has = |option| option_values(&args, option).next().is_some();
    match (has("--out-dir"), has("--target")) {
        (false, _) => {}
        (true, true) => keep_to_rlibs(&rustc, &mut args)?,
        (true, false) => {
            let flags = env::var(TOOL_FLAGS).unwrap_or_default();
            args.extend(flags.split_terminator('\x1f').map(String::from));
        }
    }
    let status = Command::new(&rustc).args(args).status();
    Ok(status.cannot("run", &rustc)?.code().unwrap_or(1))
}

fn keep_to_rlibs(rustc: &str, args: &mut [String]) -> Result<()> {
    let is_linked = |kind: &str| ["dylib", "cdylib", "staticlib"].contains(&kind);
    if option_values(args, "--crate-type").any(is_linked) {
        let folder = Path::new(option_values(args, "--out-dir").next().unwrap_or_default());
        let names = Command::new(rustc)
            .args(&*args)
            .arg("--print=file-names")
            .output();
        let names = names.cannot("run", rustc)?.stdout;
        let name = option_values(args, "--crate-name")
            .next()
            .unwrap_or_default();
        let suffix = args
            .iter()
            .find_map(|arg| arg.strip_prefix("extra-filename="));
        let rlib = folder.join(format!("lib{name}{}.rlib", suffix.unwrap_or_default()));
        for output in String::from_utf8_lossy(&names)
            .lines()
            .map(|name| folder.join(name))
        {
            fs::write(&output, format!("{STAND_IN}{}", utf8(&rlib)?)).cannot("write", &output)?;
        }
    }
    for at in 1..args.len() {
        match (&args[at - 1][..], &args[at]) {
            ("--crate-type", kind) if is_linked(kind) || kind == "lib" => args[at] = "rlib".into(),
            ("--extern", given) => {
                if let Some((name, file)) = given.split_once('=')
                    && let Some(rlib) = rlib_in_place_of(file.as_ref())
                {
                    args[at] = format!("{name}={}", utf8(&rlib)?);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// The rlib that was made, if this file stands for a library that was not.
pub fn rlib_in_place_of(output: &Path) -> Option<PathBuf> {
    // A real library is not read to its end.
    let start = io::read_to_string(File::open(output).ok()?.take(8192)).ok()?;
    start.strip_prefix(STAND_IN).map(PathBuf::from)
}
