//! Addresses that follow from `k / w` and `k % w`, where the lanes have consecutive `k`.
//!
//! Between two multiples of `w`, a *segment*, the quotient is uniform and the remainders are consecutive. Unless `w` is
//! small, a vector lies in one segment or in two, and scalar code tells which. That suits the loop in which a group fills
//! its tile, and a grid-stride loop over an image.

use std::collections::HashMap;

use super::pieces::Piece;
use super::values::Wide;
use super::{Body, Emitter, Mask};
use crate::compiler::analysis::{Division, Divisor, Shape};
use crate::compiler::ir::{Access, Cast, Op, Value};

#[derive(Clone, Copy)]
pub struct Segments {
    division: Division,
    piece: Piece,
}

impl Segments {
    pub fn of(body: &Body, access: Access, width: usize) -> Option<Self> {
        let (f, lanes, mut found) = (body.f, &body.divergence, None);
        let piece = Piece::of(body, access, &mut |value| {
            // Neither a quotient nor a remainder wraps within a segment.
            let part = match f[value].op {
                Op::Cast(Cast::ZExt) => f[value].args[0],
                _ => value,
            };
            let (division @ Division { dividend, divisor }, is_remainder) = Division::of(f, part)?;
            let is_long = match divisor {
                Divisor::Constant(by) => by >= width as u128,
                Divisor::Computed(by) => lanes.is_uniform(by),
            };
            let applies = is_long
                && lanes.shape(dividend) == Shape::Strided(1)
                && f.ty(dividend).bits() >= 8
                && *found.get_or_insert(division) == division;
            applies.then_some(Shape::Strided(is_remainder.into()))
        })?;
        found.map(|division| Self { division, piece })
    }
}

impl Emitter<'_> {
    /// Gives the vectors of a load.
    pub(super) fn by_segments(
        &mut self,
        segments: Segments,
        access: Access,
        mask: &Mask,
        otherwise: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let (Division { dividend, divisor }, lanes) = (segments.division, self.lanes);
        let (first, ty) = (self.first(dividend), self.body.f.ty(dividend));
        let divisor = match divisor {
            Divisor::Constant(by) => self.b.constant(ty, by),
            Divisor::Computed(by) => self.first(by),
        };
        let least = self.b.constant(ty, lanes.width as u128);
        let tests = [
            self.all_on(mask),
            self.b.ule(least, divisor),
            self.b.ule(first, -(lanes.count() as i128)),
        ];
        let applies = self.b.all(&tests);
        let left_at = |this: &mut Self, part: usize| {
            let own = this.b.add(first, (part * lanes.width) as i128);
            let before = this.b.urem(own, divisor);
            this.b.sub(divisor, before)
        };
        let in_one = |this: &mut Self| {
            let lane = this.b.usize(0);
            let start = this.recompute(access.pointer, lane);
            this.whole_piece(segments.piece, access, start, &Mask::All)
        };
        let each_part = |this: &mut Self| {
            let part = |part: usize| {
                let left = left_at(this, part);
                this.part_by_segments(segments, access, part, left)
            };
            (0..lanes.parts).flat_map(part).collect()
        };
        let in_several = |this: &mut Self| {
            let (left, count) = (left_at(this, 0), this.b.constant(ty, lanes.count() as u128));
            let fits = this.b.ule(count, left);
            match lanes.parts {
                1 => each_part(this),
                _ => this.either(fits, in_one, each_part),
            }
        };
        self.either(applies, in_several, |this| {
            this.with_own_copy(access.pointer, mask, otherwise)
        })
    }

    /// Computes the vectors of an address anew for `emit`, so that the other ways need none.
    fn with_own_copy(
        &mut self,
        pointer: Value,
        mask: &Mask,
        emit: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        fn visit(
            this: &mut Emitter,
            value: Value,
            mask: &Mask,
            earlier: &mut HashMap<Value, Wide>,
        ) {
            if this.body.divergence.varies(value) && !earlier.contains_key(&value) {
                earlier.insert(value, this.wide(value).clone());
                (this.body.f[value].args.iter()).for_each(|&arg| visit(this, arg, mask, earlier));
                this.instruction(value, mask);
            }
        }
        let mut earlier = HashMap::new();
        visit(self, pointer, mask, &mut earlier);
        let results = emit(self);
        earlier
            .into_iter()
            .for_each(|(value, wide)| self.values[value] = Some(wide));
        results
    }

    /// The first segment has so many places `left`.
    fn part_by_segments(
        &mut self,
        segments: Segments,
        access: Access,
        part: usize,
        left: Value,
    ) -> Vec<Value> {
        let width = self.lanes.width;
        let address = |this: &mut Self, lane: usize| {
            let lane = this.b.usize(part * width + lane);
            this.recompute(access.pointer, lane)
        };
        let (start, is_cut) = (address(self, 0), self.b.ult(left, width as i128));
        let whole = |this: &mut Self| {
            let one = this.part_of_piece(segments.piece, access, start, part, &Mask::All);
            Vec::from_iter(one)
        };
        let in_two = |this: &mut Self| {
            let element = this.body.cx.target.mask_element(width);
            let early = Mask::first(this.b, left, this.lanes, element).part(0);
            let early = early.expect("it has a vector");
            let end = address(this, width - 1);
            let runs = [
                (start, early),
                (
                    this.b
                        .ptr_offset(end, -segments.piece.bytes(access, width - 1)),
                    this.b.not(early),
                ),
            ];
            let [first, second] = runs.map(|(start, is_on)| {
                let mask = Mask::Only(vec![is_on; this.lanes.parts]);
                this.part_of_piece(segments.piece, access, start, part, &mask)
            });
            Vec::from_iter(first.zip(second).map(|(x, y)| this.b.select(early, x, y)))
        };
        let fits = self.b.not(is_cut);
        self.either(fits, whole, in_two)
    }
}
