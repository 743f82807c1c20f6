//! Blocks, and the statements that have no control flow.

use super::scope::{Level, Sharing, Use, Variable};
use super::template::Want;
use super::{Generator, Table};
use crate::kernel::list;
use crate::tree::{Kind, Node};
use crate::types::Type;

/// It gives `None` if the scope does not allow its statement.
pub type Maker = fn(&mut Generator) -> Option<Node>;

const STATEMENTS: &Table<Maker> = &[
    (8, Generator::bind_value),
    (3, Generator::bind_index),
    (3, Generator::bind_element),
    (2, Generator::bind_neighbours),
    (4, Generator::bind_array),
    (12, Generator::assign),
    (6, Generator::store),
    (3, Generator::replace),
    (3, Generator::update_atomically),
    (1, Generator::reduce_atomically),
    (12, Generator::branch),
    (2, Generator::switch),
    (12, Generator::counted_loop),
    (4, Generator::open_loop),
    (2, Generator::iterate),
    (2, Generator::labelled_block),
    (8, Generator::conditional_exit),
    (2, Generator::assertion),
    (2, Generator::counting_loop),
    (4, Generator::store_by_ids),
    (2, Generator::copy_element),
    (1, Generator::side_effect),
    (9, Generator::idiom),
    (6, Generator::product),
    (6, Generator::workload),
    (1, Generator::read_either),
    (4, Generator::exchange),
];

const ARRAY_UPDATES: &Table<&str> = &[
    (8, "@[$_] = $same;"),
    (5, "@[$_] += $same;"),
    (2, "{ let x = $_; @.swap(x, 0); }"),
    (1, "{ let x = $_; @[x..].fill($literal); }"),
    (1, "@.reverse();"),
    (1, "@ = @.map(|x| x + x);"),
    (1, "@.copy_within(1.., 0);"),
];

impl Generator {
    /// At least one statement, and at most so many, and then what uses their variables.
    pub fn statements(&mut self, most: usize) -> Vec<Node> {
        let (mut statements, outer) = (Vec::new(), self.scope.variables.len());
        while statements.is_empty() || statements.len() < most && self.statements_left > 0 {
            if self.reduces && self.chance(30) {
                statements.extend(self.combine());
            }
            let has_room = self.statements_left > 0;
            let sharing = self.scope.sharing;
            let maker = match sharing {
                Sharing::Updating(_) if self.chance(50) => Self::update_atomically,
                _ if self.cuts && has_room && self.chance(10) => Self::fold_part,
                _ if !has_room => {
                    self.one_of::<Maker>(&[Self::assign, Self::assign, Self::assign, Self::store])
                }
                _ if self.cooperates && self.chance(60) => Self::cooperate,
                _ => self.favourite(STATEMENTS),
            };
            self.statements_left -= usize::from(has_room);
            match maker(self) {
                Some(statement) => statements.push(statement),
                None => self.statements_left += usize::from(has_room),
            }
        }
        statements.extend(self.use_variables(outer));
        statements
    }

    /// Ends the scope of all variables but the first so many, and adds them to `sum`.
    pub fn use_variables(&mut self, outer: usize) -> Vec<Node> {
        let variables = self.scope.variables.split_off(outer);
        variables
            .iter()
            .map(|variable| self.add_to_sum(variable))
            .collect()
    }

    /// The statements of a branch or a loop. `own` are variables that its head declares.
    pub fn block(&mut self, own: &[Variable]) -> Node {
        self.scope.variables.extend_from_slice(own);
        let most = self.one_of(&[1, 1, 2, 2, 3, 5]);
        let mut statements = self.statements(most);
        for variable in own {
            match variable.usage {
                Use::Plain => statements.push(self.add_to_sum(variable)),
                _ if self.chance(50) => {
                    let place = self.one_of(&[0, statements.len()]);
                    statements.insert(place, self.read_at(&variable.name));
                }
                _ => {}
            }
        }
        Node::block(statements)
    }

    fn add_to_sum(&mut self, variable: &Variable) -> Node {
        let want = self.want(variable.ty);
        let value = match variable.usage {
            Use::Array(length) if self.chance(50) => {
                let index = self.index_below(length, want);
                Node::new(
                    Kind::Value(want.ty),
                    format!("{}[$]", variable.name),
                    [index],
                )
            }
            Use::Array(_) => {
                let text = format!(
                    "{}.into_iter().fold(0 as $T, |x, y| x + x + y)",
                    variable.name
                );
                self.fill(Kind::Value(want.ty), &text, want, [])
            }
            _ => Node::new(Kind::Value(want.ty), &variable.name, []),
        };
        let term = match (variable.ty, self.usual) {
            (from, to) if from == to => "$_",
            (Type::Bool, _) => "$_ as u8 as $T",
            (Type::Float(_), to) if !to.is_float() => "($_ * 64.0) as i32 as $T",
            _ => "$_ as $T",
        };
        let template = if self.usual.is_float() {
            "sum = sum * 0.5 + @;"
        } else {
            "sum = sum * 3 + @;"
        };
        self.statement_from(&template.replace('@', term), self.want(self.usual), [value])
    }

