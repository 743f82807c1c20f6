//! Inlines everything into each kernel and lets LLVM simplify it.
//!
//! Nothing here vectorises, peels or partly unrolls: the loops that remain are the ones that the
//! user wrote. Simplifying can turn an indirect call into a direct one, or show that a call only
//! leads to a panic, so the steps repeat while they find more to do.

use precast_abi::{QUERY_SYMBOL, Query};

use super::declarations::Entry;
use super::link::{Linked, is_of_core};
use super::panics;
use super::sources::Sources;
use crate::compiler::llvm::{Editor, Node, Program};

/// Callees are tidied before they are inlined, which keeps the callers small.
///
/// Each loop gets one latch while it has no phis. Later, LLVM would split a loop that ends in an
/// `if` into two nested ones, in which the items' counters drift apart.
const INLINE: &str = "\
    function(lower-expect,loop-simplify),\
    cgscc(inline,function(sroa<modify-cfg>,early-cse,simplifycfg<no-speculate-blocks>)),\
    globaldce";

/// Jumps are threaded before instructions are combined, or an iterator's step would be left
/// depending on whether it had ended.
const SIMPLIFY: &str = "\
    function(\
        simplifycfg<no-speculate-blocks>,sroa<modify-cfg>,early-cse<memssa>,jump-threading,\
        correlated-propagation,instcombine<no-verify-fixpoint>\
    ),\
    globaldce,\
    function(\
        lower-constant-intrinsics,simplifycfg,sccp,jump-threading,correlated-propagation,\
        simplifycfg,instcombine<no-verify-fixpoint>,\
        loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm),\
        simplifycfg,instcombine<no-verify-fixpoint>,loop(loop-deletion),\
        loop-unroll<O3;no-partial;no-peeling;no-runtime;no-upperbound>,\
        sroa<modify-cfg>,gvn,sccp,instcombine<no-verify-fixpoint>,jump-threading,\
        correlated-propagation,memcpyopt,dse,adce,simplifycfg,instcombine<no-verify-fixpoint>\
    ),\
    globaldce";

/// Leaves two-way branches, and loops with one entry and one latch.
const NORMALISE: &str = "function(lower-switch,fix-irreducible,loop-simplify)";

/// Each round unrolls one more level of loops whose bounds come out of private arrays.
const MOST_ROUNDS: usize = 6;

pub fn run(linked: &mut Linked, entries: &mut [Entry], sources: &Sources) -> Result<(), String> {
    if entries.is_empty() {
        return Ok(());
    }
    state_contracts(&linked.program, entries);
    let mut last_size = usize::MAX;
    for _ in 0..MOST_ROUNDS {
        linked.program.run_passes(INLINE, linked.machine)?;
        for entry in entries.iter_mut() {
            fix_group_size(&linked.program, entry);
            panics::mark(&linked.program, entry, sources);
        }
        linked.program.run_passes(SIMPLIFY, linked.machine)?;

        let code = entries
            .iter()
            .flat_map(|entry| entry.function(&linked.program).instructions());
        let code: Vec<Node> = code.collect();
        let callees = code.iter().filter_map(|inst| inst.callee());
        let callees: Vec<Node> = callees.filter(|&callee| !is_builtin(callee)).collect();
        let needs_core = callees.iter().any(|callee| is_of_core(callee.name()));
        let shrank_much = code.len() < last_size - last_size / 8;
        let unfinished = shrank_much || !callees.is_empty();
        last_size = code.len();
        if !(needs_core && linked.add_core()? || unfinished) {
            break;
        }
    }
    linked.program.run_passes(NORMALISE, linked.machine)
}

/// Whether the importer gives this function its meaning.
pub fn is_builtin(callee: Node) -> bool {
    let name = callee.name();
    name.starts_with("llvm.")
        || [QUERY_SYMBOL, panics::PANIC_SYMBOL].contains(&name)
        || super::import::is_math_function(callee)
}

/// Restores what the launcher's borrows guarantee and an unoptimised build does not record.
fn state_contracts(program: &Program, entries: &[Entry]) {
    for entry in entries {
        for param in 0..entry.signature.params.len() {
            for attribute in ["noalias", "nonnull", "noundef"] {
                entry
                    .function(program)
                    .add_param_attribute(param, attribute);
            }
        }
    }
    if let Some(query) = program.function(QUERY_SYMBOL) {
        // With no value, "memory" says that there is no access.
        for attribute in ["memory", "nounwind", "speculatable", "willreturn"] {
            query.add_attribute(attribute);
        }
    }
}

/// What a call asks, if it is a query with constant arguments: the query, parameter and axis.
pub fn as_query(call: Node) -> Option<(Query, usize, usize)> {
    call.callee()
        .filter(|callee| callee.name() == QUERY_SYMBOL)?;
    let arg = |index: usize| Some(call.operand(index).bits()? as usize);
    Some((*Query::ALL.get(arg(0)?)?, arg(1)?, arg(2)?))
}

fn fix_group_size(program: &Program, entry: &Entry) {
    let Some(group) = &entry.signature.group else {
        return;
    };
    for call in entry.function(program).instructions() {
        if let Some((Query::GroupSize, _, axis)) = as_query(call) {
            call.replace_uses(Editor::before(program, call).usize(group[axis]));
        }
    }
}
