//! Rewrites that only vector code gains from. Most are right only while their *guards* hold.
//!
//! A guard stands where an item has done nothing yet that it may not do again. If one fails, all items
//! of the vector start afresh, one by one, in the function as it was: its *fallback*. So a guard may be
//! stricter than needed, may come early, and needs no code to report anything.

mod demote;
mod extrema;
mod guards;
mod indices;
mod narrow;
mod packets;
mod twin;
mod walks;

pub use demote::demote_integers;
pub use extrema::simplify_extrema;
pub use guards::{guard_checks, merge_guards};
pub use narrow::narrow_lanes;
pub use packets::form_packets;
pub use walks::unroll_walks;

use super::analysis::{Cfg, Divergence, Pointee, PointsTo, Shape, Spread, copies_may_stray};
use super::ir::{self, Arith, Block, Function, Map, Memory, Op, Owner, Signature, Value};
use super::opt::close_loops;

/// A second copy of a longer function would take too long to build.
const MOST_INSTRUCTIONS: usize = 4000;

/// Each costs a walk over all blocks.
const MOST_FIRST_EFFECTS: usize = 8;

/// What the passes know of a function in loop-closed form.
struct Facts<'a> {
    f: &'a Function,
    cfg: Cfg,
    points_to: PointsTo,
    /// It only guides choices, and so counts on the lanes of a group being aligned.
    lanes: Divergence,
    /// The values that vary by more than the ids tell.
    is_opaque: Map<Value, bool>,
    /// How many instructions at the start of each block a guard may follow.
    redoable: Map<Block, Option<usize>>,
}

impl<'a> Facts<'a> {
    fn new(f: &'a Function, signature: &Signature) -> Self {
        let (cfg, points_to) = (Cfg::new(f), PointsTo::new(f));
        let (axis, aligned) = (signature.last_axis(), 4);
        let lanes = Divergence::new(f, &cfg, Spread::Lanes { axis, aligned });
        let mut is_opaque: Map<Value, bool> = Map::default();
        for block in cfg.blocks() {
            for &value in f[block].params.iter().chain(&f[block].body) {
                let has_run_time_stride = |&arg: &Value| lanes.shape(arg) == Shape::Linear;
                let is_source = !f[value].op.is_pure()
                    || f.ty(value).is_float()
                    || hides_offsets(f, value)
                    || f[value].args.iter().any(has_run_time_stride);
                is_opaque[value] = lanes.varies(value)
                    && (is_source || f[value].args.iter().any(|&arg| is_opaque[arg]));
            }
        }
        let redoable = find_redoable(f, &cfg, &points_to, signature);
        Self {
            f,
            cfg,
            points_to,
            lanes,
            is_opaque,
            redoable,
        }
    }

    /// Whether a guard may stand before the instruction at this position.
    fn allows_guard(&self, block: Block, position: usize) -> bool {
        self.redoable[block].is_some_and(|count| position <= count)
    }
}

/// Whether the lanes' results lie at no distances from one another that are known at build time.
fn hides_offsets(f: &Function, value: Value) -> bool {
    match f[value].op {
        Op::Select => true,
        Op::Arith(Arith::And | Arith::Xor) => f.constant(f[value].args[1]).is_none(),
        Op::Arith(op) => op.is_division() || op == Arith::USubSat || op.as_extremum().is_some(),
        _ => false,
    }
}

/// Vector code runs the sides of a branch in either order, so a block has to come before all effects.
fn find_redoable(
    f: &Function,
    cfg: &Cfg,
    points_to: &PointsTo,
    signature: &Signature,
) -> Map<Block, Option<usize>> {
    let mut redoable: Map<Block, Option<usize>> = Map::default();
    if f.has(Op::waits) {
        return redoable;
    }
    let mut read: Vec<Pointee> = Vec::new();
    for access in f.accesses().filter(|access| access.reads()) {
        let pointee = points_to.of(access.pointer);
        if !read.contains(&pointee) && !points_to.is_read_only(access.pointer, signature) {
            read.push(pointee);
        }
    }
    // The fallback may round in another way, and then not store where the vector code has.
    let may_stray = copies_may_stray(f, cfg, points_to, signature.float);
    let is_final = |&value: &Value| match f.load_or_store(value) {
        Some(access) => {
            access.writes()
                && match points_to.of(access.pointer) {
                    Pointee::Only(Memory::Private(slot))
                        if matches!(f.slots[slot].owner, Owner::Lane | Owner::Vector) =>
                    {
                        false
                    }
                    pointee => may_stray || read.iter().any(|&other| pointee.may_overlap(other)),
                }
        }
        None => f[value].op.has_effect() && !f[value].op.is_check() && f[value].op != Op::Guard,
    };
    let first_final = |block: Block| f[block].body.iter().position(is_final);
    let targets = |block: Block| f[block].exit.edges().iter().map(|edge| edge.target);
    let finals = Vec::from_iter(cfg.blocks().filter(|&block| first_final(block).is_some()));
    let is_later = Map::reachable(finals.iter().flat_map(|&block| targets(block)), targets);
    let (mut firsts, mut is_behind) = (Vec::new(), Map::<Block, bool>::default());
    for block in cfg.blocks() {
        is_behind[block] = cfg.entries(block).any(|from| is_behind[from.block]);
        if finals.contains(&block) && !std::mem::replace(&mut is_behind[block], true) {
            firsts.push(block);
        }
    }
    if firsts.len() <= MOST_FIRST_EFFECTS {
        let before = Vec::from_iter(firsts.iter().map(|&own| cfg.reaching(|block| block == own)));
        for block in cfg
            .blocks()
            .filter(|&block| !is_later[block] && before.iter().all(|all| all[block]))
        {
            redoable[block] = Some(first_final(block).unwrap_or(f[block].body.len()));
        }
    }
    redoable
}

/// Runs a pass that gives a changed copy of `f`, or nothing.
fn speculate(
    f: &Function,
    signature: &Signature,
    pass: impl FnOnce(&Facts) -> Option<Function>,
) -> Function {
    let is_affordable = f.instructions().nth(MOST_INSTRUCTIONS).is_none();
    let Some(changed) = is_affordable
        .then(|| pass(&Facts::new(f, signature)))
        .flatten()
    else {
        return f.clone();
    };
    let mut changed = close_loops(&ir::simplify(&changed));
    changed.fallback = Some(f.fallback.clone().unwrap_or_else(|| Box::new(f.clone())));
    changed
}
