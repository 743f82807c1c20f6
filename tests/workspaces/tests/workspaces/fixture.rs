//! A user's workspace, and what happens when commands run in it.

use crate::git::Repository;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// What a crate needs to have kernels, to be added to its manifest.
pub const KERNEL_DEPENDENCIES: &str = r#"
    [build-dependencies]
    precast-build = { git = "$PRECAST" }
    [dependencies]
    precast = { git = "$PRECAST" }
"#;

pub const BUILD_SCRIPT: &str = "fn main() { precast_build::compile(); }";

/// A library whose `run()` returns the value that a kernel finds for an `i32` expression.
pub fn kernel_library(expression: &str) -> String {
    format!(
        "use precast::prelude::*;

        #[kernel]
        pub fn evaluate(it: Item<1>, mut out: ViewMut<i32>) {{
            out[it.global_id()] = {expression};
        }}

        pub fn run() -> i32 {{
            let mut out = vec![0; 100];
            evaluate(&Device::cpu(), out.len(), &mut out).unwrap();
            out[99]
        }}
        "
    )
}

/// A workspace in a temporary folder.
///
/// All share one target folder, so that Precast is compiled once. Cargo would confuse their
/// packages of one name there, so each has a name of its own, for which `$NAME` stands in files.
/// `$PRECAST` stands for the URL of a snapshot of this checkout.
pub struct Workspace {
    pub name: &'static str,
    root: PathBuf,
    precast_url: String,
    temporary: TempDir,
    /// Gives one test at a time the snapshot and the target folder.
    _turn: File,
}

impl Workspace {
    pub fn new(name: &'static str) -> Self {
        Self::in_folder(name, "workspace")
    }

    pub fn in_folder(name: &'static str, folder: &str) -> Self {
        fs::create_dir_all(shared("")).unwrap();
        let turn = File::create(shared("lock")).unwrap();
        turn.lock().unwrap();
        let snapshot = Repository::new(shared("precast.git"), &checkout());
        snapshot.commit(&[
            "Cargo.toml",
            "build-support",
            "kernel-macros",
            "runtime",
            "vendor",
        ]);

        let temporary = TempDir::new().unwrap();
        let root = temporary.path().join(folder);
        fs::create_dir(&root).unwrap();
        // Starting from these versions saves downloading others.
        fs::copy(checkout().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        Self {
            name,
            root,
            precast_url: snapshot.url(),
            temporary,
            _turn: turn,
        }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// A path that is removed with the workspace, but lies outside it.
    pub fn beside(&self, path: &str) -> PathBuf {
        self.temporary.path().join(path)
    }

    pub fn target_dir(&self) -> PathBuf {
        shared(&other_toolchain().unwrap_or("target".into()))
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let text = text.replace("$NAME", self.name);
        fs::write(path, text.replace("$PRECAST", &self.precast_url)).unwrap();
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path(path)).unwrap();
        assert!(text.contains(from), "{path} has no `{from}`");
        self.write(path, &text.replace(from, to));
    }

    pub fn manifest(&self, folder: &str, name: &str, tables: &str) {
        let package = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'");
        self.write(
            &format!("{folder}/Cargo.toml"),
            &format!("{package}\n{tables}"),
        );
    }

    pub fn library(&self, folder: &str, name: &str, tables: &str, source: &str) {
        self.manifest(folder, name, tables);
        self.write(&format!("{folder}/src/lib.rs"), source);
    }

    /// A [`kernel_library`]. `tables` continues its `[dependencies]`.
    pub fn kernel_crate(&self, folder: &str, name: &str, tables: &str, expression: &str) {
        let tables = format!("{KERNEL_DEPENDENCIES}{tables}");
        self.library(folder, name, &tables, &kernel_library(expression));
        self.write(&format!("{folder}/build.rs"), BUILD_SCRIPT);
    }

    /// Makes the root package a [`kernel_crate`](Self::kernel_crate) that prints the value.
    pub fn program(&self, tables: &str, expression: &str) {
        self.kernel_crate(".", "$NAME", tables, expression);
        self.print("$NAME::run()");
    }

    /// Gives the root package a binary that prints a host expression.
    pub fn print(&self, expression: &str) {
        let source = format!(r#"fn main() {{ print!("{{:?}}", {expression}); }}"#);
        self.write("src/main.rs", &source);
    }

    /// Commits the folder `../NAME` to a repository of its own, and returns the URL.
    pub fn publish(&self, name: &str) -> String {
        let repository = Repository::new(self.beside(&format!("{name}.git")), &self.beside(name));
        repository.commit(&["."]);
        repository.url()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        if let Some(toolchain) = other_toolchain() {
            cargo = Command::new("rustup");
            cargo.args(["run", &toolchain, "cargo"]);
            cargo.env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true");
        }
        cargo.args(args).current_dir(&self.root);
        cargo.env("CARGO_TARGET_DIR", self.target_dir());
        cargo.env("CARGO_TERM_COLOR", "never");
        cargo
    }

    pub fn cargo(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// What `cargo run` prints.
    #[track_caller]
    pub fn run(&self) -> String {
        self.cargo(&["run"]).succeeded().stdout
    }

    #[track_caller]
    pub fn assert_fresh(&self) {
        let log = self.cargo(&["build", "--verbose"]).succeeded().stderr;
        assert!(!log.contains("Running"), "something ran again:\n{log}");
    }

    pub fn files(&self) -> BTreeSet<PathBuf> {
        files_beneath(&self.root)
    }
}

/// One of rustup's, which builds the workspaces in Cargo's new layout in place of this one.
fn other_toolchain() -> Option<String> {
    std::env::var("PRECAST_TEST_TOOLCHAIN").ok()
}

fn files_beneath(path: &Path) -> BTreeSet<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| files_beneath(&entry.unwrap().path()))
            .collect(),
        Err(_) => [path.to_owned()].into(),
    }
}

pub fn checkout() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    root.canonicalize().unwrap()
}

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("workspaces")
        .join(name)
}

/// A command that has ended.
pub struct Ran {
    success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            success: output.status.success(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(self.success, "it failed:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn failed_with(self, text: &str) -> Self {
        let log = &self.stderr;
        assert!(!self.success, "it did not fail:\n{log}");
        assert!(log.contains(text), "no `{text}` in:\n{log}");
        assert!(!log.contains("stack backtrace"), "it panicked:\n{log}");
        self
    }
}