    fn bind_value(&mut self) -> Option<Node> {
        let ty = if self.chance(12) {
            Type::Bool
        } else {
            self.number()
        };
        let (level, depth) = (self.level(), self.one_of(&[1, 2, 2, 3]));
        let value = self.value(self.want(ty).at_level(level).at_depth(depth));
        let name = self.declare(ty, level, Use::Mutable);
        Some(Node::statement(format!("let mut {name} = $;"), [value]))
    }

    fn bind_index(&mut self) -> Option<Node> {
        let (level, length) = (self.level(), self.some_length());
        let index = self.index(Want {
            level,
            length: &length,
            ..self.want(Type::Usize)
        });
        let name = self.declare(Type::Usize, level, Use::Index);
        Some(Node::statement(format!("let {name} = $;"), [index]))
    }

    fn bind_array(&mut self) -> Option<Node> {
        let (ty, length) = (self.number(), self.one_of(&[2, 3, 4, 5, 8, 13, 32]));
        let want = self.want(ty).at_depth(1);
        let value = match self.rng.u8(..3) {
            0 if length < 5 => self.fill(
                Kind::Fixed,
                &format!("[{}]", list(vec!["$same".into(); length])),
                want,
                [],
            ),
            1 if length < 32 => self.nested(Level::Item, |this| {
                let counter = this.declare(Type::Usize, Level::Group, Use::Counter);
                this.scope.loops += 1;
                this.fill(
                    Kind::Fixed,
                    &format!("std::array::from_fn(|{counter}| $same)"),
                    want,
                    [],
                )
            }),
            _ => self.fill(Kind::Fixed, &format!("[$same; {length}]"), want, []),
        };
        let name = self.declare(ty, Level::Item, Use::Array(length));
        Some(Node::statement(
            format!("let mut {name}: [{ty}; {length}] = $;"),
            [value],
        ))
    }

    pub fn assign(&mut self) -> Option<Node> {
        let (control, is_fresh) = (self.scope.control, self.chance(60));
        let is_mutable =
            |v: &Variable| matches!(v.usage, Use::Mutable | Use::Array(_)) && v.level >= control;
        let fresh = self.variable(|v| is_fresh && is_mutable(v) && v.name != "sum");
        let Variable {
            name,
            ty,
            level,
            usage,
        } = fresh.or_else(|| self.variable(is_mutable))?;
        let depth = self.one_of(&[1, 2, 2, 3]);
        let want = self.want(ty).at_level(level).at_depth(depth);
        let (template, given) = match (usage, ty) {
            (Use::Array(length), _) => (
                self.favourite(ARRAY_UPDATES),
                vec![self.index_below(length, want)],
            ),
            (_, Type::Bool) => (self.one_of(&["@ = $same;", "@ ^= $same;"]), Vec::new()),
            _ if name != "sum" && self.chance(50) => ("@ = $same;", Vec::new()),
            (_, Type::Float(_)) => (
                self.one_of(&["@ += $same;", "@ = @ * 0.75 - $same;"]),
                Vec::new(),
            ),
            _ => (
                self.one_of(&["@ += $same;", "@ ^= $same;", "@ = @ * 5 - $same;"]),
                Vec::new(),
            ),
        };
        let template = template.replace('@', &name);
        Some(self.statement_from(&template, want, given))
    }

    /// What the lanes do one after another, or all at once.
    fn side_effect(&mut self) -> Option<Node> {
        let template = self.one_of(&[
            "it.fence();",
            "if it.global_linear_id() < $c { precast::println!(\"print {} {}\", i, $int); }",
        ]);
        Some(self.statement_from(template, self.want(self.usual), []))
    }

    fn assertion(&mut self) -> Option<Node> {
        let length = self.some_length();
        let template = self.one_of(&[
            "assert!($index < $len);",
            "assert!($index != a + 40);",
            "assert!($bool || $bool || $bool);",
            "assert_ne!($index, a + 40, \"at {}\", $int);",
            "if $index > a + 40 { if $bool { panic!() } assert!($index < $len); unreachable!() }",
        ]);
        Some(self.statement_from(
            template,
            Want {
                length: &length,
                ..self.want(Type::Bool)
            },
            [],
        ))
    }
}
