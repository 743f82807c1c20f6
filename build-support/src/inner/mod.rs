//! The inner build: a second Cargo builds the crate's library for the device, to LLVM bitcode.
//!
//! Run on the crate's own manifest, it would resolve its own versions and write into the user's
//! sources. So it gets a generated package in `OUT_DIR` that points at the real sources.

mod command;
mod features;
mod inputs;
mod messages;
mod package;

pub use command::DEVICE_CFG;

use crate::compiler::SourcePackage;
use crate::error::{Context, Error, Result};
use crate::options::Build;
use crate::outer::directives;
use crate::outer::invocation::Invocation;
use crate::outer::lockfile::Lockfile;
use crate::outer::manifest::{MANIFEST_NAME, Package};
use crate::outer::script::{RUNTIME_PACKAGE, Runtime, Script};
use crate::stage::Identity;
use inputs::Inputs;
use messages::{Library, Messages};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Output;

pub struct Request<'a> {
    pub options: &'a Build,
    pub script: &'a Script,
    pub package: &'a Package,
    pub runtime: &'a Runtime,
    pub identity: &'a Identity,
}

impl Request<'_> {
    /// The folder of the generated package.
    fn package_dir(&self) -> PathBuf {
        self.script.out_dir.join("precast-package")
    }

    /// All kernel crates share it, so that the macro and the runtime are compiled once.
    fn target_dir(&self) -> PathBuf {
        self.runtime.scratch.join("target")
    }
}

pub enum Outcome {
    Built(Bitcode),
    /// rustc found errors, which the outer rustc will most likely find too.
    Rejected {
        reason: String,
    },
}

/// The fields of the same names in [`crate::compiler::Input`].
pub struct Bitcode {
    pub rlibs: Vec<PathBuf>,
    pub packages: Vec<SourcePackage>,
    pub core_rlib: PathBuf,
    /// Keeps other kernel crates from replacing the rlibs before they are read.
    _lock: File,
}

/// Runs the inner build, and tells the outer one when to do so again.
pub fn build(request: &Request) -> Result<Outcome> {
    let invocation = Invocation::of_parent(request.package);
    let workspace = invocation.workspace(request.script, request.package)?;
    package::generate(request, &workspace)?;

    let lock = lock(&request.runtime.scratch.join("lock"))?;
    let output = command::cargo_build(request, &invocation)?;
    let messages = Messages::parse(&output.stdout)?;
    if !output.status.success() {
        return explain_failure(request, &output, &messages);
    }

    let mut libraries = target_libraries(request, &messages)?;
    for Library { package, .. } in &mut libraries {
        // That is how rustc's messages, and so the checked device's, name these files.
        if let Ok(relative) = package.root.strip_prefix(workspace.root.folder()) {
            package.shown_as = relative.to_owned();
        }
    }
    check_runtime(request.runtime, &libraries)?;
    let mut inputs = Inputs::of_build(request, &messages)?;
    inputs.files.extend(invocation.config_files());
    let lock_path = workspace.root.folder().join(Lockfile::NAME);
    inputs.files.extend(workspace.lockfile.and(Some(lock_path)));
    inputs.files.insert(workspace.root.path);
    inputs.watch(request)?;

    let (rlibs, packages) = (libraries.into_iter())
        .map(|library| (library.rlib, library.package))
        .unzip();
    Ok(Outcome::Built(Bitcode {
        rlibs,
        packages,
        core_rlib: command::core_rlib(request.script)?,
        _lock: lock,
    }))
}

fn lock(path: &Path) -> Result<File> {
    let file = File::create(path).cannot("create", path)?;
    file.lock().cannot("lock", path)?;
    Ok(file)
}

fn explain_failure(request: &Request, output: &Output, messages: &Messages) -> Result<Outcome> {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let Some(first) = messages.errors.first() else {
        return Err(Error::new(format!(
            "Cargo failed to build the crate for the device ({}):\n{stderr}",
            output.status
        )));
    };
    let log = request.script.out_dir.join("precast-errors.log");
    let rendered = messages.errors.iter().map(|error| &error.rendered[..]);
    fs::write(&log, rendered.chain([&*stderr]).collect::<String>()).cannot("write", &log)?;

    // A build that stopped early doesn't know all of its inputs. Cargo takes a missing file for a
    // changed one, so this tries again on every build until one succeeds.
    directives::watch_file(&request.script.out_dir.join("precast-failed"))?;
    let (summary, log) = (first.summary(), log.display());
    Ok(Outcome::Rejected {
        reason: format!("the device build failed with: {summary} (all errors are in {log})"),
    })
}

/// The libraries that were built for the target, the kernel crate first, and each before those
/// that it depends on. Cargo reports them as they finish, which is another order.
fn target_libraries(request: &Request, messages: &Messages) -> Result<Vec<Library>> {
    let for_target = request.target_dir().join(&request.script.target);
    let mut libraries: Vec<Library> = (messages.artifacts.iter())
        .filter_map(|artifact| artifact.library_in(&for_target))
        .collect();

    let lockfile = Lockfile::read(&request.package_dir().join(Lockfile::NAME))?;
    let order = lockfile.dependents_first();
    libraries.sort_by_cached_key(|library| {
        let id = (&library.package.name[..], &library.version[..]);
        order.iter().position(|other| *other == id)
    });
    if let Some(kernel_crate) = libraries.first_mut() {
        kernel_crate.package.root = request.package.manifest.folder().to_owned();
    }
    Ok(libraries)
}

/// Kernels that were built with another copy of the runtime might not match their launchers.
fn check_runtime(runtime: &Runtime, libraries: &[Library]) -> Result<()> {
    let real = |folder: &Path| folder.canonicalize().cannot("find", folder);
    let expected = real(&runtime.root)?;
    for Library { package, .. } in libraries {
        if package.name == RUNTIME_PACKAGE && real(&package.root)? == expected {
            return Ok(());
        }
    }
    Err(Error::new(format!(
        "the device build did not use the host build's `{RUNTIME_PACKAGE}`, which is in {}\n\
         put the [patch] that selects it in the workspace's {MANIFEST_NAME}",
        expected.display()
    )))
}
