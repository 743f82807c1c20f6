//! Loads and stores. A lane that is switched off writes no memory of the launch's caller, and reads none outside the arguments.

use precast_abi::Code;

use super::offsets::{Bypass, Offsets};
use super::shuffled_access::Shuffled;
use super::{Body, Context, Emitter, Mask};
use crate::compiler::analysis::{Pointee, Shape};
use crate::compiler::ir::{Access, Leaf, Memory, Op, Type, Value};

/// Fewer lanes are as quick one by one.
const FEWEST_IN_TWO_RUNS: usize = 8;

/// How the lanes' addresses lie.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Uniform,
    Contiguous,
    /// Contiguous, in private or local memory, where every lane may be read and written back.
    Unshared,
    Reversed,
    /// This many elements apart, which is close enough to load them all and pick.
    Interleaved(usize),
    Strided,
    Scattered,
}

impl Pattern {
    pub fn of(body: &Body, Access { pointer, ty, .. }: Access) -> Self {
        let size = ty.bytes() as i64;
        let is_row = match body.points_to.of(pointer) {
            Pointee::Only(Memory::Private(slot)) => body.f.slots[slot].interleaved,
            Pointee::Only(Memory::Arg(param)) => {
                body.cx.signature.params[param].kind.is_local()
                    && Leaf::MOST_LANES * ty.bytes() <= Code::LOCAL_MARGIN
            }
            _ => false,
        };
        match body.divergence.shape(pointer) {
            Shape::Strided(0) => Self::Uniform,
            Shape::Strided(stride) if stride == size && is_row => Self::Unshared,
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
    fn gains_unmasked(self, body: &Body, access: Access) -> bool {
        let Context { target, is_hot, .. } = body.cx;
        match self {
            Self::Uniform | Self::Unshared => false,
            Self::Contiguous | Self::Reversed => is_hot || !target.has_mask_registers,
            Self::Interleaved(_) | Self::Strided => true,
            Self::Scattered if target.has_mask_registers => false,
            Self::Scattered if access.writes() => is_hot,
            Self::Scattered => !body.has_narrow_address(access),
        }
    }
}

/// How one part of an access is done.
#[derive(Clone, Copy)]
struct Way {
    pattern: Pattern,
    /// Where the part starts, if a test has found it to be contiguous.
    start: Option<Value>,
}

impl Emitter<'_> {
    /// Gives the vectors of a load.
    pub(super) fn access(&mut self, access: Access, mask: &Mask) -> Vec<Value> {
        // Each lane's address is as aligned as promised, but the first lane may be off.
        let aligned = |own: Access| Access {
            align: own.align.min(own.ty.bytes()),
            ..own
        };
        let (access, pattern) = (aligned(access), Pattern::of(self.body, access));
        let group = self.group_of(access.value);
        let group =
            group.filter(|group| access.reads() || group.is_interleaved || *mask == Mask::All);
        match (group, access.data) {
            (Some(group), None) => {
                if group.at.value == access.value {
                    self.load_fields(group, mask);
                }
                return self.vectors(access.value);
            }
            (Some(group), _) if group.at.value != access.value => {}
            (Some(group), _) if !group.is_interleaved => self.store_fields(group),
            (Some(group), _) => {
                let stores = Vec::from_iter(group.fields.iter().flatten().copied().map(aligned));
                self.store_interleaved(&stores, pattern, mask);
            }
            (None, Some(data)) if pattern == Pattern::Uniform => {
                // If several lanes differ, they race, and any of them may win.
                let lane = self.first_active(mask);
                let data = self.lane(data, lane);
                self.b.store(self.first(access.pointer), data, access.align);
            }
            (None, _) => {
                return match self.offsets.lookup(access) {
                    Some(lookup) => self.permute_table(lookup, access),
                    None => self.transfer(access, pattern, mask),
                };
            }
        }
        Vec::new()
    }

    /// A load that is in a group, without the others.
    pub(super) fn load_alone(&mut self, load: Access, mask: &Mask) -> Vec<Value> {
        let (load, way) = (
            Access { align: 1, ..load },
            Way {
                pattern: Pattern::Strided,
                start: None,
            },
        );
        (0..self.lanes.parts)
            .map(|part| self.load_part(load, way, part, mask))
            .collect()
    }

    fn store_interleaved(&mut self, stores: &[Access], pattern: Pattern, mask: &Mask) {
        let (parts, start) = (0..self.lanes.parts, None);
        let woven = |this: &mut Self| {
            for part in parts.clone() {
                let first = this.b.usize(part * this.lanes.width);
                let start = this.lane(stores[0].pointer, first);
                this.weave(stores, part, start);
            }
            Vec::new()
        };
        let apart = |this: &mut Self| {
            for part in parts.clone() {
                for &store in stores {
                    this.store_part(store, Way { pattern, start }, part, mask);
                }
            }
            Vec::new()
        };
        let all = self.all_on(mask);
        self.either(all, woven, apart);
    }

    /// Loads or stores in the best way that the lanes' addresses allow.
    fn transfer(&mut self, access: Access, pattern: Pattern, mask: &Mask) -> Vec<Value> {
        let parts = self.lanes.parts;
        let each_part = |this: &mut Self, pattern: Pattern, starts: &[Value]| {
            let version = |this: &mut Self, mask: &Mask| {
                if pattern == Pattern::Contiguous && this.store_joined(access, starts, mask) {
                    return Vec::new();
                }
                let part = |part: usize| {
                    let start = starts.get(part).copied();
                    this.part(access, Way { pattern, start }, part, mask)
                };
                (0..parts).filter_map(part).collect()
            };
            if !pattern.gains_unmasked(this.body, access) {
                return version(this, mask);
            }
            let has_instruction = this.body.cx.target.masks_memory(access.ty);
            let needs_no_mask = match pattern {
                Pattern::Contiguous | Pattern::Reversed if has_instruction => this.all_on(mask),
                _ if access.writes() => this.all_on(mask),
                _ => this.can_load_all(access.pointer, 0..access.ty.bytes() as i128, mask),
            };
            this.either(
                needs_no_mask,
                |e| version(e, &Mask::All),
                |e| version(e, mask),
            )
        };
        let otherwise = |this: &mut Self| each_part(this, pattern, &[]);
        let windowed = |this: &mut Self, window| {
            let bits = |this: &mut Self| {
                let parts = otherwise(this).into_iter();
                parts.map(|part| this.b.as_bits(part)).collect()
            };
            let parts = this.through_window(window, 1, mask, bits).into_iter();
            parts.map(|bits| this.b.bits_as(bits, access.ty)).collect()
        };
        match self
            .offsets
            .bypass(access.pointer, access, access.ty.bytes())
        {
            None => otherwise(self),
            Some(Bypass::Shuffled(pieces)) => {
                let shuffled = |this: &mut Self| {
                    let part = |part: usize| {
                        if let Some(data) = access.data {
                            this.store_shuffled(&pieces, access.pointer, data, part);
                        }
                        access
                            .reads()
                            .then(|| this.load_shuffled(&pieces, access, part))
                    };
                    (0..parts).filter_map(part).collect()
                };
                let can_use = self.can_use(&pieces, mask);
                self.either(can_use, shuffled, otherwise)
            }
            Some(Bypass::Choice(choice)) => self.load_chosen(choice, access, mask),
            Some(Bypass::Window(window)) => windowed(self, window),
            Some(Bypass::Segments(segments, window)) => {
                self.by_segments(segments, access, mask, |this| match window {
                    Some(window) => windowed(this, window),
                    None => otherwise(this),
                })
            }
            Some(Bypass::StrideCheck) => {
                let (has_stride, starts) = self.has_stride(access.pointer, access.ty.bytes(), mask);
                let whole = |this: &mut Self| each_part(this, Pattern::Contiguous, &starts);
                self.either(has_stride, whole, |this| {
                    this.in_two_runs(access, mask, otherwise)
                })
            }
        }
    }

    /// Two masked accesses for each part, if they are cheap and cover its lanes.
    fn in_two_runs(
        &mut self,
        access: Access,
        mask: &Mask,
        otherwise: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let target = self.body.cx.target;
        let is_cheap =
            target.masks_memory(access.ty) && (access.reads() || target.has_mask_registers);
        if *mask != Mask::All || !is_cheap || self.lanes.width < FEWEST_IN_TWO_RUNS {
            return otherwise(self);
        }
        let (covers, [first, second]) = self.has_two_runs(access.pointer, access.ty.bytes());
        let both = |this: &mut Self| {
            let masks =
                [false, true].map(|strays| Mask::Only(this.restrict(mask, &first.strays, strays)));
            let part = |part: usize| {
                let [early, late] = [(&first, &masks[0]), (&second, &masks[1])]
                    .map(|(run, mask)| this.contiguous_part(access, run.starts[part], part, mask));
                let (early, late) = early.zip(late)?;
                Some(this.b.select(first.strays[part], late, early))
            };
            (0..first.starts.len()).filter_map(part).collect()
        };
        self.either(covers, both, otherwise)
    }

    /// Gives the vector of a load.
    fn part(&mut self, access: Access, way: Way, part: usize, mask: &Mask) -> Option<Value> {
        if access.writes() {
            self.store_part(access, way, part, mask);
        }
        access
            .reads()
            .then(|| self.load_part(access, way, part, mask))
    }

    /// The same for lanes that are known to have consecutive elements from `start` on.
    pub(super) fn contiguous_part(
        &mut self,
        access: Access,
        start: Value,
        part: usize,
        mask: &Mask,
    ) -> Option<Value> {
        let (pattern, start) = (Pattern::Contiguous, Some(start));
        self.part(access, Way { pattern, start }, part, mask)
    }

    /// An `if` with an `else`, both of which give values of the same types.
    pub(super) fn either(
        &mut self,
        condition: Value,
        taken: impl FnOnce(&mut Self) -> Vec<Value>,
        other: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        if self.b.f.constant(condition) == Some(1) {
            return taken(self);
        }
        let (taken_block, other_block) = (self.b.f.new_block(), self.b.f.new_block());
        self.b.branch(condition, taken_block, other_block);
        self.b.switch_to(other_block);
        let results = other(self);
        let (join, merged) = self.b.block_like(&results);
        self.b.jump(join, &results);
        self.b.switch_to(taken_block);
        let results = taken(self);
        self.b.join(join, &results);
        merged
    }

    /// The lowest address of a part that is contiguous or reversed.
    fn span(&mut self, access: Access, way: Way, part: usize) -> Value {
        let (start, width) = ((part * self.lanes.width) as i128, self.lanes.width as i128);
        let index = match way.pattern {
            Pattern::Reversed => 1 - start - width,
            _ => start,
        };
        way.start.unwrap_or_else(|| {
            let bytes = index * access.ty.bytes() as i128;
            self.b.ptr_offset(self.first(access.pointer), bytes)
        })
    }

    /// Turns lane order into memory order, or back.
    fn arrange(&mut self, way: Way, vector: Value) -> Value {
        match way.pattern {
            Pattern::Reversed => self.b.shuffle(vector, vector, (0..self.lanes.width).rev()),
            _ => vector,
        }
    }

    fn load_part(&mut self, access: Access, way: Way, part: usize, whole_mask: &Mask) -> Value {
        let (
            Access {
                pointer, ty, align, ..
            },
            pattern,
        ) = (access, way.pattern);
        let (op, vector) = (Op::Load { align }, ty.with_lanes(self.lanes.width));
        let mask = whole_mask.part(part);
        // Before AVX-512, a load for each lane is quicker, unless it takes work to find the idle lanes an address.
        let is_wide = !self.body.has_narrow_address(access);
        let is_gather = match self.body.cx.target.has_mask_registers {
            true => mask.is_some() || pattern == Pattern::Scattered && is_wide,
            false => mask.is_some() && is_wide,
        };
        match (pattern, mask) {
            (Pattern::Contiguous | Pattern::Reversed | Pattern::Unshared, _) => {
                let mask = mask.filter(|_| pattern != Pattern::Unshared);
                let mut args = vec![self.span(access, way, part)];
                args.extend(mask.map(|mask| self.arrange(way, mask)));
                let loaded = self.b.push(op, vector, &args);
                self.arrange(way, loaded)
            }
            (Pattern::Interleaved(step), None) if step < self.lanes.width => {
                let offsets = Offsets::strided((step * ty.bytes()) as i64, self.lanes.width);
                let pieces =
                    Shuffled::new(offsets, ty, false).expect("the steps are whole elements");
                self.load_shuffled(&pieces, access, part)
            }
            _ if !is_gather || !self.body.cx.target.gathers(ty) => {
                let addresses = self.addresses(pointer, 0, part, whole_mask).into_iter();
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

    fn store_part(&mut self, access: Access, way: Way, part: usize, mask: &Mask) {
        let (Access { pointer, align, .. }, value) = (access, access.data.expect("it stores"));
        let mut vector = self.vectors(value)[part];
        let mask = mask.part(part);
        let args: Vec<Value> = match (way.pattern, mask) {
            (Pattern::Contiguous, None) if self.position.streamed == Some(pointer) => {
                let address = self.span(access, way, part);
                return self.stream(address, vector, align);
            }
            (Pattern::Unshared, Some(mask)) => {
                let old = self.load_part(access, way, part, &Mask::All);
                vector = self.b.select(mask, vector, old);
                vec![self.span(access, way, part), vector]
            }
            (Pattern::Contiguous | Pattern::Reversed | Pattern::Unshared, _) => {
                let address = self.span(access, way, part);
                let data = [vector].into_iter().chain(mask);
                [address]
                    .into_iter()
                    .chain(data.map(|v| self.arrange(way, v)))
                    .collect()
            }
            (_, Some(mask)) => vec![self.vectors(pointer)[part], vector, mask],
            (_, None) => {
                for (at, lane) in self
                    .addresses(pointer, 0, part, &Mask::All)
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

    /// A streaming store faults unless it is aligned, and the loops have only guessed that from two
    /// rows. The test costs nothing beside a store that waits for memory.
    fn stream(&mut self, address: Value, vector: Value, align: usize) {
        let (ty, bits) = (self.b.ty(vector), self.b.as_bits(address));
        let low_bits = self.b.and(bits, (ty.lanes * ty.bytes() - 1) as i128);
        let is_aligned = self.b.eq(low_bits, 0);
        let store = |op| {
            move |this: &mut Self| {
                this.b.push(op, Type::VOID, &[address, vector]);
                Vec::new()
            }
        };
        self.either(is_aligned, store(Op::Stream), store(Op::Store { align }));
    }
}
