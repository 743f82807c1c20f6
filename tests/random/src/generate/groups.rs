//! Barriers and local memory, and where items may meet.

use super::buffers::{COMMUTING, Owned};
use super::scope::{Level, Sharing};
use super::statements::Maker;
use super::template::Want;
use super::{Generator, Table, Theme};
use crate::kernel::{Buffer, Form};
use crate::tree::{Kind, Node};
use crate::types::{Element, Type};

const ITEMS: &str = "it.group_size().iter().product::<usize>()";

/// A wide one takes many vectors, and so is slow to build.
const SUB_GROUPS: &Table<Option<usize>> = &[
    (3, Some(1)),
    (4, Some(2)),
    (12, Some(4)),
    (10, Some(8)),
    (4, Some(16)),
    (3, None),
    (1, Some(64)),
];

const COOPERATION: &Table<Maker> = &[
    (6, Generator::barrier),
    (8, Generator::share),
    (4, Generator::reduce_in_a_tree),
    (3, Generator::group_collective),
    (5, Generator::sub_group_collective),
    (2, Generator::for_some_items),
    (3, Generator::pass_on),
    (2, Generator::keep_an_array),
];

impl Generator {
    pub fn choose_groups(&mut self) {
        let percent = match self.theme {
            Theme::Masked => 100,
            Theme::Anything if !self.cooperates => 5,
            _ => 60,
        };
        if self.chance(percent) {
            self.kernel.group = Some(self.group_shape());
        }
        if !self.cooperates {
            return;
        }
        self.kernel.sub_group = self.weighted(SUB_GROUPS);
        let is_flat = self.kernel.rank == 1 || self.chance(50);
        let (extra, is_fixed) = (self.one_of(&[0, 0, 1, 3]), self.chance(80));
        let shape = self.kernel.group.clone().filter(|_| is_fixed).map(|group| {
            let mut shape = if is_flat {
                vec![group.iter().product()]
            } else {
                group
            };
            shape.last_mut().into_iter().for_each(|last| *last += extra);
            shape
        });
        let index = match (is_flat, extra) {
            (true, 0) if self.chance(20) => format!("{ITEMS} - 1 - it.local_linear_id()"),
            (true, 1..) if self.chance(40) => "it.local_linear_id() + 1".into(),
            (true, _) => "it.local_linear_id()".into(),
            (false, _) => "it.local_id()".into(),
        };
        let element = match self.chance(10) {
            true => Element::Array(self.number(), self.one_of(&[2, 3])),
            false => Element::Number(self.number()),
        };
        let rank = if is_flat { 1 } else { self.kernel.rank };
        let buffer = Buffer {
            name: "local".into(),
            form: Form::Local(shape),
            element,
            rank,
        };
        self.buffers.local = Some(Owned {
            buffer,
            index,
            cells: 1,
        });
    }

    fn group_shape(&mut self) -> Vec<usize> {
        let sizes = &[1, 2, 1, 2, 3, 4, 8][..if self.kernel.rank > 3 { 3 } else { 7 }];
        let mut group = Vec::from_iter((1..self.kernel.rank).map(|_| self.one_of(sizes)));
        let row = match self.chance(if self.theme == Theme::Masked { 70 } else { 15 }) {
            // Its last vector has only a few items.
            true => self.one_of(&[0, 4, 8, 16, 16, 32, 64]) + self.one_of(&[1, 1, 2, 2, 3]),
            false => self.one_of(&[1, 2, 4, 4, 5, 8, 8, 12, 16, 16, 24, 32, 32, 64, 64, 128]),
        };
        group.push(row.min(136 / group.iter().product::<usize>()));
        group
    }

    pub fn id_in_group(&mut self, axis: usize) -> String {
        self.favourite(&[
            (6, format!("it.local_id()[{axis}]")),
            (3, "it.local_linear_id()".into()),
            (2, "it.sub_group().lane()".into()),
            (
                2,
                format!(
                    "(it.group_id()[{axis}] * it.group_size()[{axis}] + it.local_id()[{axis}])"
                ),
            ),
        ])
    }

    pub fn id_of_sub_group(&mut self) -> String {
        // The compiler cannot tell that the items agree on the second.
        let hidden = "((it.local_linear_id() as f32 / it.sub_group().width() as f32) as usize)";
        self.one_of(&["it.sub_group().id()", hidden]).into()
    }

