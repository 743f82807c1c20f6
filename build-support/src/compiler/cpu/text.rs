//! A module of LLVM's IR while it is text.

use std::collections::BTreeSet;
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
    metadata: Vec<String>,
}

impl<'a> Module<'a> {
    pub fn new(symbol_prefix: &'a str) -> Self {
        Self {
            symbol_prefix,
            definitions: String::new(),
            declarations: BTreeSet::new(),
            metadata: Vec::new(),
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
        let known = self.metadata.iter().position(|known| *known == fields);
        let index = known.unwrap_or(self.metadata.len());
        self.metadata.extend(known.is_none().then_some(fields));
        format!("!{index}")
    }

    pub fn finish(self) -> String {
        let mut text = self.definitions;
        for declaration in self.declarations {
            emit!(text, "{declaration}");
        }
        for (index, fields) in self.metadata.iter().enumerate() {
            emit!(text, "!{index} = !{{{fields}}}");
        }
        text
    }
}
