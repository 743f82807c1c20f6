//! The SSE intrinsics that vector libraries such as `glam` use, as portable operations.

use super::{Imported, Importer, unsupported};
use crate::compiler::ir::{Arith, Builder, Cast, Predicate, Type, Value};
use crate::compiler::llvm::Node;

impl<'m> Importer<'_, 'm> {
    pub(super) fn x86_intrinsic(&mut self, call: Node<'m>, name: &str) -> Imported {
        let args = call.call_args();
        let parts: Vec<&str> = name.split('.').skip(2).collect();
        let lane: fn(&mut Builder, &[Value], Type) -> Value = match parts[..] {
            ["sse" | "sse2", "min", _] => |b, a, _| first_if_less(b, a, [a[0], a[1]]),
            ["sse" | "sse2", "max", _] => |b, a, _| first_if_less(b, a, [a[1], a[0]]),
            ["sse" | "sse2", "cmp", _] => comparison_mask,
            ["sse2", "cvttps2dq"] => |b, a, _| convert(b, a[0]),
            ["sse2", "cvtps2dq"] => |b, a, _| {
                let rounded = b.arith(Arith::RoundEven, a);
                convert(b, rounded)
            },
            _ => return Err(unsupported(call)),
        };
        let mut lanes = self.lanewise(call, &args, lane)?;
        if let [.., "ss" | "sd"] = parts[..] {
            lanes[1..].copy_from_slice(&self.scalars(args[0])?[1..]);
        }
        Ok(lanes)
    }
}

/// Equal operands and NaN give the second operand.
fn first_if_less(b: &mut Builder, args: &[Value], [left, right]: [Value; 2]) -> Value {
    let less = b.compare(Predicate::FLt, left, right);
    b.select(less, args[0], args[1])
}

fn comparison_mask(b: &mut Builder, args: &[Value], ty: Type) -> Value {
    use Predicate::*;
    let code = b.f.constant(args[2]).unwrap_or(0) as usize;
    let holds = b.compare([FEq, FLt, FLe, Unordered][code & 3], args[0], args[1]);
    let holds = b.is(holds, code & 4 == 0);
    let mask = b.cast(Cast::SExt, holds, ty.as_int());
    b.bits_as(mask, ty)
}

/// What does not fit becomes `i32::MIN`.
fn convert(b: &mut Builder, x: Value) -> Value {
    let (magnitude, limit) = (
        b.arith(Arith::FAbs, &[x]),
        b.float(Type::F32, 2f64.powi(31)),
    );
    let fits = b.compare(Predicate::FLt, magnitude, limit);
    let converted = b.cast(Cast::FloatToSigned, x, Type::I32);
    let least = b.signed(Type::I32, i32::MIN.into());
    b.select(fits, converted, least)
}
