//! Keeps inlining from growing a kernel, or its own work, without bound.
//!
//! Where each function calls the next twice, the code doubles with every level. So its size is
//! worked out from the calls before LLVM makes any copy.

use std::cmp::Reverse;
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

/// LLVM inlines from the bottom up, and so copies the end of a chain of calls once for each link.
/// A chain that is longer than this is inlined in pieces first.
const LONGEST_CHAIN: usize = 100;
const LINKS_IN_A_PIECE: usize = 16;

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
    let (mut last_excess, mut last_depth) = (None, usize::MAX);
    loop {
        let trees = Trees::new(&linked.program);
        let (excess, depth) = (trees.excess(), trees.depth());
        let shrinks = excess > 0 && last_excess.is_none_or(|last| excess <= last - last / 8);
        let is_deep = depth > LONGEST_CHAIN && depth < last_depth;
        if shrinks {
            last_excess = Some(excess);
            trees.inline_only(|tree| tree.size <= SMALL);
        } else {
            let kernels = entries.iter().map(|entry| entry.function(&linked.program));
            let refused = trees.too_large(kernels);
            if !refused.is_empty() {
                return Ok(refused);
            }
            last_depth = depth;
            // A function that is only pointed to may be too large, and yet never be called.
            trees.inline_only(|tree| {
                tree.size <= MOST_INSTRUCTIONS && !(is_deep && tree.depth % LINKS_IN_A_PIECE == 0)
            });
        }
        linked.program.run_passes(inline, &linked.machine)?;
        if !shrinks && !is_deep {
            return Ok(Vec::new());
        }
    }
}

/// A function with all that it calls.
#[derive(Clone, Copy)]
struct Tree {
    /// Its instructions, once all calls are inlined.
    size: usize,
    /// The functions in its longest chain of calls.
    depth: usize,
}

impl Tree {
    const INSTRUCTION: Self = Self { size: 1, depth: 0 };
}

struct Trees<'m>(HashMap<Node<'m>, Tree>);

impl<'m> Trees<'m> {
    fn new(program: &'m Program) -> Self {
        let mut trees = Self(HashMap::new());
        for function in program.functions().filter(|f| f.is_defined()) {
            trees.measure(function);
        }
        trees
    }

    fn measure(&mut self, function: Node<'m>) -> Tree {
        if let Some(&tree) = self.0.get(&function) {
            return tree;
        }
        // A recursive call is not inlined, and is refused later.
        self.0.insert(function, Tree::INSTRUCTION);
        let mut tree = Tree { size: 0, depth: 1 };
        for inst in function.instructions() {
            let part = inlined_callee(inst).map_or(Tree::INSTRUCTION, |f| self.measure(f));
            tree.size = tree.size.saturating_add(part.size);
            tree.depth = tree.depth.max(part.depth + 1);
        }
        self.0.insert(function, tree);
        tree
    }

    /// The sum of the sizes that are past the limit.
    fn excess(&self) -> usize {
        let sizes = self.0.values().map(|tree| tree.size);
        let past = sizes.filter(|&size| size > MOST_INSTRUCTIONS);
        past.fold(0, usize::saturating_add)
    }

    fn depth(&self) -> usize {
        self.0.values().map(|tree| tree.depth).max().unwrap_or(0)
    }

    fn inline_only(&self, is_chosen: impl Fn(Tree) -> bool) {
        for (&function, &tree) in &self.0 {
            let [old, new] = match is_chosen(tree) {
                true => ["noinline", "alwaysinline"],
                false => ["alwaysinline", "noinline"],
            };
            if is_inlined(function) && function.has_attribute(old) {
                function.remove_attribute_throughout(old);
                function.add_attribute(new);
            }
        }
    }

    fn too_large(
        &self,
        kernels: impl Iterator<Item = Node<'m>>,
    ) -> Vec<(usize, Offence, Vec<Frame>)> {
        let refusal = |(index, kernel)| {
            let (instructions, limit) = (self.0[&kernel].size, MOST_INSTRUCTIONS);
            let offence = Offence::TooLarge {
                instructions,
                limit,
            };
            (instructions > limit).then(|| (index, offence, self.bulk_of(kernel)))
        };
        kernels.enumerate().filter_map(refusal).collect()
    }

    /// The heaviest calls from `function` down to where the limit is passed, the last one first.
    fn bulk_of(&self, mut function: Node<'m>) -> Vec<Frame> {
        let mut calls = Vec::new();
        while self.0[&function].size > MOST_INSTRUCTIONS {
            let callees = function
                .instructions()
                .filter_map(|call| Some((call, inlined_callee(call)?)));
            let heaviest = callees
                .filter(|(_, callee)| self.0[callee].depth < self.0[&function].depth)
                .min_by_key(|(_, callee)| Reverse(self.0[callee].size));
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
