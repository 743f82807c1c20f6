//! Makes references into a `ViewMut` keep Rust's promise that nothing else changes their target.
//!
//! The runtime makes each one through a *mark*, and [`flow`] follows it from there. One that is
//! [`held`] across a barrier is refused. One that [`rereads`] a byte gets a private copy of its
//! element from [`copies`]. Any other needs nothing: nobody can tell when its one read took place.

mod copies;
mod flow;
mod held;
mod own_views;
mod rereads;

use std::collections::HashSet;

use precast_abi::intrinsics::{ALL_ELEMENTS, ELEMENT};

use super::declarations::Entry;
use super::flatten::is_builtin;
use super::sources::Sources;
use crate::compiler::error::Offence;
use crate::compiler::llvm::{Node, Opcode, Program};
use flow::{Flow, is_block_copy};

pub fn is_mark(inst: Node) -> bool {
    inst.callee().is_some_and(|callee| callee.name() == ELEMENT)
}

/// Runs after each round of inlining, and removes the marks that it has dealt with, which would
/// stand in the optimiser's way. The others need another round.
pub fn guard(program: &Program, entry: &mut Entry, sources: &Sources) {
    // Unrolling and merging loads leave most references with one read of each byte.
    let may_wait = !std::mem::replace(&mut entry.was_simplified, true);
    let mut waiting = HashSet::new();
    if entry.refusal.is_none() {
        match settle(program, entry, sources, may_wait) {
            Ok(marks) => waiting = marks,
            Err((offence, mark)) => entry.refusal = Some((offence, mark.frames())),
        }
    }
    for mark in marks(program, entry).filter(|mark| !waiting.contains(mark)) {
        mark.replace_uses(mark.operand(0));
        mark.make_removable();
    }
}

fn marks<'m>(program: &'m Program, entry: &Entry) -> impl Iterator<Item = Node<'m>> + use<'m> {
    let code = entry.function(program).instructions();
    code.filter(|&inst| is_mark(inst))
}

/// Returns the marks that have to wait.
fn settle<'m>(
    program: &'m Program,
    entry: &Entry,
    sources: &Sources,
    may_wait: bool,
) -> Result<HashSet<Node<'m>>, (Offence, Node<'m>)> {
    let may_change = |mark: &Node| !is_read_only(program, entry, base(mark.operand(0)));
    let doubtful: HashSet<Node> = marks(program, entry).filter(may_change).collect();
    if doubtful.is_empty() {
        return Ok(doubtful);
    }
    let flow = Flow::new(program, entry);
    if let Some((mark, barrier)) = held::find(&flow) {
        let barrier = sources.call(&barrier.frames());
        return Err((Offence::ReferenceAcrossBarrier(barrier), mark));
    }
    let is_slice = |&mark: &usize| {
        flow.is_reference(mark)
            && flow.objects[mark].operand(1).bits() == Some(ALL_ELEMENTS as u128)
    };
    if let Some(mark) = (0..flow.objects.len()).find(is_slice) {
        return Err((Offence::SliceOfWritable, flow.objects[mark]));
    }
    if flow.code.iter().any(|&inst| is_unknown_call(inst)) {
        return Ok(doubtful);
    }
    let rereads = rereads::find(&flow);
    let own_view = own_views::with_atomics(&flow);
    if let Some(mark) = own_view.or_else(|| own_views::with_two_copies(&flow, &rereads)) {
        return Err((Offence::OwnView, mark));
    }
    if may_wait {
        return Ok(rereads.iter().map(|r| flow.objects[r.mark]).collect());
    }
    copies::give(program, &flow, &rereads);
    Ok(HashSet::new())
}

/// While they are `pinned`, LLVM cannot read a block copy's source again in place of its result.
pub fn pin_block_copies(program: &Program, entries: &[Entry], pinned: bool) {
    for entry in entries {
        let code = entry.function(program).instructions();
        for copy in code.filter(|&inst| is_block_copy(inst)) {
            let source = base(copy.operand(1));
            if !source.is(Opcode::LLVMAlloca) && !is_read_only(program, entry, source) {
                copy.set_volatile_copy(pinned);
            }
        }
    }
}

/// Whether a call has yet to be inlined, and so may do anything with a reference.
fn is_unknown_call(inst: Node) -> bool {
    let is_known = |callee: Node| callee.is_assembly() || is_builtin(callee);
    inst.callee().is_some_and(|callee| !is_known(callee))
}

/// The pointer without its offsets.
pub fn base(mut pointer: Node) -> Node {
    while pointer.is(Opcode::LLVMGetElementPtr) {
        pointer = pointer.operand(0);
    }
    pointer
}

/// Whether this is a constant, or an argument that nothing writes.
fn is_read_only<'m>(program: &'m Program, entry: &Entry, base: Node<'m>) -> bool {
    let mut params = entry
        .function(program)
        .params()
        .zip(&entry.signature.params);
    base.is_constant() || params.any(|(node, param)| node == base && param.kind.is_read_only())
}
