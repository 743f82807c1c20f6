//! Inner-loop vectorisation: spreads the rounds of an item's own loops over the lanes.
//!
//! It suits a kernel in which each item walks along its own row. The items then run one at a time, so all else is uniform.
//! A loop becomes one over whole vectors, and a last round for the rest. Each lane keeps its own total of a reduction.

use precast_abi::{FloatMode, MAX_RANK};

use super::deferred_sums::defer_sums;
use super::early_loads::EarlyLoad;
use super::reroll_sums::reroll_sums;
use crate::compiler::analysis::{
    Cfg, Divergence, Recomputer, Recurrence, Reduction, TripCount, are_independent, launch_uniform,
};
use crate::compiler::ir::{
    self, Access, Arith, Block, Builder, Edge, Exit, Function, Leaf, Map, Op, Owner, Signature,
    Value,
};
use crate::compiler::opt::{close_loops, copy_round};
use crate::compiler::speculate::{demote_integers, simplify_extrema};

/// Addresses that lie closer than this share their vectors' loads.
const NEAR_BYTES: usize = 33;

/// In a shorter loop, the last round and the totals cost more than the vectors gain.
const FEWEST_ROUNDS: u128 = 8;

const RAGGED_LANES: usize = 8;

/// Each loop costs an analysis of the whole function.
const MOST_LOOPS: usize = 16;
const MOST_INSTRUCTIONS: usize = 2000;

#[derive(Clone)]
pub struct Spread {
    pub f: Function,
    /// It has one more axis, along which the lanes lie.
    pub signature: Signature,
    /// Returns the rounds of the longest loop, unless they are constant or the items have their own.
    pub rounds: Option<Function>,
    /// Whether the length of a loop comes from memory, as that of a sparse row does. Such loops are mostly short.
    pub is_ragged: bool,
    /// A power of two.
    pub most_lanes: usize,
}

/// What a loop's parameter is.
#[derive(Clone, Copy)]
enum Carried {
    Counter(Recurrence),
    Total(Reduction),
}

struct Loop<'a> {
    /// With a loop that goes on for ever.
    endless: Function,
    blocks: Vec<Block>,
    carried: &'a [Carried],
    /// Whether the last vector ends with the loop, and so repeats some rounds. That needs no masked loads, which
    /// are slow for short elements. Only a loop that is shorter than a vector then runs under a mask.
    overlaps: bool,
}

pub fn spread_loops(f: &Function, signature: &Signature) -> Option<Spread> {
    let f = &close_loops(&reroll_sums(f.fallback.as_deref().unwrap_or(f), signature));
    let cfg = Some(Cfg::new(f)).filter(|cfg| (1..=MOST_LOOPS).contains(&cfg.headers().count()))?;
    let (items, uses) = (
        Divergence::along(f, &cfg, signature.last_axis()),
        f.use_counts(),
    );
    let is_far = |own: Access| {
        cfg.loop_at(own.value).is_some() && !items.shape(own.pointer).is_within(NEAR_BYTES)
    };
    let is_suitable = signature.rank < MAX_RANK
        && f.instructions().nth(MOST_INSTRUCTIONS).is_none()
        && f.loads_and_stores().any(is_far)
        && !f.has(Op::is_across_lanes)
        && f.all(Op::is_serial).all(|value| uses[value] == 0);
    let mut f = is_suitable.then(|| close_loops(&for_one_item(f)))?;
    let (mut counter, mut counts, mut is_ragged) = (Builder::default(), Vec::new(), false);
    for header in Vec::from_iter(Cfg::new(&f).headers()) {
        if let Some((spread, rounds)) = spread_loop(&f, header, signature, &mut counter) {
            is_ragged |= rounds.is_none() && ends_by_data(&f, header);
            f = spread;
            counts.push(rounds);
        }
    }
    let fixed = counts.iter().map(|&own| counter.f.constant(own?));
    let most_lanes = match fixed.collect::<Option<Vec<_>>>() {
        Some(fixed) => fit_lanes(&mut f, &fixed)?,
        None if is_ragged => RAGGED_LANES,
        None => Leaf::MOST_LANES,
    };
    let longest = counts
        .into_iter()
        .reduce(|most, own| Some(counter.umax(most?, own?)))?
        .filter(|&longest| counter.f.constant(longest).is_none());
    let signature = Signature {
        rank: signature.rank + 1,
        ..signature.clone()
    };
    let mut f = close_loops(&ir::simplify(&in_the_first_lane(&f)));
    if signature.float == FloatMode::Fast {
        f = close_loops(&defer_sums(&f, signature.last_axis()));
    }
    let f = demote_integers(&f, &signature);
    Some(Spread {
        f: simplify_extrema(&f, &signature),
        signature,
        rounds: longest.map(|longest| counter.finish(Some(longest))),
        is_ragged,
        most_lanes,
    })
}

