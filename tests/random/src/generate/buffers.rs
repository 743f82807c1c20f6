//! A kernel's buffers, and the accesses to them.

use super::scope::{Level, Sharing, Use};
use super::template::Want;
use super::{Generator, Table};
use crate::kernel::{Buffer, Form, list};
use crate::tree::{Kind, Node};
use crate::types::Type::{Float, Signed, Unsigned};
use crate::types::{Element, Type};

const STRUCTS: &[&[Type]] = &[
    &[Float(32), Float(32)],
    &[Float(32), Float(32), Float(32), Unsigned(32)],
    &[Unsigned(8), Signed(8), Unsigned(16), Float(32)],
    &[Float(64), Signed(32), Float(32)],
    &[Signed(16), Unsigned(16), Signed(16)],
    &[
        Unsigned(64),
        Float(32),
        Signed(32),
        Unsigned(32),
        Unsigned(16),
        Unsigned(8),
        Unsigned(8),
    ],
];

/// Indices of rank 1 that no two items share. `@` is an id that counts all items.
const OWN_CELLS: &Table<&str> = &[
    (60, "@"),
    (3, "@ + 1"),
    (2, "@ + a"),
    (2, "@ * 2 + 1"),
    (1, "@ * (n + 1)"),
    (1, "@ ^ 1"),
    (1, "@ ^ 21"),
    (2, "@ / 4 * 7 + @ % 4"),
    (1, "@ / 8 * (n + 8) + @ % 8"),
    (1, "@ ^ 1 << n"),
    (1, "@ * 2 - @ % (1 << n)"),
    (2, "(@ as u32 + 2) as usize"),
    (
        3,
        "it.range().iter().product::<usize>() - 1 - it.global_linear_id()",
    ),
    (
        1,
        "(it.global_linear_id() + 3) % it.range().iter().product::<usize>()",
    ),
];

/// The updates whose order does not matter, as long as a buffer sees just one of them.
pub const COMMUTING: &[&str] = &[
    "fetch_add",
    "fetch_sub",
    "fetch_min",
    "fetch_max",
    "fetch_add",
    "fetch_and",
    "fetch_or",
    "fetch_xor",
];

/// A buffer in which each item has cells of its own.
#[derive(Clone)]
pub struct Owned {
    pub buffer: Buffer,
    /// Their index, as a template with `$_` for the number of the cell if there are several.
    pub index: String,
    pub cells: usize,
}

#[derive(Default)]
pub struct Buffers {
    pub inputs: Vec<Buffer>,
    pub outputs: Vec<Owned>,
    pub local: Option<Owned>,
    /// A buffer that all items update, and the method.
    pub tally: Option<(Buffer, &'static str)>,
}

impl Buffers {
    pub fn all(self) -> Vec<Buffer> {
        let owned = self
            .outputs
            .into_iter()
            .chain(self.local)
            .map(|owned| owned.buffer);
        let tally = self.tally.map(|(buffer, _)| buffer);
        self.inputs.into_iter().chain(owned).chain(tally).collect()
    }
}

impl Generator {
    pub fn choose_buffers(&mut self) {
        for index in 0..self.one_of(&[1, 2, 2, 3]) {
            let own = self.kernel.rank;
            let rank = self.weighted(&[(3, 1), (6, own), (1, own.max(2))]);
            let form = if rank == 1 && self.chance(60) {
                Form::Slice
            } else {
                Form::View
            };
            let name = format!("x{index}");
            let element = self.element(&name);
            self.buffers.inputs.push(Buffer {
                name,
                form,
                element,
                rank,
            });
        }
        for index in 0..2 {
            let output = self.output(format!("y{index}"), index == 0);
            self.buffers.outputs.push(output);
        }
        let ty = self.number_that(|ty| ty.has_atomics() || ty.is_float());
        let tally = Buffer {
            name: "z".into(),
            form: if ty.is_float() {
                Form::Zeros
            } else {
                Form::ViewMut
            },
            element: Element::Number(ty),
            rank: self.one_of(&[1, 1, 1, 2]),
        };
        let method = self.one_of(if ty.is_float() {
            &COMMUTING[..4]
        } else {
            COMMUTING
        });
        self.buffers.tally = Some((tally, method));
    }

