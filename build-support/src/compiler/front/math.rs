//! The math library. LLVM simplifies a kernel with its math as calls, which it can share and hoist.
//! The importer then puts the code of `precast-math` in their place.
//!
//! LLVM must not know the functions. It would fold and rewrite them with other roundings than the
//! library's, and a literal would give another result than an argument.

use super::flatten::LEFT_ALONE;
use super::import;
use crate::compiler::ir::{self, Arith, Builder, Function, Library, Op, Schedule, Type, Value};
use crate::compiler::llvm::{Node, Opcode, Program, TyKind};

/// What `precast-math` puts before the C name of each function.
pub const PREFIX: &str = "precast_math_";

/// These are not inlined: the host's copy of the library is called, lane by lane.
pub const RARE_PREFIX: &str = "precast_math_rare_";

/// The pure functions of C's math library for `double`, Rust's `log`, and one for indices. Those that `precast-math`
/// lacks are left to the C library.
const FUNCTIONS: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf",
    "erfc", "exp", "exp10", "exp2", "expm1", "fdim", "hypot", "ldexp", "log", "log10", "log1p",
    "log2", "log_base", "pow", "sin", "sinh", "tan", "tanh", "tgamma", WRAP_INDEX,
];

/// What plain Rust calls for `powi` of `f32` and `f64`, except with MSVC. Kernels get the same bits.
pub const INTEGER_POWER: [&str; 2] = ["__powisf2", "__powidf2"];

// SAFETY: `compiler_builtins` defines them like this for every target.
unsafe extern "C" {
    safe fn __powisf2(x: f32, exponent: i32) -> f32;
    safe fn __powidf2(x: f64, exponent: i32) -> f64;
}

const WRAP_INDEX: &str = "precast_wrap_index";

/// The operations that the importer knows by these names.
pub const MUL_ADD: [&str; 2] = ["precast_mul_add_f32", "precast_mul_add_f64"];
pub const RARE_PATH: &str = "precast_rare_path";
pub const HALF_TO_FLOAT: &str = "precast_half_to_float";
pub const FLOAT_TO_HALF: &str = "precast_float_to_half";

fn is_c_name(name: &str) -> bool {
    FUNCTIONS.contains(&name)
        || name
            .strip_suffix('f')
            .is_some_and(|name| FUNCTIONS.contains(&name))
}

/// Whether the importer knows the meaning of this function.
pub fn is_known(callee: Node) -> bool {
    is_pure(callee) || callee.name() == RARE_PATH
}

/// The same, if a call does nothing but give a result.
pub fn is_pure(callee: Node) -> bool {
    let name = callee.name();
    callee.is_function()
        && !callee.is_defined()
        && (is_c_name(name)
            || name.starts_with(RARE_PREFIX)
            || [HALF_TO_FLOAT, FLOAT_TO_HALF].contains(&name)
            || MUL_ADD.contains(&name)
            || INTEGER_POWER.contains(&name))
}

/// The C name that takes the place of one of LLVM's intrinsics.
pub fn replacing_intrinsic(symbol: &str) -> Option<String> {
    match symbol.strip_prefix("llvm.")?.split_once('.')? {
        ("powi", "f32.i32") => Some(INTEGER_POWER[0].into()),
        ("powi", "f64.i32") => Some(INTEGER_POWER[1].into()),
        (name, ty @ ("f32" | "f64")) if FUNCTIONS.contains(&name) => {
            Some(for_width(name, ty == "f32"))
        }
        _ => None,
    }
}

/// Gives each call with constant arguments the library's result, so that LLVM can go on from there.
pub fn fold_constants(program: &Program) {
    for function in program.functions().filter(|&function| is_pure(function)) {
        let is_open = |call: &Node| {
            call.callee() == Some(function) && !call.function().has_attribute(LEFT_ALONE)
        };
        for call in function.users().filter(is_open) {
            if let Some(result) = evaluate(function.name(), &call.call_args()) {
                call.replace_uses(call.ty().real(result));
            }
        }
    }
}

fn evaluate(name: &str, args: &[Node]) -> Option<f64> {
    let number = |arg: &Node| match arg.ty().kind() {
        TyKind::F32 => Some(Type::F32.float(arg.bits()?)),
        TyKind::F64 => Some(Type::F64.float(arg.bits()?)),
        TyKind::Int(32) => Some((arg.bits()? as i32).into()),
        _ => None,
    };
    let numbers: Vec<f64> = args.iter().map(number).collect::<Option<_>>()?;
    match numbers[..] {
        [x, n] if name == INTEGER_POWER[0] => Some(__powisf2(x as f32, n as i32).into()),
        [x, n] if name == INTEGER_POWER[1] => Some(__powidf2(x, n as i32)),
        _ => precast_math::evaluate::<precast_math::Unfused>(name, &numbers),
    }
}

