//! Finds the uses of a view that a kernel has made itself for which copies are not enough.

use super::flow::Flow;
use super::is_mark;
use super::rereads::Reread;
use crate::compiler::llvm::Node;

/// A mark on private memory, or on another view's element, that an atomic may write as well.
pub fn with_atomics<'m>(flow: &Flow<'m>) -> Option<Node<'m>> {
    let own_targets = |pointer: Node<'m>| {
        let is_own = flow.targets(pointer).all(|(o, _)| !flow.is_argument(o));
        let targets = flow.targets(pointer).filter(move |_| is_own);
        targets.map(|(object, _)| object)
    };
    let atomics = flow.accesses.iter().filter(|a| a.inst.is_atomic());
    let written: Vec<usize> = atomics.flat_map(|a| own_targets(a.pointer())).collect();
    let mut marks = flow.objects.iter().copied().filter(|&inst| is_mark(inst));
    marks.find(|mark| own_targets(mark.operand(0)).any(|object| written.contains(&object)))
}

/// A mark whose writes would have to reach its own copy, and perhaps that of an outer reference.
pub fn with_two_copies<'m>(flow: &Flow<'m>, rereads: &[Reread]) -> Option<Node<'m>> {
    let leads_to = |pointer, mark| flow.targets(pointer).any(|(object, _)| object == mark);
    let is_nested = |inner: usize| {
        let mut outer = flow.targets(flow.objects[inner].operand(0));
        outer.any(|(object, _)| flow.is_reference(object))
    };
    let is_written = |mark| (flow.accesses.iter()).any(|a| a.writes && leads_to(a.pointer(), mark));
    let mut marks = rereads.iter().map(|reread| reread.mark);
    let found = marks.find(|&mark| is_nested(mark) && is_written(mark));
    found.map(|mark| flow.objects[mark])
}
