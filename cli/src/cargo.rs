//! Runs Cargo, whose progress and errors go straight to standard error.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{BuildScript, DependencyKind, Message, Metadata, Package};
use precast_abi::manifest::KEEP_VARIABLE;

use crate::args::BuildOptions;

/// A setting that no profile is likely to have, and that has no bearing on a kernel's code.
const DISTINCT_SETTING: &str = "codegen-units=251";

/// The runs of build scripts in the user's ordinary build.
pub fn build(options: &BuildOptions) -> Result<Vec<BuildScript>> {
    script_runs(Cargo::compiling("build", options))
}

/// The runs of build scripts in a build that keeps the output of each stage.
///
/// Setting the variable alone would rerun the ordinary build's scripts, now and again afterwards.
/// But Cargo gives a package another folder for each profile setting. So the kernel crates are
/// built beside their ordinary builds, while the compiler and the other dependencies are those of
/// any `cargo check`. That links nothing, so it replaces none of the user's programs.
pub fn build_keeping_stages(
    options: &BuildOptions,
    metadata: &Metadata,
) -> Result<Vec<BuildScript>> {
    let usual = if options.release { "release" } else { "dev" };
    let profile = options.profile.as_deref().unwrap_or(usual);
    let kernel_crates = metadata.packages.iter().filter(|p| may_have_kernels(p));
    let settings = kernel_crates.map(|package| {
        let name = &package.name;
        format!("profile.{profile}.package.\"{name}\".{DISTINCT_SETTING}")
    });
    let mut cargo = Cargo::compiling("check", options).values("--config", settings);
    cargo.command.env(KEEP_VARIABLE, "1");
    script_runs(cargo)
}

fn may_have_kernels(package: &Package) -> bool {
    let mut dependencies = package.dependencies.iter();
    package.targets.iter().any(|t| t.is_custom_build())
        && dependencies.any(|d| d.name == "precast" && d.kind == DependencyKind::Normal)
}

/// The workspace's packages, with every dependency that a choice of features can bring in.
pub fn metadata(options: &BuildOptions) -> Result<Metadata> {
    let platform = options.target.as_deref().unwrap_or("host-tuple");
    // A feature may belong to a member that `-p` selects, which `cargo metadata` can't be told.
    let more_features = options.all_features || !options.features.is_empty();
    let json = Cargo::new("metadata", options)
        .values("--format-version", ["1"])
        .values("--filter-platform", [platform])
        .flag("--all-features", more_features)
        .output()?;
    serde_json::from_slice(&json).context("cannot read the output of `cargo metadata`")
}

/// Makes a library, which joins the workspace around it if there is one.
pub fn new_library(path: &Path, name: Option<&str>) -> Result<()> {
    let cargo = Cargo::plain("new")
        .flag("--lib", true)
        .values("--name", name);
    cargo.values("--", [path]).output().map(drop)
}

fn script_runs(cargo: Cargo) -> Result<Vec<BuildScript>> {
    let mut runs = Vec::new();
    for message in Message::parse_stream(&*cargo.output()?) {
        if let Message::BuildScriptExecuted(run) = message.context("cannot read Cargo's output")? {
            runs.push(run);
        }
    }
    Ok(runs)
}

struct Cargo {
    subcommand: &'static str,
    command: Command,
}

impl Cargo {
    fn plain(subcommand: &'static str) -> Self {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command.arg(subcommand).stderr(Stdio::inherit());
        Self {
            subcommand,
            command,
        }
    }

    /// With the options that every subcommand takes.
    fn new(subcommand: &'static str, options: &BuildOptions) -> Self {
        Self::plain(subcommand)
            .values("--manifest-path", &options.manifest_path)
            .values("--config", &options.config)
            .flag("--locked", options.locked)
            .flag("--offline", options.offline)
            .flag("--frozen", options.frozen)
            .flag("--quiet", options.quiet)
    }

    fn compiling(subcommand: &'static str, options: &BuildOptions) -> Self {
        Self::new(subcommand, options)
            .values("--message-format", ["json-render-diagnostics"])
            .values("--package", &options.package)
            .flag("--workspace", options.workspace)
            .values("--exclude", &options.exclude)
            .flag("--release", options.release)
            .values("--profile", &options.profile)
            .values("--target", &options.target)
            .values("--target-dir", &options.target_dir)
            .values("--features", &options.features)
            .flag("--all-features", options.all_features)
            .flag("--no-default-features", options.no_default_features)
            .values("--jobs", &options.jobs)
    }

    fn flag(mut self, name: &str, is_set: bool) -> Self {
        self.command.args(is_set.then_some(name));
        self
    }

    fn values(mut self, name: &str, values: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        for value in values {
            self.command.arg(name).arg(value);
        }
        self
    }

    fn output(mut self) -> Result<Vec<u8>> {
        let output = self.command.output();
        let program = self.command.get_program().display();
        let output = output.with_context(|| format!("cannot run `{program}`"))?;
        ensure!(
            output.status.success(),
            "`cargo {}` failed",
            self.subcommand
        );
        Ok(output.stdout)
    }
}
