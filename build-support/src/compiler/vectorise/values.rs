//! Values across lanes, and the instructions that only compute.

use std::collections::HashMap;

use super::{Emitter, Lanes, convert, id_tests, roots, serial};
use crate::compiler::analysis::{Shape, linear};
use crate::compiler::ir::{Arith, Builder, Cast, Op, Type, Value};

/// One value of the scalar body, for all lanes.
#[derive(Clone, Debug, PartialEq)]
pub enum Wide {
    /// Lane `k` holds `first + k * stride`. A uniform value has no stride.
    Linear { first: Value, stride: Option<Value> },
    /// A vector for each part.
    Varying(Vec<Value>),
}

impl Wide {
    pub fn values_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Self::Linear { first, stride } => [first].into_iter().chain(stride).collect(),
            Self::Varying(parts) => parts.iter_mut().collect(),
        }
    }

    pub fn values(&self) -> Vec<Value> {
        self.clone()
            .values_mut()
            .into_iter()
            .map(|value| *value)
            .collect()
    }
}

/// The lanes that are switched on.
#[derive(Clone, Debug, PartialEq)]
pub enum Mask {
    All,
    /// A vector of booleans for each part.
    Only(Vec<Value>),
}

impl Mask {
    pub(super) fn part(&self, part: usize) -> Option<Value> {
        match self {
            Self::All => None,
            Self::Only(parts) => Some(parts[part]),
        }
    }

    /// The first `count` lanes, where `count <= lanes.count()`.
    pub fn first(b: &mut Builder, count: Value, lanes: Lanes, element: Type) -> Self {
        let count = b.resize(Cast::ZExt, count, element);
        let count = b.splat(count, lanes.width);
        let numbers = lanes.numbers(b, element);
        Self::Only(numbers.into_iter().map(|own| b.slt(own, count)).collect())
    }
}