    fn element(&mut self, buffer: &str) -> Element {
        match self.rng.u8(..28) {
            0 => Element::Array(Unsigned(8), self.one_of(&[3, 3, 4])),
            1 | 2 => Element::Array(self.number(), self.one_of(&[2, 2, 3, 3, 4, 5, 9])),
            3 => Element::Struct(buffer.to_uppercase(), self.one_of(STRUCTS)),
            _ => Element::Number(self.number()),
        }
    }

    fn output(&mut self, name: String, takes_sum: bool) -> Owned {
        let mut element = self.element(&name);
        if let Element::Number(ty) = &mut element
            && takes_sum
        {
            *ty = self.usual;
        }
        let mut axes = Vec::from_iter(self.kernel.ids().iter().map(|id| id.to_string()));
        if self.kernel.starts_anywhere {
            axes[self.kernel.rank - 1] = "(i - s)".into();
        }
        let flat = match &axes[..] {
            [id] if self.chance(85) => id.clone(),
            [row, column] if self.chance(50) => format!("({row} * it.range()[1] + {column})"),
            _ => "it.global_linear_id()".into(),
        };
        match self.rng.u8(..30) {
            0 => {
                let width = self.one_of(&["32", "48", "5", "(n + 30)"]);
                axes = vec![format!("{flat} / {width}"), format!("{flat} % {width}")];
            }
            1..4 if axes.len() > 1 => self.rng.shuffle(&mut axes),
            4..24 if axes.len() > 1 => {}
            _ => axes = vec![self.favourite(OWN_CELLS).replace('@', &flat)],
        }
        let cells = if self.chance(8) {
            self.rng.usize(2..5)
        } else {
            1
        };
        if cells > 1 {
            let last = axes.len() - 1;
            match self.rng.u8(..4) {
                0 if last < 2 => axes.insert(0, "$_".into()),
                1 if last < 2 => axes.push("$_".into()),
                _ => axes[last] = format!("({}) * {cells} + $_", axes[last]),
            }
        }
        Owned {
            buffer: Buffer {
                name,
                form: Form::ViewMut,
                element,
                rank: axes.len(),
            },
            index: subscript(axes),
            cells,
        }
    }

    /// The length of some input's axis, as source.
    pub fn some_length(&mut self) -> String {
        let input = self.input();
        input.length(input.rank - 1)
    }

    pub fn input(&mut self) -> Buffer {
        self.one_of(&self.buffers.inputs.clone())
    }

    pub fn indices(&mut self, buffer: &Buffer, want: Want) -> Node {
        let is_transposed = self.chance(12);
        let along = |axis| {
            let back = if is_transposed {
                axis
            } else {
                buffer.rank - 1 - axis
            };
            self.index_along(back, &buffer.length(axis), want)
        };
        let indices = Vec::from_iter((0..buffer.rank).map(along));
        Node::new(
            Kind::Fixed,
            subscript(vec!["$".into(); buffer.rank]),
            indices,
        )
    }

    /// The index of one of the item's cells.
    fn own_index(&mut self, owned: &Owned, cell: Option<usize>) -> Node {
        let want = self.want(Type::Usize);
        let cell = match cell {
            Some(cell) => Node::new(Kind::Fixed, cell.to_string(), []),
            None => {
                let index = self.index_below(owned.cells, want);
                Node::new(Kind::Fixed, format!("$ % {}", owned.cells), [index])
            }
        };
        self.fill(Kind::Fixed, &owned.index, want, [cell])
    }

    fn owned(&mut self) -> Owned {
        let local = self
            .buffers
            .local
            .clone()
            .filter(|_| self.scope.sharing == Sharing::Own);
        // The first output is mostly overwritten at the end.
        let skipped = usize::from(self.chance(70));
        let choices = [&self.buffers.outputs[skipped..], local.as_slice()].concat();
        self.one_of(&choices)
    }

