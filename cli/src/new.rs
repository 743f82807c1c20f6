//! `cargo precast new`.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path};

use anyhow::{Context, Result};
use cargo_metadata::{Dependency, MetadataCommand};
use toml_edit::{DocumentMut, InlineTable, table};

use crate::args::New;
use crate::cargo;

const LIBRARY: &str = include_str!("template/lib.rs");
const BUILD_SCRIPT: &str = "fn main() {\n    precast_build::compile();\n}\n";

pub fn run(New { path, name }: &New) -> Result<String> {
    let known = precast_of_workspace();
    cargo::new_library(path, name.as_deref())?;
    let manifest_path = path.join("Cargo.toml");
    let mut manifest: DocumentMut = fs::read_to_string(&manifest_path)?.parse()?;
    // Cargo's paths lack the `\\?\` that the standard library would put first on Windows.
    let folder = dunce::canonicalize(path)?;
    for (kind, package, place) in [
        ("dependencies", "precast", "runtime"),
        ("build-dependencies", "precast-build", "build-support"),
    ] {
        manifest[kind].or_insert(table())[package] = source(known.as_ref(), place, &folder)?.into();
    }
    for (file, text) in [
        ("Cargo.toml", &*manifest.to_string()),
        ("build.rs", BUILD_SCRIPT),
        ("src/lib.rs", LIBRARY),
    ] {
        let file = path.join(file);
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(format!(
        "To launch its kernels, run `cargo add --path {}` for your application.\n",
        path.display()
    ))
}

/// A build can have only one copy of Precast, so the new crate takes the one that is in use here.
fn precast_of_workspace() -> Option<Dependency> {
    let packages = MetadataCommand::new().no_deps().exec().ok()?.packages;
    let mut dependencies = packages
        .into_iter()
        .flat_map(|package| package.dependencies);
    dependencies.find(|dependency| dependency.name == "precast")
}

/// Where the crate in `folder` gets the package that has this `place` in Precast's repository.
fn source(known: Option<&Dependency>, place: &str, folder: &Path) -> Result<InlineTable> {
    let Some(known) = known else {
        return Ok(InlineTable::from_iter([(
            "version",
            env!("CARGO_PKG_VERSION"),
        )]));
    };
    let git = known
        .source
        .as_ref()
        .and_then(|source| source.repr.strip_prefix("git+"));
    Ok(match (&known.path, git) {
        (Some(runtime), _) => {
            let path = pathdiff::diff_paths(runtime.with_file_name(place), folder);
            let path = path.as_deref().and_then(Path::to_str);
            let path = path.context("the path is not UTF-8")?;
            // The manifest must work on every system.
            InlineTable::from_iter([("path", path.replace(MAIN_SEPARATOR, "/"))])
        }
        (None, Some(url)) => {
            let (url, reference) = url.split_once('?').unwrap_or((url, ""));
            [("git", url)]
                .into_iter()
                .chain(reference.split_once('='))
                .collect()
        }
        (None, None) => InlineTable::from_iter([("version", known.req.to_string())]),
    })
}
