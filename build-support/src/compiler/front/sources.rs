//! Source positions as users know them, free of the paths of the machine that builds.

use std::path::Path;

use crate::compiler::SourcePackage;
use crate::compiler::llvm::Frame;

pub const MATH_PACKAGE: &str = "precast-math";

pub struct Sources<'a> {
    /// The kernel crate comes first.
    packages: &'a [SourcePackage],
}

impl<'a> Sources<'a> {
    pub fn new(packages: &'a [SourcePackage]) -> Self {
        Self { packages }
    }

    /// `(function, file:line:column)` for each frame outside the standard library and Precast.
    pub fn chain(&self, frames: &[Frame]) -> Vec<(String, String)> {
        let describe = |frame: &Frame| {
            let file = self.shorten(&frame.file).filter(|_| frame.line != 0)?;
            let location = format!("{file}:{}:{}", frame.line, frame.column);
            Some((frame.function.clone(), location))
        };
        let mut chain: Vec<_> = frames.iter().filter_map(describe).collect();
        // The macro's wrapper around the kernel helps only where nothing else is known.
        if chain.len() > 1 {
            chain.pop_if(|(function, _)| function.starts_with("__precast_"));
        }
        chain
    }

    /// The innermost position of [`Self::chain`].
    pub fn location(&self, frames: &[Frame]) -> String {
        let innermost = self.chain(frames).into_iter().next();
        innermost.map_or_else(|| "an unknown line".into(), |(_, location)| location)
    }

    /// `None` for a file of the standard library or of Precast.
    pub fn shorten(&self, file: &Path) -> Option<String> {
        let owners = self.packages.iter().enumerate();
        let owners = owners.filter(|(_, package)| file.starts_with(&package.root));
        let Some((index, package)) = owners.max_by_key(|(_, p)| p.root.as_os_str().len()) else {
            let in_toolchain = file.iter().any(|part| part == "rustc" || part == "rustlib");
            let name = file.file_name().filter(|_| !in_toolchain)?;
            return Some(name.to_string_lossy().into_owned());
        };
        let relative = file.strip_prefix(&package.root).ok()?.display();
        match index {
            0 => Some(relative.to_string()),
            _ if package.name == "precast" || package.name == MATH_PACKAGE => None,
            _ => Some(format!("{}/{relative}", package.name)),
        }
    }
}
