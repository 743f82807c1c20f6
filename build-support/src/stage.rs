//! What the build script tells `#[kernel]`.

use crate::outer::script::{RUNTIME_PACKAGE, Script};
use precast_abi::env::{self, Stage};
use serde::{Deserialize, Serialize};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The path of the manifest of what was compiled, for tests and tools. It is empty where no
/// kernel is compiled, so that a library that reads it with `env!` builds in every stage.
pub const MANIFEST: &str = "PRECAST_MANIFEST";

/// What `#[kernel]` must know about its crate in every stage.
#[derive(Deserialize, Serialize)]
pub struct Identity {
    pub symbol_prefix: String,
    runtime_name: String,
}

impl Identity {
    /// `runtime_key` is the key of `precast` among the crate's dependencies.
    pub fn new(script: &Script, runtime_key: &str) -> Self {
        // Cargo names the folder around `OUT_DIR` for the package's source and settings, and not
        // for the workspace's place. So it tells apart even two forks with one name and version.
        let unit = script.out_dir.parent().and_then(|dir| dir.file_name());
        let mut hasher = DefaultHasher::new();
        (&script.name, &script.version, unit).hash(&mut hasher);
        let name = script
            .name
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Self {
            symbol_prefix: format!("precast_{name}_{:016x}_", hasher.finish()),
            runtime_name: runtime_key.replace('-', "_"),
        }
    }

    /// That of `precast-algorithms` in the device build of a crate that depends on it, where its symbols are not used.
    pub fn of_algorithms() -> Self {
        Self {
            symbol_prefix: "precast_algorithms_as_a_dependency_".into(),
            runtime_name: RUNTIME_PACKAGE.into(),
        }
    }

    pub fn variables(&self, stage: Stage) -> impl Iterator<Item = (&str, &str)> {
        let always = [
            (env::STAGE, stage.name()),
            (env::SYMBOL_PREFIX, &self.symbol_prefix),
            (env::RUNTIME_NAME, &self.runtime_name),
            (env::BUILD_VERSION, env::VERSION),
        ];
        let no_manifest = (stage != Stage::Host).then_some((MANIFEST, ""));
        always.into_iter().chain(no_manifest)
    }
}
