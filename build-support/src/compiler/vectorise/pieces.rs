//! Addresses that vary, but are consecutive or the same within each of a few sets of lanes.

use std::collections::HashMap;

use super::{Body, Emitter, Mask};
use crate::compiler::analysis::{Shape, Spread};
use crate::compiler::ir::{Access, Op, Type, Value};

/// It bounds the time that each access takes.
const DEEPEST: usize = 12;

/// How the addresses of one such set lie.
#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Shared,
    Contiguous,
}

/// Tells the shape that a value has within a set, if it is one of those that decide the sets.
type Given<'a> = &'a mut dyn FnMut(Value) -> Option<Shape>;

impl Piece {
    pub fn of(body: &Body, access: Access, given: Given) -> Option<Self> {
        // No offset of a lane that is on has wrapped.
        let base = body.f.base_and_offset(access.pointer).0;
        let moving = body.narrow_address(base).map_or(base, |(_, offset)| offset);
        match shape(body, moving, given, &mut HashMap::new(), DEEPEST)? {
            Shape::UNIFORM if access.reads() => Some(Self::Shared),
            Shape::Strided(stride) if stride == access.ty.bytes() as i64 => Some(Self::Contiguous),
            _ => None,
        }
    }

    /// How far apart so many of its lanes lie.
    pub fn bytes(self, access: Access, lanes: usize) -> i128 {
        (lanes * access.ty.bytes() * usize::from(self == Self::Contiguous)) as i128
    }
}

fn shape(
    body: &Body,
    value: Value,
    given: Given,
    known: &mut HashMap<Value, Shape>,
    depth: usize,
) -> Option<Shape> {
    let (f, ty) = (body.f, body.f.ty(value));
    if !body.divergence.varies(value) {
        return Some(body.divergence.shape(value));
    }
    if let Some(found) = known.get(&value).copied().or_else(|| given(value)) {
        return Some(found);
    }
    let is_exact = (ty.is_int() || ty == Type::PTR) && f[value].op != Op::Freeze;
    (is_exact && f.is_speculatable(value)).then_some(())?;
    let each = |&arg: &Value| Some((arg, shape(body, arg, given, known, depth.checked_sub(1)?)?));
    let args: HashMap<_, _> = f[value].args.iter().map(each).collect::<Option<_>>()?;
    let (axis, aligned) = (body.cx.signature.last_axis(), 1);
    let found = Shape::of(f, value, Spread::Lanes { axis, aligned }, |arg| args[&arg]);
    known.insert(value, found);
    Some(found)
}

impl Emitter<'_> {
    /// Does the lanes of `mask` in one part, whose addresses would begin at `start`. Gives the vector of a load.
    pub(super) fn part_of_piece(
        &mut self,
        piece: Piece,
        access: Access,
        start: Value,
        part: usize,
        mask: &Mask,
    ) -> Option<Value> {
        if piece == Piece::Contiguous {
            return self.contiguous_part(access, start, part, mask);
        }
        let shared = self.b.load(access.ty, start, access.align);
        Some(self.b.splat(shared, self.lanes.width))
    }

    /// The same for all parts.
    pub(super) fn whole_piece(
        &mut self,
        piece: Piece,
        access: Access,
        start: Value,
        mask: &Mask,
    ) -> Vec<Value> {
        let parts = 0..self.lanes.parts;
        let part = |part: usize| {
            let start = self
                .b
                .ptr_offset(start, piece.bytes(access, part * self.lanes.width));
            self.part_of_piece(piece, access, start, part, mask)
        };
        parts.filter_map(part).collect()
    }
}
