//! The lines that a build script prints for Cargo.

use crate::error::{Error, Result, utf8};
use crate::options::Cfg;
use std::path::Path;

pub fn watch_file(path: &Path) -> Result<()> {
    print("rerun-if-changed", utf8(path)?)
}

pub fn watch_variable(name: &str) -> Result<()> {
    print("rerun-if-env-changed", name)
}

pub fn set_variable(name: &str, value: &str) -> Result<()> {
    if name.is_empty() || name.contains('=') {
        let message = format!("{name:?} is not a name for an environment variable");
        return Err(Error::new(message));
    }
    print("rustc-env", &format!("{name}={value}"))
}

pub fn declare_cfg(cfg: &Cfg) -> Result<()> {
    let name = &cfg.name;
    let is_identifier = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !is_identifier {
        return Err(Error::new(format!(
            "the cfg {name:?} is not an identifier; `Build::cfg_value` sets one with a value"
        )));
    }
    print("rustc-check-cfg", &cfg.declaration())
}

pub fn set_cfg(cfg: &Cfg) -> Result<()> {
    print("rustc-cfg", &cfg.spec())
}

/// Makes Cargo show the error and fail the build.
pub fn report(error: &Error) {
    for line in error.to_string().lines() {
        println!("cargo::error={line}");
    }
}

fn print(directive: &str, value: &str) -> Result<()> {
    // Cargo would read a second directive after a line break, and it trims each line.
    if value.contains(['\n', '\0']) || value.ends_with(char::is_whitespace) {
        return Err(Error::new(format!(
            "cannot pass {value:?} to Cargo: it has a line break or a NUL, or ends in white space"
        )));
    }
    println!("cargo::{directive}={value}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_cargo_would_misread_is_refused() {
        for (name, value, cause) in [
            ("A", "1\ncargo::rustc-cfg=b", "line break"),
            ("A", "1 ", "white space"),
            ("A=B", "1", "not a name"),
            ("", "1", "not a name"),
        ] {
            let message = set_variable(name, value).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_cfg_is_an_identifier() {
        for name in ["", "3d", "mode=\"fast\"", "a, b"] {
            let (name, value) = (name.into(), None);
            let error = declare_cfg(&Cfg { name, value }).unwrap_err();
            assert!(error.to_string().contains("not an identifier"));
        }
    }
}
