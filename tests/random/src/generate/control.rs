//! Branches, loops and exits.

use super::scope::{Label, Level, Use, Variable};
use super::template::Want;
use super::{Generator, Table};
use crate::tree::{Kind, Node};
use crate::types::Type;

const DEEPEST_LOOPS: u32 = 3;

/// The heads of loops that count with `@` from `#`. `~` is the label.
const FOR_LOOPS: &Table<&str> = &[
    (10, "~: for @ in #..# + $count as $T $_"),
    (3, "~: for @ in #..=# + $count as $T $_"),
    (3, "~: for @ in (#..# + $count as $T).rev() $_"),
    (1, "~: for @ in (#..=# + $count as $T).rev() $_"),
    (3, "~: for @ in (#..# + 2 * $count as $T).step_by($c) $_"),
    (1, "~: for @ in (#..# + $count as $T).step_by(n + 1) $_"),
    (1, "~: for @ in (#..# + $count as $T).skip($c).rev() $_"),
    (1, "~: for @ in (#..).step_by($c).take($count) $_"),
    (
        2,
        "~: for @ in #..($index as $T).min(#.saturating_add(9)) $_",
    ),
    (
        1,
        "~: for @ in #.saturating_sub($c)..=#.saturating_add(1).min($len as $T) $_",
    ),
];

/// The same for loops that step at their end, so that they cannot be continued. `^` is a spare name.
const WHILE_LOOPS: &Table<&str> = &[
    (
        3,
        "let (mut @, ^) = (0 as $T, $count as $T);\n~: while @ <= ^ {\n$_\n@ += $c;\n}",
    ),
    (
        2,
        "let (mut @, ^) = ($count as $T, (n % 3 + 1) as $T);\n~: while @ >= ^ {\n$_\n@ -= 1;\n}",
    ),
    (
        4,
        "let (mut @, ^) = (#, # + $count as $T);\n~: while @ < ^ {\n$_\n@ += 1;\n}",
    ),
    (
        2,
        "let (mut @, ^) = (#, # + $count as $T);\n~: while @ != ^ {\n$_\n@ += 1;\n}",
    ),
    (
        2,
        "let (mut @, ^) = (#, (# + 3 * $count as $T).min($T::MAX / 4));\n~: while @ <= ^ {\n$_\n@ += $c;\n}",
    ),
    (
        1,
        "let (mut @, ^) = (#, (# + 5 * $count as $T).min($T::MAX / 4));\n~: while @ < ^ {\n$_\n@ += n as $T + 3;\n}",
    ),
    (
        2,
        "let mut @ = # + $count as $T;\n~: while @ > # {\n@ -= 1;\n$_\n}",
    ),
    (
        1,
        "let (mut @, ^) = (#, # + $count as $T);\n~: loop {\n$_\nif @ == ^ { break; }\n@ += 1;\n}",
    ),
    (
        1,
        "let mut @ = (# as u8 & 63) as $T;\n~: while @ > 0 {\n$_\n@ /= 2;\n}",
    ),
    (
        1,
        "let mut @ = 1 as $T;\n~: while @ <= (# as u8 & 31) as $T {\n$_\n@ *= 2;\n}",
    ),
];

/// A loop whose counter is a position has its type. These are the others.
const COUNTERS: &[Type] = &[
    Type::Unsigned(32),
    Type::Signed(32),
    Type::Signed(32),
    Type::Unsigned(8),
    Type::Isize,
];

impl Generator {
    fn condition_at(&mut self, level: Level) -> Node {
        self.value(self.want(Type::Bool).at_level(level))
    }

    fn block_at(&mut self, level: Level) -> Node {
        self.nested(level, |this| this.block(&[]))
    }

    pub fn branch(&mut self) -> Option<Node> {
        let level = self.level();
        let mut children = vec![self.condition_at(level), self.block_at(level)];
        if self.chance(55) {
            return Some(Node::statement("if $ $", children));
        }
        children.push(self.block_at(level));
        Some(Node::statement("if $ $ else $", children))
    }

    pub fn switch(&mut self) -> Option<Node> {
        let level = self.level();
        let arms = [(); 3].map(|()| self.block_at(level));
        let template = "match $int & 7 {\n0 => $_\n2 | 3 | 6 => $_\n5 => {}\n_ => $_\n}";
        Some(self.statement_from(template, self.want(Type::Bool).at_level(level), arms))
    }

    /// The label and body of a loop whose rounds the items of `level` agree on.
    pub fn loop_body(
        &mut self,
        level: Level,
        can_continue: bool,
        own: &[Variable],
    ) -> (String, Node) {
        let name = format!("'{}", self.fresh_name());
        // Where they need not stay together, any item may leave early.
        let level = if self.cooperates && self.chance(75) {
            level
        } else {
            Level::Item
        };
        let body = self.nested(level, |this| {
            let (name, level) = (name.clone(), this.scope.control);
            this.scope.labels.push(Label {
                name,
                level,
                can_continue,
            });
            this.scope.loops += 1;
            this.block(own)
        });
        (name, body)
    }

    pub fn may_loop(&self) -> bool {
        self.scope.loops < DEEPEST_LOOPS
    }

