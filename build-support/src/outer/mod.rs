//! The user's build, which runs the build script: what can be known of it, and what it is told.

pub mod config;
pub mod directives;
pub mod invocation;
pub mod lockfile;
pub mod manifest;
pub mod script;

use crate::error::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs;
use std::path::{Path, PathBuf};

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = fs::read_to_string(path).cannot("read", path)?;
    toml::from_str(&text).cannot("parse", path)
}

pub fn write_toml(path: &Path, value: &impl Serialize) -> Result<()> {
    let text = toml::to_string(value).cannot("generate", path)?;
    fs::write(path, text).cannot("write", path)
}

/// Without links and `..`, in a form that Cargo takes on Windows too. `None` if nothing is there.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok()
}
