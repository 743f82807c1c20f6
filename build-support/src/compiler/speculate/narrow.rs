//! Computes indices that differ from lane to lane in 32 bits.
//!
//! A vector of `usize` takes two registers, and before AVX-512 it has no instruction to multiply, to take a
//! minimum or to convert. So each such value gets a [`Twin`], with the conditions under which that is right. An
//! access, a comparison or a conversion guards those and uses the twin. The wide value is then dead.

use super::indices::{choose_params, find_indices, is_wide, small_operands};
use super::twin::{SIGNED, SMALL, Twin, UNSIGNED};
use super::{Facts, speculate};
use crate::compiler::analysis::{Condition, Ranges};
use crate::compiler::ir::{
    Access, Arith, Block, Builder, Cast, Edge, Exit, Function, Inst, Leaf, Map, Memory, Op,
    Predicate, Signature, Type, Value,
};

/// The furthest that an access may lie from the pointer that it shares with others.
const FURTHEST_FIELD: i128 = 1 << 20;

/// A group's copies of a larger one might not fit in 2 GiB.
const LARGEST_SLOT: usize = 256 << 10;

/// A twin with more conditions is not worth them, and lists of them would take quadratic time.
const MOST_CONDITIONS: usize = 24;

struct Narrower<'a> {
    facts: &'a Facts<'a>,
    signature: &'a Signature,
    ranges: Ranges<'a>,
    is_index: Map<Value, bool>,
    b: Builder,
    twins: Map<Value, Option<Twin>>,
    /// The blocks in which each condition is guarded.
    guarded: Map<Value, Vec<Block>>,
    /// The blocks in which each twin's number is found to be natural and small.
    checked: Map<Value, Vec<Block>>,
    may_guard: bool,
    has_changed: bool,
}

pub fn narrow_lanes(f: &Function, signature: &Signature) -> Function {
    speculate(f, signature, |facts| {
        let mut code = f.instructions();
        code.find(|&value| facts.is_opaque[value] && is_wide(f, value))?;
        let mut narrower = Narrower {
            facts,
            signature,
            ranges: Ranges::after_tiling(f, &facts.cfg, signature),
            is_index: find_indices(facts),
            b: Builder::new(f.clone()),
            twins: Map::default(),
            guarded: Map::default(),
            checked: Map::default(),
            may_guard: false,
            has_changed: false,
        };
        narrower.function();
        narrower.has_changed.then_some(narrower.b.f)
    })
}