    /// A number from memory, of any type.
    pub fn load(&mut self, want: Want) -> Node {
        let (element, access) = self.read_element(want);
        let (ty, field) = self.one_of(&element.fields());
        Node {
            kind: Kind::Value(ty),
            text: access.text + &field,
            ..access
        }
    }

    fn read_element(&mut self, want: Want) -> (Element, Node) {
        let shared = self
            .buffers
            .local
            .clone()
            .filter(|_| self.scope.sharing == Sharing::Reading);
        let (buffer, index) = match shared {
            Some(Owned { buffer, .. }) if !want.in_index && self.chance(70) => {
                let index = self.local_index(&buffer, want);
                (buffer, index)
            }
            _ if !want.in_index && want.level == Level::Item && self.chance(7) => {
                let owned = self.owned();
                let index = self.own_index(&owned, None);
                (owned.buffer, index)
            }
            _ => {
                let input = self.input();
                let index = self.indices(&input, want);
                (input, index)
            }
        };
        let Buffer {
            name,
            element,
            rank,
            form,
        } = buffer;
        let by = list((0..rank).map(|_| {
            self.one_of(&["-1", "1", "0", "0", "-2", "3", "n as isize - 4"])
                .into()
        }));
        let (views, zero) = (
            u32::from(form == Form::View),
            element.made_of(&Vec::from_iter(
                element.fields().iter().map(|(ty, _)| ty.one()),
            )),
        );
        let text = self.favourite(&[
            (60, format!("{name}[$]")),
            (2, format!("{name}.get($).map_or({zero}, |x| *x)")),
            (4 * views, format!("{name}.clamped($, [{by}])")),
            (4 * views, format!("{name}.wrapped($, [{by}])")),
            (views, format!("{name}.offset($, [{by}])")),
        ]);
        (element, Node::new(Kind::Fixed, text, [index]))
    }

    /// Loads a whole element into a variable.
    pub fn bind_element(&mut self) -> Option<Node> {
        let (element, access) = self.read_element(self.want(self.usual));
        let name = self.fresh_name();
        match element {
            Element::Array(ty, length) if self.chance(30) => {
                self.declare_as(&name, ty, Level::Item, Use::Array(length))
            }
            _ => {
                for (ty, field) in element.fields() {
                    self.declare_as(&(name.clone() + &field), ty, Level::Item, Use::Plain);
                }
            }
        }
        Some(Node::statement(format!("let mut {name} = $;"), [access]))
    }

    /// Loads neighbours of one index, as interpolation does.
    pub fn bind_neighbours(&mut self) -> Option<Node> {
        let (input, want) = (self.input(), self.want(Type::Usize));
        let (ty, field) = self.one_of(&input.element.fields());
        let Node { children, .. } = self.indices(&input, want);
        let at = Vec::from_iter((0..input.rank).map(|_| self.fresh_name()));
        let (count, name) = (self.rng.usize(2..5), self.fresh_name());
        let loads = list((0..count).map(|number| {
            let mut at = at.clone();
            at[input.rank - 1] +=
                &format!(" + {}", self.one_of(&[number, number, number, 2 * number]));
            format!("{}[{}]{field}", input.name, subscript(at))
        }));
        (0..count)
            .for_each(|k| self.declare_as(&format!("{name}[{k}]"), ty, Level::Item, Use::Plain));
        let (at, holes) = (list(at), list(vec!["$".into(); input.rank]));
        Some(Node::statement(
            format!("let [{at}] = [{holes}];\nlet {name} = [{loads}];"),
            children,
        ))
    }

    pub fn store(&mut self) -> Option<Node> {
        let owned = self.owned();
        Some(self.store_to(&owned))
    }

