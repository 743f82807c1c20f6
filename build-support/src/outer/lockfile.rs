//! `Cargo.lock`.

use super::read_toml;
use crate::error::Result;
use serde::{Deserialize, Serialize};
use std::path::Path;
use toml::Table;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Lockfile {
    #[serde(default, rename = "package")]
    packages: Vec<Locked>,
    #[serde(flatten)]
    rest: Table,
}

#[derive(Clone, Deserialize, Serialize)]
struct Locked {
    name: String,
    version: String,
    /// `None` for a package from a path.
    source: Option<String>,
    checksum: Option<String>,
    /// Each is `name`, followed by ` version` and ` (source)` where it takes them to be unique.
    #[serde(default)]
    dependencies: Vec<String>,
    #[serde(flatten)]
    rest: Table,
}

impl Locked {
    fn is(&self, name: &str, version: &str) -> bool {
        self.name == name && self.version == version
    }

    fn is_named_by(&self, dependency: &str) -> bool {
        let mut words = dependency.split(' ');
        words.next() == Some(&self.name) && words.next().is_none_or(|word| word == self.version)
    }
}

impl Lockfile {
    pub const NAME: &str = "Cargo.lock";

    pub fn read(path: &Path) -> Result<Self> {
        read_toml(path)
    }

    pub fn has(&self, name: &str, version: &str) -> bool {
        self.packages.iter().any(|locked| locked.is(name, version))
    }

    /// The git repository or registry of a package, unless it has none or several.
    pub fn source_of(&self, name: &str, version: &str) -> Option<&str> {
        self.packages[self.only(name, version)?].source.as_deref()
    }

    /// Turns a package into one from a path, which keeps the versions of its dependencies.
    pub fn make_local(&mut self, name: &str, version: &str) {
        if let Some(index) = self.only(name, version) {
            self.packages[index].source = None;
            self.packages[index].checksum = None;
        }
    }

    /// Lets Cargo choose these packages anew.
    pub fn unlock(&mut self, name: &str) {
        self.packages.retain(|locked| locked.name != name);
    }

    fn only(&self, name: &str, version: &str) -> Option<usize> {
        let mut found = (0..self.packages.len()).filter(|&i| self.packages[i].is(name, version));
        found.next().filter(|_| found.next().is_none())
    }

    /// The name and version of every package, each before those that it depends on.
    pub fn dependents_first(&self) -> Vec<(&str, &str)> {
        let mut seen = vec![false; self.packages.len()];
        let mut order = Vec::new();
        for index in 0..self.packages.len() {
            self.visit(index, &mut seen, &mut order);
        }
        order.reverse();
        order
    }

    fn visit<'a>(&'a self, index: usize, seen: &mut [bool], order: &mut Vec<(&'a str, &'a str)>) {
        if std::mem::replace(&mut seen[index], true) {
            return;
        }
        let package = &self.packages[index];
        for (other, locked) in self.packages.iter().enumerate() {
            if package.dependencies.iter().any(|d| locked.is_named_by(d)) {
                self.visit(other, seen, order);
            }
        }
        order.push((&package.name, &package.version));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lockfile() -> Lockfile {
        let text = r#"
            version = 4
            package = [
                { name = "a", version = "1.0.0", source = "git+file:///a#1" },
                { name = "a", version = "2.0.0", dependencies = ["m"] },
                { name = "k", version = "1.0.0", dependencies = ["a 2.0.0", "m"] },
                { name = "m", version = "1.0.0", dependencies = ["a 1.0.0"] },
            ]
        "#;
        toml::from_str(text).unwrap()
    }

    #[test]
    fn dependents_come_first() {
        let expected = [
            ("k", "1.0.0"),
            ("a", "2.0.0"),
            ("m", "1.0.0"),
            ("a", "1.0.0"),
        ];
        assert_eq!(lockfile().dependents_first(), expected);
    }

    #[test]
    fn a_local_package_has_no_source() {
        let mut lockfile = lockfile();
        assert_eq!(lockfile.source_of("a", "1.0.0"), Some("git+file:///a#1"));
        lockfile.make_local("a", "1.0.0");
        let text = toml::to_string(&lockfile).unwrap();
        assert!(text.contains("version = 4") && !text.contains("source"));
    }
}