fn ends_by_data(f: &Function, header: Block) -> bool {
    let count = TripCount::of(f, &Cfg::new(f), header).expect("the loop was spread");
    let sources = Map::reachable(count.ends(), |value| f[value].args.iter().copied());
    f.accesses().any(|load| sources[load.value])
}

/// The most lanes for loops of these constant rounds. If those divide them all, the loops lose their last rounds.
fn fit_lanes(f: &mut Function, rounds: &[u128]) -> Option<usize> {
    let most = Leaf::MOST_LANES.ilog2();
    let shared = rounds
        .iter()
        .map(|own| own.trailing_zeros())
        .min()?
        .min(most);
    let longest = rounds.iter().max()?.ilog2().min(most);
    if shared + 1 < longest {
        return Some(1 << longest);
    }
    *f = ir::rewrite(f, |copy, value| {
        // A loop that loads early may stop short of its constant.
        let [below, rounds] = f.as_binary(value, Arith::And)?;
        f.constant(rounds)
            .filter(|own| own.trailing_zeros() >= shared)?;
        let [lanes, _] = f.as_binary(below, Arith::Add)?;
        (f.as_leaf(lanes) == Some(Leaf::LaneCount)).then(|| copy.b.usize(0))
    });
    Some(1 << shared)
}

/// Takes back the room that private memory has for other items.
fn for_one_item(f: &Function) -> Function {
    let mut f = ir::replace_leaves(f, |b, leaf| match leaf {
        Leaf::Lane => Some(b.usize(0)),
        Leaf::LaneCount => Some(b.usize(1)),
        _ => None,
    });
    for slot in f.slots.iter_mut().filter(|slot| slot.owner == Owner::Lane) {
        (slot.owner, slot.interleaved) = (Owner::Vector, false);
    }
    f
}

/// Every lane would do an atomic operation, or print.
fn in_the_first_lane(f: &Function) -> Function {
    ir::rewrite(f, |copy, value| {
        let (args, lane) = (
            f[value].op.is_serial().then(|| copy.args(value))?,
            copy.b.leaf(Leaf::Lane),
        );
        let is_first = copy.b.eq(lane, 0);
        copy.b
            .only_if(is_first, |b| _ = b.push_like(&f[value], &args));
        Some(is_first)
    })
}

