//! The files and variables that the inner build read, so that the outer one can watch them.

use super::Request;
use super::messages::{Artifact, Messages, ScriptRun};
use crate::error::{Context, Result};
use crate::outer::directives;
use crate::outer::manifest::manifests_around;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Inputs {
    pub files: BTreeSet<PathBuf>,
    variables: BTreeSet<String>,
}

impl Inputs {
    pub fn of_build(request: &Request, messages: &Messages) -> Result<Self> {
        let mut inputs = Self::default();
        inputs.add_manifests(request.package.manifest.folder());
        inputs.files.insert(request.package.root.path.clone());
        for artifact in &messages.artifacts {
            if artifact.package_root() == request.package_dir() {
                inputs.add_sources(artifact)?;
            } else if artifact.package_id.is_local() {
                inputs.add_manifests(artifact.package_root());
            }
            inputs.add_rustc_variables(artifact);
        }
        for run in &messages.scripts {
            inputs.add_script(run, messages, request);
        }
        Ok(inputs)
    }

    /// A package's manifest, and any that it may inherit from.
    fn add_manifests(&mut self, package_root: &Path) {
        self.files.extend(manifests_around(package_root));
    }

    /// Beside the kernel crate's rlib, Cargo lists the sources of all local packages and the
    /// files that their build scripts watch.
    fn add_sources(&mut self, kernel_crate: &Artifact) -> Result<()> {
        if let Some(rlib) = kernel_crate.rlib() {
            let path = rlib.with_extension("d");
            let rule = fs::read_to_string(&path).cannot("read", &path)?;
            self.files.extend(prerequisites(&rule));
        }
        Ok(())
    }

    /// What `env!` read is only in rustc's own lists: `NAME.d` for each `libNAME.rmeta`.
    fn add_rustc_variables(&mut self, artifact: &Artifact) {
        let lists = artifact.filenames.iter().filter_map(|file| {
            let name = file.file_stem()?.to_str()?.strip_prefix("lib")?;
            fs::read_to_string(file.with_file_name(format!("{name}.d"))).ok()
        });
        for list in lists {
            let entries = list.lines().filter_map(|l| l.strip_prefix("# env-dep:"));
            let names = entries.filter_map(|entry| entry.split('=').next());
            self.variables.extend(names.map(Into::into));
        }
    }

    /// No message has a build script's `rerun-if` lines, but Cargo keeps all that it printed.
    fn add_script(&mut self, run: &ScriptRun, messages: &Messages, request: &Request) {
        let Ok(printed) = fs::read(run.out_dir.with_file_name("output")) else {
            return;
        };
        let printed = String::from_utf8_lossy(&printed);
        let conditions: Vec<&str> = (printed.lines())
            .filter_map(|line| line.strip_prefix("cargo:"))
            .filter_map(|line| line.trim_start_matches(':').strip_prefix("rerun-if-"))
            .collect();
        let names = (conditions.iter()).filter_map(|rest| rest.strip_prefix("env-changed="));
        self.variables.extend(names.map(|name| name.trim().into()));

        // A script that names no input depends on its whole package. One that holds the target
        // folder can't be watched, as every build changes it.
        if conditions.is_empty() && run.package_id.is_local() {
            let roots = (messages.artifacts.iter())
                .filter(|artifact| artifact.package_id == run.package_id)
                .map(Artifact::package_root)
                .filter(|root| !request.script.out_dir.starts_with(root));
            self.files.extend(roots.map(Path::to_owned));
        }
    }

    /// Leaves out what the build itself writes or sets, which would look changed every time.
    pub fn watch(&self, request: &Request) -> Result<()> {
        let generated = [&request.script.out_dir, &request.runtime.scratch];
        for file in &self.files {
            if !generated.iter().any(|folder| file.starts_with(folder)) {
                directives::watch_file(file)?;
            }
        }
        for name in &self.variables {
            if name != "OUT_DIR" && !name.starts_with("CARGO") {
                directives::watch_variable(name)?;
            }
        }
        Ok(())
    }
}

/// The files after the colon of a Makefile rule, whose paths are relative to `/`.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    // No path has a NUL, so one can stand for an escaped space.
    let rule = rule.trim_end_matches('\n').replace("\\ ", "\0");
    let words = rule.split(' ').skip(1);
    let paths = words.map(|word| Path::new("/").join(word.replace('\0', " ")));
    paths.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_keep_their_spaces_and_colons() {
        let files = prerequisites("a:\\ b/libk.rlib: a:\\ b/src/lib.rs é/x\\ \\ y.rs\n");
        assert_eq!(files, ["/a: b/src/lib.rs", "/é/x  y.rs"].map(PathBuf::from));
    }
}
