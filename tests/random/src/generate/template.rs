//! Fills the holes of a template.
//!
//! | Hole | Becomes |
//! | --- | --- |
//! | `$_` | the next of the nodes that are given |
//! | `$same`, `$bool`, `$int`, `$float`, `$number` | a value of the wanted type, or of that kind |
//! | `$index` | a `usize` that is seldom much larger than the range |
//! | `$count` | a `usize` of at most 12 |
//! | `$literal`, `$divisor` | a constant of the wanted type; the second is not 0 or -1 |
//! | `$c`, `$wide`, `$shift` | a bare number: a small one, a row's width, or below the type's bits |
//! | `$p`, `$len`, `$T` | an id or counter, the length of what is indexed, and the wanted type |
//!
//! The holes of the last two rows get the same text throughout a template.

use super::scope::Level;
use super::{Generator, Table};
use crate::tree::{HOLE, Kind, Node};
use crate::types::Type;

/// What a value has to be like.
#[derive(Clone, Copy)]
pub struct Want<'a> {
    pub ty: Type,
    pub level: Level,
    /// How many more operations may lie between it and its leaves.
    pub depth: usize,
    /// The axis that it indexes, counted from the last, and that axis's length as source.
    pub axis: usize,
    pub length: &'a str,
    /// Within an index, only inputs are read, and at plain positions.
    pub in_index: bool,
}

impl Want<'_> {
    pub fn of(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    pub fn at_depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }
}

impl Generator {
    pub fn want(&self, ty: Type) -> Want<'static> {
        Want {
            ty,
            level: Level::Item,
            depth: 2,
            axis: 0,
            length: "(n + 9)",
            in_index: false,
        }
    }

    /// A value from one of the templates.
    pub fn value_from(&mut self, table: &Table<&str>, want: Want) -> Node {
        let template = self.favourite(table);
        self.fill(Kind::Value(want.ty), template, want, [])
    }

    pub fn statement_from(
        &mut self,
        template: &str,
        want: Want,
        given: impl Into<Vec<Node>>,
    ) -> Node {
        self.fill(Kind::Statement, template, want, given)
    }

    pub fn fill(
        &mut self,
        kind: Kind,
        template: &str,
        want: Want,
        given: impl Into<Vec<Node>>,
    ) -> Node {
        self.work += 4usize.pow(self.scope.loops);
        let inner = want.at_depth(want.depth.saturating_sub(1));
        let (position, small) = (
            self.position(want),
            self.one_of(&[1, 1, 2, 2, 3, 3, 4, 5, 7]),
        );
        let wide = self.one_of(&[8, 16, 32, 32, 33, 48, 64, 64, 100, 128]);
        let shift = self.rng.u32(..want.ty.bits());

        let (mut given, mut pieces) = (given.into().into_iter(), template.split(HOLE));
        let mut node = Node::new(kind, pieces.next().unwrap_or_default(), []);
        for piece in pieces {
            let end = piece.find(|c: char| !c.is_ascii_alphabetic() && c != '_');
            let (hole, rest) = piece.split_at(end.unwrap_or(piece.len()));
            node.text += &match hole {
                "c" => small.to_string(),
                "wide" => wide.to_string(),
                "shift" => shift.to_string(),
                "p" => position.clone(),
                "len" => want.length.into(),
                "T" => want.ty.to_string(),
                "divisor" => self.divisor(want.ty),
                _ => {
                    let child = if hole == "_" {
                        given.next()
                    } else {
                        self.child(hole, inner)
                    };
                    node.children.push(
                        child.unwrap_or_else(|| panic!("nothing fits ${hole} in {template}")),
                    );
                    HOLE.into()
                }
            };
            node.text += rest;
        }
        node
    }

    fn child(&mut self, hole: &str, want: Want) -> Option<Node> {
        let ty = match hole {
            "index" => return Some(self.index(want)),
            "count" => return Some(self.count(want)),
            "literal" => return Some(self.literal(want.ty)),
            "same" => want.ty,
            "bool" => Type::Bool,
            "int" => self.number_that(|ty| !ty.is_float()),
            "float" if self.is_exact() => self.float(),
            "float" => self.number_that(Type::is_float),
            "number" => self.number(),
            _ => return None,
        };
        Some(self.value(want.of(ty)))
    }
}