impl Emitter<'_> {
    pub(super) fn wide(&self, value: Value) -> &Wide {
        self.values[value]
            .as_ref()
            .expect("a definition comes before its uses")
    }

    pub(super) fn shape(&self, value: Value) -> Shape {
        self.body.divergence.shape(value)
    }

    /// The first lane of a value that does not vary.
    pub(super) fn first(&self, value: Value) -> Value {
        match self.wide(value) {
            Wide::Linear { first, .. } => *first,
            Wide::Varying(_) => unreachable!("{value} varies"),
        }
    }

    fn stride(&mut self, value: Value) -> Value {
        match self.wide(value) {
            Wide::Linear {
                stride: Some(stride),
                ..
            } => *stride,
            _ => self.b.zero(self.body.f.ty(value).as_int()),
        }
    }

    /// A vector for each part.
    pub(super) fn vectors(&mut self, value: Value) -> Vec<Value> {
        let (width, parts) = (self.lanes.width, self.lanes.parts);
        let (first, stride) = match self.wide(value) {
            Wide::Varying(parts) => return parts.clone(),
            &Wide::Linear { first, stride } => (first, stride),
        };
        let b = &mut *self.b;
        let firsts = b.splat(first, width);
        let Some(stride) = stride else {
            return vec![firsts; parts];
        };
        let (ty, known) = (b.ty(stride), b.f.signed_constant(stride));
        let part = |part: usize| {
            let lanes = (part * width..).take(width);
            let steps: Vec<_> = lanes
                .map(|k| b.signed(ty, k as i128 * known.unwrap_or(1)))
                .collect();
            let mut steps = b.vector(&steps);
            if known.is_none() {
                let strides = b.splat(stride, width);
                steps = b.mul(steps, strides);
            }
            b.advance(firsts, steps)
        };
        (0..parts).map(part).collect()
    }

    /// The value in the form of `shape`, which is at least as general as its own.
    pub(super) fn as_shape(&mut self, value: Value, shape: Shape) -> Wide {
        match shape {
            Shape::Varying => Wide::Varying(self.vectors(value)),
            Shape::Strided(_) => self.wide(value).clone(),
            Shape::Linear => Wide::Linear {
                first: self.first(value),
                stride: Some(self.stride(value)),
            },
        }
    }

    /// One lane, whose index may be known only at run time.
    pub(super) fn lane(&mut self, value: Value, index: Value) -> Value {
        let (inst, wide) = (&self.body.f[value], self.wide(value).clone());
        let parts = match wide {
            Wide::Linear {
                first,
                stride: None,
            } => return first,
            Wide::Linear {
                first,
                stride: Some(stride),
            } => {
                let index = self.b.resize(Cast::ZExt, index, self.b.ty(stride));
                let distance = self.b.mul(stride, index);
                return self.b.advance(first, distance);
            }
            Wide::Varying(parts) => parts,
        };
        // A scalar address mode extends, scales and adds for free.
        let varying = inst
            .args
            .iter()
            .filter(|&&arg| self.shape(arg) == Shape::Varying);
        let is_free = match inst.op {
            Op::PtrAdd => varying.count() == 1,
            Op::Arith(Arith::Add) => {
                inst.ty == Type::I64 && self.body.in_address[value] && varying.count() == 1
            }
            Op::Cast(Cast::ZExt | Cast::SExt) => self.body.f.ty(inst.args[0]).bits() >= 8,
            Op::Arith(Arith::Mul) => matches!(self.body.f.constant(inst.args[1]), Some(2 | 4 | 8)),
            // Working a lane out from the ids is as quick as getting it out of a vector.
            Op::Arith(Arith::And | Arith::Xor | Arith::Or | Arith::LShr) => {
                inst.ty == Type::I64 && varying.count() == 0
            }
            _ => false,
        };
        if is_free {
            let args: Vec<_> = inst.args.iter().map(|&arg| self.lane(arg, index)).collect();
            return self.b.push_like(inst, &args);
        }
        let width = self.lanes.width as u128;
        if let Some(lane) = self.b.f.constant(index) {
            let within = self.b.constant(Type::I64, lane % width);
            return self
                .b
                .extract(parts[(lane / width) as usize % parts.len()], within);
        }
        let (all, within) = (
            self.b.concatenate(parts),
            self.b.and(index, self.lanes.count() as i128 - 1),
        );
        self.b.extract(all, within)
    }

    /// One lane by scalar code, so that no vector is needed. The value must follow from those that don't vary.
    pub(super) fn recompute(&mut self, value: Value, lane: Value) -> Value {
        self.recompute_given(value, lane, HashMap::new())
    }

    /// The same, with some results taken for granted.
    pub(super) fn recompute_given(
        &mut self,
        value: Value,
        lane: Value,
        mut given: HashMap<Value, Value>,
    ) -> Value {
        fn visit(
            this: &mut Emitter,
            [value, lane]: [Value; 2],
            done: &mut HashMap<Value, Value>,
        ) -> Value {
            if !this.body.divergence.varies(value) {
                return this.lane(value, lane);
            }
            if !done.contains_key(&value) {
                let inst = &this.body.f[value];
                let args =
                    Vec::from_iter(inst.args.iter().map(|&arg| visit(this, [arg, lane], done)));
                done.insert(value, this.b.push_like(inst, &args));
            }
            done[&value]
        }
        visit(self, [value, lane], &mut given)
    }

    /// The lanes of one part, as scalars.
    pub(super) fn scalars(&mut self, value: Value, part: usize) -> Vec<Value> {
        let lanes = (part * self.lanes.width..).take(self.lanes.width);
        let lane = |lane| {
            let index = self.b.usize(lane);
            self.lane(value, index)
        };
        lanes.map(lane).collect()
    }

    pub(super) fn instruction(&mut self, value: Value, mask: &Mask) {
        let inst = &self.body.f[value];
        self.b.line = self.body.f.lines[value];
        let wide = match (&inst.op, self.shape(value)) {
            (&Op::Check { site }, _) => return self.check(site, &inst.args, mask),
            (Op::Guard, _) => return self.guard(inst.args[0], mask),
            (&Op::SubGroup { op, .. }, _) => self.in_sub_group(op, &inst.args, mask),
            (op, _) if op.is_across_lanes() => Wide::Linear {
                first: self.across_lanes(op, &inst.args, mask),
                stride: None,
            },
            (&Op::Atomic(op), _) if serial::is_combined(self.body, value) => {
                Wide::Varying(self.combined(op, value, mask))
            }
            (op, _) if op.is_serial() => Wide::Varying(self.serial(value, mask)),
            (Op::Store { .. }, _) | (Op::Load { .. }, Shape::Varying) => {
                Wide::Varying(self.access(self.body.f.access(value).expect("it is one"), mask))
            }
            (_, Shape::Varying) => Wide::Varying(self.varying(value, mask)),
            (_, shape) => {
                let given = self.position.given(self.b, self.body.f, value, self.lanes);
                let first = given.unwrap_or_else(|| {
                    let args: Vec<_> = inst.args.iter().map(|&arg| self.first(arg)).collect();
                    self.b.push_like(inst, &args)
                });
                let stride = match shape {
                    Shape::Strided(0) => None,
                    Shape::Strided(stride) => Some(self.b.signed(inst.ty.as_int(), stride.into())),
                    _ => Some(self.derive_stride(value)),
                };
                Wide::Linear { first, stride }
            }
        };
        if self.has_scheduling_barriers && inst.op == Op::Arith(Arith::MulAdd) {
            self.b.push(Op::SchedulingBarrier, Type::VOID, &[]);
        }
        self.values[value] = Some(wide);
    }

    /// Follows the rules by which [`Shape`] found that there is a stride.
    fn derive_stride(&mut self, value: Value) -> Value {
        let inst = &self.body.f[value];
        let Some(terms) =
            linear::terms(self.body.f, value, |arg| self.shape(arg) == Shape::UNIFORM)
        else {
            let [taken, other] = [1, 2].map(|arm| self.stride(inst.args[arm]));
            return self.b.select(self.first(inst.args[0]), taken, other);
        };
        let term =
            |(operand, scale): linear::Term| (self.stride(operand), scale.map(|by| self.first(by)));
        let terms = Vec::from_iter(terms.into_iter().map(term));
        linear::sum(self.b, inst.ty.as_int(), terms)
    }

    fn varying(&mut self, value: Value, mask: &Mask) -> Vec<Value> {
        let inst = &self.body.f[value];
        let parts = 0..self.lanes.parts;
        match inst.op {
            Op::Arith(op) if op.is_division() => return self.divide(op, value, mask),
            Op::Cast(cast) if convert::goes_by_halves(self.body.f, self.body.cx.target, value) => {
                return self.convert_by_halves(cast, inst.args[0]);
            }
            Op::Arith(Arith::InverseSqrt)
                if roots::can_estimate(self.body.cx.target, self.lanes.width) =>
            {
                return self.inverse_roots(inst.args[0], mask);
            }
            Op::Arith(Arith::DotPairs) => return self.dot_pairs(inst.args[0], inst.args[1]),
            Op::Call(_) => return parts.map(|part| self.lane_by_lane(value, part)).collect(),
            _ => {}
        }
        if let (&Op::Compare(predicate), Some(operands)) =
            (&inst.op, id_tests::operands(self.body, value))
        {
            return self.test_ids(predicate, operands, operands[0] == inst.args[0]);
        }
        let mut args: Vec<Vec<Value>> = inst.args.iter().map(|&arg| self.vectors(arg)).collect();
        if inst.op == Op::Select && self.shape(inst.args[0]) == Shape::UNIFORM {
            args[0].fill(self.first(inst.args[0]));
        }
        let ty = inst.ty.with_lanes(self.lanes.width);
        let part = |part: usize| {
            let args: Vec<_> = args.iter().map(|vectors| vectors[part]).collect();
            self.b.push(inst.op.clone(), ty, &args)
        };
        parts.map(part).collect()
    }

    fn lane_by_lane(&mut self, value: Value, part: usize) -> Value {
        let inst = &self.body.f[value];
        let args: Vec<_> = inst
            .args
            .iter()
            .map(|&arg| self.scalars(arg, part))
            .collect();
        let lane = |lane: usize| {
            let args: Vec<_> = args.iter().map(|lanes| lanes[lane]).collect();
            self.b.push_like(inst, &args)
        };
        let results: Vec<_> = (0..self.lanes.width).map(lane).collect();
        self.b.vector(&results)
    }

    pub(super) fn mask_parts(&mut self, mask: &Mask) -> Vec<Value> {
        match mask {
            Mask::All => {
                vec![self.b.constant(Type::BOOL.with_lanes(self.lanes.width), 1); self.lanes.parts]
            }
            Mask::Only(parts) => parts.clone(),
        }
    }

    /// Applies `op` part by part.
    pub(super) fn zip(&mut self, op: Arith, a: &[Value], b: &[Value]) -> Vec<Value> {
        a.iter()
            .zip(b)
            .map(|(&a, &b)| self.b.arith(op, &[a, b]))
            .collect()
    }

    /// The lanes of `mask` in which `condition` has this truth.
    pub(super) fn restrict(&mut self, mask: &Mask, condition: &[Value], truth: bool) -> Vec<Value> {
        let condition: Vec<_> = condition
            .iter()
            .map(|&part| self.b.is(part, truth))
            .collect();
        let mask = self.mask_parts(mask);
        self.zip(Arith::And, &mask, &condition)
    }

    /// One bit for each lane of a vector of booleans.
    fn bits_of(&mut self, part: Value) -> Value {
        self.b.push(
            Op::Cast(Cast::Bits),
            Type::int(self.lanes.width as u32),
            &[part],
        )
    }

    pub(super) fn any(&mut self, parts: &[Value]) -> Value {
        let merged = parts
            .iter()
            .fold(parts[0], |any, &part| self.b.or(any, part));
        let bits = self.bits_of(merged);
        self.b.ne(bits, 0)
    }

    pub(super) fn all(&mut self, parts: &[Value]) -> Value {
        let merged = parts
            .iter()
            .fold(parts[0], |all, &part| self.b.and(all, part));
        let bits = self.bits_of(merged);
        self.b.eq(bits, -1)
    }

    pub(super) fn all_on(&mut self, mask: &Mask) -> Value {
        match mask {
            Mask::All => self.b.bool(true),
            Mask::Only(parts) => self.all(parts),
        }
    }

    /// One bit for each lane.
    pub(super) fn mask_bits(&mut self, mask: &Mask) -> Value {
        let bits: Vec<_> = self
            .mask_parts(mask)
            .into_iter()
            .map(|part| self.bits_of(part))
            .collect();
        self.b.regroup(&bits, &[Type::I64])[0]
    }

    /// The index of the first lane that is on. There must be one.
    pub(super) fn first_active(&mut self, mask: &Mask) -> Value {
        let bits = self.mask_bits(mask);
        self.b.arith(Arith::TrailingZeros, &[bits])
    }
}
