//! What the code at some point of a kernel may use and do.

use super::Generator;
use crate::types::Type;

/// The items that are sure to agree on a value, or on the path to a statement.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    #[default]
    Group,
    SubGroup,
    Item,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Plain,
    Mutable,
    /// A `usize` that is small enough to index with.
    Index,
    /// The same, and it counts a loop's rounds.
    Counter,
    /// A mutable array of this length.
    Array(usize),
}

#[derive(Clone)]
pub struct Variable {
    /// A field, such as `v1.0`, is a variable of its own.
    pub name: String,
    pub ty: Type,
    pub level: Level,
    pub usage: Use,
}

/// A loop or block that can be left.
#[derive(Clone)]
pub struct Label {
    pub name: String,
    /// The items that have to leave it together.
    pub level: Level,
    pub can_continue: bool,
}

/// How items share the local memory between two barriers.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sharing {
    /// Each reads and writes its own cell.
    #[default]
    Own,
    /// They read any cell.
    Reading,
    /// They update any cell with this atomic method.
    Updating(&'static str),
}

#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub labels: Vec<Label>,
    /// The items that get here together.
    pub control: Level,
    pub sharing: Sharing,
    /// How many loops lie around it.
    pub loops: u32,
}

impl Generator {
    /// Forgets afterwards what `inner` has changed in the scope.
    pub fn nested<T>(&mut self, control: Level, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        self.scope.control = control.max(outer.control);
        let result = inner(self);
        self.scope = outer;
        result
    }

    pub fn declare_as(&mut self, name: &str, ty: Type, level: Level, usage: Use) {
        let name = name.into();
        self.scope.variables.push(Variable {
            name,
            ty,
            level,
            usage,
        });
    }

    pub fn declare(&mut self, ty: Type, level: Level, usage: Use) -> String {
        let name = self.fresh_name();
        self.declare_as(&name, ty, level, usage);
        name
    }

    pub fn variable(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let fitting = self
            .scope
            .variables
            .iter()
            .filter(|variable| fits(variable));
        self.any_of(Vec::from_iter(fitting.cloned()))
    }

    /// The level of a new variable or condition.
    pub fn level(&mut self) -> Level {
        let (group, sub_group) = if self.cooperates { (5, 2) } else { (3, 0) };
        self.weighted(&[
            (group, Level::Group),
            (sub_group, Level::SubGroup),
            (7, Level::Item),
        ])
    }
}
