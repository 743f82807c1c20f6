//! The command line.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, ValueEnum};
use precast_abi::Variant;
use precast_abi::manifest::Kernel;

/// Makes kernel crates, and shows what Precast made of them
#[derive(Parser)]
#[command(name = "cargo-precast", bin_name = "cargo precast", version)]
pub enum Command {
    /// Add a kernel crate to the workspace
    New(New),
    /// Show the toolchain's LLVM, the CPU's variant and the devices
    Doctor,
    /// List the kernels, with the code size of each variant
    List(List),
    /// Print a kernel's assembly, SPIR-V or PTX, or its IR after a stage
    Show(Show),
    /// Say how kernels were vectorised, and which lines cost extra
    Report(Report),
}

pub fn parse() -> Command {
    // Cargo passes the subcommand's name as the first argument.
    let args = std::env::args_os().enumerate();
    let args = args.filter(|(index, arg)| *index != 1 || arg != "precast");
    Command::parse_from(args.map(|(_, arg)| arg))
}

#[derive(Args)]
pub struct New {
    /// Its folder
    pub path: PathBuf,
    /// Its name [default: that of the folder]
    #[arg(long)]
    pub name: Option<String>,
}

#[derive(Args)]
pub struct List {
    /// Read a program or library instead of building a package
    #[arg(long, value_name = "FILE", conflicts_with = "BuildOptions")]
    pub binary: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub build: BuildOptions,
}

#[derive(Args)]
pub struct Show {
    /// The kernel's name or the end of its path, as in `transpose` or `tiles::transpose<f32>`
    pub kernel: String,
    /// The stage whose output to print
    #[arg(long, value_enum, default_value_t = Stage::Asm)]
    pub stage: Stage,
    /// Which of the kernel's two bodies to print
    #[arg(long, value_enum, default_value_t = Body::Interior)]
    pub body: Body,
    #[command(flatten)]
    pub variant: VariantChoice,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub build: BuildOptions,
}

#[derive(Args)]
pub struct Report {
    /// Report on this kernel alone: its name or the end of its path
    pub kernel: Option<String>,
    #[command(flatten)]
    pub variant: VariantChoice,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub build: BuildOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Stage {
    /// One item's work, inlined and simplified
    Imported,
    /// The test that lets a part of the range run the interior
    Proof,
    /// One item's work, with the checks that the body needs
    Split,
    /// The parts between barriers, and the skeleton that orders them
    Regions,
    /// The vector loops over the items
    #[value(alias = "vectorized")]
    Vectorised,
    /// What LLVM is given
    Llvm,
    /// What LLVM's passes leave
    #[value(alias = "optimized")]
    Optimised,
    /// The assembly
    Asm,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Body {
    /// For full groups, without the checks that the launch's sizes prove
    Interior,
    /// For the rest of the range, with every check
    #[value(alias = "tail")]
    Edge,
}

/// A value as the command line spells it.
pub fn spelling(value: impl ValueEnum) -> String {
    let value = value.to_possible_value().expect("no value is hidden");
    value.get_name().to_owned()
}

#[derive(Args)]
pub struct VariantChoice {
    /// The level of the instruction set, or a kind of device [default: the level that this machine
    /// would run]
    #[arg(long, value_parser = PossibleValuesParser::new(all_variants()))]
    pub variant: Option<String>,
}

/// Those that get SPIR-V and PTX, where a feature of the same name asks for it.
const DEVICES: [&str; 3] = ["opencl", "vulkan", "cuda"];

pub fn all_variants() -> impl Iterator<Item = &'static str> {
    Variant::ALL.map(Variant::name).into_iter().chain(DEVICES)
}

impl VariantChoice {
    /// Of a kernel for another machine, it is the newest.
    pub fn of<'a>(&'a self, kernel: &'a Kernel) -> &'a str {
        let own = precast::Device::cpu_with_threads(1)
            .variant()
            .and_then(Variant::named);
        let built = || {
            kernel
                .variants
                .iter()
                .rev()
                .map(|variant| &variant.name[..])
        };
        let best = built()
            .find(|&name| Variant::named(name) <= own)
            .or_else(|| built().next());
        self.variant.as_deref().or(best).unwrap_or_default()
    }

    pub fn is_device(&self) -> bool {
        self.variant
            .as_deref()
            .is_some_and(|name| DEVICES.contains(&name))
    }
}

#[derive(Args)]
pub struct Output {
    /// With `json`, print one object a line
    #[arg(long, value_name = "FMT", value_enum, default_value_t = Format::Human)]
    pub message_format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Human,
    Json,
}

/// They mean what they mean to `cargo build`.
#[derive(Args)]
#[command(next_help_heading = "Build options")]
pub struct BuildOptions {
    /// Package to build; its dependencies' kernels are included
    #[arg(short, long, value_name = "SPEC")]
    pub package: Vec<String>,
    /// Build all packages in the workspace
    #[arg(long)]
    pub workspace: bool,
    /// Leave a package out of `--workspace`
    #[arg(long, value_name = "SPEC", requires = "workspace")]
    pub exclude: Vec<String>,
    /// Build with the release profile
    #[arg(short, long, conflicts_with = "profile")]
    pub release: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Build for this target
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// Folder for all that is built
    #[arg(long, value_name = "DIRECTORY")]
    pub target_dir: Option<PathBuf>,
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Features to turn on, separated by spaces or commas
    #[arg(short = 'F', long)]
    pub features: Vec<String>,
    /// Turn on all features
    #[arg(long)]
    pub all_features: bool,
    /// Leave the `default` feature off
    #[arg(long)]
    pub no_default_features: bool,
    /// Number of parallel jobs
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    pub jobs: Option<String>,
    /// Override a value of Cargo's configuration
    #[arg(long, value_name = "KEY=VALUE|PATH")]
    pub config: Vec<String>,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    pub locked: bool,
    /// Don't use the network
    #[arg(long)]
    pub offline: bool,
    /// Both `--locked` and `--offline`
    #[arg(long)]
    pub frozen: bool,
    /// Hide Cargo's progress
    #[arg(short, long)]
    pub quiet: bool,
}
