//! Sees through the test whether an iterator has given a reference.
//!
//! `None` is a null pointer. LLVM keeps the test where the reference comes round a loop, and then can't tell that it
//! only asks whether the iterator has ended.

use std::collections::HashSet;

use crate::compiler::llvm::{Node, Opcode, TyKind};

/// A longer search would make a long function take quadratic time.
const MOST_POINTERS: usize = 32;

/// The condition that alone decides whether `pointer` is the null that it is compared with, and its truth then.
pub fn deciding_condition<'m>(pointer: Node<'m>, other: Node<'m>) -> Option<(Node<'m>, bool)> {
    let is_test =
        pointer.ty().kind() == TyKind::Ptr && other.is_zero() && pointer.is(Opcode::LLVMSelect);
    let arms = is_test.then(|| [1, 2].map(|index| pointer.operand(index)))?;
    let null = arms.iter().position(|arm| arm.is_zero())?;
    is_never_null(arms[1 - null]).then(|| (pointer.operand(0), null == 0))
}

/// Whether every way leads back to some memory, by steps that stay within it.
fn is_never_null(pointer: Node) -> bool {
    let (mut work, mut seen) = (vec![pointer], HashSet::from([pointer]));
    while let Some(pointer) = work.pop() {
        let sources = match pointer.opcode() {
            Some(Opcode::LLVMPHI) => pointer.operands(),
            Some(Opcode::LLVMSelect) => pointer.operands().split_off(1),
            _ if pointer.is_step_within_bounds() => vec![pointer.operand(0)],
            Some(Opcode::LLVMAlloca) => continue,
            // Those of a kernel are references.
            _ if pointer.is_argument() => continue,
            _ if pointer.is_variable() && pointer.constant_contents().is_some() => continue,
            _ => return false,
        };
        work.extend(sources.into_iter().filter(|&source| seen.insert(source)));
        if seen.len() > MOST_POINTERS {
            return false;
        }
    }
    true
}
