//! Inlines everything into each kernel and lets LLVM simplify it.
//!
//! Nothing here vectorises, peels or partly unrolls: the loops that remain are the ones that the
//! user wrote. Simplifying can turn an indirect call into a direct one, or show that a call only
//! leads to a panic, so the steps repeat while they find more to do.

use std::collections::HashMap;

use precast_abi::intrinsics::QUERY;
use precast_abi::{ParamKind, Query};

use super::declarations::Entry;
use super::link::{Linked, is_of_core};
use super::sources::Sources;
use super::{cooperation, growth, math, messages, panics, references, unrolling};
use crate::compiler::Error;
use crate::compiler::llvm::{Editor, Node, Opcode, Program, TyKind};

/// Callees are tidied before they are inlined, which keeps the callers small, and lets an entry's array of arguments dissolve.
///
/// Each loop gets one latch while it has no phis. Later, LLVM would split a loop that ends in an
/// `if` into two nested ones, in which the items' counters drift apart.
const INLINE: &str = "\
    function(lower-expect,loop-simplify),\
    cgscc(inline,function(sroa<modify-cfg>,early-cse,dce,simplifycfg<no-speculate-blocks>)),\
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
        simplifycfg,instcombine<no-verify-fixpoint>,loop(loop-deletion)\
    )";

/// The second pass, with the threshold that [`Machine`](crate::compiler::llvm::Machine) sets for its
/// level, is for the few rounds of a stencil's loops, whose bodies are long until they are unrolled.
/// Of an inclusive range's rounds, LLVM knows only an upper bound.
const UNROLL: &str = "\
    function(\
        loop-unroll<O3;no-partial;no-peeling;no-runtime;upperbound>,\
        loop-unroll<O2;no-partial;no-peeling;no-runtime;upperbound;full-unroll-max=5>\
    )";

const PROPAGATE: &str = "\
    function(\
        sroa<modify-cfg>,gvn,sccp,instcombine<no-verify-fixpoint>,jump-threading,\
        correlated-propagation\
    )";

/// `aggressive-instcombine` narrows a `usize` that a loop carries, if only its low bits are used.
const CLEAN_UP: &str = "\
    function(memcpyopt,dse,adce,simplifycfg,aggressive-instcombine,instcombine<no-verify-fixpoint>),\
    globaldce";

/// Leaves two-way branches, and loops with one entry and one latch.
const NORMALISE: &str = "function(lower-switch,fix-irreducible,loop-simplify)";

/// Each round unrolls one more level of loops whose bounds come out of private arrays.
const MOST_ROUNDS: usize = 6;

/// LLVM's passes skip a function with this attribute.
pub const LEFT_ALONE: &str = "optnone";

/// A kernel or a function of the math library, while LLVM works on it.
#[derive(Default)]
struct Progress {
    rounds: usize,
    size: usize,
    is_done: bool,
}

/// Each kernel gets the rounds that it needs, so its code does not depend on the crate's others.
pub fn run(linked: &mut Linked, entries: &mut [Entry], sources: &Sources) -> Result<(), Error> {
    let failed = Error::internal::<String>("inline");
    state_contracts(&linked.program, entries);
    cooperation::forbid_copies(&linked.program);
    messages::make_removable(&linked.program);
    let mut roots: HashMap<String, Progress> = entries
        .iter()
        .map(|entry| entry.function(&linked.program).name().to_owned())
        .map(|name| (name, Progress::default()))
        .collect();
    while roots.values().any(|root| !root.is_done) {
        let too_large = growth::inline_within_limit(linked, entries, INLINE).map_err(&failed)?;
        if !too_large.is_empty() {
            let refusal = |(index, offence, frames): (usize, _, Vec<_>)| {
                super::refusal(&entries[index], offence, &frames, sources)
            };
            return Err(Error::Refused(too_large.into_iter().map(refusal).collect()));
        }
        for entry in entries.iter_mut() {
            if !roots[entry.function(&linked.program).name()].is_done {
                let kernel = entry.signature.name.clone();
                Error::catching("inline", Some(&kernel), || {
                    fix_sizes(&linked.program, entry);
                    panics::mark(&linked.program, entry, sources);
                    cooperation::number_sites(&linked.program, entry, sources);
                    references::guard(&linked.program, entry, sources);
                    promise_exclusive_views(&linked.program, entry);
                })?;
            }
        }
        simplify(linked, entries).map_err(&failed)?;
        end_round(linked, &mut roots).map_err(&failed)?;
    }
    for root in roots
        .keys()
        .filter_map(|name| linked.program.function(name))
    {
        root.remove_attribute_throughout(LEFT_ALONE);
    }
    let normalised = linked.program.run_passes(NORMALISE, &linked.machine);
    normalised.map_err(&failed)
}

fn simplify(linked: &mut Linked, entries: &[Entry]) -> Result<(), String> {
    split_triples(&linked.program, entries);
    linked.program.run_passes(SIMPLIFY, &linked.machine)?;
    math::fold_constants(&linked.program);
    cooperation::allow_unrolling(&linked.program);
    for entry in entries {
        unrolling::request_unrolling(&linked.program, entry.function(&linked.program));
    }
    linked.program.run_passes(UNROLL, &linked.machine)?;
    cooperation::forbid_copies(&linked.program);
    math::fold_constants(&linked.program);
    linked.program.run_passes(PROPAGATE, &linked.machine)?;
    math::fold_constants(&linked.program);
    references::pin_block_copies(&linked.program, entries, true);
    linked.program.run_passes(CLEAN_UP, &linked.machine)?;
    references::pin_block_copies(&linked.program, entries, false);
    Ok(())
}

