//! How the outer Cargo was started, and so which workspace it builds.
//!
//! No variable says so. The kernel crate may come from a registry and the target folder may be
//! anywhere, so neither leads to the workspace. But Cargo is the build script's parent process.

use super::lockfile::Lockfile;
use super::manifest::{MANIFEST_NAME, Manifest, Package, manifests_around};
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
    /// Without one, an offline build picks the newest versions that are downloaded.
    pub lockfile: Option<Lockfile>,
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

    /// The workspace that Cargo was started on, or else the package's own.
    pub fn workspace(&self, script: &Script, package: &Package) -> Result<Workspace> {
        let started_on = match self.manifest_path() {
            Some(path) => Manifest::read(&path)?.workspace_root()?,
            None => package.root.clone(),
        };
        if self.follows_known_lockfile() {
            for root in [&started_on, &package.root] {
                let path = root.folder().join(Lockfile::NAME);
                let lockfile = path.is_file().then(|| Lockfile::read(&path)).transpose()?;
                let lockfile = lockfile.filter(|found| found.has(&script.name, &script.version));
                if lockfile.is_some() {
                    let root = root.clone();
                    return Ok(Workspace { root, lockfile });
                }
            }
        }
        Ok(Workspace {
            root: started_on,
            lockfile: None,
        })
    }

    fn manifest_path(&self) -> Option<PathBuf> {
        let named = if self.is_install() {
            Path::new(option_values(&self.args, "--path").next()?).join(MANIFEST_NAME)
        } else if let Some(path) = option_values(&self.args, "--manifest-path").next() {
            path.into()
        } else {
            return manifests_around(&self.current_dir).next();
        };
        fs::canonicalize(self.current_dir.join(named)).ok()
    }

    /// `cargo install` ignores lock files unless told otherwise, and nothing leads to that of a
    /// program from a registry.
    fn follows_known_lockfile(&self) -> bool {
        let has_flag = |flag| self.args.iter().any(|arg| arg == flag);
        let has_option = |option| option_values(&self.args, option).next().is_some();
        let is_locked = has_flag("--locked") || has_flag("--frozen");
        !self.is_install() || is_locked && (has_option("--path") || has_option("--git"))
    }

    fn is_install(&self) -> bool {
        const TAKE_A_VALUE: [&str; 4] = ["--color", "--config", "-C", "-Z"];
        let mut pairs = self.args.iter().zip(self.args.iter().skip(1));
        let subcommand = pairs
            .find(|(before, arg)| !arg.starts_with('-') && !TAKE_A_VALUE.contains(&&before[..]));
        subcommand.is_some_and(|(_, name)| name == "install")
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

    #[test]
    fn an_install_follows_a_lockfile_only_if_told_to() {
        for (command_line, expected) in [
            ("cargo build --bin install", true),
            ("cargo install --path .", false),
            ("cargo --color never -q install --path .", false),
            ("cargo install --locked --path .", true),
            ("cargo install --locked program", false),
        ] {
            let invocation = Invocation {
                current_dir: PathBuf::new(),
                args: command_line.split(' ').map(Into::into).collect(),
            };
            let follows = invocation.follows_known_lockfile();
            assert_eq!(follows, expected, "{command_line}");
        }
    }
}
