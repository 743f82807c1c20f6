//! Cargo's configuration, as far as it decides which workspace and lock file are built.

use super::read_toml;
use std::env;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

pub struct Config {
    /// The strongest comes first.
    layers: Vec<Layer>,
    current_dir: PathBuf,
}

struct Layer {
    table: Table,
    file: Option<PathBuf>,
    /// Whether it comes from `--config`, and so overrides the variables.
    is_argument: bool,
}

impl Config {
    /// `args` are the values of `--config`. Cargo has accepted all of this, so nothing is reported.
    pub fn new<'a>(current_dir: &Path, args: impl Iterator<Item = &'a str>) -> Self {
        let in_file = |path: PathBuf, is_argument| {
            let table = read_toml(&path).ok()?;
            let file = Some(path);
            Some(Layer {
                table,
                file,
                is_argument,
            })
        };
        let given = args.filter_map(|arg| {
            in_file(current_dir.join(arg), true).or_else(|| {
                let table = toml::from_str(arg).ok()?;
                Some(Layer {
                    table,
                    file: None,
                    is_argument: true,
                })
            })
        });
        let mut layers = Vec::from_iter(given);
        layers.reverse();
        let home = env::var_os("CARGO_HOME").map(|home| current_dir.join(home));
        let folders = current_dir.ancestors().map(|folder| folder.join(".cargo"));
        layers.extend(folders.chain(home).filter_map(|folder| {
            let mut files = ["config", "config.toml"].into_iter();
            files.find_map(|name| in_file(folder.join(name), false))
        }));
        let current_dir = current_dir.to_owned();
        Self {
            layers,
            current_dir,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.layers.iter().filter_map(|layer| layer.file.clone())
    }

    /// A value, and the folder from which it counts if it is a relative path.
    fn get(&self, table: &str, key: &str) -> Option<(Value, &Path)> {
        let found = |is_argument| {
            let mut layers = self.layers.iter().filter(|l| l.is_argument == is_argument);
            layers.find_map(|layer| {
                let base = layer.file.as_ref().and_then(|file| file.ancestors().nth(2));
                let value = layer.table.get(table)?.get(key)?.clone();
                Some((value, base.unwrap_or(&self.current_dir)))
            })
        };
        let name = format!("CARGO_{table}_{key}")
            .to_uppercase()
            .replace('-', "_");
        let variable = || Some((env::var(name).ok()?.into(), &*self.current_dir));
        found(true).or_else(variable).or_else(|| found(false))
    }

    pub fn alias(&self, name: &str) -> Option<Vec<String>> {
        match self.get("alias", name)?.0 {
            Value::String(words) => Some(words.split_whitespace().map(Into::into).collect()),
            list => list.try_into().ok(),
        }
    }

    /// The registry or repository whose package of this name is patched.
    pub fn patched_source(&self, package: &str) -> Option<String> {
        let patches = self
            .layers
            .iter()
            .filter_map(|layer| layer.table.get("patch")?.as_table());
        let found = patches
            .flatten()
            .find(|(_, table)| table.get(package).is_some());
        found.map(|(source, _)| source.clone())
    }

    pub fn lockfile_path(&self) -> Option<PathBuf> {
        let (path, base) = self.get("resolver", "lockfile-path")?;
        Some(base.join(path.as_str()?))
    }
}