/// rustc holds three bytes or shorts as one integer. LLVM would merge the shifts that build it into each
/// field's own arithmetic, after which the fields no longer look alike.
fn split_triples(program: &Program, entries: &[Entry]) {
    let code = Vec::from_iter(
        entries
            .iter()
            .flat_map(|entry| entry.function(program).instructions()),
    );
    for access in code {
        let whole = match access.opcode() {
            Some(Opcode::LLVMLoad) => access,
            Some(Opcode::LLVMStore) => access.operand(0),
            _ => continue,
        };
        if let TyKind::Int(bits @ (24 | 48)) = whole.ty().kind()
            && access.align() == bits as usize / 24
        {
            Editor::before(program, access).access_in_pieces(bits as usize / 24);
        }
    }
}

/// Links what the roots turn out to need, and sets aside those that have settled.
fn end_round(linked: &mut Linked, roots: &mut HashMap<String, Progress>) -> Result<(), String> {
    let mut math = Vec::from_iter(math::needed_by_all(linked.schedule));
    let mut needs_core = false;
    for (name, root) in roots.iter_mut().filter(|(_, root)| !root.is_done) {
        let function = linked.program.function(name).into_iter();
        let code: Vec<Node> = function.flat_map(Node::instructions).collect();
        let callees = code.iter().filter_map(|inst| inst.callee());
        let callees: Vec<Node> = callees.filter(|&callee| !is_builtin(callee)).collect();
        let awaits_core = !linked.has_core && callees.iter().any(|f| is_of_core(f.name()));
        let unfinished = code.len().abs_diff(root.size) > root.size / 8 || !callees.is_empty();
        (root.rounds, root.size) = (root.rounds + 1, code.len());
        let has_marks = callees.is_empty() && code.iter().any(|&inst| references::is_mark(inst));
        root.is_done = !awaits_core && !has_marks && (!unfinished || root.rounds >= MOST_ROUNDS);
        needs_core |= awaits_core;
        math.extend(
            code.iter()
                .filter_map(|&call| math::needed_by(call, linked.schedule)),
        );
    }
    for symbol in linked.add_math(math)? {
        roots.insert(symbol, Progress::default());
    }
    if needs_core {
        linked.add_core()?;
    }
    let done = roots.iter().filter(|(_, root)| root.is_done);
    for root in done.filter_map(|(name, _)| linked.program.function(name)) {
        root.add_attribute(LEFT_ALONE);
    }
    Ok(())
}

/// Whether the importer gives this function its meaning.
pub fn is_builtin(callee: Node) -> bool {
    let name = callee.name();
    name.starts_with("llvm.")
        || [QUERY, panics::PANIC_SYMBOL].contains(&name)
        || cooperation::is_intrinsic(name)
        || math::is_known(callee)
}

/// Restores what the launcher's borrows guarantee and an unoptimised build does not record.
fn state_contracts(program: &Program, entries: &[Entry]) {
    for entry in entries {
        for (index, param) in entry.signature.params.iter().enumerate() {
            let mut attributes = vec![("nonnull", 0), ("noundef", 0)];
            attributes.extend(param.kind.is_read_only().then_some(("noalias", 0)));
            // With these, an array is read where it lies, and no item copies it.
            if param.kind == ParamKind::Value && param.layout.size > 0 {
                let (size, align) = (param.layout.size, param.layout.align);
                attributes.extend([("readonly", 0), ("dereferenceable", size), ("align", align)]);
            }
            for attribute in attributes {
                entry
                    .function(program)
                    .add_param_attribute(index, attribute);
            }
        }
    }
    if let Some(query) = program.function(QUERY) {
        query.declare_pure();
        query.add_attribute("speculatable");
    }
}

/// If nothing orders an item's accesses with those of others, it may take a `ViewMut` for its own.
fn promise_exclusive_views(program: &Program, entry: &Entry) {
    let function = entry.function(program);
    let may_synchronise = |inst: Node| match inst.callee() {
        Some(callee) => !is_builtin(callee) || cooperation::waits(callee.name()),
        None => inst.is_atomic(),
    };
    if !function.instructions().any(may_synchronise) {
        for param in 0..entry.signature.params.len() {
            function.add_param_attribute(param, ("noalias", 0));
        }
    }
}

/// What a call asks, if it is a query with constant arguments: the query, parameter and axis.
pub fn as_query(call: Node) -> Option<(Query, usize, usize)> {
    call.callee().filter(|callee| callee.name() == QUERY)?;
    let arg = |index: usize| Some(call.operand(index).bits()? as usize);
    Some((*Query::ALL.get(arg(0)?)?, arg(1)?, arg(2)?))
}

/// Answers the queries about sizes that are known at build time.
fn fix_sizes(program: &Program, entry: &Entry) {
    let signature = &entry.signature;
    for call in entry.function(program).instructions() {
        let size = match as_query(call) {
            Some((Query::GroupSize, _, axis)) => signature.group.as_ref().map(|group| group[axis]),
            Some((Query::LocalId, _, axis)) => signature
                .group
                .as_ref()
                .filter(|group| group[axis] == 1)
                .map(|_| 0),
            Some((Query::Shape, param, axis)) => signature.params[param]
                .shape
                .as_ref()
                .map(|shape| shape[axis]),
            Some((Query::GroupItems, ..)) => signature.fixed_items(),
            Some((Query::SubGroupWidth, ..)) => Some(signature.sub_group),
            _ => None,
        };
        if let Some(size) = size {
            call.replace_uses(Editor::before(program, call).usize(size));
        }
    }
}