/// The C name of the function that a call computes on each lane.
pub fn c_name(call: Node) -> Option<String> {
    let name = call.callee()?.name();
    let Some(intrinsic) = name.strip_prefix("llvm.") else {
        return (is_c_name(name) || name.starts_with(RARE_PREFIX)).then(|| name.into());
    };
    let name = intrinsic
        .split('.')
        .next()
        .filter(|name| FUNCTIONS.contains(name))?;
    Some(for_width(name, gives_f32(call)))
}

fn gives_f32(inst: Node) -> bool {
    let is_vector = matches!(inst.ty().kind(), TyKind::Vector(_));
    let lane = if is_vector {
        inst.ty().part(0)
    } else {
        inst.ty()
    };
    lane.kind() == TyKind::F32
}

fn for_width(name: &str, is_f32: bool) -> String {
    format!("{name}{}", if is_f32 { "f" } else { "" })
}

/// The library's own version of a function that the CPU finds in the host.
fn inline_version(name: &str) -> Option<String> {
    Some(format!("huge_{}", name.strip_prefix(RARE_PREFIX)?))
}

/// The name of the function of the library that an instruction needs.
pub fn needed_by(inst: Node, schedule: Schedule) -> Option<String> {
    match schedule {
        Schedule::InOrder => c_name(inst),
        _ if inst.is(Opcode::LLVMFRem) => Some(for_width("fmod", gives_f32(inst))),
        _ => c_name(inst).map(|name| inline_version(&name).unwrap_or(name)),
    }
}

/// Those that any kernel may turn out to need, once it is lowered for a device.
pub fn needed_by_all(schedule: Schedule) -> impl Iterator<Item = String> {
    let names = precast_math::software::NAMES
        .iter()
        .map(|&name| name.into());
    names.filter(move |_| schedule == Schedule::Concurrent)
}

/// A call without the library's branches, which LLVM could not move out of the loops, if it wraps a
/// constant index.
pub fn shortcut(name: &str, b: &mut Builder, args: &[Value]) -> Option<Value> {
    let (WRAP_INDEX, &[at, by, length]) = (name, args) else {
        return None;
    };
    let moved =
        (b.f.constant(at)? as usize).checked_add_signed(b.f.signed_constant(by)? as isize)?;
    let args = [b.usize(moved), b.umax(length, 1)];
    Some(b.arith(Arith::URem, &args))
}

/// Those that give a denormal back, as each of their derivatives at 0 is 1.
const LINEAR_AT_ZERO: [&str; 10] = [
    "sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "expm1", "log1p",
];

/// The `result` of a function of `x`, also on a device whose arithmetic flushes denormals.
pub fn keeping_denormals(name: &str, b: &mut Builder, x: Value, result: Value) -> Value {
    let ty = b.ty(result);
    if !LINEAR_AT_ZERO
        .iter()
        .any(|own| for_width(own, ty == Type::F32) == name)
    {
        return result;
    }
    let least = if ty == Type::F32 {
        f32::MIN_POSITIVE.into()
    } else {
        f64::MIN_POSITIVE
    };
    let (size, least) = (b.arith(Arith::FAbs, &[x]), b.float(ty, least));
    let is_denormal = b.compare(ir::Predicate::FLt, size, least);
    b.select(is_denormal, x, result)
}

/// Inlines what the CPU leaves to functions of the host, so far as the library has it.
pub fn without_the_host(f: &Function, library: &Library) -> Function {
    ir::rewrite(f, |copy, value| {
        let name = match &f[value].op {
            Op::Call(name) => inline_version(name)?,
            Op::Arith(Arith::FRem) => for_width("fmod", f.ty(value) == Type::F32),
            _ => return None,
        };
        let args = copy.args(value);
        Some(ir::inline(&library[&name], copy.b, &args, f.ty(value)))
    })
}

/// The functions of the library that are linked.
pub fn read<'m>(
    program: &'m Program<'m>,
    shared: &mut import::Shared<'m, '_>,
) -> Result<Library, String> {
    let functions = program.functions().filter(|function| function.is_defined());
    let named =
        functions.filter_map(|function| Some((function.name().strip_prefix(PREFIX)?, function)));
    let read = |(name, function): (&str, Node<'m>)| match import::library_function(
        program, function, shared,
    ) {
        Ok(f) => Ok((name.to_owned(), f)),
        Err((offence, _)) => Err(format!(
            "the math library's `{name}` cannot be compiled: {offence:?}"
        )),
    };
    named.map(read).collect()
}
