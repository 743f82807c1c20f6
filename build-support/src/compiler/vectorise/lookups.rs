//! Gathers from a table that a few registers hold, as permutations of those.

use super::{Body, Emitter};
use crate::compiler::ir::{Access, Builder, Leaf, Memory, Op, Owner, Type, Value};

/// Each costs a permutation and a blend.
const MOST_REGISTERS: usize = 4;

#[derive(Clone, Copy)]
pub struct Lookup {
    memory: Memory,
    elements: usize,
}

impl Lookup {
    pub fn of(body: &Body, load: Access, width: usize) -> Option<Self> {
        let (signature, size) = (body.cx.signature, load.ty.bytes());
        let fits = body.cx.target.permutes(width)
            && !load.is_atomic()
            && [1, 2, 4].contains(&size)
            && !load.ty.is_bool();
        let applies = body.cx.options.permutes_tables
            && fits
            && load.reads()
            && body.divergence.varies(load.pointer);
        let memory = body
            .points_to
            .memory(load.pointer)
            .filter(|_| applies && load.align >= size)?;
        let (bytes, align) = match memory {
            Memory::Table(table) => (*signature.tables.get(table)?, size),
            Memory::Private(slot) => Some(body.f.slots[slot])
                .filter(|slot| matches!(slot.owner, Owner::Vector | Owner::Tile))
                .map(|slot| (slot.size, slot.align))?,
            Memory::Arg(param) => {
                let own = Some(&signature.params[param])
                    .filter(|own| own.rank == 0 && own.kind.is_read_only())?;
                (own.layout.size, own.layout.align)
            }
            Memory::Provided(_) => return None,
        };
        let elements = bytes / size;
        (align >= size && (2..=MOST_REGISTERS * width).contains(&elements))
            .then_some(Self { memory, elements })
    }

    pub fn registers(self, width: usize) -> usize {
        self.elements.div_ceil(width)
    }
}

impl Emitter<'_> {
    /// It needs no mask, as all of the table can be read.
    pub(super) fn permute_table(&mut self, lookup: Lookup, load: Access) -> Vec<Value> {
        let (width, size) = (self.lanes.width, load.ty.bytes());
        let (base, field) = self.body.f.base_and_offset(load.pointer);
        let start = self.b.leaf(Leaf::Address(lookup.memory));
        let offsets = match self.body.narrow_address(base) {
            Some((own, offset)) if self.first(own) == start => self.vectors(offset),
            _ => {
                let starts = self.b.splat(start, width);
                self.vectors(base)
                    .into_iter()
                    .map(|own| self.b.distance(starts, own))
                    .collect()
            }
        };
        let b = &mut *self.b;
        let part = |offsets: Value| {
            let offsets = b.trunc(offsets, Type::I32);
            let offsets = b.add(offsets, field);
            let indices = b.lshr(offsets, size.ilog2() as i128);
            let bits = pick(b, start, load.ty.as_int(), lookup.elements, indices);
            b.bits_as(bits, load.ty)
        };
        offsets.into_iter().map(part).collect()
    }
}

/// Loads so many integers from `start` into registers, and picks one for each lane of `indices`.
pub fn pick(b: &mut Builder, start: Value, ty: Type, elements: usize, indices: Value) -> Value {
    let (width, mut found) = (b.ty(indices).lanes, None);
    for first in (0..elements).step_by(width) {
        let (count, place) = (
            (elements - first).min(width),
            b.ptr_offset(start, (first * ty.bytes()) as i128),
        );
        let loaded = b.load(ty.with_lanes(count), place, 1);
        let loaded = b.push(Op::Freeze, b.ty(loaded), &[loaded]);
        let whole = match count {
            1 => b.splat(loaded, width),
            _ => b.shuffle(loaded, loaded, (0..width).map(|lane| lane % count)),
        };
        let register = b.zext(whole, Type::I32);
        let (own, is_before) = (
            b.push(Op::Permute, b.ty(indices), &[register, indices]),
            b.slt(indices, first as i128),
        );
        found = Some(found.map_or(own, |earlier| b.select(is_before, earlier, own)));
    }
    b.trunc(found.expect("a table has elements"), ty)
}
