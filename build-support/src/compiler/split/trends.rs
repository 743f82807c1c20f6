//! Which integers can be bounded over a tile, tightly enough to be worth it.
//!
//! One failed test sends a whole tile to the slower body. Interval arithmetic forgets how values
//! are related, so `j - i` would fail even where `j` starts at `i`. The *trend* of a value records
//! which variables raise and which lower it, and a value that one variable moves both ways is
//! given up.

use crate::compiler::analysis::{
    Cfg, Division, Induction, Recurrence, launch_uniform, trailing_zeros,
};
use crate::compiler::ir::{Arith, Cast, Function, Leaf, Map, Op, Predicate, Type, Value};

/// A set of the things that a value depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Sources(u64);

impl Sources {
    pub const NONE: Self = Self(0);
    pub const IDS: Self = Self((1 << precast_abi::MAX_RANK) - 1);
    /// Something that repeats as the ids grow, such as a local id or a remainder.
    pub const CYCLE: Self = Self(1 << 8);
    /// The extent of the range or of a view.
    pub const SIZE: Self = Self(1 << 9);
    /// A constant so large that the value is probably a hash, not an index.
    pub const HASH: Self = Self(1 << 10);
    pub const VARIABLES: Self = Self(Self::IDS.0 | Self::CYCLE.0 | u64::MAX << Self::FIRST_COUNTER);
    const FIRST_COUNTER: usize = 16;

    pub fn id(axis: usize) -> Self {
        Self(1 << axis)
    }

    /// Sharing a bit between two counters only makes us give up sooner.
    fn counter(index: usize) -> Self {
        Self(1 << (Self::FIRST_COUNTER + index % (64 - Self::FIRST_COUNTER)))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.within(other) != Self::NONE
    }
}

#[derive(Clone, Copy, Default)]
struct Trend {
    rising: Sources,
    falling: Sources,
}

impl Trend {
    fn rising(rising: Sources) -> Self {
        let falling = Sources::NONE;
        Self { rising, falling }
    }

    fn negated(self) -> Self {
        let (rising, falling) = (self.falling, self.rising);
        Self { rising, falling }
    }

    fn plus(self, other: Self) -> Option<Self> {
        let rising = self.rising.with(other.rising);
        let falling = self.falling.with(other.falling);
        (!rising.meets(falling)).then_some(Self { rising, falling })
    }
}

/// A mask below this picks a part of an index.
const LOW_BITS: i128 = 1 << 30;

/// What `x & mask` does.
#[derive(Clone, Copy, PartialEq)]
pub enum Masking {
    /// It is LLVM's spelling of a narrower integer, and changes nothing unless that wraps.
    Narrows,
    RoundsDown,
    /// It clears some of these low bits, and may narrow too.
    Clears(i128),
    Cycles,
}

#[derive(Default)]
pub struct Trends {
    pub cfg: Cfg,
    pub inductions: Map<Value, Option<Induction>>,
    /// The parameters that no test bounds, with the counter whose rounds they keep pace with.
    pub followers: Map<Value, Option<(Recurrence, Value)>>,
    uniform: Map<Value, bool>,
    trends: Map<Value, Option<Trend>>,
    sources: Map<Value, Sources>,
    confined: Map<Value, Sources>,
}

pub fn masking(f: &Function, x: Value, mask: Value) -> Option<Masking> {
    let mask = f.signed_constant(mask)?;
    let filled = mask | ((1 << trailing_zeros(f, x).min(64)) - 1);
    let length = if mask < 0 {
        127
    } else {
        128 - mask.leading_zeros()
    };
    let holes = !mask & (i128::MAX >> (127 - length));
    match mask {
        ..0 if mask.unsigned_abs().is_power_of_two() => Some(Masking::RoundsDown),
        0..LOW_BITS => Some(Masking::Cycles),
        0.. if (filled as u128 + 1).is_power_of_two() => Some(Masking::Narrows),
        _ => (holes < LOW_BITS).then(|| Masking::Clears(i128::MAX >> (holes.leading_zeros() - 1))),
    }
}

impl Trends {
    pub fn new(f: &Function) -> Self {
        let mut trends = Self {
            cfg: Cfg::new(f),
            uniform: launch_uniform(f),
            ..Self::default()
        };
        f.floating_values().for_each(|value| trends.visit(f, value));
        let mut counters = 0;
        for block in trends.cfg.order().to_vec() {
            for &param in &f[block].params {
                counters += usize::from(trends.visit_counter(f, param, counters).is_some());
            }
            for &param in &f[block].params {
                counters += usize::from(trends.visit_follower(f, param, counters).is_some());
            }
            for &value in &f[block].body {
                trends.visit(f, value);
            }
        }
        trends
    }

