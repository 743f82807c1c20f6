//! Parses a format string, in the syntax of `std::fmt`.
//!
//! Std's own macro checks the same string and explains mistakes, so errors here are brief.

pub enum Piece {
    Text(String),
    Field(Field),
}

/// An argument of the macro, or a variable to capture.
#[derive(Clone)]
pub enum Source {
    Position(usize),
    Name(String),
}

pub enum Count {
    Literal(usize),
    From(Source),
}

pub struct Field {
    pub value: Source,
    pub fill: char,
    /// This and `style` name variants of the runtime's enums.
    pub align: &'static str,
    pub style: &'static str,
    pub plus: bool,
    pub alternate: bool,
    pub zeros: bool,
    pub width: Option<Count>,
    pub precision: Option<Count>,
}

const ALIGNMENTS: [(&str, &str); 3] = [("<", "Left"), ("^", "Center"), (">", "Right")];

const STYLES: [(&str, &str); 9] = [
    ("?", "Debug"),
    ("x?", "DebugLowerHex"),
    ("X?", "DebugUpperHex"),
    ("x", "LowerHex"),
    ("X", "UpperHex"),
    ("o", "Octal"),
    ("b", "Binary"),
    ("e", "LowerExp"),
    ("E", "UpperExp"),
];

pub fn parse(template: &str) -> Result<Vec<Piece>, &'static str> {
    let mut parser = Parser {
        rest: template,
        next_position: 0,
    };
    let mut pieces = Vec::new();
    while !parser.rest.is_empty() {
        let text = parser.text();
        pieces.push(match text.is_empty() {
            true => Piece::Field(parser.field()?),
            false => Piece::Text(text),
        });
    }
    Ok(pieces)
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    rest: &'a str,
    /// The argument that the next `{}` takes.
    next_position: usize,
}

impl<'a> Parser<'a> {
    /// Reads up to the next brace that is not doubled.
    fn text(&mut self) -> String {
        let mut text = String::new();
        loop {
            text += self.take_while(|c| c != '{' && c != '}');
            match self.one_of(&[("{{", "{"), ("}}", "}")]) {
                Some(brace) => text += brace,
                None => return text,
            }
        }
    }

    fn field(&mut self) -> Result<Field, &'static str> {
        const INVALID: &str = "invalid format string";
        if !self.eat("{") {
            return Err(INVALID);
        }
        self.take_while(char::is_whitespace);
        let value = self.source();
        self.take_while(char::is_whitespace);
        let (fill, align) = match self.eat(":") {
            true => self.alignment(),
            false => (' ', None),
        };
        let plus = self.one_of(&[("+", true), ("-", false)]) == Some(true);
        let alternate = self.eat("#");
        let zeros = !self.rest.starts_with("0$") && self.eat("0");
        let width = self.count();
        let precision = if self.eat(".*") {
            Some(Count::From(self.next_argument()))
        } else {
            self.eat(".").then(|| self.count()).flatten()
        };
        if self.eat("p") {
            return Err("a kernel can't print addresses");
        }
        let style = self.one_of(&STYLES).unwrap_or("Display");
        self.take_while(char::is_whitespace);
        let field = Field {
            value: value.unwrap_or_else(|| self.next_argument()),
            fill,
            align: align.unwrap_or("Unspecified"),
            style,
            plus,
            alternate,
            zeros,
            width,
            precision,
        };
        self.eat("}").then_some(field).ok_or(INVALID)
    }

    fn alignment(&mut self) -> (char, Option<&'static str>) {
        let mut characters = self.rest.chars();
        let mut fill = ' ';
        if let Some(first) = characters.next()
            && characters.as_str().starts_with(['<', '^', '>'])
        {
            (fill, self.rest) = (first, characters.as_str());
        }
        (fill, self.one_of(&ALIGNMENTS))
    }

    fn count(&mut self) -> Option<Count> {
        let before = *self;
        match self.source()? {
            source if self.eat("$") => Some(Count::From(source)),
            Source::Position(number) => Some(Count::Literal(number)),
            // It was a style, such as `x`.
            Source::Name(_) => {
                *self = before;
                None
            }
        }
    }

    fn source(&mut self) -> Option<Source> {
        match self.take_while(|c| c.is_ascii_digit()) {
            "" => match self.take_while(|c| c.is_alphanumeric() || c == '_') {
                "" => None,
                name => Some(Source::Name(name.into())),
            },
            digits => digits.parse().ok().map(Source::Position),
        }
    }

    fn next_argument(&mut self) -> Source {
        self.next_position += 1;
        Source::Position(self.next_position - 1)
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let found = choices.iter().find(|(prefix, _)| self.eat(prefix));
        found.map(|&(_, meaning)| meaning)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(end);
        taken
    }
}
