//! The types of values, and of the elements of buffers.

use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Bool,
    Usize,
    Isize,
    /// These three have their bits.
    Unsigned(u32),
    Signed(u32),
    Float(u32),
}

impl Type {
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Usize | Self::Isize => 64,
            Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits) => bits,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Signed(_) | Self::Isize)
    }

    pub fn has_atomics(self) -> bool {
        matches!(self, Self::Signed(32 | 64) | Self::Unsigned(32 | 64))
    }

    /// The plainest value, as source.
    pub fn one(self) -> String {
        match self {
            Self::Bool => "true".into(),
            _ => format!("1{self}"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Bool => write!(out, "bool"),
            Self::Usize => write!(out, "usize"),
            Self::Isize => write!(out, "isize"),
            Self::Unsigned(bits) => write!(out, "u{bits}"),
            Self::Signed(bits) => write!(out, "i{bits}"),
            Self::Float(bits) => write!(out, "f{bits}"),
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Element {
    Number(Type),
    Array(Type, usize),
    /// A tuple struct without padding, and its name.
    Struct(String, &'static [Type]),
}

impl Element {
    /// The type of each number in it, and what to append to reach that.
    pub fn fields(&self) -> Vec<(Type, String)> {
        match self {
            Self::Number(ty) => vec![(*ty, String::new())],
            Self::Array(ty, length) => (0..*length).map(|k| (*ty, format!("[{k}]"))).collect(),
            Self::Struct(_, types) => (0..types.len())
                .map(|k| (types[k], format!(".{k}")))
                .collect(),
        }
    }

    /// An expression that makes one of its fields' values.
    pub fn made_of(&self, fields: &[impl AsRef<str>]) -> String {
        let fields = Vec::from_iter(fields.iter().map(AsRef::as_ref)).join(", ");
        match self {
            Self::Number(_) => fields,
            Self::Array(..) => format!("[{fields}]"),
            Self::Struct(name, _) => format!("{name}({fields})"),
        }
    }

    /// The items that its type needs.
    pub fn definition(&self) -> String {
        let Self::Struct(name, types) = self else {
            return String::new();
        };
        let fields = self.made_of(&Vec::from_iter(types.iter().map(Type::to_string)));
        format!(
            "#[derive(Clone, Copy)]\n#[repr(C)]\nstruct {fields};\n\
             unsafe impl bytemuck::Zeroable for {name} {{}}\n\
             unsafe impl bytemuck::Pod for {name} {{}}\n\n"
        )
    }
}

impl Display for Element {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(ty) => write!(out, "{ty}"),
            Self::Array(ty, length) => write!(out, "[{ty}; {length}]"),
            Self::Struct(name, _) => write!(out, "{name}"),
        }
    }
}
