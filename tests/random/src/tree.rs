//! A kernel's body, as text with holes. It has just the structure that shrinking needs.

use crate::types::Type;

/// Where a node's text takes its next child.
pub const HOLE: char = '$';

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Any other value of its type may stand in its place.
    Value(Type),
    /// Text that has to stay, such as what bounds a loop. Its children need not.
    Fixed,
    /// It may be left out.
    Statement,
    /// Its children are statements, and it has no text.
    Block,
}

#[derive(Clone)]
pub struct Node {
    /// Its place in the tree as it was generated. See [`Node::numbered`].
    pub id: usize,
    pub kind: Kind,
    pub text: String,
    pub children: Vec<Node>,
}

/// The identifiers, keywords and numbers of some source.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty())
}

impl Node {
    pub fn new(kind: Kind, text: impl Into<String>, children: impl Into<Vec<Node>>) -> Self {
        let (text, children) = (text.into(), children.into());
        Self {
            id: 0,
            kind,
            text,
            children,
        }
    }

    pub fn statement(text: impl Into<String>, children: impl Into<Vec<Node>>) -> Self {
        Self::new(Kind::Statement, text, children)
    }

    pub fn block(statements: impl Into<Vec<Node>>) -> Self {
        Self::new(Kind::Block, "", statements)
    }

    /// Gives each node an id of its own.
    pub fn numbered(mut self, next: &mut usize) -> Self {
        self.id = *next;
        *next += 1;
        self.children = self
            .children
            .into_iter()
            .map(|child| child.numbered(next))
            .collect();
        self
    }

    /// It and all beneath it, parents first.
    pub fn nodes(&self) -> Vec<&Node> {
        let below = self.children.iter().flat_map(Node::nodes);
        std::iter::once(self).chain(below).collect()
    }

    pub fn mentions(&self, name: &str) -> bool {
        words(&self.text).any(|word| word == name)
            || self.children.iter().any(|child| child.mentions(name))
    }

    pub fn source(&self) -> String {
        if self.kind == Kind::Block {
            let statements: Vec<_> = self.children.iter().map(Node::source).collect();
            let lines = statements.iter().flat_map(|statement| statement.lines());
            return format!(
                "{{\n{}}}",
                String::from_iter(lines.map(|line| format!("    {line}\n")))
            );
        }
        let mut pieces = self.text.split(HOLE);
        let mut source = pieces.next().unwrap_or_default().to_owned();
        for (child, after) in self.children.iter().zip(pieces) {
            let inner = child.source();
            if child.kind != Kind::Block && is_compound(&inner) && !is_delimited(&source, after) {
                source += &format!("({inner})");
            } else {
                source += &inner;
            }
            source += after;
        }
        source
    }
}

/// Whether an expression has an operator outside all brackets.
fn is_compound(source: &str) -> bool {
    let mut depth = 0;
    source.starts_with(['-', '!', '*'])
        || source.chars().any(|c| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            depth == 0 && c == ' '
        })
}

/// Whether any expression can stand between these without parentheses.
fn is_delimited(before: &str, after: &str) -> bool {
    let starts = ["(", "[", ", ", " = ", "if ", "{ "];
    let ends = [")", "]", ",", ";", " {", " }"];
    starts.iter().any(|start| before.ends_with(start))
        && (after == " " || ends.iter().any(|end| after.starts_with(end)))
}
