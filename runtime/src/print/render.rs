//! Turns a message into the text that std would print.
//!
//! Std writes the digits and the brackets. It takes a format's flags only from a literal, so
//! signs, prefixes and padding are added here.

use super::message::{Align, Format, Style, Token};
use precast_abi::Text;
use std::borrow::Cow;
use std::fmt::{self, Debug, Display, LowerExp, UpperExp};

/// Std panics on a larger width or precision.
const MOST_DIGITS: usize = u16::MAX as usize;

pub fn line(mut tokens: impl Iterator<Item = Token>) -> String {
    let mut line = String::new();
    while let Some(token) = tokens.next() {
        match token {
            Token::Text(text) => line += &string(text),
            Token::Field(format) => {
                let value = Value::read(&mut tokens, &format);
                line += &match format.alternate {
                    true => format!("{value:#?}"),
                    false => format!("{value:?}"),
                };
            }
            _ => unreachable!("a value follows its format"),
        }
    }
    line
}

fn string(text: Text) -> Cow<'static, str> {
    String::from_utf8_lossy(text.as_slice())
}

enum Value {
    Formatted(String),
    Array(Vec<Value>),
    Tuple(Vec<Value>),
}

impl Value {
    /// The format applies to each part of an array or tuple.
    fn read(tokens: &mut dyn Iterator<Item = Token>, format: &Format) -> Self {
        let token = tokens.next().expect("a message is whole");
        let mut parts = |count| (0..count).map(|_| Self::read(tokens, format)).collect();
        let is_debug = format.style != Style::Display;
        Self::Formatted(match token {
            Token::Tuple(0) => format.text("()"),
            Token::Tuple(count) => return Self::Tuple(parts(count)),
            Token::Array(count) => return Self::Array(parts(count)),
            Token::Text(text) if is_debug => format!("{:?}", string(text)),
            Token::Char(value) if is_debug => format!("{value:?}"),
            Token::Text(text) => format.text(string(text)),
            Token::Char(value) => format.text(value),
            Token::Bool(value) => format.text(value),
            Token::F32(value) => format.number("", &format.decimal(&value)),
            Token::F64(value) => format.number("", &format.decimal(&value)),
            Token::Integer {
                low,
                high,
                bits,
                signed,
            } => format.integer(u128::from(high) << 64 | u128::from(low), bits, signed),
            Token::Field(_) => unreachable!("a value has no format within it"),
        })
    }
}

impl Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Formatted(text) => formatter.write_str(text),
            Self::Array(parts) => parts.fmt(formatter),
            Self::Tuple(parts) => {
                let mut tuple = formatter.debug_tuple("");
                for part in parts {
                    tuple.field(part);
                }
                tuple.finish()
            }
        }
    }
}

trait Decimal: Display + Debug + LowerExp + UpperExp {}

impl<T: Display + Debug + LowerExp + UpperExp> Decimal for T {}

/// Formats a value with this trait, and with the format's precision if it has one.
macro_rules! precisely {
    ($format:expr, $value:expr, $style:literal) => {
        match $format.has_precision {
            true => format!(
                concat!("{:.*", $style, "}"),
                $format.precision.min(MOST_DIGITS),
                $value
            ),
            false => format!(concat!("{:", $style, "}"), $value),
        }
    };
}

impl Format {
    fn text(&self, text: impl Display) -> String {
        self.pad(&precisely!(self, text, ""), Align::Left)
    }

    fn decimal(&self, value: &dyn Decimal) -> String {
        match self.style {
            Style::Display => precisely!(self, value, ""),
            Style::LowerExp => precisely!(self, value, "e"),
            Style::UpperExp => precisely!(self, value, "E"),
            _ => precisely!(self, value, "?"),
        }
    }

    fn integer(&self, extended: u128, bits: u32, signed: bool) -> String {
        let pattern = extended & (u128::MAX >> (u128::BITS - bits));
        let (prefix, digits) = match self.style {
            Style::LowerHex | Style::DebugLowerHex => ("0x", format!("{pattern:x}")),
            Style::UpperHex | Style::DebugUpperHex => ("0x", format!("{pattern:X}")),
            Style::Octal => ("0o", format!("{pattern:o}")),
            Style::Binary => ("0b", format!("{pattern:b}")),
            _ if signed => ("", self.decimal(&extended.cast_signed())),
            _ => ("", self.decimal(&extended)),
        };
        self.number(if self.alternate { prefix } else { "" }, &digits)
    }

    fn number(&self, prefix: &str, signed_digits: &str) -> String {
        let (sign, digits) = match signed_digits.strip_prefix('-') {
            Some(digits) => ("-", digits),
            None if self.plus && signed_digits != "NaN" => ("+", signed_digits),
            None => ("", signed_digits),
        };
        let zeros = match self.zeros {
            true => self.room(sign.len() + prefix.len() + digits.len()),
            false => 0,
        };
        let text = [sign, prefix, &"0".repeat(zeros), digits].concat();
        self.pad(&text, Align::Right)
    }

    fn pad(&self, text: &str, default: Align) -> String {
        let room = self.room(text.chars().count());
        let before = match (self.align, default) {
            (Align::Left, _) | (Align::Unspecified, Align::Left) => 0,
            (Align::Center, _) => room / 2,
            _ => room,
        };
        let fill = |count| self.fill.to_string().repeat(count);
        fill(before) + text + &fill(room - before)
    }

    fn room(&self, used: usize) -> usize {
        self.width.min(MOST_DIGITS).saturating_sub(used)
    }
}