/// Also appends its rounds to `counter`, if all items share them.
fn spread_loop(
    f: &Function,
    header: Block,
    signature: &Signature,
    counter: &mut Builder,
) -> Option<(Function, Option<Value>)> {
    let cfg = &Cfg::new(f);
    let (count, [entry, latch]) = (TripCount::of(f, cfg, header)?, cfg.entry_and_latch(header)?);
    let (blocks, mut exit) = (
        cfg.loop_blocks(header),
        f[latch.block].exit.edges()[1 - latch.index].clone(),
    );
    let is_innermost = blocks
        .iter()
        .all(|&block| cfg.loop_of(block) == Some(header));
    let early_loads = is_innermost.then(|| EarlyLoad::all(f, cfg, header, &count))??;
    let carried = (0..f[header].params.len()).map(|position| {
        let counter = Recurrence::of(f, cfg, f[header].params[position])
            .filter(|own| own.op == Arith::Add && cfg.is_invariant(own.step, header));
        let total = || Reduction::of(f, cfg, header, position, signature.float == FloatMode::Fast);
        counter
            .map(Carried::Counter)
            .or_else(|| total().map(Carried::Total))
    });
    let carried = carried
        .collect::<Option<Vec<_>>>()
        .filter(|all| !all.is_empty())?;
    let is_shared = launch_uniform(f);
    let is_counted = count.ends().all(|end| is_shared[end]);
    let only_reads = |&block: &Block| !f.has_in(block, |op| op.has_effect() && !op.is_check());
    let (mut own, mut b) = (
        Loop {
            endless: f.clone(),
            overlaps: is_counted && blocks.iter().all(only_reads),
            blocks,
            carried: &carried,
        },
        Builder::new(f.clone()),
    );
    own.endless[latch.block].exit = Exit::Jump(latch.edge(f).clone());
    entry.split(&mut b);
    let mut rounds = count.expand(&mut b, |_, end| end);
    for load in early_loads {
        let most = load.rounds_within_memory(f, cfg, signature, &mut b);
        rounds = b.umin(rounds, most);
    }
    let (top, totals) = own.append(&mut b, rounds);
    for arg in exit
        .args
        .iter_mut()
        .filter(|arg| !cfg.is_invariant(**arg, header))
    {
        *arg = totals[own.totals().position(|total| total.next == *arg)?];
    }
    b.exit(Exit::Jump(exit));

    let spread = close_loops(&b.f);
    let cfg = Cfg::new(&spread);
    let lanes = Divergence::along(&spread, &cfg, signature.rank);
    let accesses = Vec::from_iter(
        spread
            .accesses()
            .filter(|own| cfg.loop_at(own.value) == Some(top)),
    );
    let is_along_memory = |own: &Access| {
        !lanes.is_uniform(own.pointer) && lanes.shape(own.pointer).is_within(NEAR_BYTES)
    };
    (accesses.iter().any(is_along_memory) && are_independent(&spread, &lanes, &accesses))
        .then_some(())?;
    let mut values = Recomputer::new(f);
    let rounds = is_counted.then(|| count.expand(counter, |b, end| values.get(b, end)));
    rounds
        .and_then(|rounds| counter.f.constant(rounds))
        .is_none_or(|rounds| rounds >= FEWEST_ROUNDS)
        .then_some((spread, rounds))
}

