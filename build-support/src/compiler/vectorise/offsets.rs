//! Values that differ from lane to lane by constants, though not by one stride.
//!
//! If the first lane's id is a multiple of the width, then `id / 2` is some base plus 0, 0, 1, 1,
//! and so on. With `id / 4 * pitch + id % 4`, the lanes fall into *families* of four, each with a
//! base of its own.

use super::choices::Choice;
use super::lookups::Lookup;
use super::segments::Segments;
use super::shuffled_access::Shuffled;
use super::windows::Window;
use super::{Body, Context};
use crate::compiler::analysis::{Scale, Shape, linear, trailing_zeros};
use crate::compiler::ir::{Access, Arith, Cast, Leaf, Map, Op, Type, Value};

/// Holds for each vector in which all lanes are on.
#[derive(Clone)]
pub struct Offsets {
    /// For each lane, its family and what it adds to that family's base. A family is named by its
    /// first lane.
    pub lanes: Vec<(usize, u64)>,
    /// How many of the lowest bits are zero in every base.
    zeros: u32,
    /// The ids that have to be tested for being a multiple of the width.
    pub assumes: Vec<Value>,
}

pub enum Bypass {
    Shuffled(Shuffled),
    /// See [`stride_check`](super::stride_check).
    StrideCheck,
    Window(Window),
    Choice(Choice),
    /// The window serves where the segments are too short.
    Segments(Segments, Option<Window>),
}

/// The offsets of a body's values in vectors of one width.
pub struct OffsetTable<'a> {
    body: &'a Body<'a>,
    width: usize,
    derived: Map<Value, Option<Offsets>>,
}

impl<'a> OffsetTable<'a> {
    pub fn new(body: &'a Body, width: usize) -> Self {
        let (f, derived) = (body.f, Map::default());
        let mut table = Self {
            body,
            width,
            derived,
        };
        let mut accesses = f.loads_and_stores();
        if body.cx.is_hot
            && body.cx.options.shuffles_accesses
            && accesses.any(|access| body.divergence.varies(access.pointer))
        {
            for value in f.instructions() {
                table.derived[value] = table.derive(value);
            }
        }
        table
    }

    /// Whether the value varies, and scalar code can compute any lane of it from values that don't.
    pub fn follows_ids(&self, value: Value) -> bool {
        self.derived[value].is_some() && self.body.divergence.varies(value)
    }

    pub fn lookup(&self, load: Access) -> Option<Lookup> {
        Lookup::of(self.body, load, self.width)
    }

    /// What may spare a gather or scatter, if each lane moves `bytes` at `pointer` as `access` does.
    pub fn bypass(&self, pointer: Value, access: Access, bytes: usize) -> Option<Bypass> {
        let (
            Context {
                options, is_hot, ..
            },
            is_alone,
        ) = (
            self.body.cx,
            pointer == access.pointer && bytes == access.ty.bytes(),
        );
        self.body.divergence.varies(pointer).then_some(())?;
        let choice = (is_alone && options.splits_choices).then(|| Choice::of(self.body, access));
        if let Some(choice) = choice.flatten() {
            return Some(Bypass::Choice(choice));
        }
        is_hot.then_some(())?;
        let offsets = self.of(pointer);
        let may_have_stride =
            options.checks_strides && offsets.as_ref().is_none_or(|offsets| offsets.allow(bytes));
        match offsets.and_then(|offsets| Shuffled::new(offsets, access.ty, access.writes())) {
            Some(pieces) if 2 * pieces.count() <= self.width => Some(Bypass::Shuffled(pieces)),
            _ => {
                let has_chance = may_have_stride && !self.body.origins.is_data_dependent[pointer];
                // Records that follow one another would not fit.
                let may_repeat =
                    self.body.origins.is_clamped[pointer] && bytes == access.ty.bytes();
                let window = Window::of(self.body, access, pointer, self.width)
                    .filter(|_| !has_chance || may_repeat);
                let segments = (is_alone && options.follows_segments)
                    .then(|| Segments::of(self.body, access, self.width));
                let segments = segments.flatten().map(|own| Bypass::Segments(own, window));
                segments
                    .or(window.map(Bypass::Window))
                    .or(has_chance.then_some(Bypass::StrideCheck))
            }
        }
    }

    /// Whether an access whose addresses vary is known to need no gather or scatter.
    pub fn has_pattern(&self, access: Access) -> bool {
        let bypass = self.bypass(access.pointer, access, access.ty.bytes());
        self.lookup(access).is_some()
            || matches!(
                bypass,
                Some(Bypass::Shuffled(_) | Bypass::Choice(_) | Bypass::Segments(..))
            )
    }

    /// The pieces that stand in for an instruction, if it would be a gather or scatter.
    pub fn shuffled(&self, value: Value) -> Option<Shuffled> {
        let access = self.body.f.load_or_store(value)?;
        match self.bypass(access.pointer, access, access.ty.bytes())? {
            Bypass::Shuffled(pieces) => Some(pieces),
            _ => None,
        }
    }

    fn of(&self, value: Value) -> Option<Offsets> {
        if let Some(derived) = &self.derived[value] {
            return Some(derived.clone());
        }
        let (f, ty) = (self.body.f, self.body.f.ty(value));
        let Shape::Strided(stride) = self.body.divergence.shape(value) else {
            return None;
        };
        let (first, zeros, assumes) = match f[value].op {
            _ if ty.is_float() || ty.bits() > 64 => return None,
            Op::Const(bits) => (bits as u64, ty.bits(), Vec::new()),
            _ if stride == 0 => (0, trailing_zeros(f, value), Vec::new()),
            Op::Leaf(leaf) => {
                let is_local = !matches!(leaf, Leaf::GlobalId(_));
                let is_known = leaf == Leaf::Lane || is_local && self.body.aligned >= self.width;
                let assumes = Vec::from_iter((!is_known).then_some(value));
                (0, self.width.ilog2(), assumes)
            }
            _ => (0, 0, Vec::new()),
        };
        let steps = Offsets::strided(stride, self.width);
        let offsets = steps.map(zeros, |at| at.wrapping_add(first)).fitted(ty);
        Some(Offsets { assumes, ..offsets })
    }