impl Narrower<'_> {
    fn function(&mut self) {
        let (facts, f) = (self.facts, self.facts.f);
        let narrowed = choose_params(facts, &self.ranges, &self.is_index);
        for block in facts.cfg.blocks() {
            self.b.switch_to(block);
            self.b.f[block].body.clear();
            for (position, &param) in f[block]
                .params
                .iter()
                .enumerate()
                .filter(|own| narrowed[*own.1])
            {
                self.narrow_param(block, position, param);
            }
            for (position, &value) in f[block].body.iter().enumerate() {
                (self.may_guard, self.b.line) =
                    (facts.allows_guard(block, position), f.lines[value]);
                if f[value].op != Op::Guard || !self.replace_guard(f[value].args[0]) {
                    self.use_twins(value);
                    self.b.f[block].body.push(value);
                }
                if facts.is_opaque[value] && is_wide(f, value) {
                    self.twins[value] = self
                        .derive(value)
                        .filter(|twin| twin.conditions().len() <= MOST_CONDITIONS);
                }
            }
            self.may_guard = facts.allows_guard(block, f[block].body.len());
            for (index, edge) in f[block].exit.edges().iter().enumerate() {
                self.pass_twins(index, edge, &narrowed);
            }
        }
    }

    /// The twin takes the parameter's place, and the old one becomes an instruction.
    fn narrow_param(&mut self, block: Block, position: usize, param: Value) {
        let bits = self.b.f.add_param(block, Type::I32);
        self.b.f[block].params.swap_remove(position);
        self.widen(param, param, bits);
        self.b.f[block].body.push(param);
        self.twins[param] = Some(Twin::exact(bits, SIGNED, false));
    }

    fn pass_twins(&mut self, index: usize, edge: &Edge, narrowed: &Map<Value, bool>) {
        let (f, block) = (self.facts.f, self.b.block());
        for (position, (param, arg)) in f
            .passed(edge)
            .enumerate()
            .filter(|(_, own)| narrowed[own.0])
        {
            let (start, own) = (self.start_of(param), self.twin(arg));
            let twin = own
                .unwrap_or_else(|| self.truncated(start, arg))
                .signed(&mut self.b);
            for condition in twin.conditions() {
                let holds = match f[block].exit {
                    Exit::Branch(on, _) if !twin.is_shared => {
                        let goes_elsewhere = self.b.is(on, index == 1);
                        self.b.or(condition, goes_elsewhere)
                    }
                    _ => condition,
                };
                assert!(self.guard(&[holds]), "what leads to a guard may have one");
            }
            self.b.f[block].exit.edges_mut()[index].args[position] = twin.bits;
        }
    }

    fn start_of(&mut self, pointer: Value) -> Option<Value> {
        let memory = self
            .facts
            .points_to
            .memory(pointer)
            .filter(|_| self.facts.f.ty(pointer) == Type::PTR)?;
        Some(self.b.leaf(Leaf::Address(memory)))
    }

    fn holds_here(&self, blocks: &[Block]) -> bool {
        blocks
            .iter()
            .rev()
            .take(4)
            .any(|&block| self.facts.cfg.dominates(block, self.b.block()))
    }

    fn truncated(&mut self, start: Option<Value>, value: Value) -> Twin {
        let number = start.map_or(value, |start| self.b.distance(start, value));
        let is_shared = self.facts.lanes.is_uniform(value);
        match self.b.f.signed_constant(number) {
            Some(number) if (SIGNED.0..=UNSIGNED.1).contains(&number) => {
                Twin::exact(self.b.signed(Type::I32, number), (number, number), true)
            }
            _ => self
                .by_range(value)
                .unwrap_or_else(|| Twin::truncating(&mut self.b, number, is_shared)),
        }
    }

    fn by_range(&mut self, value: Value) -> Option<Twin> {
        let range = Some(self.ranges.get(value)).filter(|range| range.most <= u32::MAX.into())?;
        let bounds = (range.least as i128, range.most as i128);
        Some(Twin::exact(
            self.b.trunc(value, Type::I32),
            bounds,
            self.facts.lanes.is_uniform(value),
        ))
    }

    /// With what is known at the builder's position.
    fn twin(&mut self, value: Value) -> Option<Twin> {
        let (facts, f) = (self.facts, self.facts.f);
        let is_large = f
            .signed_constant(value)
            .is_some_and(|number| !(SIGNED.0..=UNSIGNED.1).contains(&number));
        if !is_wide(f, value)
            || is_large
            || f.ty(value) == Type::PTR && facts.points_to.memory(value).is_none()
        {
            return None;
        }
        let start = self.start_of(value);
        let mut twin = if facts.is_opaque[value] {
            self.twins[value].clone()?
        } else {
            self.truncated(start, value)
        };
        if self.holds_here(&self.checked[value]) {
            return Some(Twin::exact(
                twin.bits,
                (0, (SMALL - 1).min(twin.bounds.1).max(0)),
                twin.is_shared,
            ));
        }
        for conditions in [&mut twin.agrees_if, &mut twin.bounded_if] {
            conditions.retain(|&condition| !self.holds_here(&self.guarded[condition]));
        }
        Some(twin)
    }

    fn twins(&mut self, operands: &[Value]) -> Option<[Twin; 2]> {
        Some([self.twin(operands[0])?, self.twin(operands[1])?])
    }

    /// Returns whether the conditions hold from here on.
    fn guard(&mut self, conditions: &[Value]) -> bool {
        for &condition in conditions.iter().filter(|_| self.may_guard) {
            if !self.holds_here(&self.guarded[condition]) {
                self.b.guard(condition);
                self.guarded[condition].push(self.b.block());
            }
        }
        self.may_guard || conditions.is_empty()
    }

    fn derive(&mut self, value: Value) -> Option<Twin> {
        let f = self.facts.f;
        let Inst { op, args, .. } = &f[value];
        // Only an index is likely to meet new conditions on its own lanes.
        let may_confine = self.is_index[value] && !small_operands(f, value).is_empty();
        let twin =
            match *op {
                Op::Cast(cast @ (Cast::ZExt | Cast::SExt)) if f.ty(args[0]).bits() <= 32 => {
                    let (count, range) = (1 << f.ty(args[0]).bits(), self.ranges.get(args[0]));
                    let is_natural = cast == Cast::ZExt || (range.most as i128) < count / 2;
                    let bounds = if is_natural {
                        (range.least as i128, range.most as i128)
                    } else {
                        (-count / 2, count / 2 - 1)
                    };
                    Some(Twin::exact(
                        self.b.cast(cast, args[0], Type::I32),
                        bounds,
                        false,
                    ))
                }
                Op::Cast(cast @ (Cast::FloatToSigned | Cast::FloatToUnsigned)) => Some(
                    Twin::of_float(&mut self.b, args[0], cast == Cast::FloatToSigned),
                ),
                Op::Select if saturates(f, value) => self.twin(args[2]),
                Op::Select => self
                    .twins(&args[1..])
                    .map(|pair| Twin::select(&mut self.b, args[0], pair)),
                Op::Arith(Arith::And) if may_confine => {
                    self.twin(args[0]).map(|twin| twin.natural(&mut self.b))
                }
                Op::PtrAdd => self.binary(Arith::Add, args, may_confine),
                Op::Arith(op) if args.len() == 2 => self.binary(op, args, may_confine),
                _ => None,
            };
        twin.or_else(|| self.is_index[value].then(|| self.by_range(value))?)
    }

    fn binary(&mut self, op: Arith, args: &[Value], may_confine: bool) -> Option<Twin> {
        let mut pair = self.twins(args)?;
        if op.is_division() {
            // Its twin could trap where it does not.
            pair = pair.map(|twin| twin.natural(&mut self.b));
            let is_sure = may_confine
                || pair
                    .iter()
                    .all(|twin| twin.is_shared || twin.bounded_if.is_empty());
            (is_sure && pair.iter().all(|twin| self.guard(&twin.conditions()))).then_some(())?;
            pair = pair.map(|twin| Twin::exact(twin.bits, twin.bounds, twin.is_shared));
        }
        let known = Vec::from_iter(pair.iter().flat_map(Twin::conditions));
        let shared = pair
            .iter()
            .find(|twin| twin.is_shared)
            .map(|twin| twin.bits);
        let twin = Twin::binary(&mut self.b, op, pair)?;
        let is_of_shared = |condition: Value| {
            let tested = self.b.f[condition].args.first().copied();
            let moved = tested
                .and_then(|own| self.b.f.as_binary(own, Arith::Add))
                .map(|[x, _]| x);
            tested.is_none() || shared.is_some() && [tested, moved].contains(&shared)
        };
        (may_confine
            || twin
                .conditions()
                .into_iter()
                .all(|own| known.contains(&own) || is_of_shared(own)))
        .then_some(twin)
    }

    /// A guard may be stricter than its check, and so needs no large length.
    fn replace_guard(&mut self, condition: Value) -> bool {
        let (facts, f) = (self.facts, self.facts.f);
        let Some((Predicate::ULt, [index, len])) = Condition::holds(condition).as_comparison(f)
        else {
            return false;
        };
        let is_bounds_check = self.may_guard
            && facts.is_opaque[index]
            && facts.lanes.is_uniform(len)
            && f.ty(len) == Type::I64;
        let Some(twin) = is_bounds_check.then(|| self.twin(index)).flatten() else {
            return false;
        };
        let limit = self.b.umin(len, SMALL);
        let limit = self.b.trunc(limit, Type::I32);
        let is_below = self.b.ult(twin.bits, limit);
        self.checked[index].push(self.b.block());
        self.has_changed = true;
        self.guard(&twin.conditions()) && self.guard(&[is_below])
    }

    /// Changes an instruction that takes wide operands, and gives no wide result.
    fn use_twins(&mut self, value: Value) -> Option<()> {
        let f = self.facts.f;
        let Inst { op, args, .. } = &f[value];
        if let Some(access) = f.access(value) {
            self.b.f[value].args[0] = self.address(access)?;
            self.has_changed = true;
            return None;
        }
        args.iter()
            .find(|&&arg| self.facts.is_opaque[arg] && is_wide(f, arg))?;
        let (op, twins) = match *op {
            Op::Compare(predicate) => {
                (self.start_of(args[0]) == self.start_of(args[1])).then_some(())?;
                let pair = self.twins(args)?;
                let is_pointer = f.ty(args[0]) == Type::PTR;
                let pair = if is_pointer {
                    pair.map(|twin| twin.natural(&mut self.b).signed(&mut self.b))
                } else {
                    pair
                };
                (
                    op.clone(),
                    Twin::comparable(&mut self.b, pair, predicate.is_signed()).to_vec(),
                )
            }
            Op::Cast(cast @ (Cast::SignedToFloat | Cast::UnsignedToFloat)) => {
                let twin = self.twin(args[0])?;
                let twin = if cast == Cast::UnsignedToFloat {
                    twin.natural(&mut self.b)
                } else {
                    twin
                };
                (
                    Op::Cast(Cast::SignedToFloat),
                    vec![twin.signed(&mut self.b)],
                )
            }
            Op::Elect => {
                let twin = self.twin(args[0])?.signed(&mut self.b);
                (Op::Elect, vec![twin])
            }
            Op::Broadcast => return self.broadcast(value),
            Op::Cast(Cast::Trunc) if f.ty(value).bits() <= 32 => {
                let twin = self
                    .twin(args[0])
                    .filter(|twin| self.is_index[args[0]] || twin.agrees_if.is_empty())?;
                (
                    op.clone(),
                    vec![Twin {
                        bounded_if: Vec::new(),
                        ..twin
                    }],
                )
            }
            _ => return None,
        };
        let is_likely = args.iter().any(|&arg| self.is_index[arg])
            || twins
                .iter()
                .all(|twin| twin.is_shared || twin.bounded_if.is_empty());
        if is_likely && self.guard(&Vec::from_iter(twins.iter().flat_map(Twin::conditions))) {
            let inst = &mut self.b.f[value];
            inst.op = op;
            inst.args
                .iter_mut()
                .zip(twins)
                .for_each(|(arg, twin)| *arg = twin.bits);
            self.has_changed = true;
        }
        None
    }

    fn broadcast(&mut self, value: Value) -> Option<()> {
        let args = &self.facts.f[value].args;
        let twin = self.twin(args[0])?.signed(&mut self.b);
        self.guard(&twin.conditions()).then_some(())?;
        let bits = self.b.push(Op::Broadcast, Type::I32, &[twin.bits, args[1]]);
        self.widen(value, args[0], bits);
        None
    }

    /// Makes `value` the whole of a signed twin of something like `model`.
    fn widen(&mut self, value: Value, model: Value, bits: Value) {
        (self.b.f[value].op, self.b.f[value].args) = match self.start_of(model) {
            Some(start) => (Op::PtrAdd, vec![start, self.b.sext(bits, Type::I64)]),
            None => (Op::Cast(Cast::SExt), vec![bits]),
        };
        self.has_changed = true;
    }

    /// An access is in bounds. So in memory of under 2 GiB, the low bits of its offset are all of it.
    fn address(&mut self, access: Access) -> Option<Value> {
        let (base, field) = self.facts.f.base_and_offset(access.pointer);
        let twin = self
            .twin(base)
            .filter(|_| self.facts.is_opaque[base] && field.abs() <= FURTHEST_FIELD)?;
        let memory = self.facts.points_to.memory(base)?;
        if let Memory::Private(slot) = memory
            && self.facts.f.slots[slot].size > LARGEST_SLOT
        {
            return None;
        }
        let mut conditions = twin.agrees_if.clone();
        if let Memory::Arg(_) = memory
            && (!twin.bounded_if.is_empty() || twin.bounds.1 > SIGNED.1)
        {
            let bytes = self.signature.bytes_of(&mut self.b, memory);
            let is_small = self.b.ult(bytes, SIGNED.1 - FURTHEST_FIELD);
            conditions.extend((self.b.f.constant(is_small) != Some(1)).then_some(is_small));
        }
        self.guard(&conditions).then_some(())?;
        let (start, offset) = (self.start_of(base)?, self.b.sext(twin.bits, Type::I64));
        let base = self.b.ptr_add(start, offset);
        Some(self.b.ptr_offset(base, field))
    }
}

/// Whether it is the end of `x as usize`, which no float that has a twin takes.
fn saturates(f: &Function, select: Value) -> bool {
    let [test, _, converted] = [0, 1, 2].map(|index| &f[f[select].args[index]]);
    matches!(
        converted.op,
        Op::Cast(Cast::FloatToSigned | Cast::FloatToUnsigned)
    ) && test.op == Op::Compare(Predicate::FLe)
        && test.args[1] == converted.args[0]
        && f.constant(test.args[0])
            .is_some_and(|bits| f.ty(test.args[0]).float(bits) > u32::MAX.into())
}