impl Loop<'_> {
    fn totals(&self) -> impl Iterator<Item = Reduction> {
        self.carried.iter().filter_map(|own| match own {
            Carried::Total(total) => Some(*total),
            Carried::Counter(_) => None,
        })
    }

    /// Returns the header of the loop over whole vectors, and the totals.
    fn append(&self, b: &mut Builder, rounds: Value) -> (Block, Vec<Value>) {
        let ([lane, lanes], zero) = (b.leaves([Leaf::Lane, Leaf::LaneCount]), b.usize(0));
        let below = b.sub(lanes, 1);
        let left = b.and(rounds, below);
        let whole = b.sub(rounds, left);
        let starts = Vec::from_iter(self.totals().map(|total| total.start));
        let neutrals = Vec::from_iter(self.totals().map(|total| total.neutral(b)));
        // A sum in order takes each round's terms at once. LLVM finds widening multiply-adds only if a sum of
        // integers is reduced right after its loop. The others wait for the end.
        let is_ordered = |op: Arith| op == Arith::ExactAdd;
        let is_early = |op: Arith| is_ordered(op) || op == Arith::Add;
        let choose = |holds: &dyn Fn(Arith) -> bool, these: &[Value], others: &[Value]| {
            let each = self.totals().zip(these.iter().zip(others));
            Vec::from_iter(
                each.map(|(total, (&this, &other))| if holds(total.op) { this } else { other }),
            )
        };
        let add = |b: &mut Builder, so_far: &[Value], terms: &[Value]| {
            let each = self.totals().zip(so_far.iter().zip(terms));
            let by_lanes = Vec::from_iter(each.map(|(total, (&x, &y))| b.arith(total.op, &[x, y])));
            choose(&is_early, &self.reduce(b, so_far, terms), &by_lanes)
        };
        let ((rest, so_far), (done, totals)) = (b.block_like(&starts), b.block_like(&starts));
        let (has_whole, has_rest) = (b.ne(whole, 0), b.ne(left, 0));
        b.continue_if(
            has_whole,
            Edge::new(rest, &choose(&is_early, &starts, &neutrals)),
        );
        let (top, state) =
            b.enter(&[&[zero], &choose(&is_ordered, &starts, &neutrals)[..]].concat());
        let collected = self.round(b, state[0], &choose(&is_ordered, &neutrals, &state[1..]));
        let collected = choose(
            &is_ordered,
            &self.reduce(b, &state[1..], &collected),
            &collected,
        );
        let next = b.add(state[0], lanes);
        let is_done = b.eq(next, whole);
        b.repeat_until(is_done, top, &[&[next], &collected[..]].concat());
        let of_whole = choose(
            &|op| op == Arith::Add,
            &self.reduce(b, &starts, &collected),
            &collected,
        );
        if self.overlaps {
            b.continue_if(has_rest, Edge::new(done, &of_whole));
            let (first, repeated) = (b.sub(rounds, lanes), b.sub(lanes, left));
            let (terms, is_new) = (self.round(b, first, &neutrals), b.ule(repeated, lane));
            let terms = terms.into_iter().zip(&neutrals);
            let last = Vec::from_iter(terms.map(|(own, &neutral)| b.select(is_new, own, neutral)));
            let all = add(b, &of_whole, &last);
            b.jump(done, &all);
            b.f[rest].is_rare = true;
        } else {
            b.jump(rest, &of_whole);
        }

        b.switch_to(rest);
        b.continue_if(has_rest, Edge::new(done, &so_far));
        let ((together, last), is_on) = (b.block_like(&starts), b.ult(lane, left));
        b.continue_if(is_on, Edge::new(together, &neutrals));
        let collected = self.round(b, whole, &neutrals);
        b.join(together, &collected);
        let all = add(b, &so_far, &last);
        b.join(done, &all);
        let at_last = self.reduce(b, &starts, &totals);
        (top, choose(&is_early, &totals, &at_last))
    }

    /// Appends each lane's round, counted from `first`, and returns the totals after it.
    fn round(&self, b: &mut Builder, first: Value, totals: &[Value]) -> Vec<Value> {
        let (lane, mut totals) = (b.leaf(Leaf::Lane), totals.iter());
        let number = b.add(first, lane);
        let args = Vec::from_iter(self.carried.iter().map(|own| match own {
            Carried::Counter(counter) => counter.after(b, counter.step, number),
            Carried::Total(_) => *totals.next().expect("each has one"),
        }));
        let ends = copy_round(&self.endless, &self.blocks, b, args, &[]);
        let end = ends
            .into_iter()
            .flatten()
            .next()
            .expect("the loop has a latch");
        b.switch_to(end.target);
        let nexts = self.carried.iter().zip(end.args);
        nexts
            .filter(|(own, _)| matches!(own, Carried::Total(_)))
            .map(|(_, next)| next)
            .collect()
    }

    fn reduce(&self, b: &mut Builder, starts: &[Value], lanes: &[Value]) -> Vec<Value> {
        let each = self.totals().zip(starts.iter().zip(lanes));
        each.map(|(total, (&start, &own))| b.push(Op::Reduce(total.op), b.ty(start), &[start, own]))
            .collect()
    }
}
