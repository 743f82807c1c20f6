//! The child processes of the inner build, and what they may inherit.

use super::{Request, package, wrapper};
use crate::error::{Context, Result, utf8};
use crate::outer::invocation::option_values;
use crate::outer::lockfile::Lockfile;
use crate::outer::manifest::MANIFEST_NAME;
use crate::outer::script::{Script, variable_names};
use crate::outer::write_toml;
use crate::stage::Identity;
use precast_abi::env::Stage;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use toml::{Table, Value, toml};

/// The cfg that every target crate of the inner build has.
pub const DEVICE_CFG: &str = "precast_device";

const ALGORITHMS_LINKS: &str = "precast-algorithms-0-1";

const PROFILE: &str = "precast";

/// For the target's crates only. They follow the profile's flags, so they hold whatever the
/// user's configuration says about profiles.
const DEVICE_FLAGS: &[&str] = &[
    // rustc's optimiser would copy barriers into both arms of a branch.
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cdebuginfo=line-tables-only",
    "-Ccodegen-units=1",
    // Puts bitcode into the rlibs in place of machine code.
    "-Clinker-plugin-lto",
    // The outer build shows the warnings.
    "--cap-lints=allow",
];

/// How the names of variables start that the inner Cargo must not inherit. Most describe the
/// kernel crate, and the build scripts of its dependencies would take them for their own.
const NOT_INHERITED: &[&str] = &[
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_MANIFEST_",
    "CARGO_PROFILE_",
    "DEP_",
    "OUT_DIR",
];

/// Cargo sets these for build scripts alone, so `option_env!` finds none in the host build.
const ONLY_FOR_SCRIPTS: &[&str] = &[
    "DEBUG",
    "HOST",
    "NUM_JOBS",
    "OPT_LEVEL",
    "PROFILE",
    "RUSTC",
    "RUSTC_LINKER",
    "RUSTDOC",
    "TARGET",
];

/// `patches` is the configuration's table of that name.
pub fn cargo_build(request: &Request, patches: Table) -> Result<Output> {
    let Request {
        script,
        invocation,
        adopted,
        ..
    } = request;
    let config_path = request.package_dir().join("config.toml");
    write_toml(&config_path, &config(request, patches)?)?;

    let mut cargo = Command::new(&script.cargo);
    // The outer build has downloaded all that this one needs, and has accepted it.
    cargo.args([
        "build",
        "--offline",
        "--ignore-rust-version",
        "--keep-going",
    ]);
    cargo.args(["--quiet", "--color=never", "--message-format=json"]);
    cargo.args(["--profile", PROFILE, "--target", &script.target]);
    cargo.arg("--target-dir").arg(request.target_dir());
    cargo.arg("--manifest-path");
    cargo.arg(request.package_dir().join(MANIFEST_NAME));

    // The same configuration gives the same registries, vendored sources and patches.
    cargo.current_dir(&invocation.current_dir);
    for setting in invocation.config_args().chain([utf8(&config_path)?]) {
        cargo.args(["--config", setting]);
    }

    let is_withheld = |name: &String| {
        NOT_INHERITED.iter().any(|start| name.starts_with(start))
            || ONLY_FOR_SCRIPTS.contains(&name.as_str())
            || adopted.variables.get(name) == Some(&None)
            // Under rustc, there are also those that are meant for the kernel crate alone.
            || !script.inherited.contains(name)
    };
    for name in variable_names().filter(is_withheld) {
        cargo.env_remove(name);
    }
    if request.is_under_rustc {
        // rustc has not passed on the pipe that it names.
        cargo.env_remove("CARGO_MAKEFLAGS");
        cargo.arg(format!("--jobs={}", script.jobs));
    }
    let cfgs =
        Vec::from_iter(option_values(&script.rustflags, "--cfg").flat_map(|cfg| ["--cfg", cfg]));
    let panic = if adopted.aborts {
        "-Cpanic=abort"
    } else {
        "-Cpanic=unwind"
    };
    let flags = [DEVICE_FLAGS, &[panic, "--cfg", DEVICE_CFG], &cfgs].concat();
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    cargo.env("CARGO_INCREMENTAL", "0");
    // The host's tools get `RUSTFLAGS` only without `--target`, which would name a folder.
    let has_target = script
        .out_dir
        .iter()
        .any(|folder| *folder == *script.target);
    wrapper::install(&mut cargo, if has_target { &[] } else { &cfgs })?;
    cargo.output().cannot("run", &script.cargo)
}