    pub fn id_of_group(&mut self, axis: usize) -> String {
        self.favourite(&[
            (6, format!("it.group_id()[{axis}]")),
            (2, "it.group_linear_id()".into()),
            (1, format!("it.group_size()[{axis}]")),
            // The compiler cannot tell that the items agree on this one.
            (
                2,
                format!("((it.global_id()[{axis}] - it.local_id()[{axis}]) % 5)"),
            ),
        ])
    }

    /// The index of any cell of the local memory.
    pub fn local_index(&mut self, local: &Buffer, want: Want) -> Node {
        let along = |axis| {
            let (length, back) = (local.length(axis), local.rank - 1 - axis);
            let (own, varies) = (
                format!("it.local_id()[{}]", self.kernel.rank - 1 - back),
                u32::from(want.level == Level::Item),
            );
            let template = self.favourite(&[
                (4, "$index % $len".into()),
                (2, "0usize".into()),
                (1, "$len - 1".into()),
                (2 * varies, own.clone()),
                (3 * varies, format!("$len - 1 - {own}")),
                (3 * varies, format!("({own} + $c) % $len")),
                (2 * varies, format!("{own}.saturating_sub($c)")),
                (2 * varies, format!("({own} + $count).min($len - 1)")),
                (varies, format!("{own} / 2")),
                (varies, format!("{own} ^ 1")),
            ]);
            let want = Want {
                axis: back,
                length: &length,
                in_index: true,
                ..want
            };
            self.fill(Kind::Value(Type::Usize), &template, want, [])
        };
        let indices = Vec::from_iter((0..local.rank).map(along));
        Node::new(
            Kind::Fixed,
            super::buffers::subscript(vec!["$".into(); local.rank]),
            indices,
        )
    }

    /// Whether the items of this level may wait for one another here.
    pub fn may_meet(&mut self, level: Level) -> Option<()> {
        (self.scope.control <= level || self.kernel.may_diverge && self.chance(70)).then_some(())
    }

    pub fn cooperate(&mut self) -> Option<Node> {
        let maker = self.favourite(COOPERATION);
        if self.chance(55) {
            return maker(self);
        }
        let (level, maker) = match self.rng.u8(..3) {
            _ if self.kernel.may_diverge => (Level::Item, maker),
            0 => (Level::SubGroup, Self::sub_group_collective as Maker),
            _ => (Level::Group, maker),
        };
        self.may_meet(level)?;
        let body = self.nested(level, |this| {
            let outer = this.scope.variables.len();
            let first = maker(this)?;
            Some(Node::block(
                [vec![first], this.use_variables(outer)].concat(),
            ))
        })?;
        let others = match level {
            Level::Group => "it.barrier();",
            _ => "it.sub_group().barrier();",
        };
        let template = self.one_of(&[
            "if $bool $_",
            "if $p % 3 != 1 $_",
            "if $bool $_ else { @ }",
            "for _ in 0..$count $_",
            "for _ in 0..$p % 3 $_",
        ]);
        let want = self.want(Type::Bool).at_level(level);
        Some(self.statement_from(&template.replace('@', others), want, [body]))
    }

    fn barrier(&mut self) -> Option<Node> {
        let (level, text) = self.weighted(&[
            (5, (Level::Group, "it.barrier();")),
            (1, (Level::SubGroup, "it.sub_group().barrier();")),
        ]);
        self.may_meet(level)?;
        Some(Node::statement(text, []))
    }

    /// Each item's array has to stay in memory while it waits.
    fn keep_an_array(&mut self) -> Option<Node> {
        let (barrier, length) = (self.barrier()?, self.one_of(&[3, 5, 8, 40]));
        let template = format!(
            "{{ let mut x = [$same; {length}]; x[$index % {length}] = $same; $_ sum += x[$index % {length}]; }}"
        );
        Some(self.statement_from(
            &template,
            self.want(self.usual).at_depth(1),
            [Node::block([barrier])],
        ))
    }

    /// Items write their cells, and then all use all cells, between two barriers.
    fn share(&mut self) -> Option<Node> {
        self.may_meet(Level::Group)?;
        let local = self.local_if(Sharing::Own)?;
        let mut statements = Vec::from_iter(self.chance(85).then(|| self.store_to(&local)));
        let mut phases = vec![Sharing::Reading];
        if matches!(local.buffer.element, Element::Number(ty) if ty.has_atomics())
            && self.chance(30)
        {
            phases.insert(0, Sharing::Updating(self.one_of(COMMUTING)));
        }
        for sharing in phases {
            statements.push(Node::statement("it.barrier();", []));
            statements.extend(self.nested(Level::Group, |this| {
                // An exit would pass the next barrier by.
                this.scope.labels.clear();
                this.scope.sharing = sharing;
                this.block(&[]).children
            }));
        }
        statements.push(Node::statement("it.barrier();", []));
        Some(Node::statement("$", [Node::block(statements)]))
    }

