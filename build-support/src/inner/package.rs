//! The generated package: the crate's library and normal dependencies, and nothing else.

use super::Request;
use super::features::Demands;
use crate::error::{Context, Error, Result, utf8};
use crate::outer::invocation::Workspace;
use crate::outer::lockfile::Lockfile;
use crate::outer::manifest::{Dependencies, Dependency, MANIFEST_NAME, Manifest};
use crate::outer::script::RUNTIME_PACKAGE;
use crate::outer::write_toml;
use precast_abi::env::VERSION;
use std::fs;
use std::path::Path;
use toml::{Table, Value, toml};

/// The package's `links` key. It lets the configuration stand in for a build script, which sets
/// cfgs and variables for this one crate without anything being compiled or run.
pub const LINKS: &str = "precast-kernel-crate";

pub fn generate(request: &Request, workspace: &Workspace) -> Result<()> {
    check_host_only(request)?;
    let Request { script, .. } = request;
    let mut lockfile = workspace.lockfile.clone().unwrap_or_default();
    let generator = Generator {
        request,
        demands: Demands::new(&request.package.manifest.features, &script.features),
        repository: (lockfile.source_of(&script.name, &script.version)).and_then(git_settings),
        pin_runtime: lockfile.source_of(RUNTIME_PACKAGE, VERSION).is_none(),
    };
    let mut manifest = generator.own_tables()?;
    manifest.extend(generator.overrides(&workspace.root)?);
    lockfile.make_local(&script.name, &script.version);

    let folder = request.package_dir();
    fs::create_dir_all(&folder).cannot("create", &folder)?;
    write_toml(&folder.join(MANIFEST_NAME), &manifest)?;
    write_toml(&folder.join(Lockfile::NAME), &lockfile)
}

fn check_host_only(request: &Request) -> Result<()> {
    let package = request.package;
    for key in &request.options.host_only {
        let mut dependencies = package.manifest.all_dependencies();
        let problem = match dependencies.find(|(other, _)| *other == key) {
            None => "is not a key in [dependencies]",
            Some((_, found)) if package.origin(key, found).package(key) == RUNTIME_PACKAGE => {
                "is the runtime, which kernels need"
            }
            Some(_) => continue,
        };
        return Err(Error::new(format!("`host_only({key:?})`: that {problem}")));
    }
    Ok(())
}

struct Generator<'a> {
    request: &'a Request<'a>,
    demands: Demands<'a>,
    /// The git repository that the crate comes from, and with it its path dependencies.
    repository: Option<Table>,
    /// Whether to name the runtime by its folder. One from git or a registry keeps its source,
    /// which the lock file pins, because a vendored copy doesn't work as a path dependency.
    pin_runtime: bool,
}

