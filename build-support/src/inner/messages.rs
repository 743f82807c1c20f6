//! The JSON messages of the inner Cargo.

use crate::compiler::SourcePackage;
use crate::error::{Error, Result};
use serde::Deserialize;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Messages {
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<ScriptRun>,
    pub errors: Vec<Diagnostic>,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Line {
    CompilerArtifact(Artifact),
    BuildScriptExecuted(ScriptRun),
    CompilerMessage {
        message: Diagnostic,
    },
    #[serde(other)]
    Other,
}

impl Messages {
    pub fn parse(stdout: &[u8]) -> Result<Self> {
        let mut messages = Self::default();
        // What procedural macros print lands between the messages.
        let lines = stdout.split(|&byte| byte == b'\n');
        for line in lines.filter(|line| line.starts_with(br#"{"reason":"#)) {
            let message = serde_json::from_slice(line)
                .map_err(|cause| Error::new(format!("cannot parse Cargo's message: {cause}")))?;
            match message {
                Line::CompilerArtifact(artifact) => messages.artifacts.push(artifact),
                Line::BuildScriptExecuted(run) => messages.scripts.push(run),
                Line::CompilerMessage { message } if message.level == "error" => {
                    messages.errors.push(message);
                }
                Line::CompilerMessage { .. } | Line::Other => {}
            }
        }
        Ok(messages)
    }
}

/// `KIND+URL#NAME@VERSION`, or `KIND+URL#VERSION` if the URL ends in the name.
#[derive(Deserialize, PartialEq)]
pub struct PackageId(String);

impl PackageId {
    /// Whether the package comes from a path, so that its files can change.
    pub fn is_local(&self) -> bool {
        self.0.starts_with("path+")
    }

    fn name_and_version(&self) -> Option<(&str, &str)> {
        let (url, fragment) = self.0.rsplit_once('#')?;
        let last_segment = url.split('?').next()?.rsplit('/').next()?;
        Some(fragment.split_once('@').unwrap_or((last_segment, fragment)))
    }
}

#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: PackageId,
    pub manifest_path: PathBuf,
    pub filenames: Vec<PathBuf>,
}

pub struct Library {
    pub rlib: PathBuf,
    pub package: SourcePackage,
    pub version: String,
}

impl Artifact {
    pub fn package_root(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    pub fn rlib(&self) -> Option<&PathBuf> {
        let mut files = self.filenames.iter();
        files.find(|file| file.extension().is_some_and(|end| end == "rlib"))
    }

    /// Its rlib, if it has one beneath this folder.
    pub fn library_in(&self, folder: &Path) -> Option<Library> {
        let rlib = self.rlib().filter(|rlib| rlib.starts_with(folder))?;
        let (name, version) = self.package_id.name_and_version()?;
        Some(Library {
            rlib: rlib.clone(),
            package: SourcePackage {
                name: name.into(),
                root: self.package_root().to_owned(),
                shown_as: name.into(),
            },
            version: version.into(),
        })
    }
}

#[derive(Deserialize)]
pub struct ScriptRun {
    pub package_id: PackageId,
    pub out_dir: PathBuf,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    level: String,
    message: String,
    pub rendered: String,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    is_primary: bool,
}

impl Diagnostic {
    /// The message and its place, on one line.
    pub fn summary(&self) -> String {
        let message = self.message.lines().next().unwrap_or_default();
        match self.spans.iter().find(|span| span.is_primary) {
            Some(span) => format!("{message}, at {}:{}", span.file_name, span.line_start),
            None => message.into(),
        }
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
            let id = PackageId(id.into());
            assert_eq!(id.name_and_version(), Some(("shapes", "1.2.0")));
        }
    }
}
