//! The kernels of a build, from the manifests that its build scripts wrote.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{BuildScript, Metadata, Package};
use precast_abi::env;
use precast_abi::manifest::{Kernel, Manifest, Module, Variant};

use crate::sources::Sources;

const MANIFEST_VARIABLE: &str = "PRECAST_MANIFEST";

/// One instance of a kernel, and where it came from.
pub struct Built<'a> {
    pub kernel: Kernel,
    pub package: &'a Package,
    pub sources: Sources<'a>,
    folder: PathBuf,
}

impl Built<'_> {
    pub fn variant(&self, name: &str) -> Result<&Variant> {
        let found = self.kernel.variants.iter().find(|v| v.name == name);
        found.with_context(|| format!("`{}` has no variant `{name}`", self.kernel.name))
    }

    /// Those for a kind of device, and one body: the interior only if it is wanted and there is one.
    pub fn modules(&self, device: &str, wants_interior: bool) -> Result<Vec<&Module>> {
        let Kernel { name, offload, .. } = &self.kernel;
        if let Some(refusal) = &offload.refusal {
            bail!("`{name}` can't run on `{device}`: {refusal}");
        }
        let mut modules = Vec::from_iter(
            offload
                .modules
                .iter()
                .filter(|module| module.device == device),
        );
        ensure!(
            !modules.is_empty(),
            "this build has no code for `{device}`; add `--features precast/{device}`"
        );
        let is_interior = wants_interior && modules.iter().any(|module| module.is_interior);
        modules.retain(|module| module.is_interior == is_interior);
        Ok(modules)
    }

    pub fn module_file(&self, module: &Module) -> PathBuf {
        self.folder.join(&module.file)
    }

    /// One of the files that a build keeps for this kernel.
    pub fn file(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{}.{ending}", self.kernel.stem))
    }
}

impl AsRef<str> for Built<'_> {
    fn as_ref(&self) -> &str {
        &self.kernel.name
    }
}

/// In the order of their names.
pub fn of_build<'a>(runs: &[BuildScript], metadata: &'a Metadata) -> Result<Vec<Built<'a>>> {
    let mut kernels = Vec::new();
    for package in &metadata.packages {
        for run in runs.iter().filter(|run| run.package_id == package.id) {
            let Some(path) = manifest_path(run, package)? else {
                continue;
            };
            let manifest = read(path).with_context(|| format!("cannot read {}", path.display()))?;
            kernels.extend(manifest.kernels.into_iter().map(|kernel| Built {
                kernel,
                package,
                sources: Sources::new(package, metadata),
                folder: path.with_file_name(""),
            }));
        }
    }
    ensure!(
        !kernels.is_empty(),
        "this build has no kernels; choose a package that has or uses some with `-p`"
    );
    kernels.sort_by(|a, b| a.kernel.name.cmp(&b.kernel.name));
    // A crate that a build script uses too is compiled twice.
    kernels.dedup_by(|a, b| a.kernel.name == b.kernel.name && a.package.id == b.package.id);
    // `instantiate!` names an instance as it is written, which may be the same in several crates.
    let namesakes = kernels.chunk_by_mut(|a, b| a.kernel.name == b.kernel.name);
    for built in namesakes.filter(|all| all.len() > 1).flatten() {
        let prefix = format!("{}::", built.package.name.replace('-', "_"));
        if !built.kernel.name.starts_with(&prefix) {
            built.kernel.name.insert_str(0, &prefix);
        }
    }
    Ok(kernels)
}

/// `None` if the package is not a kernel crate.
fn manifest_path<'a>(run: &'a BuildScript, package: &Package) -> Result<Option<&'a Path>> {
    let variable = |name| {
        let found = run.env.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.as_str())
    };
    // The runtime's script sets the others too, for the examples in its documentation.
    if variable(env::SYMBOL_PREFIX).is_none() {
        return Ok(None);
    }
    let name = &package.name;
    if let Some(reason) = variable(env::UNBUILT_REASON) {
        bail!("the kernels of `{name}` were not compiled: {reason}");
    }
    if let Some(version) = variable(env::BUILD_VERSION).filter(|&other| other != env::VERSION) {
        bail!(
            "`{name}` is built with Precast {version}, but this is cargo-precast {}; \
             run `cargo install cargo-precast@{version}`",
            env::VERSION
        );
    }
    let path = variable(MANIFEST_VARIABLE).filter(|path| !path.is_empty());
    Ok(path.map(Path::new))
}

fn read(path: &Path) -> Result<Manifest> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}
