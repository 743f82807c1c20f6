//! Steers around three ways in which PoCL 7.1 computes wrong results from a correct kernel.
//!
//! - It copies the code that follows a branch with a barrier, once for each edge that leaves the
//!   branch, and has all items take the copy that the first one takes. If items have diverged and
//!   meet again only there, the others follow the first down a path that is not theirs.
//! - It adds barriers to an inner loop whose rounds all items share, even if the code around that
//!   loop is not shared.
//! - It does not keep a loaded value across a barrier, but loads it again, whatever has been stored.

use std::collections::{BTreeSet, HashSet};

use precast_abi::MAX_GROUP_ITEMS;
use precast_abi::offload::DIMENSIONS;

use crate::compiler::analysis::{Cfg, Divergence, PointsTo, Predecessor, Spread};
use crate::compiler::barriers::{Coroutine, Waits};
use crate::compiler::ir::{Arith, Block, Builder, Function, Leaf, Map, Op, Signature, Type, Value};
use crate::compiler::opt::{freeze, mem2reg};

/// Which of the three a function may run into.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Risks {
    pub in_branches: bool,
    in_loops: bool,
    in_loads: bool,
}

impl Risks {
    pub fn of(f: &Function, signature: &Signature) -> Self {
        let in_branches = may_meet_late(f);
        let in_loops =
            !inner_loop_exits(f, &Cfg::new(f)).is_empty() && (in_branches || may_diverge(f));
        Self {
            in_branches,
            in_loops,
            in_loads: !lasting_loads(f, signature).is_empty(),
        }
    }

    pub fn any(self) -> bool {
        self != Self::default()
    }

    pub fn flatten(self, f: &mut Function) {
        if self.in_branches {
            *f = flatten(f);
        }
    }

    /// Has each load that the driver might repeat done once, as it is written.
    pub fn pin_loads(self, f: &mut Function, signature: &Signature) {
        if self.any() {
            let lasting = lasting_loads(f, signature);
            *f = freeze(f, |load| lasting.contains(&load.value));
        }
    }

    /// Has each loop's end seem to depend on the item. The driver sees through that only once it has
    /// formed its loops over the items, so it costs nothing. The ids of `f` are by dimension.
    pub fn disguise_loops(self, f: &mut Function) {
        if !self.in_loops {
            return;
        }
        let mut b = Builder::new(f.clone());
        let ids: [Value; DIMENSIONS] = b.leaves(std::array::from_fn(Leaf::LocalId));
        let bits = ids.into_iter().fold(b.usize(0), |bits, id| b.or(bits, id));
        let limit = b.usize(MAX_GROUP_ITEMS);
        let never = b.ule(limit, bits);
        for block in inner_loop_exits(f, &Cfg::new(f)) {
            b.switch_to(block);
            let mut exit = f[block].exit.clone();
            exit.map_operands(|condition| b.xor(condition, never));
            b.exit(exit);
        }
        *f = b.f;
    }
}

fn may_diverge(f: &Function) -> bool {
    let (cfg, mut steady) = (Cfg::new(f), Map::default());
    f.instructions()
        .for_each(|value| steady[value] = f[value].op.is_pure());
    let divergence = Divergence::new(f, &cfg, Spread::Group { steady: &steady });
    cfg.blocks().any(|block| divergence.diverges(f, block))
}

/// The blocks that may leave a loop without barriers. The driver may unroll the loops within one.
fn inner_loop_exits(f: &Function, cfg: &Cfg) -> Vec<Block> {
    let waiting = cfg.blocks().filter(|&block| f.has_in(block, Op::waits));
    let with_barriers: HashSet<Block> = waiting.flat_map(|block| cfg.loops_around(block)).collect();
    let is_plain = |block| {
        cfg.loop_of(block)
            .is_some_and(|header| !with_barriers.contains(&header))
    };
    cfg.blocks()
        .filter(|&block| is_plain(block) && cfg.is_exiting(f, block))
        .collect()
}

/// The loads of memory that changes, from which follows a value that outlasts its stretch. The
/// driver does not repeat a fused multiply-add, nor the rounds of a loop.
fn lasting_loads(f: &Function, signature: &Signature) -> HashSet<Value> {
    let (f, resumptions) = f.split_after(Op::waits_for_group);
    let cfg = Cfg::new(&f);
    let points_to = PointsTo::new(&f);
    let stretches = stretches(&cfg, resumptions.iter().map(|&(block, _)| block));
    let mut work = Vec::new();
    for block in cfg.blocks() {
        let is_older = |&value: &Value| {
            cfg.home(value)
                .is_some_and(|home| stretches[home] != stretches[block])
        };
        work.extend(f.uses_in(block).filter(is_older));
    }
    let (mut seen, mut loads) = (HashSet::new(), HashSet::new());
    while let Some(value) = work.pop() {
        let (inst, Some(home), true) = (&f[value], cfg.home(value), seen.insert(value)) else {
            continue;
        };
        match inst.op {
            Op::Load { .. } => {
                loads.extend((!points_to.is_read_only(inst.args[0], signature)).then_some(value));
                work.extend(&inst.args);
            }
            Op::Param if !cfg.is_header(home) => {
                let position = f[home].params.iter().position(|&param| param == value);
                work.extend(
                    cfg.entries(home)
                        .flat_map(|from| position.map(|at| from.edge(&f).args[at])),
                );
            }
            Op::Arith(Arith::Fma) | Op::Freeze => {}
            _ => work.extend(&inst.args),
        }
    }
    loads
}

