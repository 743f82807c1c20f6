//! What a crate's active features ask of its dependencies.
//!
//! The generated package has no features of its own. If it had, Cargo would resolve the optional
//! dependencies that are off, which the outer build has neither locked nor downloaded.

use crate::outer::manifest::Dependency;
use std::collections::{BTreeMap, BTreeSet};
use toml::Value;

#[derive(Default)]
pub struct Demands<'a> {
    enabled: BTreeSet<&'a str>,
    features: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Demands<'a> {
    /// `active` has every feature that is on, also those that others imply.
    pub fn new(table: &'a BTreeMap<String, Vec<String>>, active: &'a BTreeSet<String>) -> Self {
        let mut demands = Self::default();
        for feature in active {
            match table.get(feature) {
                Some(entries) => entries.iter().for_each(|entry| demands.add(entry)),
                // The implicit feature of an optional dependency.
                None => demands.enabled.extend([feature.as_str()]),
            }
        }
        demands
    }

    fn add(&mut self, entry: &'a str) {
        if let Some(key) = entry.strip_prefix("dep:") {
            self.enabled.insert(key);
        } else if let Some((key, feature)) = entry.split_once("?/") {
            self.features.entry(key).or_default().push(feature);
        } else if let Some((key, feature)) = entry.split_once('/') {
            self.enabled.insert(key);
            self.features.entry(key).or_default().push(feature);
        }
    }

    /// The dependency as a required one with all its features, or `None` if it is off.
    pub fn apply(&self, key: &str, dependency: &Dependency) -> Option<Dependency> {
        if dependency.flag("optional") && !self.enabled.contains(key) {
            return None;
        }
        let mut settings = dependency.0.clone();
        settings.remove("optional");
        let features = settings.entry("features").or_insert(Value::Array(vec![]));
        let demanded = self.features.get(key).into_iter().flatten();
        features.as_array_mut()?.extend(demanded.map(|&f| f.into()));
        Some(Dependency(settings))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outer::manifest::Manifest;

    /// Each dependency that is on, with its features.
    fn resolve(active: &[&str]) -> Vec<String> {
        let text = r#"
            [dependencies]
            always = { version = "1", features = ["own"] }
            implicit = { version = "1", optional = true }
            named = { version = "1", optional = true }
            [features]
            by-name = ["dep:named"]
            strong = ["named/s"]
            weak = ["named?/w", "always/extra", "for-the-build-script/x"]
        "#;
        let manifest: Manifest = toml::from_str(text).unwrap();
        let active = active.iter().map(|&feature| feature.into()).collect();
        let demands = Demands::new(&manifest.features, &active);
        let describe = |(key, dependency): (&String, _)| {
            let applied = demands.apply(key, dependency)?;
            assert!(!applied.flag("optional"));
            Some(format!("{key} {}", applied.0["features"]).replace('"', ""))
        };
        manifest.all_dependencies().filter_map(describe).collect()
    }

    #[test]
    fn features_enable_dependencies_and_their_features() {
        assert_eq!(resolve(&[]), ["always [own]"]);
        assert_eq!(resolve(&["implicit"]), ["always [own]", "implicit []"]);
        assert_eq!(resolve(&["strong"]), ["always [own]", "named [s]"]);
        assert_eq!(resolve(&["weak"]), ["always [own, extra]"]);
        let both = resolve(&["by-name", "weak"]);
        assert_eq!(both, ["always [own, extra]", "named [w]"]);
    }
}
