//! What Cargo's environment variables tell a build script.

use crate::error::{Error, Result};
use precast_abi::Variant;
use precast_abi::env::VERSION;
use precast_abi::offload::Language;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::PathBuf;

pub const DOCS_VARIABLE: &str = "DOCS_RS";
pub const RUNTIME_PACKAGE: &str = "precast";

/// How the variables for the runtime's `links` metadata start, in every release series.
const RUNTIME_METADATA: &str = "DEP_PRECAST_";

#[derive(Deserialize, Serialize)]
pub struct Script {
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    pub out_dir: PathBuf,
    pub features: BTreeSet<String>,
    pub target: String,
    pub rustflags: Vec<String>,
    pub jobs: usize,
    pub cargo: PathBuf,
    pub rustc: PathBuf,
    /// Whether the crate is being built as a dependency of another crate's kernels.
    pub in_inner_build: bool,
    pub on_docs_rs: bool,
    pub debug: bool,
    pub opt_level: String,
    /// Whether the profile is `release` or inherits from it.
    pub is_release: bool,
    /// The variables that describe the package to `env!`.
    pub package_variables: BTreeMap<String, String>,
    /// The names of all variables. Their values are not kept, as some are secrets.
    pub inherited: BTreeSet<String>,
}

impl Script {
    pub fn from_env() -> Result<Self> {
        let jobs = variable("NUM_JOBS")?.parse();
        let describes_package = |name: &String| {
            name == "OUT_DIR"
                || name.starts_with("CARGO_PKG_")
                || name.starts_with("CARGO_MANIFEST_")
        };
        let of_package = variable_names().filter(describes_package);
        let package_variables = of_package.map(|name| Ok((name.clone(), variable(&name)?)));
        Ok(Self {
            name: variable("CARGO_PKG_NAME")?,
            version: variable("CARGO_PKG_VERSION")?,
            manifest_path: variable("CARGO_MANIFEST_PATH")?.into(),
            out_dir: variable("OUT_DIR")?.into(),
            features: list("CARGO_CFG_FEATURE", ',')?,
            target: variable("TARGET")?,
            rustflags: list("CARGO_ENCODED_RUSTFLAGS", '\x1f')?,
            jobs: jobs.map_err(|cause| Error::new(format!("cannot parse NUM_JOBS: {cause}")))?,
            cargo: variable("CARGO")?.into(),
            rustc: variable("RUSTC")?.into(),
            in_inner_build: env::var_os("CARGO_CFG_PRECAST_DEVICE").is_some(),
            on_docs_rs: env::var_os(DOCS_VARIABLE).is_some(),
            debug: variable("DEBUG")? != "false",
            opt_level: variable("OPT_LEVEL")?,
            is_release: variable("PROFILE")? == "release",
            package_variables: package_variables.collect::<Result<_>>()?,
            inherited: variable_names().collect(),
        })
    }

    /// The variant that all of the target's processors run.
    pub fn baseline(&self) -> Result<Variant> {
        let cfg = |name| variable(&format!("CARGO_CFG_TARGET_{name}"));
        let is_known = ["linux", "macos", "windows"].contains(&&*cfg("OS")?)
            && cfg("POINTER_WIDTH")? == "64"
            && cfg("ENDIAN")? == "little";
        match &cfg("ARCH")?[..] {
            "x86_64" if is_known => Ok(Variant::X86_64),
            "aarch64" if is_known => Ok(Variant::Neon),
            _ => Err(Error::new(format!(
                "Precast compiles kernels for Linux, macOS and Windows on x86-64 and AArch64 only, \
                 but the target is {}",
                self.target
            ))),
        }
    }
}

/// The copy of `precast` that the host build links.
#[derive(Deserialize, Serialize)]
pub struct Runtime {
    /// The folder of its manifest.
    pub root: PathBuf,
    /// A folder that all kernel crates of the build share.
    pub scratch: PathBuf,
    features: Vec<String>,
}

impl Runtime {
    /// `None` if the crate doesn't depend on the runtime in this build.
    pub fn from_env() -> Result<Option<Self>> {
        let Some(prefix) = variable_names().find_map(|name| {
            let prefix = name.strip_suffix("SCRATCH")?;
            prefix
                .starts_with(RUNTIME_METADATA)
                .then(|| prefix.to_owned())
        }) else {
            return Ok(None);
        };
        let metadata = |key| variable(&format!("{prefix}{key}"));
        let version = metadata("VERSION")?;
        if version != VERSION {
            return Err(Error::new(format!(
                "`precast` is version {version}, but `precast-build` is version {VERSION}\n\
                 ask for the same version of both, and run `cargo update precast precast-build`"
            )));
        }
        Ok(Some(Self {
            features: list(&format!("{prefix}FEATURES"), ',')?,
            root: metadata("ROOT")?.into(),
            scratch: metadata("SCRATCH")?.into(),
        }))
    }

    /// What its features ask to be embedded.
    pub fn languages(&self) -> Vec<Language> {
        let is_on = |language: &Language| self.features.iter().any(|on| on == language.feature());
        Language::ALL.into_iter().filter(is_on).collect()
    }
}

/// The names of this process's variables. All that Cargo sets or reads are UTF-8.
pub fn variable_names() -> impl Iterator<Item = String> {
    env::vars_os().filter_map(|(name, _)| name.into_string().ok())
}

fn variable(name: &str) -> Result<String> {
    env::var(name).map_err(|cause| {
        Error::new(format!(
            "cannot read {name}: {cause}\n`precast-build` must be called from a build script"
        ))
    })
}

fn list<T: FromIterator<String>>(name: &str, separator: char) -> Result<T> {
    let text = variable(name)?;
    Ok(text.split_terminator(separator).map(Into::into).collect())
}
