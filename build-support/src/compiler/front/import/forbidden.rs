//! The calls that a kernel may not make. They name the cause better than what they leave around
//! them, so they are looked for before anything is imported.

use super::super::constants::mutable_static;
use super::super::demangle;
use super::super::flatten::is_builtin;
use super::Refused;
use crate::compiler::error::Offence;
use crate::compiler::llvm::{Node, Program};

pub fn first<'m>(program: &Program, function: Node<'m>) -> Option<Refused<'m>> {
    let mut code = function.instructions();
    let (offence, call) = code.find_map(|call| Some((offence(call.callee()?)?, call)))?;
    // A `LazyLock` or a thread's generator calls the system only to fill a static, and the user
    // knows that by name.
    let uses_static = |inst: Node<'m>| {
        let mut operands = inst.operands().into_iter();
        Some((
            operands.find_map(|operand| mutable_static(program, operand))?,
            inst,
        ))
    };
    let cause = match offence {
        Offence::UnresolvedCall(_) => function.instructions().find_map(uses_static),
        _ => None,
    };
    cause.or(Some((offence, call)))
}

/// Why a kernel may not call this, if it may not.
fn offence(callee: Node) -> Option<Offence> {
    if callee.is_assembly() {
        // `black_box` is an empty statement.
        return (!callee.assembly_is_empty()).then_some(Offence::Assembly);
    }
    if !callee.is_function() {
        return Some(Offence::IndirectCall);
    }
    if is_builtin(callee) {
        return None;
    }
    let path = demangle(callee.name());
    let mentions = |parts: &[&str]| parts.iter().any(|part| path.contains(part));
    Some(if callee.is_defined() {
        Offence::Recursion(path)
    } else if mentions(&[
        "__rust_alloc",
        "__rust_realloc",
        "__rust_dealloc",
        "__rust_no_alloc",
        "alloc::",
    ]) {
        Offence::Allocation
    } else if mentions(&[
        "std::io::",
        "std::fs::",
        "std::net::",
        "std::env::",
        "std::sys::",
    ]) && !mentions(&["std::sys::sync::"])
    {
        Offence::InputOutput(path)
    } else {
        Offence::UnresolvedCall(path)
    })
}
