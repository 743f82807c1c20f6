//! Replaces the parts of popular libraries that a kernel cannot run as they are.
//!
//! A stand-in is defined in `support.ll` or `half_fp16.ll`, or is a function whose meaning the importer knows.

use super::{demangle, math};
use crate::compiler::llvm::{Node, Program};

pub fn apply(program: &Program) {
    for function in program.functions() {
        if let Some(stand_in) =
            stand_in(function).map(|name| program.declare(&name, function.signature()))
            && stand_in.signature() == function.signature()
        {
            function.replace_uses(stand_in);
        }
    }
    preset_feature_caches(program);
}

/// What replaces a function that asks the host's processor what it can do, that a kernel may not
/// run, or that is less exact than a kernel's must be, or that LLVM would round in its own way.
fn stand_in(function: Node) -> Option<String> {
    let symbol = function.name();
    if symbol.contains("__is_feature_detected") {
        return Some("precast.no_feature".into());
    }
    if symbol == "llvm.trap" {
        return Some("precast.trap".into());
    }
    // Microsoft's C library has them under these names.
    if let "_hypot" | "_hypotf" = symbol {
        return Some(symbol[1..].into());
    }
    if let Some(name) = math::replacing_intrinsic(symbol) {
        return Some(name);
    }
    // Demangling every symbol would be slow.
    let is_candidate = ["libm", "binary16", "3std3f32", "3std3f64", "carrying_mul"]
        .iter()
        .any(|part| symbol.contains(part));
    let path = is_candidate.then(|| demangle(symbol))?;
    let (module, name) = path.rsplit_once("::")?;
    let suffix = if module.contains("f32") { "f" } else { "" };
    match name {
        "sqrt" | "sqrtf" | "rint" | "rintf" | "fma" | "fmaf" | "frexp" | "frexpf"
            if module.starts_with("libm::math::") =>
        {
            Some(format!("precast.{name}"))
        }
        "carrying_mul" | "carrying_mul_add"
            if ["core::num::<impl u128>", "<u128>"].contains(&module) =>
        {
            Some(format!("precast.{name}"))
        }
        "f16_to_f32" if module == "half::binary16::arch" => Some(math::HALF_TO_FLOAT.into()),
        "f32_to_f16" if module == "half::binary16::arch" => Some(math::FLOAT_TO_HALF.into()),
        "f64_to_f16" | "f64_to_f16_slice" if module == "half::binary16::arch" => {
            Some(format!("precast.{name}"))
        }
        _ if module == "half::binary16::arch::aarch64" && name.ends_with("_fp16") => {
            Some(format!("precast.{name}"))
        }
        _ if !symbol.contains("3std3f") => None,
        "asinh" | "acosh" | "atanh" => Some(format!("{name}{suffix}")),
        "log" => Some(format!("log_base{suffix}")),
        _ => None,
    }
}

/// A macro of the `cpufeatures` crate makes a module with a cache and a function that fills it.
/// Code that reads the cache is inlined already, so the cache itself is replaced.
fn preset_feature_caches(program: &Program) {
    let symbols = program.functions().map(Node::name);
    let fillers = symbols.filter(|symbol| symbol.contains("8init_get10init_inner"));
    let caches: Vec<_> = fillers
        .map(|symbol| demangle(symbol).replace("init_get::init_inner", "STORAGE"))
        .collect();
    let nothing = program
        .globals()
        .find(|global| global.name() == "precast.detected_nothing")
        .expect("support.ll is linked");
    program
        .globals()
        .filter(|global| global.name().contains("STORAGE"))
        .filter(|global| caches.contains(&demangle(global.name())))
        .for_each(|cache| cache.replace_uses(nothing));
}
