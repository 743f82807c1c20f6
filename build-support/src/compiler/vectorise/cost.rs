//! Rough costs of a body as scalar and as vector code, in simple instructions.

use std::collections::{BTreeMap, HashSet};

use super::checks::Shortcut;
use super::divide::Method;
use super::frequency::{active_shares, frequency, is_spread};
use super::memory::Pattern;
use super::offsets::{Bypass, OffsetTable};
use super::{Body, Target, convert, id_tests, serial};
use crate::compiler::analysis::Shape;
use crate::compiler::ir::{Access, Arith, Block, Cast, Exit, Map, Op, Type, Value};
use crate::compiler::split::instructions_in;

/// The share of the lanes that still run in a round of a loop that they leave one by one shrinks
/// by this factor when there are twice as many.
const BUSY_LANES: f64 = 0.89;

/// The same where only their ids decide when they leave.
const BUSY_NEIGHBOURS: f64 = 0.97;

/// What scalar code waits for a load on which the next round of its loop depends.
const LOAD_LATENCY: f64 = 25.0;

/// What each term of a sum costs that must keep its order.
const ORDERED_TERM: f64 = 3.0;

/// What a branch that depends on the item costs scalar code, with its mispredictions.
const DIVERGENT_BRANCH: f64 = 3.0;

/// What it costs to find the two pieces of a vector, and to blend them.
const ACCESS_IN_PIECES: f64 = 6.0;

const SPREAD_PARTS: f64 = 4.0;

/// What vector code spends its time on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expense {
    /// Done once for all lanes.
    Shared,
    Arithmetic,
    Memory,
    Masks,
    Gathers,
    Scatters,
    MathCalls,
    Division,
    LongIntegers,
    Atomics,
}

impl Expense {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Shared => "work that all lanes share",
            Self::Arithmetic => "arithmetic",
            Self::Memory => "memory accesses",
            Self::Masks => "divergent control flow",
            Self::Gathers => "gathers",
            Self::Scatters => "scatters",
            Self::MathCalls => "calls to scalar math functions",
            Self::Atomics => "atomics or printing, which go lane by lane",
            Self::Division => "integer division",
            Self::LongIntegers => "operations on long integers that have no vector instruction",
        }
    }

    /// Whether it goes lane by lane, so that there is nothing to gain from more vectors in flight.
    pub fn is_serial(self) -> bool {
        self >= Self::Gathers && self != Self::Division
    }
}

pub struct Costs {
    /// For one item.
    pub scalar: f64,
    /// The same for one that takes every branch and every round.
    pub busiest: f64,
    /// For one vector of items.
    pub vector: f64,
    /// The same if some of its lanes are off from the start.
    pub masked: f64,
    /// The share of `vector` that plain loads and stores take.
    pub memory_share: f64,
    /// What takes the most of `vector`.
    pub heaviest: Expense,
    /// What each instruction takes of `vector`.
    pub parts: Map<Value, f64>,
}

struct Model<'a> {
    body: &'a Body<'a>,
    target: Target,
    width: usize,
    offsets: OffsetTable<'a>,
    /// The parts of the addresses that an access needs all lanes of.
    is_spelled_out: Map<Value, bool>,
    /// The parts of those that are computed for one lane of each segment.
    is_in_segments: Map<Value, bool>,
}

impl Costs {
    /// The least estimated speed-up at which vectors are used. The model is rough, and most so for
    /// what goes lane by lane, which scalar code overlaps better than it shows.
    pub fn least_speedup(&self) -> f64 {
        if self.heaviest.is_serial() { 1.2 } else { 0.85 }
    }

    pub fn new(body: &Body, width: usize) -> Self {
        let own = Self::of(body, width);
        if body.f.fallback.is_none() {
            return own;
        }
        let Self {
            scalar, busiest, ..
        } = Self::of(body.scalar(), width);
        Self {
            scalar,
            busiest,
            ..own
        }
    }

