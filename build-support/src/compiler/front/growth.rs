//! Keeps inlining from growing a kernel without bound.
//!
//! Where each function calls the next twice, the code doubles with every level. So its size is
//! worked out from the calls before LLVM makes any copy.

use std::collections::HashMap;

use super::declarations::Entry;
use super::link::Linked;
use super::panics;
use crate::compiler::error::Offence;
use crate::compiler::llvm::{Frame, Node, Program};

/// For one kernel, in LLVM's instructions.
const MOST_INSTRUCTIONS: usize = 500_000;

/// Inlining functions of this size multiplies a caller's by no more than a constant.
const SMALL: usize = 1000;

/// Runs the passes that `inline` and tidy, unless they would make a kernel too large. Returns the
/// index of each such kernel, with the calls that lead to its bulk.
///
/// Unoptimised code is many times its real size, and much of it is dead. While it seems too large
/// but keeps shrinking, only small functions are inlined.
pub fn inline_within_limit(
    linked: &mut Linked,
    entries: &[Entry],
    inline: &str,
) -> Result<Vec<(usize, Offence, Vec<Frame>)>, String> {
    let mut last_total: Option<usize> = None;
    loop {
        let program = &linked.program;
        let sizes = Sizes::new(program);
        let excess = sizes.0.values().filter(|&&size| size > MOST_INSTRUCTIONS);
        let total = excess.fold(0, |total: usize, &size| total.saturating_add(size));
        let is_last = total == 0 || last_total.is_some_and(|last| total > last - last / 8);
        if is_last {
            let kernels = entries.iter().map(|entry| entry.function(program));
            let refused = kernels.enumerate().filter_map(|(index, kernel)| {
                let (instructions, limit) = (sizes.0[&kernel], MOST_INSTRUCTIONS);
                let offence = Offence::TooLarge {
                    instructions,
                    limit,
                };
                (instructions > limit).then(|| (index, offence, sizes.bulk_of(kernel)))
            });
            let refused: Vec<_> = refused.collect();
            if !refused.is_empty() {
                return Ok(refused);
            }
        }
        // A function that is only pointed to may be too large, and yet never be called.
        sizes.inline_up_to(if is_last { MOST_INSTRUCTIONS } else { SMALL });
        linked.program.run_passes(inline, linked.machine)?;
        if is_last {
            return Ok(Vec::new());
        }
        last_total = Some(total);
    }
}

/// The instructions that each function would have with all of its calls inlined.
struct Sizes<'m>(HashMap<Node<'m>, usize>);

impl<'m> Sizes<'m> {
    fn new(program: &'m Program) -> Self {
        let mut sizes = Self(HashMap::new());
        for function in program.functions().filter(|f| f.is_defined()) {
            sizes.measure(function);
        }
        sizes
    }

    fn measure(&mut self, function: Node<'m>) -> usize {
        if let Some(&size) = self.0.get(&function) {
            return size;
        }
        // A recursive call is not inlined, and is refused later.
        self.0.insert(function, 1);
        let size = function.instructions().fold(0, |size: usize, inst| {
            size.saturating_add(inlined_callee(inst).map_or(1, |callee| self.measure(callee)))
        });
        self.0.insert(function, size);
        size
    }

    fn inline_up_to(&self, most: usize) {
        for (&function, &size) in &self.0 {
            if is_inlined(function) && function.has_attribute("alwaysinline") != (size <= most) {
                let [old, new] = match size <= most {
                    true => ["noinline", "alwaysinline"],
                    false => ["alwaysinline", "noinline"],
                };
                function.remove_attribute_throughout(old);
                function.add_attribute(new);
            }
        }
    }

    /// The heaviest calls from `function` down to where the limit is passed, the last one first.
    fn bulk_of(&self, mut function: Node<'m>) -> Vec<Frame> {
        let mut calls = Vec::new();
        while self.0[&function] > MOST_INSTRUCTIONS {
            let own = self.0[&function];
            let callees = function
                .instructions()
                .filter_map(|call| Some((call, inlined_callee(call)?)));
            let heaviest = callees
                .filter(|(call, callee)| self.0[callee] <= own && !calls.contains(call))
                .min_by_key(|(_, callee)| std::cmp::Reverse(self.0[callee]));
            let Some((call, callee)) = heaviest else {
                break;
            };
            calls.push(call);
            function = callee;
        }
        calls.into_iter().rev().flat_map(Node::frames).collect()
    }
}

fn inlined_callee(inst: Node) -> Option<Node> {
    inst.callee().filter(|&callee| is_inlined(callee))
}

fn is_inlined(function: Node) -> bool {
    function.is_function()
        && function.is_defined()
        && !function.is_exported()
        && !panics::is_panic_function(function)
}