    /// Items read one another's cells within a sub-group, or in global memory.
    fn pass_on(&mut self) -> Option<Node> {
        let local = self.local_if(Sharing::Own)?;
        let (owned, among, first, size) = match self.chance(50) {
            true => (
                local,
                "it.sub_group()",
                "it.sub_group().lane()",
                "it.sub_group().size()",
            ),
            false => (
                self.buffers.outputs[1].clone(),
                "it",
                "it.local_id()[0]",
                "it.group_size()[0]",
            ),
        };
        let (level, own) = if among == "it" {
            (Level::Group, "i")
        } else {
            (Level::SubGroup, "it.local_linear_id()")
        };
        (owned.index == own).then_some(())?;
        self.may_meet(level)?;
        let (name, (_, field)) = (
            &owned.buffer.name,
            self.one_of(&owned.buffer.element.fields()),
        );
        let read = format!(
            "sum += {name}.get({own} - {first} + $index % {size}).map_or($literal, |x| (*x){field} as $T);"
        );
        let (store, read) = (
            self.store_to(&owned),
            self.statement_from(&read, self.want(self.usual), []),
        );
        let barrier = || Node::statement(format!("{among}.barrier();"), []);
        Some(Node::statement(
            "$",
            [Node::block([store, barrier(), read, barrier()])],
        ))
    }

    fn reduce_in_a_tree(&mut self) -> Option<Node> {
        self.may_meet(Level::Group)?;
        let local = self.local_if(Sharing::Own)?;
        (local.buffer.rank == 1).then_some(())?;
        let (ty, field) = self.one_of(&local.buffer.element.fields());
        let (store, step) = (self.store_to(&local), self.fresh_name());
        let rounds = self.one_of(&[
            "let mut @ = local.len() / 2;\nwhile @ > 0 {\nif ~ < @ { local[~]# += local[~ + @]#; }\nit.barrier();\n@ /= 2;\n}",
            "let mut @ = local.len() / 4;\nwhile @ > 0 {\nif ~ < @ { local[~ * 3]# += local[~ * 3 + 1]#; }\nit.barrier();\n@ >>= 1;\n}",
            "let mut @ = 1;\nwhile @ < local.len() {\nif ~ % (2 * @) == 0 && ~ + @ < local.len() { local[~]# -= local[~ + @]#; }\nit.barrier();\n@ *= 2;\n}",
            "let mut @ = local.len() as u32 / 3;\nwhile @ > 0 {\nif (~ as u32) < @ { local[~]# += local[~ + 2 * @ as usize]#; }\nit.barrier();\n@ /= 3;\n}",
            "for @ in [1, 2, 4] {\nlet x = if ~ >= @ { local[~ - @]# } else { 0 as $T };\nit.barrier();\nlocal[~]# += x;\nit.barrier();\n}",
        ]);
        let rounds = rounds
            .replace('@', &step)
            .replace('~', "it.local_linear_id()")
            .replace('#', &field);
        self.work += 30 * 4usize.pow(self.scope.loops);
        let result = format!("sum += local[0]{field} as {};", self.usual);
        let barrier = || Node::statement("it.barrier();", []);
        let rounds = self.statement_from(&rounds, self.want(ty), []);
        let statements = [
            store,
            barrier(),
            rounds,
            Node::statement(result, []),
            barrier(),
        ];
        Some(Node::statement("$", [Node::block(statements)]))
    }

    /// Between two barriers, these become the bounds of the loops over the items.
    fn for_some_items(&mut self) -> Option<Node> {
        self.may_meet(Level::Group)?;
        let axis = self.rng.usize(..self.kernel.rank);
        let id = self.one_of(&[
            "it.local_linear_id()".into(),
            format!("it.local_id()[{axis}]"),
        ]);
        let test = self.one_of(&[
            "< $index",
            "== $index",
            "== 0",
            "< $c && it.local_id()[0] < n",
        ]);
        let body = self.nested(Level::Item, |this| {
            let stores = [this.store(), this.store().filter(|_| this.chance(30))];
            Node::block(Vec::from_iter(stores.into_iter().flatten()))
        });
        let want = self.want(Type::Usize).at_level(Level::Group);
        let guarded = self.statement_from(&format!("if {id} {test} $_"), want, [body]);
        let barrier = || Node::statement("it.barrier();", []);
        Some(Node::statement(
            "$",
            [Node::block([barrier(), guarded, barrier()])],
        ))
    }
}