    fn of(body: &Body, width: usize) -> Self {
        let (f, model) = (body.f, Model::new(body, width));
        let (mut scalar, mut busiest, mut masked) = (0.0, 0.0, 2.0);
        let (mut expenses, shares) = (BTreeMap::new(), active_shares(body));
        let mut parts = Map::default();
        let is_mode = Map::reachable(f.accesses().map(|access| access.pointer), |pointer| {
            let base = f.base_and_offset(pointer).0;
            body.narrow_address(base)
                .map(|_| [base, f[base].args[1]])
                .into_iter()
                .flatten()
        });
        let busy_lanes = busy_lanes(body, width);
        for block in body.cfg.blocks() {
            let is_spread = body
                .cfg
                .loop_of(block)
                .is_some_and(|header| is_spread(body, header));
            let frequency = frequency(body, block) / if is_spread { width as f64 } else { 1.0 };
            let loops = body.cfg.loops_around(block);
            let busy = loops.fold(shares[block], |busy, header| busy * busy_lanes[header]);
            // A vector skips a block only if no lane takes it, but neighbours tend to agree.
            let entered = frequency * (1.0 - (1.0 - shares[block]).powf((width as f64).sqrt()));
            let mut add = |one: f64, (expense, vector): (Expense, f64), with_mask: f64| {
                // Such a loop has several vectors in flight.
                let is_amortised = is_spread && expense == Expense::Shared;
                let vector = if is_amortised {
                    vector / SPREAD_PARTS
                } else {
                    vector
                };
                scalar += one * frequency * busy;
                busiest += one * frequency;
                masked += with_mask * entered;
                *expenses.entry(expense).or_insert(0.0) += vector * entered;
            };
            for &value in &f[block].body {
                // Address modes and induction variables absorb these.
                if body.in_address[value] && f[value].op.is_pure() && !body.divergence.varies(value)
                    || model.offsets.follows_ids(value) && f.ty(value) == Type::PTR
                    || is_mode[value]
                {
                    continue;
                }
                let vector = model.instruction(value, body.divergence.is_partial(block));
                parts[value] = vector.1 * entered;
                let wait = if chases(body, value) {
                    LOAD_LATENCY
                } else {
                    0.0
                };
                add(
                    wait + instructions_in(&f[value].op) as f64,
                    vector,
                    model.instruction(value, true).1,
                );
            }
            match f[block].exit {
                Exit::Branch(on, _) if !body.divergence.is_uniform(on) => {
                    let mispredicts = !f[block]
                        .exit
                        .edges()
                        .iter()
                        .any(|e| body.cfg.leads_back(block, e.target));
                    add(
                        if mispredicts { DIVERGENT_BRANCH } else { 1.0 },
                        (Expense::Masks, 4.0),
                        4.0,
                    );
                }
                Exit::Jump(_) => {}
                _ => add(1.0, (Expense::Shared, 1.0), 1.0),
            }
        }
        let heaviest = expenses.iter().max_by(|a, b| a.1.total_cmp(b.1));
        let vector: f64 = expenses.values().sum();
        Self {
            scalar,
            busiest,
            vector,
            memory_share: expenses
                .get(&Expense::Memory)
                .map_or(0.0, |own| own / vector),
            masked,
            parts,
            heaviest: heaviest.map_or(Expense::Shared, |(&expense, _)| expense),
        }
    }
}

/// For each loop, the share of its lanes that still run in an average round.
fn busy_lanes(body: &Body, width: usize) -> Map<Block, f64> {
    let mut shares: Map<Block, f64> = Map::default();
    for block in body.cfg.blocks() {
        if body.cfg.is_header(block) {
            shares[block] = 1.0;
        }
        let left = body
            .cfg
            .loops_around(block)
            .take_while(|&header| body.cfg.leaves_loop(body.f, block, header));
        for header in left.filter(|&header| body.divergence.is_divergent_loop(header)) {
            let is_erratic = body.f[block]
                .exit
                .operands()
                .iter()
                .any(|&on| body.origins.is_erratic[on]);
            let share = if is_erratic {
                BUSY_LANES
            } else {
                BUSY_NEIGHBOURS
            };
            shares[header] = share.powi(width.ilog2() as i32).min(shares[header]);
        }
    }
    shares
}

