//! How the outer Cargo was started, and so which workspace it builds.
//!
//! No variable says so. The kernel crate may come from a registry and the target folder may be
//! anywhere, so neither leads to the workspace. But Cargo is the build script's parent process.
//!
//! This makes the first device build a good guess. [`crate::reconcile`] makes it right.

use super::config::Config;
use super::lockfile::Lockfile;
use super::manifest::{MANIFEST_NAME, Manifest, Package, manifests_around};
use super::real_path;
use super::script::Script;
use crate::error::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// An alias may stand for another. Cargo refuses a circle of them.
const MOST_ALIASES: usize = 16;

#[derive(Deserialize, Serialize)]
pub struct Invocation {
    /// Where Cargo looks for `.cargo/config.toml`.
    pub current_dir: PathBuf,
    /// With aliases expanded, and without those that are passed on to other programs.
    args: Vec<String>,
}

/// The root of the workspace that is being built.
pub struct Workspace {
    pub root: Manifest,
    /// Without one, an offline build picks the newest versions that are downloaded.
    pub lockfile: Option<(PathBuf, Lockfile)>,
}

impl Invocation {
    /// If the system doesn't tell, it is taken to be a plain `cargo build` in the package's folder.
    pub fn of_parent(package: &Package) -> Self {
        let (current_dir, args) =
            parent_process().unwrap_or_else(|| (package.manifest.folder().to_owned(), Vec::new()));
        let mut invocation = Self { current_dir, args };
        for _ in 0..MOST_ALIASES {
            let expansion =
                |at: usize| Some((at, invocation.config().alias(&invocation.args[at])?));
            let Some((at, words)) = invocation.subcommand().and_then(expansion) else {
                break;
            };
            invocation.args.splice(at..=at, words);
        }
        let own = invocation.args.iter().take_while(|arg| *arg != "--");
        invocation.args.truncate(own.count());
        invocation
    }

    pub fn config_args(&self) -> impl Iterator<Item = &str> {
        option_values(&self.args, "--config")
    }

    pub fn config(&self) -> Config {
        Config::new(&self.current_dir, self.config_args())
    }

    /// The workspace that Cargo was started on, or else the package's own.
    pub fn workspace_root(&self, package: &Package) -> Result<Manifest> {
        match self.manifest_path() {
            Some(path) => Manifest::read(&path)?.workspace_root(),
            None => Ok(package.root.clone()),
        }
    }

    /// The same with its lock file. The package's own workspace stands in if only that has one.
    pub fn workspace(&self, script: &Script, package: &Package) -> Result<Workspace> {
        let started_on = self.workspace_root(package)?;
        if self.follows_known_lockfile() {
            let moved = self
                .config()
                .lockfile_path()
                .map(|path| (&started_on, path));
            let usual =
                [&started_on, &package.root].map(|root| (root, root.folder().join(Lockfile::NAME)));
            for (root, path) in moved.into_iter().chain(usual) {
                let lockfile = path.is_file().then(|| Lockfile::read(&path)).transpose()?;
                if let Some(found) =
                    lockfile.filter(|found| found.has(&script.name, &script.version))
                {
                    let (root, lockfile) = (root.clone(), Some((path, found)));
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
        let value_of = |option| option_values(&self.args, option).next();
        let named = if self.is_install() {
            Path::new(value_of("--path")?).join(MANIFEST_NAME)
        } else if let Some(path) = value_of("--manifest-path").or(value_of("-m")) {
            path.into()
        } else {
            return manifests_around(&self.current_dir).next();
        };
        real_path(&self.current_dir.join(named))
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
        self.subcommand()
            .is_some_and(|at| self.args[at] == "install")
    }

    /// Its index among the arguments.
    fn subcommand(&self) -> Option<usize> {
        const TAKE_A_VALUE: [&str; 4] = ["--color", "--config", "-C", "-Z"];
        (1..self.args.len()).find(|&at| {
            !self.args[at].starts_with('-') && !TAKE_A_VALUE.contains(&&self.args[at - 1][..])
        })
    }
}

/// Its folder and its command line.
fn parent_process() -> Option<(PathBuf, Vec<String>)> {
    let mut system = System::new();
    let details = ProcessRefreshKind::nothing().without_tasks();
    let details = details
        .with_cmd(UpdateKind::Always)
        .with_cwd(UpdateKind::Always);
    let own = Pid::from_u32(std::process::id());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, details);
    let parent = system.process(own)?.parent()?;
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[parent]), false, details);
    let parent = system.process(parent)?;
    let args = parent
        .cmd()
        .iter()
        .map(|arg| arg.to_string_lossy().into_owned());
    Some((parent.cwd()?.to_owned(), args.collect()))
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
