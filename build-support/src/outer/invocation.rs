//! How the outer Cargo was started, and so which workspace it builds.
//!
//! No variable says so. The kernel crate may come from a registry and the target folder may be
//! anywhere, so neither leads to the workspace. But Cargo is the build script's parent process.

use super::lockfile::Lockfile;
use super::manifest::{Manifest, Package, manifests_around};
use super::script::Script;
use crate::error::Result;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Invocation {
    /// Where Cargo looks for `.cargo/config.toml`.
    pub current_dir: PathBuf,
    args: Vec<String>,
}

/// The root of the workspace that is being built.
pub struct Workspace {
    pub root: Manifest,
    pub lockfile: Lockfile,
}

impl Invocation {
    /// Where there is no `/proc`, it is taken to be a plain `cargo build` in the package's folder.
    pub fn of_parent(package: &Package) -> Self {
        Self::from_proc().unwrap_or_else(|| Self {
            current_dir: package.manifest.folder().to_owned(),
            args: Vec::new(),
        })
    }

    fn from_proc() -> Option<Self> {
        let process = Path::new("/proc").join(std::os::unix::process::parent_id().to_string());
        let command_line = fs::read(process.join("cmdline")).ok()?;
        let command_line = String::from_utf8_lossy(&command_line);
        let own_args = command_line.split('\0').take_while(|arg| *arg != "--");
        Some(Self {
            current_dir: fs::read_link(process.join("cwd")).ok()?,
            args: own_args.map(Into::into).collect(),
        })
    }

    pub fn config_args(&self) -> impl Iterator<Item = &str> {
        option_values(&self.args, "--config")
    }

    pub fn config_files(&self) -> impl Iterator<Item = PathBuf> {
        let folders = self.current_dir.ancestors();
        let found = folders.map(|folder| folder.join(".cargo/config.toml"));
        let named = self.config_args().map(|arg| self.current_dir.join(arg));
        found.chain(named).filter(|path| path.is_file())
    }

    /// The workspace that Cargo was started in, or else the package's own, if its lock file has
    /// the package. Under `cargo install`, there may be none.
    pub fn workspace(&self, script: &Script) -> Result<Option<Workspace>> {
        for member in self.manifest_path().iter().chain([&script.manifest_path]) {
            let root = Manifest::read(member)?.workspace_root()?;
            let lock_path = root.folder().join(Lockfile::NAME);
            if lock_path.is_file() {
                let lockfile = Lockfile::read(&lock_path)?;
                if lockfile.has(&script.name, &script.version) {
                    return Ok(Some(Workspace { root, lockfile }));
                }
            }
        }
        Ok(None)
    }

    fn manifest_path(&self) -> Option<PathBuf> {
        match option_values(&self.args, "--manifest-path").next() {
            Some(path) => fs::canonicalize(self.current_dir.join(path)).ok(),
            None => manifests_around(&self.current_dir).next(),
        }
    }
}

/// Each `value` of an `option value` or `option=value` on a command line.
pub fn option_values<'a>(args: &'a [String], option: &'a str) -> impl Iterator<Item = &'a str> {
    args.iter()
        .enumerate()
        .filter_map(move |(index, arg)| match arg.strip_prefix(option)? {
            "" => args.get(index + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_found_in_both_spellings() {
        let args = [
            "--cfg",
            "a",
            "-Copt-level=3",
            "--cfg=b=\"c\"",
            "--cfgs",
            "d",
        ]
        .map(Into::into);
        let values: Vec<_> = option_values(&args, "--cfg").collect();
        assert_eq!(values, ["a", "b=\"c\""]);
    }
}
