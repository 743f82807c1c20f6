//! Inverse roots, from the processor's estimate and one step of Newton's method.

use super::checks::step_aside;
use super::{Emitter, Mask, Target};
use crate::compiler::ir::{Arith, Builder, Predicate, Type, Value};

pub fn can_estimate(target: Target, width: usize) -> bool {
    target.is_x86 && width >= 4 && target.registers_for(Type::F32, width) == 1
}

impl Emitter<'_> {
    pub(super) fn inverse_roots(&mut self, square: Value, mask: &Mask) -> Vec<Value> {
        let squares = self.vectors(square);
        let quick = Vec::from_iter(squares.iter().map(|&x| refined_estimate(self.b, x)));
        // Zero, a denormal and infinity give NaN or minus infinity.
        let zero = self.b.zero(self.b.ty(quick[0]));
        let is_off = Vec::from_iter(
            quick
                .iter()
                .map(|&y| self.b.compare(Predicate::FLtOrNan, y, zero)),
        );
        let doubtful = self.restrict(mask, &is_off, true);
        let any = self.any(&doubtful);
        let none = self.b.not(any);
        let usual = step_aside(self.b, none);
        // No lane's result depends on what its neighbours hold.
        let mend = |((&x, &y), is_off): ((&Value, &Value), Value)| {
            let exact = self.b.arith(Arith::InverseSqrt, &[x]);
            self.b.select(is_off, exact, y)
        };
        let mended = Vec::from_iter(squares.iter().zip(&quick).zip(is_off).map(mend));
        let (join, results) = self.b.block_like(&mended);
        self.b.jump(join, &mended);
        self.b.switch_to(usual);
        self.b.join(join, &quick);
        results
    }
}

fn refined_estimate(b: &mut Builder, x: Value) -> Value {
    let [minus_one, minus_half] = [-1.0, -0.5].map(|number| b.float(b.ty(x), number));
    let y = b.arith(Arith::EstimateInverseSqrt, &[x]);
    let root = b.binary(Arith::ExactMul, x, y);
    let excess = b.arith(Arith::MulAdd, &[root, y, minus_one]);
    let half = b.binary(Arith::ExactMul, y, minus_half);
    b.arith(Arith::MulAdd, &[half, excess, y])
}
