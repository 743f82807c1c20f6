//! Spells every float operation so that no driver has a choice of how to round it.

use precast_abi::FloatMode;
use precast_abi::offload::{Input, Language};

use super::Entry;
use crate::compiler::analysis::Cfg;
use crate::compiler::ir::{
    self, Arith, Builder, Cast, Function, Leaf, Map, Op, Predicate, Type, Value,
};

/// Fuses what the mode allows. The result means the same in every mode, so that becomes strict.
pub fn apply_mode(entry: &mut Entry) {
    let mode = std::mem::replace(&mut entry.signature.float, FloatMode::Strict);
    let (f, uses) = (&entry.f, entry.f.use_counts());
    // Vulkan need not fuse, and to make sure that it does costs more.
    let fused = match entry.flavour.language {
        Language::Vulkan => Arith::MulAdd,
        Language::OpenCl | Language::Ptx => Arith::Fma,
    };
    let may_fuse = mode != FloatMode::Strict;
    let factors = |value: Value| {
        f.as_binary(value, Arith::FMul)
            .filter(|_| may_fuse && uses[value] == 1)
    };
    entry.f = ir::rewrite(f, |copy, value| {
        let (Op::Arith(op), sources) = (&f[value].op, &f[value].args) else {
            return None;
        };
        let args = copy.args(value);
        Some(match op {
            Arith::FAdd | Arith::FSub => {
                let (side, factors) =
                    (0..2).find_map(|side| Some((side, factors(sources[side])?)))?;
                let mut operands = [copy.get(factors[0]), copy.get(factors[1]), args[1 - side]];
                if *op == Arith::FSub {
                    let subtracted = if side == 0 { 2 } else { 0 };
                    operands[subtracted] = copy.b.arith(Arith::FNeg, &[operands[subtracted]]);
                }
                copy.b.arith(fused, &operands)
            }
            Arith::MulAdd if may_fuse => copy.b.arith(fused, &args),
            Arith::MulAdd => {
                let product = copy.b.arith(Arith::ExactMul, &args[..2]);
                copy.b.arith(Arith::ExactAdd, &[product, args[2]])
            }
            _ => return None,
        })
    });
}

/// Whether it is a division or root that has to be rounded correctly. In the fast mode, those of
/// `f32` need not be, but for the math library's divisions.
pub fn is_exact_division(f: &Function, value: Value, mode: FloatMode) -> bool {
    match f[value].op {
        Op::Arith(Arith::ExactDiv) => true,
        Op::Arith(Arith::FDiv | Arith::Sqrt) => mode != FloatMode::Fast || f.ty(value) == Type::F64,
        _ => false,
    }
}

pub fn needs_exact_f32(f: &Function, mode: FloatMode) -> bool {
    let counts = |value: Value| match f[value].op {
        // Its code may divide.
        Op::Call(_) => true,
        _ => f.ty(value) == Type::F32 && is_exact_division(f, value, mode),
    };
    f.instructions().any(counts)
}

/// Whether it compares or converts any.
pub fn looks_at_floats(f: &Function) -> bool {
    let looks = |op: &Op| matches!(op, Op::Compare(_) | Op::Cast(_)) && *op != Op::Cast(Cast::Bits);
    f.all(looks).any(|value| {
        f.ty(f[value].args[0]).is_float() || f[value].op == Op::Cast(Cast::HalfToFloat)
    })
}

/// Changes signs as bits, unless only arithmetic sees the result. A GPU's own negation and absolute
/// value are additions, which need not keep a NaN's sign or a denormal.
pub fn expand_signs(f: &Function) -> Function {
    let mut hidden: Map<Value, usize> = Map::default();
    for value in f.instructions() {
        let shows_bits = match f[value].op {
            Op::Arith(op) => matches!(op, Arith::FNeg | Arith::FAbs | Arith::CopySign),
            Op::Compare(_) | Op::Cast(Cast::FloatToSigned | Cast::FloatToUnsigned) => false,
            _ => true,
        };
        f[value]
            .args
            .iter()
            .for_each(|&arg| hidden[arg] += usize::from(!shows_bits));
    }
    let uses = f.use_counts();
    ir::rewrite(f, |copy, value| {
        let Op::Arith(op @ (Arith::FNeg | Arith::FAbs | Arith::CopySign)) = f[value].op else {
            return None;
        };
        if op != Arith::CopySign && hidden[value] == uses[value] {
            return None;
        }
        let (args, ty, b) = (copy.args(value), f.ty(value), &mut *copy.b);
        let (bits, sign) = (b.as_bits(args[0]), 1 << (ty.bits() - 1));
        let mut changed = if op == Arith::FNeg {
            b.xor(bits, sign)
        } else {
            b.and(bits, !sign)
        };
        if let Some(&other) = args.get(1) {
            let other = b.as_bits(other);
            let other = b.and(other, sign);
            changed = b.or(changed, other);
        }
        Some(b.bits_as(changed, ty))
    })
}