    /// Stores to a cell, and keeps what it held.
    pub fn replace(&mut self) -> Option<Node> {
        let owned = self.owned();
        let (index, (ty, field)) = (
            self.own_index(&owned, None),
            self.one_of(&owned.buffer.element.fields()),
        );
        let (value, buffer) = (self.value(self.want(ty).at_depth(1)), owned.buffer.name);
        let old = self.declare(ty, Level::Item, Use::Plain);
        let text = format!(
            "let {old} = {{ let (x, y) = ($, $); std::mem::replace(&mut {buffer}[x]{field}, y) }};"
        );
        Some(Node::statement(text, [index, value]))
    }

    pub fn store_to(&mut self, owned: &Owned) -> Node {
        if self.chance(50) {
            return self.fill_cells(owned, |this, ty| this.value(this.want(ty)));
        }
        let (index, name) = (self.own_index(owned, None), &owned.buffer.name);
        let (ty, field) = self.one_of(&owned.buffer.element.fields());
        let has_atomics = field.is_empty() && ty.has_atomics() && ty == self.usual;
        let template = self.favourite(&[
            (8, format!("{name}[$_]{field} = $same;")),
            (4, format!("{name}[$_]{field} += $same;")),
            (
                has_atomics.into(),
                format!("sum ^= {name}.atomic($_).swap($same);"),
            ),
            (
                has_atomics.into(),
                format!("sum += {name}.atomic($_).fetch_max($same);"),
            ),
            (
                has_atomics.into(),
                format!("sum += {name}.atomic($_).compare_exchange($c, $same).unwrap_or(9);"),
            ),
        ]);
        self.statement_from(&template, self.want(ty), [index])
    }

    pub fn store_sum(&mut self) -> Node {
        let (mut earlier, owned) = (0, self.buffers.outputs[0].clone());
        self.fill_cells(&owned, |this, ty| {
            let sum = if ty == this.usual { "sum" } else { "sum as $T" };
            let template = match earlier {
                0 => sum.into(),
                _ => format!("{sum} * {earlier}{ty} + $same"),
            };
            earlier += 1;
            this.fill(Kind::Value(ty), &template, this.want(ty).at_depth(0), [])
        })
    }

    /// Stores to every field of each of the item's cells.
    fn fill_cells(
        &mut self,
        owned: &Owned,
        mut value: impl FnMut(&mut Self, Type) -> Node,
    ) -> Node {
        let Buffer { name, element, .. } = &owned.buffer;
        let fields = element.fields();
        let stores = (0..owned.cells).map(|cell| {
            let mut children = vec![self.own_index(owned, Some(cell))];
            children.extend(fields.iter().map(|&(ty, _)| value(self, ty)));
            Node::statement(
                format!("{name}[$] = {};", element.made_of(&vec!["$"; fields.len()])),
                children,
            )
        });
        match <[Node; 1]>::try_from(Vec::from_iter(stores)) {
            Ok([only]) => only,
            Err(stores) => Node::statement("$", [Node::block(stores)]),
        }
    }

    pub fn update_atomically(&mut self) -> Option<Node> {
        let want = self.want(self.usual);
        let (buffer, index, method) = match self.scope.sharing {
            Sharing::Updating(method) => {
                let buffer = self.buffers.local.clone()?.buffer;
                let index = self.local_index(&buffer, want);
                (buffer, index, method)
            }
            _ => {
                let (buffer, method) = self.buffers.tally.clone()?;
                let level = self.one_of(&[Level::Group, Level::Item, Level::Item, Level::Item]);
                let index = self.indices(&buffer, want.at_level(level));
                (buffer, index, method)
            }
        };
        let (ty, _) = buffer.element.fields()[0];
        // Sums of small whole numbers are exact in any order.
        let operand = if ty.is_float() {
            "(($int & 3) + 1) as $T"
        } else {
            self.one_of(&["$same", "$same", "1"])
        };
        let template = format!("{}.atomic($_).{method}({operand});", buffer.name);
        Some(self.statement_from(&template, want.of(ty), [index]))
    }
}

fn subscript(axes: Vec<String>) -> String {
    if axes.len() == 1 {
        list(axes)
    } else {
        format!("[{}]", list(axes))
    }
}
