//! What the host's rustc really compiles the kernel crate with.

mod units;

use crate::error::{Context, Result};
use crate::outer::invocation::option_values;
use crate::outer::real_path;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Host {
    args: Vec<String>,
    /// `None` if this Cargo keeps its records in a way that we don't know.
    pub crates: Option<Vec<HostCrate>>,
}

/// A library that the kernel crate depends on, directly or not.
pub struct HostCrate {
    pub package: String,
    /// The crate's root file. It is relative only if the workspace is not found.
    pub source: PathBuf,
    pub features: BTreeSet<String>,
    /// Whether it runs during the build, in a procedural macro or a build script.
    pub is_tool: bool,
    /// Whether only Precast's own macro and build helper use it.
    pub serves_precast: bool,
}

impl Host {
    /// Reads the arguments of a rustc that runs in this process's folder. The workspace is likely
    /// to be one of `folders`.
    pub fn new<'a>(args: impl Iterator<Item = &'a str>, folders: &[&Path]) -> Result<Self> {
        let mut all = Vec::new();
        for arg in args {
            match arg.strip_prefix('@') {
                Some(file) => all.extend(
                    fs::read_to_string(file)
                        .cannot("read", file)?
                        .lines()
                        .map(String::from),
                ),
                None => all.push(arg.to_owned()),
            }
        }
        // Cargo names the files of the workspace's packages from its root, where it runs their rustc.
        let is_in_workspace = all.iter().any(|arg| {
            !arg.starts_with('-') && arg.ends_with(".rs") && Path::new(arg).is_relative()
        });
        let folders = if is_in_workspace {
            &[Path::new(".")]
        } else {
            folders
        };
        let mut crates = units::dependencies(&all);
        for HostCrate { source, .. } in crates.iter_mut().flatten() {
            if let Some(real) = folders
                .iter()
                .find_map(|folder| real_path(&folder.join(&*source)))
            {
                *source = real;
            }
        }
        Ok(Self { args: all, crates })
    }

    pub fn values(&self, option: &'static str) -> impl Iterator<Item = &str> {
        option_values(&self.args, option)
    }

    pub fn unwinds(&self) -> bool {
        let mut settings = self
            .args
            .iter()
            .rev()
            .map(|arg| arg.trim_start_matches("-C").trim_start());
        let strategy = settings.find_map(|setting| setting.strip_prefix("panic="));
        strategy.is_none_or(|strategy| strategy == "unwind")
    }
}
