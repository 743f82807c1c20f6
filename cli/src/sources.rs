//! Finds the source lines that locations name.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package};
use precast_abi::manifest::Location;

/// The sources as one kernel crate names them.
pub struct Sources<'a> {
    kernel_crate: &'a Package,
    metadata: &'a Metadata,
    /// A file that can't be read has no lines.
    files: RefCell<HashMap<PathBuf, Vec<String>>>,
}

pub struct SourceLine {
    /// `file:line`, relative to the current folder if it lies within.
    pub position: String,
    /// Empty if the file was not found.
    pub text: String,
}

impl<'a> Sources<'a> {
    pub fn new(kernel_crate: &'a Package, metadata: &'a Metadata) -> Self {
        Self {
            kernel_crate,
            metadata,
            files: RefCell::default(),
        }
    }

    pub fn line(&self, Location { file, line }: &Location) -> SourceLine {
        let path = self.find(Path::new(file));
        let text = path.as_ref().and_then(|path| self.text(path, *line));
        let path = path.unwrap_or_else(|| file.into());
        let here = std::env::current_dir().unwrap_or_default();
        let shown = path.strip_prefix(here).unwrap_or(&path).display();
        SourceLine {
            position: format!("{shown}:{line}"),
            text: text.unwrap_or_default(),
        }
    }

    /// A name is absolute, or relative to the kernel crate, or starts with a dependency's name.
    fn find(&self, name: &Path) -> Option<PathBuf> {
        let within = |package: &Package, rest: &Path| {
            package.manifest_path.as_std_path().with_file_name(rest)
        };
        let own = within(self.kernel_crate, name);
        if own.is_file() {
            return Some(own);
        }
        let packages = self.metadata.packages.iter();
        let mut found = packages
            .filter_map(|p| Some(within(p, name.strip_prefix(p.name.as_str()).ok()?)))
            .filter(|path| path.is_file());
        // With two versions of the dependency, no text is better than the wrong one.
        found.next().filter(|_| found.next().is_none())
    }

    fn text(&self, path: &Path, line: u32) -> Option<String> {
        let mut files = self.files.borrow_mut();
        let lines = files.entry(path.into()).or_insert_with(|| {
            let text = fs::read_to_string(path).unwrap_or_default();
            text.lines().map(|line| line.trim().into()).collect()
        });
        lines.get(line.checked_sub(1)? as usize).cloned()
    }
}
