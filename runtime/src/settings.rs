//! Environment variables.

use crate::Error;

/// Parses a variable, unless it is unset or empty. An error names the variable.
pub(crate) fn read<T>(
    name: &str,
    parse: impl FnOnce(&str) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty());
    let parsed = value.map(|value| parse(&value.to_string_lossy()));
    let setting = parsed.transpose();
    setting.map_err(|error| error.context(format_args!("bad {name}")))
}
