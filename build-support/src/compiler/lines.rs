//! The source lines that a kernel's instructions come from.

use std::path::PathBuf;

use precast_abi::manifest::Location;

use super::ir::Line;

pub struct SourceFile {
    pub path: PathBuf,
    /// Free of the paths of the machine that builds.
    pub name: String,
}

/// The files that a [`Line`] counts in.
#[derive(Default)]
pub struct Lines {
    pub files: Vec<SourceFile>,
}

impl Lines {
    pub fn location(&self, line: Option<Line>) -> Option<Location> {
        line.map(|Line { file, number }| Location {
            file: self.files[file as usize].name.clone(),
            line: number,
        })
    }
}