impl Generator<'_> {
    /// What comes from the crate's manifest. Cargo resolves `workspace = true` by itself, against
    /// a copy of the tables that the crate inherits from.
    fn own_tables(&self) -> Result<Table> {
        let Request {
            script, package, ..
        } = self.request;
        let (manifest, root) = (&package.manifest, &package.root);
        let inheritable = root.workspace.clone().unwrap_or_default();
        let shared = self.relocate(inheritable.dependencies, root, self.repository.as_ref())?;
        let lib_name = manifest.lib.as_ref().and_then(|lib| lib.name.clone());
        let lib_path = manifest.library_path()?;
        let mut targets = Table::new();
        for (platform, table) in &manifest.target {
            let dependencies = self.active(&table.dependencies)?;
            targets.insert(platform.clone(), toml!(dependencies = dependencies).into());
        }
        Ok(toml! {
            cargo-features = (manifest.cargo_features.clone())
            dependencies = (self.active(&manifest.dependencies)?)
            target = targets

            [package]
            name = (script.name.as_str())
            version = (script.version.as_str())
            edition = (manifest.package.edition.clone().unwrap_or("2015".into()))
            links = LINKS
            build = "never-compiled.rs"

            [lib]
            name = (lib_name.unwrap_or_else(|| script.name.replace('-', "_")))
            path = (utf8(&lib_path)?)

            [workspace]
            resolver = "2"
            package = (inheritable.package)
            dependencies = shared
        })
    }

    fn active(&self, declared: &Dependencies) -> Result<Table> {
        let wanted = (declared.iter())
            .filter(|(key, _)| !self.request.options.host_only.contains(*key))
            .filter_map(|(key, dependency)| {
                Some((key.clone(), self.demands.apply(key, dependency)?))
            });
        let manifest = &self.request.package.manifest;
        self.relocate(wanted.collect(), manifest, self.repository.as_ref())
    }

    /// The `[patch]` and `[replace]` tables of the workspace that is being built.
    fn overrides(&self, root: &Manifest) -> Result<Table> {
        if !root.replace.is_empty() {
            // Cargo allows only one of the two.
            return Ok(toml!(
                replace = (self.relocate(root.replace.clone(), root, None)?)
            ));
        }
        let mut patches = root.patch.clone();
        if self.pin_runtime {
            // Other dependencies may ask for it too. `relocate` fills in the path.
            let declared = self.request.package.dependency_on(RUNTIME_PACKAGE);
            let repository = declared.and_then(|(_, runtime)| runtime.text("git"));
            for source in repository.into_iter().chain(["crates-io"]) {
                let patches = patches.entry(source.into()).or_default();
                patches.retain(|key, patch| patch.package(key) != RUNTIME_PACKAGE);
                patches.insert(RUNTIME_PACKAGE.into(), Dependency(Table::new()));
            }
        }
        let mut patch = Table::new();
        for (source, patches) in patches {
            patch.insert(source, self.relocate(patches, root, None)?.into());
        }
        Ok(toml!(patch = patch))
    }

    /// Makes the dependencies of `origin` mean the same in the generated manifest.
    fn relocate(
        &self,
        dependencies: Dependencies,
        origin: &Manifest,
        repository: Option<&Table>,
    ) -> Result<Table> {
        let mut relocated = Table::new();
        for (key, mut dependency) in dependencies {
            let is_runtime =
                dependency.package(&key) == RUNTIME_PACKAGE && !dependency.flag("workspace");
            if is_runtime && self.pin_runtime {
                set_source(&mut dependency, path_settings(&self.request.runtime.root)?);
            } else if let Some(path) = dependency.text("path") {
                let source = match repository {
                    Some(repository) => repository.clone(),
                    None => path_settings(&origin.folder().join(path))?,
                };
                set_source(&mut dependency, source);
            }
            relocated.insert(key, dependency.0.into());
        }
        Ok(relocated)
    }
}

fn set_source(dependency: &mut Dependency, source: Table) {
    for setting in ["path", "git", "branch", "tag", "rev", "registry"] {
        dependency.0.remove(setting);
    }
    dependency.0.extend(source);
}

fn path_settings(folder: &Path) -> Result<Table> {
    Ok(toml!(path = (utf8(folder)?)))
}

/// The settings that name a lock file's source, if that is `git+URL?branch=NAME#COMMIT` or the like.
fn git_settings(source: &str) -> Option<Table> {
    let (location, _commit) = source.strip_prefix("git+")?.rsplit_once('#')?;
    let (url, query) = location.split_once('?').unwrap_or((location, ""));
    let reference = form_urlencoded::parse(query.as_bytes()).into_owned();
    let settings = reference.chain([("git".into(), url.into())]);
    Some(
        settings
            .map(|(key, text)| (key, Value::String(text)))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locked_git_source_becomes_a_dependency() {
        let plain = git_settings("git+file:///a%20b#0123");
        assert_eq!(plain, Some(toml!(git = "file:///a%20b")));
        let expected = toml! {
            git = "file:///a"
            branch = "fix/tiles"
        };
        let on_branch = git_settings("git+file:///a?branch=fix%2Ftiles#0123");
        assert_eq!(on_branch, Some(expected));
        assert_eq!(git_settings("registry+file:///index"), None);
    }
}