/// Spells out the operations that a language lacks.
pub fn expand(f: &Function) -> Function {
    ir::rewrite(f, |copy, value| {
        let (args, ty, b) = (copy.args(value), f.ty(value), &mut *copy.b);
        Some(match f[value].op {
            Op::Arith(Arith::Round) => {
                let half = b.float(ty, 0.5);
                let under_half = b.constant(ty, b.f.constant(half)? - 1);
                let nudge = b.arith(Arith::CopySign, &[under_half, args[0]]);
                let nudged = b.arith(Arith::FAdd, &[args[0], nudge]);
                b.arith(Arith::FTrunc, &[nudged])
            }
            Op::Arith(Arith::FMinimumNum) => b.arith(Arith::FMin, &args),
            Op::Arith(Arith::FMaximumNum) => b.arith(Arith::FMax, &args),
            Op::Arith(Arith::FMinimum) => {
                keeping_nans(b, Arith::FMin, Arith::Or, [args[0], args[1]])
            }
            Op::Arith(Arith::FMaximum) => {
                keeping_nans(b, Arith::FMax, Arith::And, [args[0], args[1]])
            }
            _ => return None,
        })
    })
}

/// Makes each step that may be part of a loop's running sum or product a fused multiply-add, by a
/// one or with a zero that no driver can know. Intel's CPU runtime would reorder the steps.
pub fn keep_order_in_loops(f: &Function) -> Function {
    let cfg = Cfg::new(f);

    let may_be_carried = |&operand: &Value| matches!(f[operand].op, Op::Param | Op::Load { .. });
    ir::rewrite(f, |copy, value| {
        let Op::Arith(op @ (Arith::FAdd | Arith::FSub | Arith::FMul)) = f[value].op else {
            return None;
        };
        cfg.loop_at(value)?;
        let carried = f[value].args.iter().position(may_be_carried)?;
        let (mut args, ty, b) = (copy.args(value), f.ty(value), &mut *copy.b);
        if op == Arith::FSub {
            args[1] = b.arith(Arith::FNeg, &[args[1]]);
        }
        let operands = match op {
            Arith::FMul => [args[0], args[1], unknown(b, ty, -0.0)],
            _ => [args[carried], unknown(b, ty, 1.0), args[1 - carried]],
        };
        Some(b.arith(Arith::Fma, &operands))
    })
}

/// A constant that seems to depend on the launch, whose ticket is never 0.
fn unknown(b: &mut Builder, ty: Type, number: f64) -> Value {
    let ticket = b.leaf(Leaf::Given(Input::Ticket));
    let is_valid = b.ne(ticket, 0);
    let [number, other] = [number, 2.0].map(|number| b.float(ty, number));
    b.select(is_valid, number, other)
}

/// A minimum or maximum that passes a NaN on, and orders zeros by `join`ing their bits.
fn keeping_nans(b: &mut Builder, op: Arith, join: Arith, [x, y]: [Value; 2]) -> Value {
    let (ty, bits) = (b.ty(x), [x, y].map(|operand| b.as_bits(operand)));
    let joined = b.arith(join, &bits);
    let joined = b.bits_as(joined, ty);
    let plain = b.arith(op, &[x, y]);
    let nan = b.float(ty, f64::NAN);
    let [are_equal, has_nan] =
        [Predicate::FEq, Predicate::Unordered].map(|test| b.compare(test, x, y));
    let ordered = b.select(are_equal, joined, plain);
    b.select(has_nan, nan, ordered)
}