/// Whether the next round of a loop cannot find its address before this load is done, as in a binary
/// search. One item then leaves the processor idle, and many lanes keep it busy.
pub fn chases(body: &Body, load: Value) -> bool {
    let f = body.f;
    let Some(header) = body
        .cfg
        .loop_at(load)
        .filter(|_| matches!(f[load].op, Op::Load { .. }))
    else {
        return false;
    };
    let depends = |value: Value, on: Value| {
        let (mut work, mut seen) = (vec![value], HashSet::new());
        while let Some(value) = work.pop().filter(|_| !seen.contains(&on)) {
            work.extend(f[value].args.iter().filter(|&&arg| seen.insert(arg)));
        }
        value == on || seen.contains(&on)
    };
    let mut carried = body
        .cfg
        .latches(header)
        .flat_map(|latch| f.passed(latch.edge(f)));
    carried.any(|(param, next)| {
        body.divergence.varies(param) && depends(load, param) && depends(next, load)
    })
}

impl<'a> Model<'a> {
    fn new(body: &'a Body, width: usize) -> Self {
        let (f, offsets) = (body.f, OffsetTable::new(body, width));
        let by_lanes = f
            .loads_and_stores()
            .filter(|access| offsets.shuffled(access.value).is_none());
        let is_spelled_out = Map::reachable(by_lanes.map(|access| access.pointer), |value| {
            let follows_ids = offsets.follows_ids(value);
            f[value].args.iter().copied().filter(move |_| follows_ids)
        });
        let segmented = f.loads_and_stores().filter(|&own| {
            let bypass = offsets.bypass(own.pointer, own, own.ty.bytes());
            matches!(bypass, Some(Bypass::Segments(..)))
        });
        let is_in_segments = Map::reachable(segmented.map(|own| own.pointer), |value| {
            let varies = body.divergence.varies(value);
            f[value].args.iter().copied().filter(move |_| varies)
        });
        Self {
            is_in_segments,
            body,
            target: body.cx.target,
            width,
            offsets,
            is_spelled_out,
        }
    }

    fn instruction(&self, value: Value, masked: bool) -> (Expense, f64) {
        use Expense::*;
        let (f, shape) = (self.body.f, |value| self.body.divergence.shape(value));
        let inst = &f[value];
        let (scalar, lanes) = (instructions_in(&inst.op) as f64, self.width as f64);
        let types = inst.args.iter().map(|&arg| f.ty(arg)).chain([inst.ty]);
        let widest = types.clone().max_by_key(|ty| ty.bits()).unwrap_or(inst.ty);
        let registers = self.target.registers_for(widest, self.width) as f64;
        let lacks_long = !self.target.has_mask_registers && types.clone().any(|ty| ty == Type::I64);
        let by_constant = inst
            .args
            .get(1)
            .is_some_and(|&arg| f.constant(arg).is_some());
        if let Some(access) = f.load_or_store(value) {
            return self
                .grouped(access, masked)
                .unwrap_or_else(|| self.access(access, masked));
        }
        match inst.op {
            _ if self.body.in_address[value]
                && self.offsets.follows_ids(value)
                && !self.is_spelled_out[value] =>
            {
                (Shared, scalar)
            }
            _ if self.is_in_segments[value] && inst.op.is_pure() => (Shared, 1.0),
            _ if serial::is_combined(self.body, value) => {
                (Arithmetic, scalar + 3.0 * lanes.log2() * registers)
            }
            _ if inst.op.is_serial() => {
                (Atomics, lanes * (scalar + if masked { 6.0 } else { 3.0 }))
            }
            // Each addition waits for the one before.
            Op::Reduce(Arith::ExactAdd) => (Arithmetic, ORDERED_TERM * lanes),
            Op::Reduce(_) => (Arithmetic, 2.0 * lanes.log2()),
            _ if shape(value) != Shape::Varying => (Shared, scalar),
            Op::Compare(_) if Shortcut::of(f, shape, value).is_some() => (Masks, 4.0),
            Op::Compare(_) if id_tests::operands(self.body, value).is_some() => (Masks, 3.0),
            Op::Call(_) | Op::Arith(Arith::FRem) => (MathCalls, lanes * (scalar + 2.0)),
            _ if widest.bits() > 64 => (LongIntegers, lanes * (scalar + 6.0)),
            Op::Arith(op) if op.is_division() => {
                let cost = match Method::of(self.body, value) {
                    Method::ByConstant | Method::ByReciprocal => 10.0 * registers,
                    Method::InFloats(floats) => {
                        12.0 * self.target.registers_for(floats, self.width) as f64
                    }
                    Method::InDoublesIfShort => 16.0 * registers,
                    Method::LaneByLane => lanes * (scalar + 3.0),
                };
                (Division, cost)
            }
            _ if convert::goes_by_halves(f, self.target, value) => (Arithmetic, 4.0 + registers),
            Op::Cast(cast)
                if lacks_long && cast != Cast::Bits && types.clone().any(Type::is_float) =>
            {
                (LongIntegers, 3.0 * lanes)
            }
            Op::Arith(Arith::Mul) if lacks_long && !by_constant => (LongIntegers, 7.0 * registers),
            Op::Compare(_) if lacks_long => (Arithmetic, 2.0 * registers),
            Op::Arith(Arith::CountOnes | Arith::LeadingZeros | Arith::TrailingZeros) => {
                (Arithmetic, 10.0 * registers)
            }
            Op::Overflows(_) => (Arithmetic, 4.0 * registers),
            _ => (Arithmetic, scalar * registers),
        }
    }