/// The settings that override the user's.
fn config(request: &Request, patches: Table) -> Result<Table> {
    let Request { script, .. } = request;
    let cfgs = request.options.cfgs_with(script).map(|cfg| cfg.spec());
    let script_output = toml! {
        rustc-cfg = (Vec::from_iter(cfgs.chain(request.adopted.cfgs.clone())))
        rustc-env = (crate_variables(request))
    };
    // Only the dependencies' build scripts see these three, as they do in the host build.
    let opt_level = script
        .opt_level
        .parse()
        .map_or(script.opt_level.as_str().into(), Value::Integer);
    let profile = toml! {
        inherits = (if script.is_release { "release" } else { "dev" })
        opt-level = opt_level
        debug = (script.debug)
        debug-assertions = false
        lto = false
        panic = "unwind"
        build-override = { opt-level = 0, debug = false }
    };
    let (target_dir, lockfile) = (
        request.target_dir(),
        request.package_dir().join(Lockfile::NAME),
    );
    let named = |name: &str, table: Table| Table::from_iter([(name.into(), table.into())]);
    let mut script_outputs = named(package::LINKS, script_output);
    script_outputs.extend(named(ALGORITHMS_LINKS, algorithms_output()));
    Ok(toml! {
        profile = (named(PROFILE, profile))
        target = (named(&script.target, script_outputs))
        patch = patches

        [build]
        // Sharing the outer build's folder would deadlock on its lock.
        build-dir = (utf8(&target_dir)?)
        dep-info-basedir = "/"
        rustc = (utf8(&script.rustc)?)
        warnings = "allow"

        [resolver]
        // Cargo would write over the one that the user's setting names.
        lockfile-path = (utf8(&lockfile)?)
    })
}

/// What the build script of `precast-algorithms` would say. To run it, Cargo would compile this crate once more.
fn algorithms_output() -> Table {
    let identity = Identity::of_algorithms();
    let variables = BTreeMap::from_iter(identity.variables(Stage::Device));
    toml!(rustc - env = variables)
}

/// The variables that the kernel crate is compiled with. They hide the generated package.
fn crate_variables(request: &Request) -> BTreeMap<String, String> {
    let mut variables = request.script.package_variables.clone();
    variables.extend(request.options.variables.clone());
    let adopted = request.adopted.variables.iter();
    variables.extend(adopted.filter_map(|(name, value)| Some((name.clone(), value.clone()?))));
    let stage = request.identity.variables(Stage::Device);
    variables.extend(stage.map(|(name, value)| (name.into(), value.into())));
    variables
}

/// The target's `core`.
pub fn core_rlib(script: &Script) -> Result<PathBuf> {
    let output = Command::new(&script.rustc)
        .args(["--print=target-libdir", "--target", &script.target])
        .output()
        .cannot("run", &script.rustc)?;
    let folder = String::from_utf8_lossy(&output.stdout);
    let folder = Path::new(folder.trim_end());
    let is_core = |name: &str| name.starts_with("libcore-") && name.ends_with(".rlib");
    let mut entries = fs::read_dir(folder).cannot("list", folder)?.flatten();
    let found = entries.find(|entry| entry.file_name().to_str().is_some_and(is_core));
    found
        .map(|entry| entry.path())
        .ok_or("it has no rlib of `core`")
        .cannot("use the standard library in", folder)
}
