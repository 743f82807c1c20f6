//! Refuses a reference into a `ViewMut` that is held across a barrier.
//!
//! Other items may write the element there, which no Rust reference allows. This runs right after
//! inlining, before LLVM can share one address between the two sides of a barrier by itself.

use std::collections::{HashMap, HashSet};

use precast_abi::intrinsics::ELEMENT;

use super::cooperation::is_waiting_call;
use super::declarations::Entry;
use super::sources::Sources;
use crate::compiler::error::Offence;
use crate::compiler::llvm::{BasicBlock, Node, Opcode, Program, TyKind};

/// Then removes the calls that mark references, which would stand in the optimiser's way.
pub fn check_and_unmark(program: &Program, entry: &mut Entry, sources: &Sources) {
    let function = entry.function(program);
    let is_mark = |inst: &Node| inst.callee().is_some_and(|callee| callee.name() == ELEMENT);
    let marks: Vec<Node> = function.instructions().filter(is_mark).collect();
    if entry.refusal.is_none() && function.instructions().any(is_waiting_call) {
        let params = function.params().zip(&entry.signature.params);
        let writable = params.filter(|(_, param)| !param.kind.is_read_only());
        let into_writable = derived(function, writable.map(|(node, _)| node));
        let references = derived(
            function,
            marks
                .iter()
                .copied()
                .filter(|mark| into_writable.contains_key(mark)),
        );
        let held = find_held(function, &references).or_else(|| find_stored(function, &references));
        entry.refusal = held.map(|(mark, barrier)| {
            (
                Offence::ReferenceAcrossBarrier(sources.location(&barrier.frames())),
                mark.frames(),
            )
        });
    }
    for mark in marks {
        mark.replace_uses(mark.operand(0));
        mark.make_removable();
    }
}

/// The pointers that may be computed from `roots`, each with one such root.
fn derived<'m>(
    function: Node<'m>,
    roots: impl Iterator<Item = Node<'m>>,
) -> HashMap<Node<'m>, Node<'m>> {
    use Opcode::*;
    let mut pointers: HashMap<Node, Node> = roots.map(|root| (root, root)).collect();
    let passes_on = |inst: &Node| {
        matches!(
            inst.opcode(),
            Some(LLVMGetElementPtr | LLVMPHI | LLVMSelect | LLVMInsertValue | LLVMExtractValue)
        ) || inst.callee().is_some_and(|callee| callee.name() == ELEMENT)
    };
    let mut rest: Vec<Node> = function.instructions().filter(passes_on).collect();
    loop {
        let before = rest.len();
        rest.retain(|&inst| {
            let root = inst
                .operands()
                .iter()
                .find_map(|operand| pointers.get(operand).copied());
            root.map(|root| pointers.entry(inst).or_insert(root))
                .is_none()
        });
        if rest.len() == before {
            return pointers;
        }
    }
}

/// A reference's mark, and a barrier that lies between a pointer from it and a use of that.
fn find_held<'m>(
    function: Node<'m>,
    references: &HashMap<Node<'m>, Node<'m>>,
) -> Option<(Node<'m>, Node<'m>)> {
    let predecessors = function.predecessors();
    function.instructions().find_map(|user| {
        let uses: Vec<(Node, Node)> = match user.is(Opcode::LLVMPHI) {
            true => user
                .incoming()
                .into_iter()
                .map(|(value, from)| (value, from.terminator()))
                .collect(),
            false => user
                .operands()
                .into_iter()
                .map(|value| (value, user))
                .collect(),
        };
        uses.into_iter().find_map(|(pointer, place)| {
            Some((
                *references.get(&pointer)?,
                barrier_between(|inst| inst == pointer, place, &predecessors)?,
            ))
        })
    })
}

/// The same for a reference that waits in a private array.
fn find_stored<'m>(
    function: Node<'m>,
    references: &HashMap<Node<'m>, Node<'m>>,
) -> Option<(Node<'m>, Node<'m>)> {
    let with = |opcode| function.instructions().filter(move |inst| inst.is(opcode));
    let arrays = derived(function, with(Opcode::LLVMAlloca));
    let holders: HashMap<Node, Node> = with(Opcode::LLVMStore)
        .filter_map(|store| {
            Some((
                *arrays.get(&store.operand(1))?,
                *references.get(&store.operand(0))?,
            ))
        })
        .collect();
    let predecessors = function.predecessors();
    let mut loads = with(Opcode::LLVMLoad).filter(|load| load.ty().kind() == TyKind::Ptr);
    loads.find_map(|load| {
        let array = arrays.get(&load.operand(0))?;
        let may_refill = |inst: Node| {
            (inst.is(Opcode::LLVMStore) || inst.callee().is_some())
                && inst
                    .operands()
                    .iter()
                    .any(|operand| arrays.get(operand) == Some(array))
        };
        Some((
            *holders.get(array)?,
            barrier_between(may_refill, load, &predecessors)?,
        ))
    })
}

fn barrier_between<'m>(
    defines: impl Fn(Node<'m>) -> bool,
    user: Node<'m>,
    predecessors: &HashMap<BasicBlock<'m>, Vec<BasicBlock<'m>>>,
) -> Option<Node<'m>> {
    let (mut work, mut seen) = (vec![user], HashSet::new());
    while let Some(end) = work.pop() {
        let mut before = std::iter::successors(end.previous(), |inst| inst.previous());
        match before.find(|&inst| defines(inst) || is_waiting_call(inst)) {
            Some(found) if defines(found) => {}
            Some(barrier) => return Some(barrier),
            None => {
                let sources = predecessors.get(&end.block()).into_iter().flatten();
                work.extend(
                    sources
                        .filter(|&&block| seen.insert(block))
                        .map(|block| block.terminator()),
                );
            }
        }
    }
    None
}
