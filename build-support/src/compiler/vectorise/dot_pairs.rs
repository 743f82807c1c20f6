//! [`Arith::DotPairs`], which only a whole register of x86-64 keeps as one instruction.

use super::Emitter;
use crate::compiler::ir::{Arith, Builder, Value};

impl Emitter<'_> {
    pub(super) fn dot_pairs(&mut self, x: Value, y: Value) -> Vec<Value> {
        let (x, y) = (self.vectors(x), self.vectors(y));
        if self.body.cx.target.multiplies_pairs(self.lanes.width) {
            return self.zip(Arith::DotPairs, &x, &y);
        }
        x.into_iter()
            .zip(y)
            .map(|(x, y)| by_halves(self.b, [x, y]))
            .collect()
    }
}

fn by_halves(b: &mut Builder, words: [Value; 2]) -> Value {
    let [low, high] = [16, 0].map(|shift| {
        let [x, y] = words.map(|word| {
            let raised = b.shl(word, shift);
            b.ashr(raised, 16)
        });
        b.mul(x, y)
    });
    b.add(low, high)
}
