//! Counts bits only in integers of 32 bits, as Vulkan does.

use crate::compiler::ir::{self, Arith, Cast, Function, Op, Type};

pub fn count_in_words(f: &Function) -> Function {
    use Arith::{CountOnes, LeadingZeros, TrailingZeros};
    ir::rewrite(f, |copy, value| {
        let (Op::Arith(op @ (CountOnes | LeadingZeros | TrailingZeros)), ty) =
            (&f[value].op, f.ty(value))
        else {
            return None;
        };
        let (x, b) = (copy.args(value)[0], &mut *copy.b);
        let count = if ty == Type::I64 {
            let mut halves = b.regroup(&[x], &[Type::I32; 2]);
            if *op == LeadingZeros {
                halves.reverse();
            }
            let [first, second] = [halves[0], halves[1]].map(|half| b.arith(*op, &[half]));
            let (both, goes_on) = (b.add(first, second), b.eq(halves[0], 0));
            if *op == CountOnes {
                both
            } else {
                b.select(goes_on, both, first)
            }
        } else {
            let word = b.zext(x, Type::I32);
            let word = b.or(
                word,
                if *op == TrailingZeros {
                    !ty.ones() as i128
                } else {
                    0
                },
            );
            let count = b.arith(*op, &[word]);
            b.sub(
                count,
                if *op == LeadingZeros {
                    (32 - ty.bits()).into()
                } else {
                    0
                },
            )
        };
        Some(b.resize(Cast::ZExt, count, ty))
    })
}
