//! The code for [groups of accesses](super::access_groups) whose records follow one another.
//!
//! They are loaded or stored whole, and shuffles take their fields apart or weave them together.

use super::access_groups::{AccessGroup, SQUARE_BYTES, WORD_BYTES};
use super::{Emitter, Mask};
use crate::compiler::ir::{Access, Builder, Type, Value};

impl Emitter<'_> {
    /// The bits of each part's fields.
    pub(super) fn load_interleaved(&mut self, group: &AccessGroup, mask: &Mask) -> Vec<Value> {
        let (parts, width) = (0..self.lanes.parts, self.lanes.width);
        // The later fields' addresses may not have had their turn.
        group
            .fields
            .iter()
            .flatten()
            .filter(|load| load.pointer != group.base)
            .for_each(|load| self.instruction(load.pointer, mask));
        let whole = |this: &mut Self| {
            let part = |part: usize| {
                let bytes = group.offset + (part * width * group.bytes()) as i128;
                let start = this.b.ptr_offset(this.first(group.base), bytes);
                this.unweave(group, start)
            };
            parts.clone().flat_map(part).collect()
        };
        let apart = |this: &mut Self| {
            let fields = Vec::from_iter(
                group
                    .fields
                    .iter()
                    .map(|load| load.map(|load| this.load_alone(load, mask))),
            );
            let unused = this.b.zero(group.ty.as_int().with_lanes(width));
            let each = parts.clone().flat_map(|part| {
                fields
                    .iter()
                    .map(move |field| field.as_ref().map(|all| all[part]))
            });
            each.map(|field| field.map_or(unused, |field| this.b.as_bits(field)))
                .collect()
        };
        let fields = group.offset..group.offset + group.bytes() as i128;
        let all = self.can_load_all(group.base, fields, mask);
        self.either(all, whole, apart)
    }

    /// What is shuffled. Where the lanes have room, shifts are a quicker way to short fields.
    fn word(&self, field: Type, count: usize) -> Type {
        let room = (self.body.cx.target.register_bits / 8 / self.lanes.width).clamp(1, WORD_BYTES);
        let room = if count > 4 { WORD_BYTES } else { room };
        let bytes = room.min(1 << (count * field.bytes()).trailing_zeros());
        Type::int(8 * bytes.max(field.bytes()) as u32)
    }

    /// How many elements a quick shuffle reaches across.
    fn reach(&self, ty: Type) -> usize {
        match self.body.cx.target.has_mask_registers && ty.bytes() > 1 {
            true => self.lanes.width,
            false => (SQUARE_BYTES / ty.bytes()).clamp(1, self.lanes.width),
        }
    }

    /// The bits of each field of a part whose records follow one another from `start`.
    pub(super) fn unweave(&mut self, group: &AccessGroup, start: Value) -> Vec<Value> {
        let word = self.word(group.ty, group.fields.len());
        let (count, width, reach) = (
            group.bytes() / word.bytes(),
            self.lanes.width,
            self.reach(word),
        );
        let row = |row: usize| {
            let load = |block: usize| {
                let address = self.b.ptr_offset(
                    start,
                    ((block * count + row) * reach * word.bytes()) as i128,
                );
                self.b.load(word.with_lanes(reach), address, 1)
            };
            let blocks = Vec::from_iter((0..width / reach).map(load));
            if reach == 1 {
                self.b.vector(&blocks)
            } else {
                self.b.concatenate(blocks)
            }
        };
        let rows = Vec::from_iter((0..count).map(row));
        let sources = (0..count * width)
            .map(|at| place_in_rows(at / width, at % width, [count, width, reach]));
        let words = self.permute(&rows, &Vec::from_iter(sources));
        words
            .into_iter()
            .flat_map(|word| unpack(self.b, word, group.ty))
            .collect()
    }

    /// Does one part of these stores for all lanes, whose elements follow one another from `start`.
    pub(super) fn weave(&mut self, stores: &[Access], part: usize, start: Value) {
        let (field, width) = (stores[0].ty.as_int(), self.lanes.width);
        let ty = self.word(field, stores.len());
        let word = |stores: &[Access]| {
            let fields = Vec::from_iter(
                stores
                    .iter()
                    .map(|&store| self.stored_as(store, part, field)),
            );
            self.b.regroup(&fields, &[ty.with_lanes(width)])[0]
        };
        let fields = Vec::from_iter(stores.chunks(ty.bytes() / field.bytes()).map(word));
        let (count, reach) = (fields.len(), self.reach(ty));
        let mut sources = vec![0; count * width];
        for at in 0..count * width {
            sources[place_in_rows(at / width, at % width, [count, width, reach])] = at;
        }
        let rows = self.permute(&fields, &sources);
        let in_memory = (0..count * width)
            .map(|at| at / reach % count * width + at / reach / count * reach + at % reach);
        for (index, woven) in self
            .permute(&rows, &Vec::from_iter(in_memory))
            .into_iter()
            .enumerate()
        {
            let bytes = index * width * ty.bytes();
            let address = self.b.ptr_offset(start, bytes as i128);
            self.b.store(address, woven, 1);
        }
    }
}

/// Where a lane's field lies, if memory is dealt out to `count` vectors in blocks of `reach` elements. It is then
/// in the same block as its lane.
fn place_in_rows(field: usize, lane: usize, [count, width, reach]: [usize; 3]) -> usize {
    let element = lane % reach * count + field;
    element / reach * width + lane / reach * reach + element % reach
}

/// The fields that a vector of integers holds, from the lowest bits up.
pub fn unpack(b: &mut Builder, packed: Value, field: Type) -> Vec<Value> {
    let whole = b.ty(packed);
    b.regroup(
        &[packed],
        &vec![field.as_int().with_lanes(whole.lanes); whole.bytes() / field.bytes()],
    )
}
