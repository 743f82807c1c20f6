//! Finds a reference that is held across a barrier, at which other items may write its element.

use super::super::cooperation::is_waiting_call;
use super::flow::Flow;
use crate::compiler::llvm::{Node, Opcode, TyKind};

/// The reference's mark, and the barrier.
pub fn find<'m>(flow: &Flow<'m>) -> Option<(Node<'m>, Node<'m>)> {
    flow.code.iter().find(|&&inst| is_waiting_call(inst))?;
    let (mark, barrier) = in_a_value(flow).or_else(|| in_a_variable(flow))?;
    Some((flow.objects[mark], barrier))
}

fn in_a_value<'m>(flow: &Flow<'m>) -> Option<(usize, Node<'m>)> {
    // A number may merely have lain beside a reference.
    let is_number = |value: Node| value.ty().kind() != TyKind::Ptr && !is_struct(value);
    let mut uses = (flow.uses().into_iter()).filter(|&(value, ..)| !is_number(value));
    uses.find_map(|(value, mark, place)| {
        let barrier = flow.search_back(place, |inst| inst == value, is_waiting_call)?;
        Some((mark, barrier))
    })
}

fn is_struct(value: Node) -> bool {
    matches!(value.ty().kind(), TyKind::Struct(_))
}

fn in_a_variable<'m>(flow: &Flow<'m>) -> Option<(usize, Node<'m>)> {
    let is_fetch = |inst: &&Node| inst.is(Opcode::LLVMLoad) && inst.ty().kind() == TyKind::Ptr;
    flow.code.iter().filter(is_fetch).find_map(|&load| {
        flow.variables(load.operand(0)).find_map(|variable| {
            let mut contents = flow.contents[variable].keys();
            let mark = *contents.find(|&&object| flow.is_reference(object))?;
            let may_refill = |inst: Node<'m>| {
                let leads_there = |&operand| flow.variables(operand).any(|v| v == variable);
                (inst.is(Opcode::LLVMStore) || inst.is_call())
                    && inst.operands().iter().any(leads_there)
            };
            Some((mark, flow.search_back(load, may_refill, is_waiting_call)?))
        })
    })
}
