//! `Cargo.toml`, as far as the inner build needs it.
//!
//! `cargo metadata` would do this, but it refuses a package that lies in the folder of a workspace
//! without being a member, as every vendored package does.

use super::{read_toml, real_path};
use crate::error::{Error, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

pub const MANIFEST_NAME: &str = "Cargo.toml";

/// Dependencies by their keys.
pub type Dependencies = BTreeMap<String, Dependency>;

/// The settings of one dependency. Most are passed on without being understood.
#[derive(Clone, Deserialize)]
#[serde(from = "Value")]
pub struct Dependency(pub Table);

impl From<Value> for Dependency {
    fn from(value: Value) -> Self {
        match value {
            Value::Table(settings) => Self(settings),
            version => Self(Table::from_iter([("version".into(), version)])),
        }
    }
}

impl Dependency {
    pub fn text(&self, setting: &str) -> Option<&str> {
        self.0.get(setting)?.as_str()
    }

    pub fn flag(&self, setting: &str) -> bool {
        self.0.get(setting) == Some(&Value::Boolean(true))
    }

    pub fn package<'a>(&'a self, key: &'a str) -> &'a str {
        self.text("package").unwrap_or(key)
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Manifest {
    #[serde(skip)]
    pub path: PathBuf,
    pub cargo_features: Vec<String>,
    pub package: PackageTable,
    pub lib: Option<LibTable>,
    pub dependencies: Dependencies,
    pub target: BTreeMap<String, TargetTable>,
    pub features: BTreeMap<String, Vec<String>>,
    pub workspace: Option<WorkspaceTable>,
    pub patch: BTreeMap<String, Dependencies>,
    pub replace: Dependencies,
}

#[derive(Clone, Default, Deserialize)]
pub struct PackageTable {
    pub edition: Option<Value>,
    autolib: Option<bool>,
    workspace: Option<PathBuf>,
}

#[derive(Clone, Deserialize)]
pub struct LibTable {
    pub name: Option<String>,
    path: Option<PathBuf>,
    #[serde(default, rename = "proc-macro", alias = "proc_macro")]
    is_procedural_macro: bool,
}

#[derive(Clone, Deserialize)]
pub struct TargetTable {
    #[serde(default)]
    pub dependencies: Dependencies,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct WorkspaceTable {
    pub package: Table,
    pub dependencies: Dependencies,
    members: Vec<PathBuf>,
    exclude: Vec<PathBuf>,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            ..read_toml(path)?
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The manifest of its workspace, by Cargo's rules. A package on its own is its own root.
    pub fn workspace_root(&self) -> Result<Self> {
        if let Some(root) = &self.package.workspace {
            let path = self.folder().join(root).join(MANIFEST_NAME);
            return Self::read(&real_path(&path).unwrap_or(path));
        }
        for path in manifests_around(self.folder()) {
            let outer = Self::read(&path)?;
            if outer.encloses(self) {
                return Ok(outer);
            }
        }
        Ok(self.clone())
    }

    fn encloses(&self, member: &Self) -> bool {
        let covered_by = |folders: &[PathBuf]| {
            let mut folders = folders.iter().map(|folder| self.folder().join(folder));
            folders.any(|folder| member.path.starts_with(folder))
        };
        (self.workspace.as_ref())
            .is_some_and(|table| covered_by(&table.members) || !covered_by(&table.exclude))
    }

    /// The root source file of the library.
    pub fn library_path(&self) -> Result<PathBuf> {
        let declared = self.lib.as_ref().and_then(|lib| lib.path.as_deref());
        let path = (self.folder()).join(declared.unwrap_or(Path::new("src/lib.rs")));
        if self.lib.is_some() || (self.package.autolib != Some(false) && path.is_file()) {
            return Ok(path);
        }
        Err(Error::new(format!(
            "kernels must be in a library, but {} has no library target\n\
             move them to src/lib.rs; the package's binaries can launch them from there",
            self.path.display()
        )))
    }

    pub fn is_procedural_macro(&self) -> bool {
        self.lib.as_ref().is_some_and(|lib| lib.is_procedural_macro)
    }

    /// The normal dependencies, for all targets.
    pub fn all_dependencies(&self) -> impl Iterator<Item = (&String, &Dependency)> {
        let for_targets = self.target.values().flat_map(|table| &table.dependencies);
        self.dependencies.iter().chain(for_targets)
    }
}

/// The manifests in a folder and those above it, the nearest first.
pub fn manifests_around(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = folder.ancestors().map(|folder| folder.join(MANIFEST_NAME));
    paths.filter(|path| path.is_file())
}

/// A package, with the workspace that it inherits from.
pub struct Package {
    pub manifest: Manifest,
    pub root: Manifest,
}

impl Package {
    pub fn read(path: &Path) -> Result<Self> {
        let manifest = Manifest::read(path)?;
        let root = manifest.workspace_root()?;
        Ok(Self { manifest, root })
    }

    /// The key and the [`origin`](Self::origin) of its normal dependency on this package.
    pub fn dependency_on(&self, name: &str) -> Option<(&str, &Dependency)> {
        (self.manifest.all_dependencies())
            .map(|(key, own)| (key.as_str(), self.origin(key, own)))
            .find(|(key, origin)| origin.package(key) == name)
    }

    /// The settings that say what a dependency is: the workspace's, if it is inherited.
    pub fn origin<'a>(&'a self, key: &str, dependency: &'a Dependency) -> &'a Dependency {
        (self.root.workspace.as_ref())
            .filter(|_| dependency.flag("workspace"))
            .and_then(|table| table.dependencies.get(key))
            .unwrap_or(dependency)
    }
}
