//! Loads and stores. A lane that is switched off touches no memory of the arguments.

use super::bundles::Bundled;
use super::records::Chunk;
use super::values::Wide;
use super::{Body, Emitter, Mask, Target};
use crate::compiler::analysis::{Origin, Shape};
use crate::compiler::ir::{Memory, Op, Type, Value};

/// How the lanes' addresses lie.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Uniform,
    Contiguous,
    /// Contiguous, in private memory where every lane may be read and written back.
    PrivateRow,
    Reversed,
    /// This many elements apart, which is close enough to load them all and pick.
    Interleaved(usize),
    Strided,
    Scattered,
}

impl Pattern {
    pub fn of(body: &Body, pointer: Value, ty: Type) -> Self {
        let size = ty.bytes() as i64;
        let is_row = matches!(
            body.origins.of(pointer),
            Origin::Only(Memory::Private(slot)) if body.f.slots[slot].interleaved
        );
        match body.divergence.shape(pointer) {
            Shape::Strided(0) => Self::Uniform,
            Shape::Strided(stride) if stride == size && is_row => Self::PrivateRow,
            Shape::Strided(stride) if stride == size => Self::Contiguous,
            Shape::Strided(stride) if stride == -size => Self::Reversed,
            Shape::Strided(stride) if stride % size == 0 && (2..=4).contains(&(stride / size)) => {
                Self::Interleaved((stride / size) as usize)
            }
            Shape::Strided(_) | Shape::Linear => Self::Strided,
            Shape::Varying => Self::Scattered,
        }
    }

    /// Whether an access under a mask is worth a second version, for when all lanes are on.
    fn gains_unmasked(self, target: Target, ty: Type, stores: bool) -> bool {
        match self {
            Self::Uniform | Self::PrivateRow => false,
            Self::Contiguous | Self::Reversed if stores => !target.has_mask_registers,
            Self::Contiguous | Self::Reversed => !target.masks_memory(ty),
            Self::Interleaved(_) | Self::Strided => true,
            Self::Scattered => !target.masks_memory(ty),
        }
    }
}

/// One load or store of the scalar body.
#[derive(Clone, Copy)]
struct Access {
    pointer: Value,
    ty: Type,
    align: usize,
    pattern: Pattern,
}

impl<'a> Emitter<'a> {
    fn access(&self, pointer: Value, ty: Type, align: usize) -> Access {
        Access {
            pointer,
            ty,
            // Each lane's address is as aligned as promised, but the first lane may be off.
            align: align.min(ty.bytes()),
            pattern: Pattern::of(self.body, pointer, ty),
        }
    }

    pub(super) fn load(&mut self, load: Value, align: usize, mask: &Mask) -> Vec<Value> {
        let inst = &self.body.f[load];
        if let Some(chunk) = self.chunk_of(load) {
            if chunk.at == load {
                self.load_fields(chunk, mask);
            }
            return self.vectors(load);
        }
        let access = self.access(inst.args[0], inst.ty, align);
        let two_ways = access.pattern.gains_unmasked(self.target, access.ty, false);
        self.each_part(mask, two_ways, |this, part, mask| {
            Some(this.load_part(access, part, mask))
        })
    }

