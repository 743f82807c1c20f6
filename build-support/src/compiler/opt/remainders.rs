//! Gives the `%` of floats a path that has vector instructions.
//!
//! While the quotient is short, its products with the two halves of the divisor are exact, and so is what they
//! leave of the dividend. An `f32` tries that in its own width, and then in `f64`. All else is left to the C library.

use crate::compiler::ir::{self, Arith, Builder, Cast, Edge, Function, Predicate, Type, Value};

/// A way to an exact remainder.
#[derive(Clone, Copy)]
struct Method {
    ty: Type,
    quotient_bits: u32,
    /// How many of the divisor's lowest bits have a product of their own.
    low_bits: u32,
}

impl Method {
    const fn new(ty: Type, quotient_bits: u32, low_bits: u32) -> Self {
        Self {
            ty,
            quotient_bits,
            low_bits,
        }
    }

    /// The quickest comes first.
    fn all(f: &Function, divisor: Value) -> Vec<Self> {
        if f.ty(divisor) == Type::F64 {
            return vec![Self::new(Type::F64, 25, 27)];
        }
        let zeros = f
            .constant(divisor)
            .map(|bits| bits.trailing_zeros().min(23));
        let narrow = match zeros {
            Some(zeros @ 12..) => Self::new(Type::F32, zeros, 0),
            _ => Self::new(Type::F32, 12, 12),
        };
        vec![narrow, Self::new(Type::F64, 25, 0)]
    }
}

pub fn expand_remainders(f: &Function) -> Function {
    ir::rewrite(f, |copy, value| {
        let operands = f
            .as_binary(value, Arith::FRem)?
            .map(|operand| copy.get(operand));
        let b = &mut *copy.b;
        let (after, result) = b.block_like(&operands[..1]);
        for method in Method::all(&b.f, operands[1]) {
            let ((quick, is_right), rare) =
                (of_short_quotient(b, operands, method), b.f.new_block());
            b.f[rare].is_rare = true;
            b.branch(is_right, Edge::new(after, &[quick]), rare);
            b.switch_to(rare);
        }
        let slow = b.arith(Arith::FRem, &operands);
        b.join(after, &[slow]);
        Some(result[0])
    })
}

/// Also returns whether the result is right.
fn of_short_quotient(b: &mut Builder, operands: [Value; 2], method: Method) -> (Value, Value) {
    let (ty, wide) = (b.ty(operands[0]), method.ty);
    let [x, y] = operands.map(|operand| {
        let size = b.arith(Arith::FAbs, &[operand]);
        b.cast(Cast::FloatExt, size, wide)
    });
    let quotient = b.arith(Arith::ExactDiv, &[x, y]);
    let whole = b.cast(Cast::FloatToSigned, quotient, Type::I32);
    let whole = b.cast(Cast::SignedToFloat, whole, wide);
    let mut halves = vec![y];
    if method.low_bits > 0 {
        let bits = b.as_bits(y);
        let high = b.and(bits, -1 << method.low_bits);
        let high = b.bits_as(high, wide);
        halves = vec![high, b.arith(Arith::ExactSub, &[y, high])];
    }
    let rest = halves.into_iter().fold(x, |rest, half| {
        let product = b.arith(Arith::ExactMul, &[whole, half]);
        b.arith(Arith::ExactSub, &[rest, product])
    });
    let [zero, limit] =
        [0.0, 2f64.powi(method.quotient_bits as i32)].map(|number| b.float(wide, number));
    // A quotient that was rounded up leaves less than nothing, and an infinity leaves a NaN.
    let tests = [
        b.compare(Predicate::FLt, quotient, limit),
        b.compare(Predicate::FLe, zero, rest),
    ];
    let rest = b.cast(Cast::FloatTrunc, rest, ty);
    (
        b.arith(Arith::CopySign, &[rest, operands[0]]),
        b.all(&tests),
    )
}
