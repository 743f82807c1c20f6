//! The child processes of the inner build, and what they may inherit.

use super::{Request, package};
use crate::error::{Context, Result, utf8};
use crate::options::Cfg;
use crate::outer::invocation::{Invocation, option_values};
use crate::outer::manifest::MANIFEST_NAME;
use crate::outer::script::{Script, variable, variable_names};
use crate::outer::write_toml;
use precast_abi::env::Stage;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use toml::{Table, toml};

/// The cfg that every target crate of the inner build has.
pub const DEVICE_CFG: &str = "precast_device";

const PROFILE: &str = "precast";

/// For the target's crates only. They follow the profile's flags, so they hold whatever the
/// user's configuration says about profiles.
const DEVICE_FLAGS: &[&str] = &[
    // rustc's optimiser would copy barriers into both arms of a branch.
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cpanic=abort",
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

pub fn cargo_build(request: &Request, invocation: &Invocation) -> Result<Output> {
    let Request { script, .. } = request;
    let config_path = request.package_dir().join("config.toml");
    write_toml(&config_path, &config(request)?)?;

    let mut cargo = Command::new(&script.cargo);
    // The outer build has downloaded all that this one needs.
    cargo.args(["build", "--offline", "--quiet", "--color=never"]);
    cargo.args(["--message-format=json", "--profile", PROFILE]);
    cargo.args(["--target", &script.target]);
    cargo.arg("--target-dir").arg(request.target_dir());
    cargo.arg("--manifest-path");
    cargo.arg(request.package_dir().join(MANIFEST_NAME));

    // The same configuration gives the same registries, vendored sources and patches.
    cargo.current_dir(&invocation.current_dir);
    for setting in invocation.config_args().chain([utf8(&config_path)?]) {
        cargo.args(["--config", setting]);
    }

    for name in variable_names() {
        if NOT_INHERITED.iter().any(|start| name.starts_with(start)) {
            cargo.env_remove(name);
        }
    }
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rustflags(script).join("\x1f"));
    cargo.env("CARGO_INCREMENTAL", "0");
    // Clippy, rust-analyzer and coverage tools wrap rustc, and change what it emits. An empty
    // value also overrides the configuration.
    cargo.env("RUSTC_WRAPPER", "");
    cargo.env("RUSTC_WORKSPACE_WRAPPER", "");
    cargo.output().cannot("run", &script.cargo)
}

fn rustflags(script: &Script) -> Vec<&str> {
    let cfgs = option_values(&script.rustflags, "--cfg").chain([DEVICE_CFG]);
    let cfgs = cfgs.flat_map(|cfg| ["--cfg", cfg]);
    DEVICE_FLAGS.iter().copied().chain(cfgs).collect()
}

/// The settings that override the user's.
fn config(request: &Request) -> Result<Table> {
    let features = request.script.features.iter().map(|feature| Cfg {
        name: "feature".into(),
        value: Some(feature.clone()),
    });
    let cfgs = features.chain(request.options.cfgs.iter().cloned());
    let script_output = toml! {
        rustc-cfg = (cfgs.map(|cfg| cfg.spec()).collect::<Vec<_>>())
        rustc-env = (crate_variables(request)?)
    };
    let profile = toml! {
        inherits = "dev"
        opt-level = 0
        debug = false
        debug-assertions = false
        lto = false
        build-override = { opt-level = 0, debug = false }
    };
    let target_dir = request.target_dir();
    let named = |name: &str, table: Table| Table::from_iter([(name.into(), table.into())]);
    Ok(toml! {
        profile = (named(PROFILE, profile))
        target = (named(&request.script.target, named(package::LINKS, script_output)))

        [build]
        // Sharing the outer build's folder would deadlock on its lock.
        build-dir = (utf8(&target_dir)?)
        dep-info-basedir = "/"
    })
}

/// The variables that the kernel crate is compiled with. They hide the generated package.
fn crate_variables(request: &Request) -> Result<BTreeMap<String, String>> {
    let describes_package = |name: &String| {
        name == "OUT_DIR" || name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
    };
    let mut variables = BTreeMap::new();
    for name in variable_names().filter(describes_package) {
        variables.insert(name.clone(), variable(&name)?);
    }
    variables.extend(request.options.variables.clone());
    let stage = request.identity.variables(Stage::Device);
    variables.extend(stage.map(|(name, value)| (name.into(), value.into())));
    Ok(variables)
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