    fn derive(&self, value: Value) -> Option<Offsets> {
        use Arith::*;
        let f = self.body.f;
        let (inst, ty) = (&f[value], f.ty(value));
        let is_exact = inst.op != Op::Freeze && !ty.is_float() && ty.bits() <= 64;
        if !is_exact || !f.is_speculatable(value) || self.body.divergence.is_uniform(value) {
            return None;
        }
        let args: Vec<Offsets> = inst
            .args
            .iter()
            .map(|&a| self.of(a))
            .collect::<Option<_>>()?;
        let (x, from) = (&args[0], f.ty(inst.args[0]));
        let constant = inst
            .args
            .get(1)
            .and_then(|&arg| f.constant(arg))
            .map(|bits| bits as u64);
        // The bits that offsets may have, once they are apart from the bases.
        let low = u64::MAX.unbounded_shr(64 - x.zeros);
        let zeros_or_all = |zeros| if x.zeros == from.bits() { 64 } else { zeros };
        let sum = linear::terms(f, value, |_| false).and_then(|terms| {
            let scaled =
                terms
                    .into_iter()
                    .map(|(operand, scale)| match (self.of(operand), scale) {
                        (Some(x), Scale::Constant(by)) => x
                            .map(x.zeros + by.trailing_zeros(), |at| {
                                at.wrapping_mul(by as u64)
                            }),
                        _ => unreachable!("each operand has offsets, and no value is a factor"),
                    });
            scaled.reduce(|sum, term| sum.plus(&term))
        });
        let mut result = match (&inst.op, constant) {
            _ if sum.is_some() => sum?,
            (Op::Cast(Cast::ZExt), _) => x.apart().map(zeros_or_all(x.zeros), |at| at),
            (Op::Cast(Cast::SExt), _) if x.zeros < from.bits() => x.apart(),
            (Op::Arith(And), Some(mask)) => x
                .apart()
                .map((mask & !low).trailing_zeros(), |at| at & mask),
            (Op::Arith(Or), Some(bits)) => x.apart().map(x.zeros, |at| at | bits & low),
            (Op::Arith(Xor), Some(bits)) => x.apart().map(x.zeros, |at| at ^ bits & low),
            (Op::Arith(LShr), Some(by)) if by < from.bits().into() => {
                let zeros = zeros_or_all(x.zeros.saturating_sub(by as u32));
                x.apart().map(zeros, |at| at >> by)
            }
            // Of any other operation, we know only that equal operands give equal results.
            _ => {
                let operands = |lane: usize| Vec::from_iter(args.iter().map(|a| a.lanes[lane]));
                Offsets::grouped(0, (0..self.width).map(|lane| (operands(lane), 0)))
            }
        };
        result.assumes = args.into_iter().flat_map(|arg| arg.assumes).collect();
        result.assumes.sort();
        result.assumes.dedup();
        Some(result.fitted(ty))
    }
}

impl Offsets {
    pub fn strided(stride: i64, width: usize) -> Self {
        let offsets = (0..width as i64).map(|lane| lane.wrapping_mul(stride) as u64);
        Self::grouped(0, offsets.map(|offset| ((), offset)))
    }

    /// Whether the lanes may be `stride` apart, for some bases.
    fn allow(&self, stride: usize) -> bool {
        self.lanes.iter().enumerate().all(|(lane, &(family, at))| {
            at.wrapping_sub(self.lanes[family].1) == ((lane - family) * stride) as u64
        })
    }

    /// Lanes with one key make a family.
    fn grouped<K: PartialEq>(zeros: u32, lanes: impl Iterator<Item = (K, u64)>) -> Self {
        let lanes: Vec<(K, u64)> = lanes.collect();
        let named = lanes.iter().enumerate().map(|(lane, (key, offset))| {
            let first = lanes[..lane].iter().position(|(other, _)| other == key);
            (first.unwrap_or(lane), *offset)
        });
        Self {
            lanes: named.collect(),
            zeros,
            assumes: Vec::new(),
        }
    }

    fn map(&self, zeros: u32, change: impl Fn(u64) -> u64) -> Self {
        let lanes = self.lanes.iter();
        Self::grouped(zeros, lanes.map(|&(family, at)| (family, change(at))))
    }

    fn plus(&self, other: &Self) -> Self {
        let pairs = self.lanes.iter().zip(&other.lanes);
        let lanes = pairs.map(|(a, b)| ((a.0, b.0), a.1.wrapping_add(b.1)));
        Self::grouped(self.zeros.min(other.zeros), lanes)
    }

    /// The same values, with offsets that share no bits with the bases. Bitwise operations then
    /// act on each alone.
    fn apart(&self) -> Self {
        let lanes = self.lanes.iter().map(|&(family, at)| {
            let carry = at.unbounded_shr(self.zeros).unbounded_shl(self.zeros);
            ((family, carry), at - carry)
        });
        Self::grouped(self.zeros, lanes)
    }

    /// Drops the bits that `ty` lacks. Bases that are all zero are then one.
    fn fitted(mut self, ty: Type) -> Self {
        self.zeros = self.zeros.min(ty.bits());
        for (family, offset) in &mut self.lanes {
            *offset &= ty.ones() as u64;
            if self.zeros == ty.bits() {
                *family = 0;
            }
        }
        self
    }
}