    /// Whether the proof can compute the value itself, because all items share it.
    pub fn is_uniform(&self, value: Value) -> bool {
        self.uniform[value]
    }

    pub fn is_bounded(&self, value: Value) -> bool {
        self.trends[value].is_some()
    }

    pub fn sources(&self, value: Value) -> Sources {
        self.sources[value]
    }

    /// The sources that a test of the value may keep within some bounds. One of `i % 2` lets ids of any size through.
    pub fn confined_by(&self, value: Value) -> Sources {
        self.confined[value]
    }

    /// The sources that raise or lower a value that is bounded.
    pub fn movers(&self, value: Value) -> Sources {
        self.trends[value].map_or(Sources::NONE, |own| own.rising.with(own.falling))
    }

    pub fn falls_with(&self, value: Value, sources: Sources) -> bool {
        self.trends[value].is_some_and(|own| own.falling.meets(sources))
    }

    /// Whether one variable moves both values the same way, as in `i < i + n`. Their intervals then
    /// overlap on all but tiny tiles.
    pub fn move_together(&self, [a, b]: [Value; 2]) -> bool {
        let trends = self.trends[a].zip(self.trends[b]);
        trends.is_some_and(|(a, b)| a.plus(b.negated()).is_none())
    }

    /// What an item's own start must lie below, as unsigned, for it to enter the loop.
    pub fn entry_limit(&self, f: &Function, counter: Recurrence) -> Option<Value> {
        let mut known = self.cfg.conditions_at(f, counter.header);
        known.find_map(|condition| match condition.as_comparison(f)? {
            (Predicate::ULt, [start, limit])
                if start == counter.start && !self.uniform[start] && self.uniform[limit] =>
            {
                Some(limit)
            }
            _ => None,
        })
    }

    /// A recurrence that adds the same step for all items.
    fn recurrence(&self, f: &Function, param: Value) -> Option<Recurrence> {
        let own = Recurrence::of(f, &self.cfg, param)?;
        (own.op == Arith::Add && self.uniform[own.step] && self.is_bounded(own.step)).then_some(own)
    }

    /// A test that does not keep its counter within the bound still gives an estimate of the work.
    fn visit_counter(&mut self, f: &Function, param: Value, index: usize) -> Option<()> {
        let counter @ Recurrence { start, .. } = self.recurrence(f, param)?;
        let stays_within = |test: &Induction| {
            let cannot_skip = test.predicate != Predicate::Ne
                || matches!(counter.constant_step(f), Some(-1 | 1))
                    && (self.uniform[start] || self.uniform[test.bound]);
            test.is_tight && cannot_skip && f.ty(param) != Type::PTR
        };
        let tests = counter.inductions(f, &self.cfg).into_iter();
        // A huge constant only guards against overflow, and another test ends the loop.
        let is_huge = |bound| {
            f.signed_constant(bound)
                .is_some_and(|bound| bound.abs() >= LOW_BITS)
        };
        let test = tests.min_by_key(|test| {
            (
                !self.is_bounded(test.bound),
                !stays_within(test),
                is_huge(test.bound),
            )
        })?;
        let (is_within, own) = (stays_within(&test), Sources::counter(index));
        (self.inductions[param], self.sources[param]) = (Some(test), own.with(self.sources[start]));
        if is_within {
            let ends = self.trends[start]?.plus(self.trends[test.bound]?);
            self.trends[param] = ends.and_then(|ends| ends.plus(Trend::rising(own)));
        }
        Some(())
    }

    /// `step_by` and `zip` count their rounds with one parameter, and index with another.
    fn visit_follower(&mut self, f: &Function, param: Value, index: usize) -> Option<()> {
        let own = self
            .recurrence(f, param)
            .filter(|_| !self.is_bounded(param) && f.ty(param).is_int())?;
        let is_pacer = |&&other: &&Value| {
            self.is_bounded(other)
                && self.inductions[other]
                    .is_some_and(|c| self.uniform[c.counter.start] || self.uniform[c.bound])
        };
        let pacer = *f[own.header].params.iter().find(is_pacer)?;
        let Induction { counter, bound, .. } = self.inductions[pacer]?;
        let (start, bound) = (self.trends[counter.start]?, self.trends[bound]?);
        let rounds = if counter.descends(f) {
            start.plus(bound.negated())
        } else {
            bound.plus(start.negated())
        }?;
        let moved = rounds.plus(Trend::rising(Sources::counter(index)))?;

        let trend = self.trends[own.start]?.plus(if own.descends(f) {
            moved.negated()
        } else {
            moved
        })?;
        (self.trends[param], self.followers[param]) = (Some(trend), Some((own, pacer)));
        self.sources[param] = self.sources[own.start]
            .with(trend.rising)
            .with(trend.falling);
        Some(())
    }

