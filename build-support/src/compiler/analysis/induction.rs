//! The parameters of loops that change in one way in every round, and the tests that end them.

use super::{Cfg, Linear};
use crate::compiler::ir::{Arith, Block, Builder, Cast, Function, Op, Predicate, Type, Value};

/// A parameter of a loop's header, which starts as `start` and then becomes `param op step`.
#[derive(Clone, Copy)]
pub struct Recurrence {
    pub header: Block,
    pub param: Value,
    pub start: Value,
    pub next: Value,
    /// Moving a pointer counts as adding.
    pub op: Arith,
    /// It may differ from round to round.
    pub step: Value,
}

/// A recurrence that adds its step while a comparison holds.
#[derive(Clone, Copy)]
pub struct Induction {
    pub counter: Recurrence,
    /// Computed before the loop.
    pub bound: Value,
    /// The loop goes on while `counter predicate bound`, or the reverse if the counter descends.
    pub predicate: Predicate,
    /// Whether the comparison sees the counter after its step.
    pub tests_next: bool,
    /// If not, the test comes early in a round, and the counter passes the bound before it fails.
    pub is_tight: bool,
}

/// What each round of a loop adds to a value of 64 bits, if that is a constant.
pub fn step_per_round(f: &Function, cfg: &Cfg, header: Block, value: Value) -> Option<i64> {
    let terms = Linear::of(f, value).multiples.into_iter();
    let mut moving = terms.filter(|&(term, _)| !cfg.is_invariant(term, header));
    moving.try_fold(0_i64, |sum, (term, multiple)| {
        let counter = Recurrence::of(f, cfg, term).filter(|own| own.header == header)?;
        Some(sum.wrapping_add(multiple.wrapping_mul(counter.constant_step(f)?) as i64))
    })
}

/// Such a value in the first round.
pub fn in_first_round(f: &Function, cfg: &Cfg, header: Block, value: Value) -> Linear {
    let Linear {
        constant,
        multiples,
    } = Linear::of(f, value);
    let mut first = Linear {
        constant,
        ..Linear::default()
    };
    for (term, multiple) in multiples {
        let counter = Recurrence::of(f, cfg, term).filter(|own| own.header == header);
        first.add(
            Type::I64,
            &Linear::of(f, counter.map_or(term, |own| own.start)),
            multiple,
        );
    }
    first
}

impl Induction {
    /// Those of all the counters of a loop.
    pub fn all(f: &Function, cfg: &Cfg, header: Block) -> impl Iterator<Item = Self> {
        Recurrence::all(f, cfg, header).flat_map(|counter| counter.inductions(f, cfg))
    }

    /// About how many rounds it allows, if that is known at build time.
    pub fn rounds(self, f: &Function) -> Option<u128> {
        let [start, bound] = [self.counter.start, self.bound].map(|end| f.signed_constant(end));
        bound?
            .abs_diff(start?)
            .checked_div(self.counter.constant_step(f)?.unsigned_abs())
    }
}

impl Recurrence {
    pub fn all(f: &Function, cfg: &Cfg, header: Block) -> impl Iterator<Item = Self> {
        f[header]
            .params
            .iter()
            .filter_map(|&param| Self::of(f, cfg, param))
    }

    pub fn of(f: &Function, cfg: &Cfg, param: Value) -> Option<Self> {
        let header = cfg.home(param)?;
        let position = f[header].params.iter().position(|&other| other == param)?;
        let [start, next] = cfg
            .entry_and_latch(header)?
            .map(|from| from.edge(f).args[position]);
        let (op, step) = match (&f[next].op, &f[next].args[..]) {
            (Op::PtrAdd, &[own, step]) if own == param => (Arith::Add, step),
            (&Op::Arith(op), &[own, step]) if own == param => (op, step),
            (&Op::Arith(op), &[step, own]) if own == param && op.commutes() => (op, step),
            _ => return None,
        };
        Some(Self {
            header,
            param,
            start,
            next,
            op,
            step,
        })
    }

    /// The step, if that is a constant which is added.
    pub fn constant_step(self, f: &Function) -> Option<i128> {
        f.signed_constant(self.step)
            .filter(|_| self.op == Arith::Add)
    }

    /// Appends its value after so many rounds, where `step` stands for a step that is added and never changes.
    pub fn after(self, b: &mut Builder, step: Value, rounds: Value) -> Value {
        let rounds = b.resize(Cast::ZExt, rounds, b.ty(step));
        let moved = b.mul(rounds, step);
        b.advance(self.start, moved)
    }

    pub fn descends(self, f: &Function) -> bool {
        self.constant_step(f).is_some_and(|step| step < 0)
    }

    /// One for each comparison with an invariant bound that must hold for another round to start,
    /// from the last of a round to the first.
    pub fn inductions(self, f: &Function, cfg: &Cfg) -> Vec<Induction> {
        let Self {
            header,
            param,
            next,
            ..
        } = self;
        let latch = cfg.latches(header).next().expect("a recurrence has one");
        let earlier = cfg
            .guards(latch.block)
            .take_while(|edge| cfg.is_in_loop(edge.block, header));
        let edges = std::iter::once(latch)
            .chain(earlier)
            .filter(|_| self.op == Arith::Add);
        let tests =
            edges.flat_map(|edge| edge.conditions(f).into_iter().map(move |test| (edge, test)));
        let inductions = tests.filter_map(|(edge, test)| {
            let (predicate, [a, b]) = test.as_comparison(f)?;
            let is_flipped = match predicate {
                Predicate::Eq => return None,
                Predicate::Ne => b == param || b == next,
                _ => self.descends(f),
            };
            let (tested, bound) = if is_flipped { (b, a) } else { (a, b) };
            let is_own = [param, next].contains(&tested) && cfg.is_invariant(bound, header);
            is_own.then_some(Induction {
                counter: self,
                bound,
                predicate,
                tests_next: tested == next,
                is_tight: tested == next || edge.block == latch.block,
            })
        });
        inductions.collect()
    }
}