    pub fn counted_loop(&mut self) -> Option<Node> {
        self.may_loop().then_some(())?;
        let level = self.one_of(&[
            Level::Group,
            Level::Group,
            Level::Item,
            Level::Item,
            Level::SubGroup,
        ]);
        let level = if self.cooperates || level == Level::Group {
            level
        } else {
            Level::Item
        };
        let ty = if self.chance(65) {
            Type::Usize
        } else {
            self.one_of(COUNTERS)
        };
        let (is_for, length) = (self.chance(55), self.some_length());
        let template = self.favourite(if is_for { FOR_LOOPS } else { WHILE_LOOPS });
        let [first, counter, spare] = [(); 3].map(|()| self.fresh_name());
        let start = self.one_of(&[
            "0 as $T",
            "0 as $T",
            "$c as $T",
            "$index as $T",
            "$index as $T",
        ]);
        let template = format!("let {first} = {start};\n{template}").replace('#', &first);

        let name = if ty == Type::Usize {
            counter.clone()
        } else {
            format!("({counter} as usize)")
        };
        let own = Variable {
            name,
            ty: Type::Usize,
            level,
            usage: Use::Counter,
        };
        let (label, body) = self.loop_body(level, is_for, &[own]);
        let template = template
            .replace('@', &counter)
            .replace('^', &spare)
            .replace('~', &label);
        let want = Want {
            level,
            length: &length,
            ..self.want(ty)
        };
        Some(self.statement_from(&template, want, [body]))
    }

    /// A loop that a condition ends, or else its fuel.
    pub fn open_loop(&mut self) -> Option<Node> {
        self.may_loop().then_some(())?;
        let (level, fuel) = (self.level(), self.fresh_name());
        let own = Variable {
            name: fuel.clone(),
            ty: Type::Usize,
            level,
            usage: Use::Counter,
        };
        let condition = self.nested(level, |this| {
            this.scope.variables.push(own.clone());
            this.condition_at(level)
        });
        let is_at_top = self.chance(60);
        let (label, body) = self.loop_body(level, true, &[own]);
        let start = format!("let mut {fuel} = 0usize;\n{label}: while {fuel} < 7");
        Some(match is_at_top {
            true => Node::statement(
                format!("{start} && $ {{\n{fuel} += 1;\n$\n}}"),
                [condition, body],
            ),
            false => Node::statement(
                format!("{start} {{\n{fuel} += 1;\n$\nif $ {{ break; }}\n}}"),
                [body, condition],
            ),
        })
    }

    /// A loop that does nothing but count, until one of its counters meets its bound.
    pub fn counting_loop(&mut self) -> Option<Node> {
        self.work += 10 * 4usize.pow(self.scope.loops);
        let (mut before, mut steps, mut result) = (String::new(), Vec::new(), String::from("x"));
        for way in 0..self.rng.usize(1..4) {
            let [counter, bound, last] = [(); 3].map(|()| self.fresh_name());
            // The first way out is sure to open.
            let (start, end, test, step) = match way {
                0 => self.one_of(&[
                    ("$index", "$count", ">=", "+= 1"),
                    ("$count", "0", "==", "-= 1"),
                ]),
                _ => (
                    "$index",
                    self.one_of(&["$index", "$count", "a"]),
                    self.one_of(&["==", "==", ">="]),
                    self.one_of(&["+= 1", "+= 1", "-= 1", "+= $c", "-= 2"]),
                ),
            };
            before += &format!("let (mut {counter}, {bound}, mut {last}) = ({start}, {end}, n);\n");
            steps.push(format!("if {counter} {test} {bound} {{ break {way}; }}\n"));
            steps.push(format!("{last} = {counter};\n{counter} {step};\n"));
            result = format!(
                "({result}) * 7 + {}",
                self.one_of(&[&counter, &counter, &last])
            );
        }
        self.rng.shuffle(&mut steps[1..]);
        let steps = steps.concat();
        let template =
            format!("{before}sum += {{ let x: usize = loop {{\n{steps}}}; {result} }} as $T;");
        Some(self.statement_from(&template, self.want(self.usual), []))
    }

    pub fn labelled_block(&mut self) -> Option<Node> {
        let (name, level) = (format!("'{}", self.fresh_name()), self.level());
        let body = self.nested(level, |this| {
            let (name, level) = (name.clone(), this.scope.control);
            this.scope.labels.push(Label {
                name,
                level,
                can_continue: false,
            });
            let mut body = this.block(&[]);
            let place = this.rng.usize(..body.children.len());
            body.children.splice(place..place, this.conditional_exit());
            body
        });
        Some(Node::statement(format!("{name}: $"), [body]))
    }

    pub fn conditional_exit(&mut self) -> Option<Node> {
        let (control, strays) = (
            self.scope.control,
            self.kernel.may_diverge && self.chance(30),
        );
        let labels = self
            .scope
            .labels
            .iter()
            .filter(|label| strays || label.level >= control);
        let label = self
            .any_of(Vec::from_iter(labels.cloned()))
            .filter(|_| self.chance(80));
        let most = label
            .as_ref()
            .filter(|_| !strays)
            .map_or(Level::Item, |label| label.level);
        let level = self.level().min(most);
        let condition = self.condition_at(level);
        let mut block = if self.chance(30) {
            self.block_at(level)
        } else {
            Node::block([])
        };
        let exit = match label {
            Some(label) if label.can_continue && self.chance(40) => {
                format!("continue {};", label.name)
            }
            Some(label) => format!("break {};", label.name),
            None => {
                if self.chance(40) {
                    block.children.push(self.store_sum());
                }
                "return;".into()
            }
        };
        block.children.push(Node::new(Kind::Statement, exit, []));
        Some(Node::statement("if $ $", [condition, block]))
    }
}
