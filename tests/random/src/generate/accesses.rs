//! Loads, stores and atomics.

use super::Generator;
use super::buffers::{COMMUTING, Owned, subscript};
use super::scope::{Level, Sharing, Use};
use super::template::Want;
use crate::kernel::{Buffer, Form, list};
use crate::tree::{Kind, Node};
use crate::types::{Element, Type};

impl Generator {
    pub fn indices(&mut self, buffer: &Buffer, want: Want) -> Node {
        let is_transposed = self.chance(12) != self.column_major;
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

    /// The local memory, if the items share it in this way here.
    pub fn local_if(&self, sharing: Sharing) -> Option<Owned> {
        self.buffers
            .local
            .clone()
            .filter(|_| self.scope.sharing == sharing)
    }

    fn owned(&mut self) -> Owned {
        let local = self.local_if(Sharing::Own);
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
        let shared = self.local_if(Sharing::Reading);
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
        if self.cuts && buffer.form != Form::Slice && self.chance(50) {
            let text = format!("({{ let x = $; {} }})", self.place_in_parts(&buffer, false));
            return (buffer.element, Node::new(Kind::Fixed, text, [index]));
        }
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

    /// Copies whole elements, which rustc moves as words that may each cover several fields.
    pub fn copy_element(&mut self) -> Option<Node> {
        let (ty, length) = self.one_of(&[(8, 3), (8, 3), (16, 3), (8, 2), (8, 5), (32, 3)]);
        let element = Element::Array(Type::Unsigned(ty), length);
        let ids = Vec::from_iter((0..self.kernel.rank).map(|axis| self.own_id(axis)));
        let [from, to] = [Form::View, Form::ViewMut]
            .map(|form| self.buffers.add(form, element.clone(), ids.len()));
        let (own, index) = (subscript(ids), self.indices(&from, self.want(self.usual)));
        let copy = format!("{}[{own}] = {}[$_];", to.name, from.name);
        let template = self
            .one_of(&["@", "@", "if $bool { @ }"])
            .replace('@', &copy);
        Some(self.statement_from(&template, self.want(self.usual).at_depth(1), [index]))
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
        let atomics = 2 * u32::from(has_atomics);
        // No other item has the cell, so even floats add up in one order.
        let has_updates = field.is_empty() && (ty.has_atomics() || ty.is_float());
        let update = self.one_of(if ty.is_float() {
            &COMMUTING[..2]
        } else {
            COMMUTING
        });
        let template = self.favourite(&[
            (
                2 * u32::from(has_updates),
                format!("{name}.atomic($_).{update}($same);"),
            ),
            (8, format!("{name}[$_]{field} = $same;")),
            (4, format!("{name}[$_]{field} += $same;")),
(2, format!("{{ let x = $_; for y in 0..$count {{ {name}[x]{field} += y as $T + $same; }} }}")),
(2, format!("{{ let x = $_; for y in 0..$count {{ if {name}[x]{field} < y as $T + $same {{ {name}[x]{field} -= y as $T; }} }} }}")),
            (atomics, format!("sum ^= {name}.atomic($_).swap($same);")),
            (atomics, format!("sum ^= {name}.atomic($_).load();")),
            (atomics, format!("{name}.atomic($_).store($same);")),
            (
                atomics,
                format!("sum += {name}.atomic($_).fetch_max($same);"),
            ),
            (
                atomics,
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
            let whole = element.made_of(&vec!["$"; fields.len()]);
            let text = match self.cuts && self.chance(50) {
                true => format!(
                    "{{ let (x, y) = ($, {whole}); {} = y; }}",
                    self.place_in_parts(&owned.buffer, true)
                ),
                false => format!("{name}[$] = {whole};"),
            };
            Node::statement(text, children)
        });
        match <[Node; 1]>::try_from(Vec::from_iter(stores)) {
            Ok([only]) => only,
            Err(stores) => Node::statement("$", [Node::block(stores)]),
        }
    }

    /// Updates a few places that all items share, each in its own way.
    pub fn reduce_atomically(&mut self) -> Option<Node> {
        let ty = Some(self.usual).filter(|ty| ty.has_atomics())?;
        let totals = self.buffers.add(Form::ViewMut, Element::Number(ty), 1);
        let first = self.one_of(&["0", "0", "n % 3"]);
        let updates = (0..self.rng.usize(1..4)).map(|place| {
            let update = format!(
                "{}.atomic({first} + {place}).{}($same);",
                totals.name,
                self.one_of(COMMUTING)
            );
            self.one_of(&["@", "@", "if $bool { @ }"])
                .replace('@', &update)
        });
        let template = format!("{{ {} }}", String::from_iter(updates));
        Some(self.statement_from(&template, self.want(ty).at_depth(1), []))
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