    fn visit(&mut self, f: &Function, value: Value) {
        let inst = &f[value];
        let trend = match inst.ty {
            ty if ty.is_float() || ty.is_bool() || ty.bits() > 64 => None,
            _ if self.uniform[value] => Some(Trend::default()),
            _ => self.trend(f, value),
        };
        self.trends[value] = trend;

        let own = match inst.op {
            Op::Leaf(Leaf::Extent(_) | Leaf::Shape { .. }) => Sources::SIZE,
            Op::Arith(op @ (Arith::Mul | Arith::Shl)) => match f.signed_constant(inst.args[1]) {
                Some(by) if by.unsigned_abs() > if op == Arith::Mul { 1024 } else { 10 } => {
                    Sources::HASH
                }
                _ => Sources::NONE,
            },
            _ => Sources::NONE,
        };
        let variables = self.movers(value);
        let operands = inst.args.iter().filter(|_| inst.op.is_pure());
        let operands = operands.map(|&arg| self.sources[arg]);
        self.sources[value] = operands.fold(own.with(variables), Sources::with);

        let is_cycle = matches!(Division::of(f, value), Some((_, true))) && !self.uniform[value];
        let operands = inst.args.iter().filter(|_| inst.op.is_pure());
        let operands = operands.map(|&arg| match f[arg].op {
            Op::Param => self.sources[arg],
            _ => self.confined[arg],
        });
        let confined = operands.fold(variables, Sources::with);
        self.confined[value] = match is_cycle {
            true => confined.without(Sources::IDS),
            false => confined,
        };
    }

    /// [`Intervals`](super::intervals::Intervals) has a rule for each case here.
    fn trend(&self, f: &Function, value: Value) -> Option<Trend> {
        use Arith::*;
        let args = &f[value].args;
        let of = |index: usize| self.trends[args[index]];
        let constant = || f.signed_constant(args[1]);
        let cycle = Trend::rising(Sources::CYCLE);
        let shifts = 0..f.ty(value).bits().min(63).into();
        match f[value].op {
            Op::Leaf(Leaf::GlobalId(axis) | Leaf::GroupId(axis)) => {
                Some(Trend::rising(Sources::id(axis)))
            }
            Op::Leaf(Leaf::LocalId(_) | Leaf::SubGroupLane(_) | Leaf::LocalLinearId) => Some(cycle),
            Op::Leaf(Leaf::Address(_)) => Some(Trend::default()),
            Op::Arith(Mul) if constant().is_some_and(|factor| factor < 0) => Some(of(0)?.negated()),
            Op::Arith(Add | Mul | UMin | UMax | SMin | SMax) | Op::PtrAdd => of(0)?.plus(of(1)?),
            Op::Arith(Sub | USubSat | UDiv) => of(0)?.plus(of(1)?.negated()),
            Op::Arith(Shl | LShr | AShr) if constant().is_some_and(|by| shifts.contains(&by)) => {
                of(0)
            }
            Op::Arith(URem) => of(1)?.plus(cycle),
            Op::Arith(And) => match masking(f, args[0], args[1])? {
                Masking::Narrows | Masking::RoundsDown => of(0),
                Masking::Clears(_) => of(0)?.plus(cycle),
                Masking::Cycles => Some(cycle),
            },
            Op::Arith(Or) if matches!(constant(), Some(0..LOW_BITS)) => of(0)?.plus(cycle),
            Op::Cast(Cast::Trunc) => of(0),
            // A byte or a short that comes from an id is usually meant to wrap.
            Op::Cast(Cast::ZExt | Cast::SExt) if f.ty(args[0]).bits() >= 32 => of(0),
            // LLVM divides in the fewest bits that hold the operands.
            Op::Cast(Cast::ZExt)
                if matches!(f[args[0]].op, Op::Arith(UDiv | URem))
                    && !self.movers(args[0]).meets(Sources::IDS) =>
            {
                of(0)
            }
            Op::Select if self.uniform[args[0]] => of(1)?.plus(of(2)?),
            _ => None,
        }
    }
}
