//! A module of LLVM's IR while it is text.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

/// Appends a line to a `String`, which cannot fail.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write;
        let _ = writeln!($out, $($format)*);
    }};
}
pub(super) use emit;

/// Bytes between double quotes.
pub fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => drop(write!(text, "\\{byte:02X}")),
        }
    }
    text + "\""
}

/// A reference to a function or variable.
pub fn global(symbol: &str) -> String {
    format!("@{}", quoted(symbol.as_bytes()))
}

pub struct Module<'a> {
    symbol_prefix: &'a str,
    pub definitions: String,
    pub declarations: BTreeSet<String>,
    metadata: HashMap<String, usize>,
}

impl<'a> Module<'a> {
    pub fn new(symbol_prefix: &'a str) -> Self {
        Self {
            symbol_prefix,
            definitions: String::new(),
            declarations: BTreeSet::new(),
            metadata: HashMap::new(),
        }
    }

    pub fn table(&self, index: usize) -> String {
        global(&format!("{}.table.{index}", self.symbol_prefix))
    }

    /// Declares a constant that another object of the crate defines.
    pub fn import(&mut self, name: String) -> String {
        self.declarations
            .insert(format!("{name} = external hidden constant [0 x i8]"));
        name
    }

    /// A reference to the metadata node with these fields.
    pub fn node(&mut self, fields: String) -> String {
        self.metadata(format!("!{{{fields}}}"))
    }

    pub fn metadata(&mut self, definition: String) -> String {
        let next = self.metadata.len();
        format!("!{}", self.metadata.entry(definition).or_insert(next))
    }

    pub fn finish(self) -> String {
        let mut text = self.definitions;
        for declaration in self.declarations {
            emit!(text, "{declaration}");
        }
        let metadata: BTreeSet<_> = self
            .metadata
            .iter()
            .map(|(definition, index)| (index, definition))
            .collect();
        for (index, definition) in metadata {
            emit!(text, "!{index} = {definition}");
        }
        text
    }
}