    /// The chunk that does the work of an access.
    fn chunk_of(&self, access: Value) -> Option<&'a Chunk> {
        let chunk = self.body.chunks[access].as_ref();
        chunk.filter(|chunk| chunk.fields.len() <= self.lanes.width)
    }

    fn load_fields(&mut self, chunk: &Chunk, mask: &Mask) {
        let parts: Vec<_> = (0..self.lanes.parts)
            .map(|part| self.load_chunk(chunk, part, mask))
            .collect();
        for (index, &load) in chunk.fields.iter().enumerate() {
            let Some(load) = load else { continue };
            let as_loaded = |fields: &Vec<Value>| {
                let bits = self.b.as_bits(fields[index]);
                self.b.bits_as(bits, self.body.f.ty(load))
            };
            self.values[load] = Some(Wide::Varying(parts.iter().map(as_loaded).collect()));
        }
    }

    /// The access of a store, and the value that it stores.
    fn stored(&self, store: Value) -> (Access, Value) {
        let (&Op::Store { align }, &[pointer, value]) =
            (&self.body.f[store].op, &self.body.f[store].args[..])
        else {
            unreachable!("{store} is a store")
        };
        (self.access(pointer, self.body.f.ty(value), align), value)
    }

    pub(super) fn store(&mut self, store: Value, mask: &Mask) {
        if let Some(chunk) = self.chunk_of(store).filter(|_| *mask == Mask::All) {
            let parts = (0..self.lanes.parts).filter(|_| chunk.at == store);
            return parts.for_each(|part| self.store_chunk(chunk, part));
        }
        match &self.body.bundles[store] {
            None => {}
            Some(Bundled::Deferred) => return,
            Some(Bundled::Last(stores)) => {
                self.each_part(mask, true, |this, part, mask| {
                    match mask {
                        None => this.weave(stores, part),
                        Some(_) => stores.iter().for_each(|&store| {
                            let (access, value) = this.stored(store);
                            this.store_part(access, value, part, mask);
                        }),
                    }
                    None
                });
                return;
            }
        }
        let (access @ Access { pointer, align, .. }, value) = self.stored(store);
        if access.pattern == Pattern::Uniform {
            // If several lanes differ, they race, and any of them may win.
            let lane = self.first_active(mask);
            let value = self.lane(value, lane);
            return self.b.store(self.first(pointer), value, align);
        }
        let two_ways = access.pattern.gains_unmasked(self.target, access.ty, true);
        self.each_part(mask, two_ways, |this, part, mask| {
            this.store_part(access, value, part, mask);
            None
        });
    }

    /// Calls `emit` with each part and its mask, and again with no mask if it is done `two_ways`.
    fn each_part(
        &mut self,
        mask: &Mask,
        two_ways: bool,
        emit: impl Fn(&mut Self, usize, Option<Value>) -> Option<Value>,
    ) -> Vec<Value> {
        let version = |this: &mut Self, masks: Option<&Vec<Value>>| -> Vec<Value> {
            let parts = 0..this.lanes.parts;
            parts
                .filter_map(|part| emit(this, part, masks.map(|masks| masks[part])))
                .collect()
        };
        let Mask::Only(masks) = mask else {
            return version(self, None);
        };
        if !two_ways {
            return version(self, Some(masks));
        }
        let all = self.all(masks);
        let (unmasked, masked) = (self.b.f.new_block(), self.b.f.new_block());
        self.b.branch(all, unmasked, masked);
        self.b.switch_to(masked);
        let results = version(self, Some(masks));
        let (join, merged) = self.b.block_like(&results);
        self.b.jump(join, &results);
        self.b.switch_to(unmasked);
        let results = version(self, None);
        self.b.jump(join, &results);
        self.b.switch_to(join);
        merged
    }

    /// The address of the element at `index` from the first lane's.
    fn element(&mut self, access: Access, index: isize) -> Value {
        let bytes = index as i128 * access.ty.bytes() as i128;
        self.b.ptr_offset(self.first(access.pointer), bytes)
    }

    /// The lowest address of a part that is contiguous or reversed.
    fn span(&mut self, access: Access, part: usize) -> Value {
        let (start, width) = (
            (part * self.lanes.width) as isize,
            self.lanes.width as isize,
        );
        let is_reversed = access.pattern == Pattern::Reversed;
        self.element(
            access,
            if is_reversed {
                1 - start - width
            } else {
                start
            },
        )
    }

    /// Turns lane order into memory order, or back.
    fn arrange(&mut self, access: Access, vector: Value) -> Value {
        match access.pattern {
            Pattern::Reversed => self.b.shuffle(vector, vector, (0..self.lanes.width).rev()),
            _ => vector,
        }
    }

    fn load_part(&mut self, access: Access, part: usize, mask: Option<Value>) -> Value {
        let Access {
            pointer,
            ty,
            align,
            pattern,
        } = access;
        let (op, vector) = (Op::Load { align }, ty.with_lanes(self.lanes.width));
        match (pattern, mask) {
            (Pattern::Contiguous | Pattern::Reversed | Pattern::PrivateRow, _) => {
                let mask = mask.filter(|_| pattern != Pattern::PrivateRow);
                let mut args = vec![self.span(access, part)];
                args.extend(mask.map(|mask| self.arrange(access, mask)));
                let loaded = self.b.push(op, vector, &args);
                self.arrange(access, loaded)
            }
            (Pattern::Interleaved(step), None) if step < self.lanes.width => {
                self.load_and_pick(access, part, step)
            }
            (_, None) if pattern != Pattern::Scattered || !self.target.has_mask_registers => {
                let addresses = self.scalars(pointer, part).into_iter();
                let lanes: Vec<_> = addresses.map(|at| self.b.load(ty, at, align)).collect();
                self.b.vector(&lanes)
            }
            _ => {
                let args: Vec<_> = [self.vectors(pointer)[part]]
                    .into_iter()
                    .chain(mask)
                    .collect();
                self.b.push(op, vector, &args)
            }
        }
    }

    /// Reads nothing before the first lane's element or after the last one's.
    fn load_and_pick(&mut self, access: Access, part: usize, step: usize) -> Value {
        let width = self.lanes.width;
        let ty = access.ty.with_lanes(width);
        let mut picked = self.b.zero(ty);
        for start in (0..step).map(|k| (k * width).min((width - 1) * step + 1 - width)) {
            let address = self.element(access, (part * width * step + start) as isize);
            let loaded = self.b.load(ty, address, access.align);
            let source = |lane: usize| match (lane * step).checked_sub(start) {
                Some(index) if index < width => width + index,
                _ => lane,
            };
            picked = self.b.shuffle(picked, loaded, (0..width).map(source));
        }
        picked
    }

    fn store_part(&mut self, access: Access, value: Value, part: usize, mask: Option<Value>) {
        let Access {
            pointer,
            align,
            pattern,
            ..
        } = access;
        let mut vector = self.vectors(value)[part];
        let args: Vec<Value> = match (pattern, mask) {
            (Pattern::Contiguous, None) if self.position.streamed == Some(pointer) => {
                let address = self.span(access, part);
                self.b.push(Op::Stream, Type::VOID, &[address, vector]);
                return;
            }
            (Pattern::PrivateRow, Some(mask)) => {
                let old = self.load_part(access, part, None);
                vector = self.b.select(mask, vector, old);
                vec![self.span(access, part), vector]
            }
            (Pattern::Contiguous | Pattern::Reversed | Pattern::PrivateRow, _) => {
                let address = self.span(access, part);
                let data = [vector].into_iter().chain(mask);
                [address]
                    .into_iter()
                    .chain(data.map(|v| self.arrange(access, v)))
                    .collect()
            }
            (_, Some(mask)) => vec![self.vectors(pointer)[part], vector, mask],
            (_, None) => {
                for (at, lane) in self
                    .scalars(pointer, part)
                    .into_iter()
                    .zip(self.scalars(value, part))
                {
                    self.b.store(at, lane, align);
                }
                return;
            }
        };
        self.b.push(Op::Store { align }, Type::VOID, &args);
    }
}