/// For each block, the first one of the code around it in which the driver has no barrier. It adds
/// its own at the borders of loops.
fn stretches(cfg: &Cfg, after_barriers: impl Iterator<Item = Block>) -> Map<Block, Option<Block>> {
    let mut starts: Map<Block, Option<Block>> = Map::default();
    after_barriers.for_each(|block| starts[block] = Some(block));
    for block in cfg.blocks() {
        let inherited = |from: &Predecessor| {
            starts[from.block].filter(|_| cfg.loop_of(from.block) == cfg.loop_of(block))
        };
        let inherited = cfg.predecessors(block).iter().map(inherited);
        let common = inherited.reduce(|a, b| a.filter(|_| a == b)).flatten();
        starts[block] = starts[block].or(common).or(Some(block));
    }
    starts
}

/// Whether items that diverge after a barrier may meet again only where other ways lead in too.
fn may_meet_late(f: &Function) -> bool {
    let (f, resumptions) = f.split_after(Op::waits_for_group);
    if resumptions.is_empty() {
        return false;
    }
    let cfg = Cfg::new(&f);
    let has_barrier = |block: Block| f.has_in(block, Op::waits_for_group);
    let stops = next_stops(&f, &cfg, has_barrier);
    // All items take one way, because the two lead to different barriers.
    let is_decisive = |block: Block| matches!(f[block].exit.edges(), [a, b] if stops[a.target].is_disjoint(&stops[b.target]));
    let ends: Vec<_> = cfg
        .blocks()
        .filter(|&block| f[block].exit.edges().is_empty())
        .collect();
    let meet_in_time = |fork: Block| {
        let mut above = std::iter::successors(Some(fork), |&block| cfg.dominator(block));
        let barrier = above
            .find(|&block| has_barrier(block))
            .unwrap_or(Function::ENTRY);
        let (mut work, mut seen, mut meetings) = (vec![fork], HashSet::new(), HashSet::new());
        while let Some(block) = work.pop() {
            let edges = f[block].exit.edges();
            if has_barrier(block) || is_decisive(block) {
                meetings.insert(Some(block));
            } else if edges.is_empty() {
                // The driver makes one block of all returns.
                meetings.insert(None);
                seen.extend(&ends);
            } else {
                work.extend(
                    edges
                        .iter()
                        .map(|edge| edge.target)
                        .filter(|&next| seen.insert(next)),
                );
            }
        }
        meetings.len() <= 1
            && seen
                .iter()
                .all(|&block| block != barrier && cfg.dominates(barrier, block))
    };
    let mut forks = cfg
        .blocks()
        .filter(|&block| f[block].exit.edges().len() == 2);
    forks.any(|fork| !is_decisive(fork) && !meet_in_time(fork))
}

/// For each block, the barriers that may come first from its start on. `None` is the end.
fn next_stops(
    f: &Function,
    cfg: &Cfg,
    has_barrier: impl Fn(Block) -> bool,
) -> Map<Block, BTreeSet<Option<Block>>> {
    let mut stops: Map<Block, BTreeSet<Option<Block>>> = Map::default();
    let is_stop = |&block: &Block| has_barrier(block) || f[block].exit.edges().is_empty();
    for last in cfg.blocks().filter(is_stop) {
        let (stop, mut work) = (has_barrier(last).then_some(last), vec![last]);
        while let Some(block) = work.pop() {
            if stops[block].insert(stop) {
                let sources = cfg.predecessors(block).iter().map(|from| from.block);
                work.extend(sources.filter(|&source| !has_barrier(source)));
            }
        }
    }
    stops
}

/// Makes `f` a loop that runs one region and then its only barrier. All items reach each barrier of
/// `f` together. PoCL's compiler aborts on the usual dispatch loop, which has its barrier first.
fn flatten(f: &Function) -> Function {
    let waits = Waits::new(f, Op::waits_for_group);
    let item = Coroutine::new(&waits, |_| false);
    let (mut b, regions) = (
        item.builder(),
        Vec::from_iter((0..item.regions.len()).rev()),
    );
    let first = b.zero(Type::I32);
    let (top, current) = b.enter(&[first]);
    b.switch(current[0], &regions, |b, index| item.run(b, index, &[]));
    b.push(Op::Barrier { site: 0 }, Type::VOID, &[]);
    let next = item.mailbox.next.get(&mut b);
    let is_done = b.eq(next, 0);
    b.repeat_until(is_done, top, &[next]);
    mem2reg(&b.finish(None), f.slots.len())
}
