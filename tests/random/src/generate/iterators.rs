//! Chains of iterators over the inputs.

use super::scope::{Use, Variable};
use super::template::Want;
use super::{Generator, Table};
use crate::kernel::Form;
use crate::tree::{Kind, Node};

/// Each yields at most `$count` references to elements of `@`.
const OVER_SLICES: &Table<&str> = &[
    (4, "@[$index..][..$count].iter()"),
    (2, "@[$index..][..$count].iter().rev()"),
    (2, "@[$index..].iter().step_by($c).take($count)"),
    (1, "@[..$index].iter().rev().take($count)"),
    (1, "@.iter().skip($index).take($count).rev()"),
    (
        2,
        "@[$index..].windows($c + 1).take($count).map(|x| &x[$c])",
    ),
    (1, "@.windows(2).skip($index).take($count).map(|x| &x[1])"),
    (
        2,
        "@.chunks($c).skip($index).take($count).map(|x| &x[x.len() - 1])",
    ),
    (
        1,
        "@.chunks_exact($c + 1).skip($index).take($count).map(|x| &x[$c])",
    ),
    (1, "@.chunks(n + 1).nth($index).unwrap_or(&[]).iter()"),
];

const OVER_VIEWS: &Table<&str> = &[
    (2, "@.iter().take($count)"),
    (4, "@.iter().skip($index).take($count)"),
    (3, "@.iter().skip($index).step_by($c).take($count)"),
    (1, "@.iter().skip($index).step_by(n + 1).take($count)"),
    (1, "@.iter().rev().step_by($c).take($count)"),
];

/// What turns the chain `@` of numbers into another. `#` is a second chain.
const ADAPTERS: &Table<&str> = &[
    (20, "@"),
    (4, "@.zip(#).map(|(x, y)| x * y)"),
    (2, "@.zip(#).skip($c).map(|(x, y)| x - y)"),
    (2, "@.zip(#).step_by($c).map(|(x, y)| x - y)"),
    (1, "@.zip(#).skip($count).step_by(2).map(|(x, y)| x + y)"),
    (
        2,
        "@.zip(($index..a).filter(|_| true)).step_by(n + 1).map(|(x, y)| x + y as $T)",
    ),
    (2, "@.enumerate().map(|(x, y)| x as $T + y)"),
    (1, "@.filter(|&x| x > $c as $T)"),
    (1, "@.take_while(|&x| x != $c as $T)"),
    (1, "@.chain(#)"),
];

const REDUCTIONS: &Table<&str> = &[
    (5, "@.fold(1 as $T, |x, y| x + x + y)"),
    (2, "@.sum::<$T>()"),
    (1, "@.count() as $T"),
    (1, "@.last().unwrap_or($literal)"),
    (1, "@.nth($count).unwrap_or($literal)"),
    (1, "@.position(|x| x < $c as $T).unwrap_or(99) as $T"),
    (1, "u8::from(@.any(|x| x == $c as $T)) as $T"),
];

impl Generator {
    /// A template for an iterator over numbers of the wanted type.
    fn numbers(&mut self) -> String {
        let input = self.input();
        let (_, field) = self.one_of(&input.element.fields());
        let (name, is_slice) = (&input.name, input.form == Form::Slice && self.chance(75));
        let chain = self.favourite(if is_slice { OVER_SLICES } else { OVER_VIEWS });
        let references = match input.rank {
            1 => chain.replace('@', name),
            2 => chain.replace('@', &format!("{name}.row($index)")),
            rank => {
                let outer = "n % 2, ".repeat(rank - 2);
                return format!("(0..$count).map(|x| {name}[[{outer}x, $p]]{field} as $T)");
            }
        };
        format!("{references}.map(|x| (*x){field} as $T)")
    }

    fn chain(&mut self) -> String {
        self.work += 40 * 4usize.pow(self.scope.loops);
        // It is as slow to build as several statements.
        self.statements_left = self.statements_left.saturating_sub(2);
        let adapter = self.favourite(ADAPTERS);
        adapter
            .replace('@', &self.numbers())
            .replace('#', &self.numbers())
    }

    pub fn reduction(&mut self, want: Want) -> Node {
        let template = self.favourite(REDUCTIONS).replace('@', &self.chain());
        self.fill(
            Kind::Value(want.ty),
            &template,
            Want {
                in_index: true,
                ..want
            },
            [],
        )
    }

    pub fn iterate(&mut self) -> Option<Node> {
        self.may_loop().then_some(())?;
        let (name, ty, level) = (self.fresh_name(), self.number(), self.level());
        let own = Variable {
            name: name.clone(),
            ty,
            level,
            usage: Use::Plain,
        };
        let (label, body) = self.loop_body(level, true, &[own]);
        let template = format!("{label}: for {name} in {} $_", self.chain());
        // The iterator outlives the body, so it borrows nothing but inputs.
        let want = Want {
            level,
            in_index: true,
            ..self.want(ty)
        };
        Some(self.statement_from(&template, want, [body]))
    }
}
