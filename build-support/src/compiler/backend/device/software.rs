//! Puts the math library's code where a device has no instruction, or only an inexact one.

use precast_abi::offload::{Input, Language};

use super::{Division, Entry, floats};
use crate::compiler::ir::{
    self, Arith, Builder, Cast, Function, Leaf, Library, Op, Predicate, Type, Value,
};

/// For a language that promises too little of its estimates.
pub fn inline_estimated(f: &Function, library: &Library) -> Function {
    inline(f, library, |value| match &f[value].op {
        Op::Call(name) => Some(name.to_string()),
        _ => None,
    })
}

/// OpenCL may only be inexact in dividing `f32`. Vulkan may also be in `f64`, in converting `f16`,
/// and by rounding the product of a multiply-add.
pub fn round_correctly(entry: &Entry) -> Function {
    let (f, library) = (&entry.f, &entry.library);
    if entry.flavour.division == Division::InF64 {
        return divide_in_f64(entry);
    }
    let is_vulkan = entry.flavour.language == Language::Vulkan;
    let divided = inline(f, library, |value| {
        let is_inexact = is_vulkan || f.ty(value) == Type::F32;
        match f[value].op {
            Op::Cast(Cast::HalfToFloat) if is_vulkan => Some("soft_from_half".into()),
            Op::Cast(Cast::FloatToHalf) if is_vulkan => Some("soft_to_half".into()),
            _ if !is_inexact || !floats::is_exact_division(f, value, entry.float) => None,
            Op::Arith(Arith::Sqrt) => Some(for_type("soft_sqrt", f.ty(value))),
            _ => Some(for_type("soft_div", f.ty(value))),
        }
    });
    if is_vulkan {
        fuse_surely(divided, library)
    } else {
        divided
    }
}

fn divide_in_f64(Entry { f, float, .. }: &Entry) -> Function {
    ir::rewrite(f, |copy, value| {
        (f.ty(value) == Type::F32 && floats::is_exact_division(f, value, *float)).then(|| {
            let wide = Vec::from_iter(
                copy.args(value)
                    .into_iter()
                    .map(|x| copy.b.cast(Cast::FloatExt, x, Type::F64)),
            );
            let result = copy.b.push(f[value].op.clone(), Type::F64, &wide);
            copy.b.cast(Cast::FloatTrunc, result, Type::F32)
        })
    })
}

fn for_type(name: &str, ty: Type) -> String {
    format!("{name}{}", if ty == Type::F32 { "f" } else { "" })
}

fn inline(f: &Function, library: &Library, name: impl Fn(Value) -> Option<String>) -> Function {
    ir::rewrite(f, |copy, value| {
        let (code, args) = (&library[&name(value)?], copy.args(value));
        Some(ir::inline(code, copy.b, &args, f.ty(value)))
    })
}

/// A driver doesn't tell whether it fuses, but must treat all multiply-adds alike. So each item
/// tries one, and then runs the body as it is or a copy that fuses in software.
fn fuse_surely(f: Function, library: &Library) -> Function {
    let type_of = |value: Value| (f[value].op == Op::Arith(Arith::Fma)).then(|| f.ty(value));
    let mut types = vec![Type::F32, Type::F64];
    types.retain(|&ty| f.instructions().any(|value| type_of(value) == Some(ty)));
    if types.is_empty() {
        return f;
    }
    let slow = inline(&f, library, |value| {
        Some(for_type("soft_fma", type_of(value)?))
    });
    let mut b = Builder::with_slots_of(&f);
    let tests = Vec::from_iter(types.into_iter().map(|ty| fuses(&mut b, ty)));
    let fuses = b.all(&tests);
    let run = |b: &mut Builder, body: &Function| {
        ir::copy_into(body, b, |_, _| None);
        fuses
    };
    b.choose(fuses, |b| run(b, &f), |b| run(b, &slow));
    b.finish(None)
}

/// Whether the square of the float after 1 keeps its last bit. No driver can work that out
/// beforehand, as the float seems to depend on the launch.
fn fuses(b: &mut Builder, ty: Type) -> Value {
    let (ticket, one) = (b.leaf(Leaf::Given(Input::Ticket)), b.float(ty, 1.0));
    let (zero, one) = (b.lshr(ticket, 32), b.as_bits(one));
    let zero = b.trunc(zero, ty.as_int());
    let one = b.add(zero, one);
    let [next, square] = [1, 2].map(|steps| {
        let bits = b.add(one, steps);
        b.bits_as(bits, ty)
    });
    let negated = b.arith(Arith::FNeg, &[square]);
    let (rest, zero) = (b.arith(Arith::Fma, &[next, next, negated]), b.zero(ty));
    b.compare(Predicate::FLt, zero, rest)
}
