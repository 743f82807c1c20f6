//! Lets a `String` go that only a panic would have read, as in `expect(&format!(..))`.
//!
//! Making one stays a single call, which LLVM drops unless something reads its result, and marking
//! the panic removes the reader. A call that stays is refused as an allocation.

use std::collections::HashSet;

use super::demangle;
use crate::compiler::llvm::{Editor, Node, Program};

/// Rust 1.97 has renamed it.
const DROP: [&str; 2] = [
    "core::ptr::drop_in_place<alloc::string::String>",
    "core::ptr::drop_glue<alloc::string::String>",
];

pub fn make_removable(program: &Program) {
    // Demangling every symbol would be slow.
    let functions = program.functions();
    let of_alloc: Vec<Node> = functions.filter(|f| f.name().contains("alloc")).collect();
    let mut makers = HashSet::new();
    for (index, function) in of_alloc.into_iter().enumerate() {
        let path = demangle(function.name());
        let makes = path == "alloc::fmt::format"
            || path.ends_with(" as alloc::string::ToString>::to_string");
        if makes || DROP.contains(&&*path.replace("::<", "<")) {
            let stand_in = program.declare(&format!("{path}.{index}"), function.signature());
            function.replace_uses(stand_in);
            stand_in.declare_pure();
            makers.extend(makes.then_some(stand_in));
        }
    }
    if makers.is_empty() {
        return;
    }
    makers.iter().copied().for_each(Node::declare_constructor);
    for function in program.functions() {
        let makes = |inst: &Node| inst.callee().is_some_and(|callee| makers.contains(&callee));
        for call in function.instructions().filter(makes) {
            rule_out_tags(program, function, call);
        }
    }
}

/// No word of a `String` is negative, and a `Result` keeps its tag in those values. Saying so keeps
/// a test of the tag from reading what the call has made.
fn rule_out_tags<'m>(program: &'m Program, function: Node<'m>, call: Node<'m>) {
    let first = function.instructions().next().unwrap_or(call);
    let made = Editor::before(program, first).variable(size_of::<String>(), align_of::<String>());
    let after = Editor::before(program, call.next().expect("a call does not end a block"));
    let words = size_of::<String>() / size_of::<usize>();
    after.copy_without_signs(call.operand(0), made, words);
    call.set_operand(0, made);
}
