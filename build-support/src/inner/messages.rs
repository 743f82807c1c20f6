//! The JSON messages of the inner Cargo.

use super::wrapper;
use crate::dep_info::DepInfo;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Message, PackageId};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Messages {
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
    pub errors: Vec<CompilerMessage>,
}

impl Messages {
    pub fn parse(stdout: &[u8]) -> Self {
        let mut messages = Self::default();
        // What procedural macros print lands between the messages, and need not be UTF-8.
        for message in Message::parse_stream(stdout).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => messages.artifacts.push(artifact),
                Message::BuildScriptExecuted(run) => messages.scripts.push(run),
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    messages.errors.push(said);
                }
                _ => {}
            }
        }
        messages
    }
}

/// Whether the package comes from a path, so that its files can change.
pub fn is_local(id: &PackageId) -> bool {
    id.repr.starts_with("path+")
}

/// An id is `KIND+URL#NAME@VERSION`, or `KIND+URL#VERSION` if the URL ends in the name.
pub fn name_and_version(id: &PackageId) -> (&str, &str) {
    let (url, fragment) = id.repr.rsplit_once('#').unwrap_or_default();
    let last_segment = url
        .split('?')
        .next()
        .and_then(|path| path.rsplit('/').next());
    fragment
        .split_once('@')
        .unwrap_or((last_segment.unwrap_or_default(), fragment))
}

pub fn package_root(artifact: &Artifact) -> &Path {
    let manifest = artifact.manifest_path.as_std_path();
    manifest.parent().unwrap_or(manifest)
}

pub fn rlib(artifact: &Artifact) -> Option<PathBuf> {
    let mut files = artifact.filenames.iter();
    let named = files
        .clone()
        .find_map(|file| wrapper::rlib_in_place_of(file.as_ref()));
    named.or_else(|| Some(files.find(|file| file.extension() == Some("rlib"))?.into()))
}

/// rustc's own list, which lies beside one of its outputs.
pub fn dep_info(artifact: &Artifact) -> Option<DepInfo> {
    let outputs = artifact
        .filenames
        .iter()
        .map(PathBuf::from)
        .chain(rlib(artifact));
    outputs
        .filter_map(|file| DepInfo::path_for(&file))
        .find_map(|list| DepInfo::read(&list))
}

/// The message and its place, on one line.
pub fn summary(error: &Diagnostic) -> String {
    let message = error.message.lines().next().unwrap_or_default();
    match error.spans.iter().find(|span| span.is_primary) {
        Some(span) => format!("{message}, at {}:{}", span.file_name, span.line_start),
        None => message.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn package_ids_give_name_and_version() {
        for id in [
            "path+file:///work/shapes#1.2.0",
            "path+file:///work/other#shapes@1.2.0",
            "git+file:///repos/shapes?branch=fix/tiles#1.2.0",
        ] {
            let id = PackageId { repr: id.into() };
            assert_eq!(name_and_version(&id), ("shapes", "1.2.0"));
        }
    }
}
