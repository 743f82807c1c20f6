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
pub(in crate::compiler) use emit;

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

pub fn table_symbol(owner: &str, index: usize) -> String {
    format!("{owner}.table.{index}")
}

pub struct Module<'a> {
    symbol_prefix: &'a str,
    pub definitions: String,
    pub declarations: BTreeSet<String>,
    metadata: HashMap<String, usize>,
    sections: usize,
}

impl<'a> Module<'a> {
    pub fn new(symbol_prefix: &'a str) -> Self {
        Self {
            symbol_prefix,
            definitions: String::new(),
            declarations: BTreeSet::new(),
            metadata: HashMap::new(),
            sections: 0,
        }
    }

    /// A table of the kernel or crate that this module is for.
    pub fn table(&self, index: usize) -> String {
        global(&table_symbol(self.symbol_prefix, index))
    }

    /// Gives something of this module a symbol by which the crate's other objects can find it.
    pub fn export(&mut self, symbol: &str, name: &str) {
        emit!(
            self.definitions,
            "{} = hidden alias i8, ptr {name}",
            global(symbol)
        );
    }

    /// Puts a constant in a section of its own, which the linker drops if nothing uses it.
    pub fn new_section(&mut self, kind: &str) -> String {
        self.sections += 1;
        format!(r#"section "{kind}.{}""#, self.sections)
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
