//! A kernel's buffers, and which of their cells belong to an item.

use super::{Generator, Table};
use crate::kernel::{Buffer, Form, list};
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
    /// Each belongs to one statement.
    added: Vec<Buffer>,
    /// A buffer that all items update, and the method.
    pub tally: Option<(Buffer, &'static str)>,
    /// Those of the reductions.
    pub totals: Vec<Buffer>,
}

impl Buffers {
    pub fn add(&mut self, form: Form, element: Element, rank: usize) -> Buffer {
        let name = format!("w{}", self.added.len());
        let buffer = Buffer {
            name,
            form,
            element,
            rank,
        };
        self.added.push(buffer.clone());
        buffer
    }

    pub fn all(self) -> Vec<Buffer> {
        let owned = self
            .outputs
            .into_iter()
            .chain(self.local)
            .map(|owned| owned.buffer);
        let tally = self.tally.map(|(buffer, _)| buffer);
        self.inputs
            .into_iter()
            .chain(owned)
            .chain(self.added)
            .chain(tally)
            .chain(self.totals)
            .collect()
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
        let ty = match self.chance(20) {
            true => self.float(),
            false => self.number_that(|ty| ty.has_atomics() || ty.is_float()),
        };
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
            3 if !self.is_exact() => Element::Struct(buffer.to_uppercase(), self.one_of(STRUCTS)),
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
        let mut axes = Vec::from_iter((0..self.kernel.rank).map(|axis| self.own_id(axis)));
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
            1..24 if axes.len() > 1 && self.column_major => axes.reverse(),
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

    /// The global id along an axis, as source, without a start that may be huge.
    pub fn own_id(&self, axis: usize) -> String {
        match self.kernel.ids()[axis] {
            "i" if self.kernel.starts_anywhere => "(i - s)".into(),
            id => id.into(),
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
}

/// What stands between the brackets of an access.
pub fn subscript(axes: Vec<String>) -> String {
    if axes.len() == 1 {
        list(axes)
    } else {
        format!("[{}]", list(axes))
    }
}
