//! What the crate's build script tells the macro.

use crate::reconcile::{self, Verdict};
use precast_abi::env::{self, Stage};
use proc_macro2::Span;
use syn::{Error, Ident, Result};

const NO_BUILD_SCRIPT: &str = "\
`#[kernel]` needs a build script, and this crate's build.rs is missing or doesn't call Precast

Add `precast-build = \"0.1\"` to [build-dependencies], and write this in build.rs:

    fn main() {
        precast_build::compile();
    }
";

pub struct Environment {
    /// The name under which the crate knows `precast`.
    pub runtime: Ident,
    pub build: Build,
}

/// A [`Stage`], with the variables that belong to it.
pub enum Build {
    Device { prefix: String },
    Host { prefix: String, layouts: String },
    Unbuilt { reason: String },
}

impl Environment {
    pub fn read(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let error = |message: String| Error::new(Span::call_site(), message);
        let required = |name: &str| {
            variable(name).ok_or_else(|| error(format!("the build script did not set {name}")))
        };

        let stage = variable(env::STAGE).ok_or_else(|| error(NO_BUILD_SCRIPT.into()))?;
        let version = required(env::BUILD_VERSION)?;
        if version != env::VERSION {
            return Err(error(format!(
                "precast is version {}, but precast-build is version {version}; \
                 use the same release of both",
                env::VERSION
            )));
        }
        let host = || -> Result<Build> {
            Ok(Build::Host {
                prefix: required(env::SYMBOL_PREFIX)?,
                layouts: required(env::LAYOUTS)?,
            })
        };
        let known = Stage::ALL.into_iter().find(|known| known.name() == stage);
        let script = variable(env::BUILD_SCRIPT).filter(|_| known != Some(Stage::Device));
        let build = match (script.and_then(|script| reconcile::verdict(&script)), known) {
            (Some(Verdict::Failed { message }), _) => return Err(error(message)),
            (Some(Verdict::Unbuilt { reason }), _) => Build::Unbuilt { reason },
            (Some(Verdict::Built), _) | (None, Some(Stage::Host)) => host()?,
            (None, Some(Stage::Device)) => Build::Device {
                prefix: required(env::SYMBOL_PREFIX)?,
            },
            (None, Some(Stage::Unbuilt)) => Build::Unbuilt {
                reason: required(env::UNBUILT_REASON)?,
            },
            (None, None) => return Err(error(format!("{} is `{stage}`, not a stage", env::STAGE))),
        };
        let name = required(env::RUNTIME_NAME)?;
        let runtime = syn::parse_str(&name)
            .map_err(|_| error(format!("`{name}` can't be the name of the precast crate")))?;
        Ok(Self { runtime, build })
    }

    /// The same name, for a derive. Its crate need have no build script.
    pub fn runtime_name() -> Ident {
        let name = std::env::var(env::RUNTIME_NAME).ok();
        let name = name.and_then(|name| syn::parse_str(&name).ok());
        name.unwrap_or_else(|| Ident::new("precast", Span::call_site()))
    }

    /// What to expand for when [`Self::read`] failed.
    pub fn broken(error: &Error) -> Self {
        Self {
            runtime: Self::runtime_name(),
            build: Build::Unbuilt {
                reason: error.to_string(),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error_with(variables: &[(&str, &str)]) -> String {
        let variable = |name: &str| {
            let found = variables.iter().find(|(key, _)| *key == name);
            found.map(|(_, value)| value.to_string())
        };
        Environment::read(variable).err().unwrap().to_string()
    }

    #[test]
    fn a_missing_build_script_is_explained() {
        assert!(error_with(&[]).contains("precast_build::compile();"));
    }

    #[test]
    fn a_version_mismatch_names_both_versions() {
        let message = error_with(&[(env::STAGE, "host"), (env::BUILD_VERSION, "9.9.9")]);
        assert!(message.contains("9.9.9") && message.contains(env::VERSION));
    }

    #[test]
    fn a_missing_variable_is_named() {
        let message = error_with(&[(env::STAGE, "unbuilt"), (env::BUILD_VERSION, env::VERSION)]);
        assert!(message.contains(env::UNBUILT_REASON));
    }
}