    fn loads_idle_lanes(&self, access: Access) -> bool {
        access.reads() && self.body.array_around_lanes(access.pointer).is_some()
    }

    /// `None` if the access is done by itself.
    fn grouped(&self, access: Access, masked: bool) -> Option<(Expense, f64)> {
        let group = self.body.groups[access.value].as_ref();
        let group =
            group.filter(|group| group.suits(&self.offsets) && (access.reads() || !masked))?;
        let takes_addresses_apart =
            group.at == access && self.body.divergence.varies(access.pointer);
        let cost = match group.is_interleaved {
            true if masked && !self.loads_idle_lanes(access) => return None,
            true => 4.0 * self.target.registers_for(access.ty, self.width) as f64,
            false => 3.0 + self.width as f64 * if takes_addresses_apart { 2.5 } else { 0.5 },
        };
        Some((Expense::Memory, cost + f64::from(masked)))
    }

    fn access(&self, access: Access, masked: bool) -> (Expense, f64) {
        use Expense::*;
        let (ty, stores) = (access.ty, access.writes());
        let lanes = self.width as f64;
        let registers = self.target.registers_for(ty, self.width) as f64;
        let is_native = self.target.masks_memory(ty);
        let loads_all = self.loads_idle_lanes(access);
        let serial = if stores { Scatters } else { Gathers };
        if let Some(lookup) = self.offsets.lookup(access) {
            return (Arithmetic, 3.0 * lookup.registers(self.width) as f64);
        }
        match Pattern::of(self.body, access) {
            Pattern::Uniform => (Shared, 1.0),
            Pattern::Unshared => (Memory, registers * if masked && stores { 3.0 } else { 1.0 }),
            Pattern::Contiguous | Pattern::Reversed => match masked {
                true if self.target.has_mask_registers => (Memory, registers),
                true if is_native => (Masks, registers * if stores { 16.0 } else { 2.0 }),
                true if loads_all => (Memory, registers + 2.0),
                true => (Masks, 2.0 * lanes),
                false => (Memory, registers),
            },
            Pattern::Interleaved(step) if !stores && (!masked || loads_all) => {
                (Memory, 2.0 * step as f64 * registers)
            }
            Pattern::Interleaved(_) | Pattern::Strided if !masked => (serial, 1.25 * lanes),
            _ => {
                let is_narrow = self.body.has_narrow_address(access);
                let apart = match masked {
                    _ if is_narrow && !stores => 2.0 * lanes,
                    true => lanes * if stores { 6.0 } else { 3.5 },
                    false => 2.5 * lanes,
                };
                match self.offsets.bypass(access.pointer, access, ty.bytes()) {
                    Some(Bypass::Shuffled(pieces)) if !masked => {
                        (Memory, 1.5 * pieces.count() as f64 * registers)
                    }
                    Some(Bypass::Choice(_) | Bypass::Segments(..)) => (Memory, ACCESS_IN_PIECES),
                    Some(Bypass::StrideCheck) if stores => (Memory, 4.0 + apart / 2.0),
                    Some(_) => (serial, 4.0 + apart / 2.0),
                    None => (serial, apart),
                }
            }
        }
    }
}
