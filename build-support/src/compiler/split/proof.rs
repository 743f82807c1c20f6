//! Collects what the interior body assumes, as tests on a tile.

use super::intervals::Intervals;
use super::trends::Sources;
use crate::compiler::analysis::{Condition, Recurrence};
use crate::compiler::ir::{
    self, Arith, Builder, Cast, Function, Leaf, Predicate, Signature, Type, Value,
};

pub struct Proof<'a> {
    pub intervals: Intervals<'a>,
    holds: Value,
}

/// Leaves the checks to the proof, as far as it can take them over.
pub fn discharge_checks(proof: &mut Proof, _: &Signature) -> Function {
    let f = proof.intervals.f;
    ir::rewrite(f, |copy, check| {
        let condition = f[check].op.is_check().then(|| f[check].args[0])?;
        let test = proof.always(Condition::holds(condition), 0);
        let test = test.filter(|_| !proof.is_guarded(check, condition))?;
        proof.require(check, test);
        Some(copy.b.bool(true))
    })
}

/// Keeps the groups with padding from the interior.
pub fn assume_full_groups(proof: &mut Proof, signature: &Signature) -> Function {
    let b = &mut *proof.intervals.b;
    for axis in 0..signature.rank {
        let end = b.leaf(Leaf::TileEnd(axis));
        let [_, rest] = signature.group_and_local(b, axis, end);
        let is_full = b.eq(rest, 0);
        proof.holds = b.and(proof.holds, is_full);
    }
    proof.intervals.f.clone()
}

impl<'a> Proof<'a> {
    /// Reasons about `f`, and writes the tests with `b`.
    pub fn new(f: &'a Function, b: &'a mut Builder) -> Self {
        let holds = b.bool(true);
        let intervals = Intervals::new(f, b);
        Self { intervals, holds }
    }

    /// Runs a pass on `f`, and adds its tests to `proof`, a [`precast_abi::ProveFn`] of one block.
    pub fn extend(
        proof: &mut Function,
        f: &Function,
        pass: impl FnOnce(&mut Proof) -> Function,
    ) -> Function {
        let (mut b, so_far) = (Builder::new(proof.clone()), proof.result());
        let mut own = Proof::new(f, &mut b);
        let (simpler, passes) = (pass(&mut own), own.holds);
        let holds = b.and(so_far, passes);
        *proof = b.finish(Some(holds));
        simpler
    }

    /// The conditions under which the instruction `at` runs.
    fn guards(&self, at: Value) -> Vec<Condition> {
        let (f, cfg) = (self.intervals.f, &self.intervals.trends.cfg);
        let blocks = cfg.home(at).into_iter();
        blocks
            .flat_map(|block| cfg.conditions_at(f, block))
            .collect()
    }

    /// Whether a branch on the way to `at` may be what keeps `subject` in range. Intervals don't
    /// see branches, so a test of it would probably fail.
    pub fn is_guarded(&self, at: Value, subject: Value) -> bool {
        self.is_guarded_by(at, subject, Sources::VARIABLES, |_| true)
    }

    /// The same, by a branch on one of these variables whose condition `counts`.
    pub fn is_guarded_by(
        &self,
        at: Value,
        subject: Value,
        variables: Sources,
        counts: impl Fn(Value) -> bool,
    ) -> bool {
        let trends = &self.intervals.trends;
        let variables = trends.sources(subject).within(variables);
        let guards = self.guards(at);
        // `i < i + n` says nothing about where `i` lies.
        let is_relative = |guard: &Condition| {
            let comparison = guard.as_comparison(self.intervals.f);
            comparison.is_some_and(|(_, operands)| trends.move_together(operands))
        };
        // The interval of a counter takes in the test that lets an item into its loop.
        let f = self.intervals.f;
        let counter = self.counter_in(at, subject);
        let entry = counter
            .and_then(|own| Some((Predicate::ULt, [own.start, trends.entry_limit(f, own)?])));
        guards.iter().any(|guard| {
            trends.confined_by(guard.value).meets(variables)
                && counts(guard.value)
                && !is_relative(guard)
                && entry.is_none_or(|entry| guard.as_comparison(f) != Some(entry))
        })
    }

    /// The counter of the loop around `at` that `subject` follows.
    fn counter_in(&self, at: Value, subject: Value) -> Option<Recurrence> {
        let (f, trends) = (self.intervals.f, &self.intervals.trends);
        let follows = |&&param: &&Value| {
            let own = trends.sources(param);
            trends.is_bounded(param) && trends.sources(subject).within(own) == own
        };
        let mut params = f[trends.cfg.loop_at(at)?].params.iter().filter(follows);
        params.find_map(|&param| Some(trends.inductions[param]?.counter))
    }

    /// Adds a test that must pass unless no item reaches the instruction `at`.
    pub fn require(&mut self, at: Value, mut test: Value) {
        for guard in self.guards(at) {
            if self.intervals.trends.is_uniform(guard.value) {
                let condition = self.intervals.uniform(guard.value);
                let skipped = self.intervals.b.is(condition, !guard.truth);
                test = self.intervals.b.or(test, skipped);
            }
        }
        self.holds = self.intervals.b.and(self.holds, test);
    }

    /// A test that passes only if the condition holds for every item.
    pub fn always(&mut self, condition: Condition, depth: usize) -> Option<Value> {
        const DEEPEST_LOGIC: usize = 6;
        let (f, Condition { value, truth }) = (self.intervals.f, condition);
        if self.intervals.trends.is_uniform(value) {
            let copy = self.intervals.uniform(value);
            return Some(self.intervals.b.is(copy, truth));
        }
        if let Some((predicate, operands)) = condition.as_comparison(f) {
            return self.comparison(predicate, operands);
        }
        if let Some(value) = f.as_not(value) {
            return self.always(Condition { value, truth }.negated(), depth);
        }
        let both = f.as_binary(value, Arith::And);
        let operands = both
            .or(f.as_binary(value, Arith::Or))
            .filter(|_| depth < DEEPEST_LOGIC)?;
        let needs_both = both.is_some() == truth;
        let tests = operands.map(|value| self.always(Condition { value, truth }, depth + 1));
        let is_uniform = operands.map(|operand| self.intervals.trends.is_uniform(operand));
        match (tests, is_uniform) {
            ([Some(x), Some(y)], _) if needs_both => Some(self.intervals.b.and(x, y)),
            _ if needs_both => None,
            ([test, _], [true, _]) | ([_, test], [_, true]) => test,
            _ => None,
        }
    }

    /// A test that passes only if the comparison holds for every item.
    pub fn comparison(&mut self, predicate: Predicate, operands: [Value; 2]) -> Option<Value> {
        let intervals = &mut self.intervals;
        let is_number = |&value: &Value| {
            intervals.trends.is_bounded(value) && intervals.f.ty(value) != Type::PTR
        };
        let is_hopeless = predicate == Predicate::Eq || intervals.trends.move_together(operands);
        if is_hopeless || !operands.iter().all(is_number) {
            return None;
        }
        let signed = predicate.is_signed() || predicate == Predicate::Ne;
        let [x, y] = operands.map(|operand| match signed {
            // Compared as unsigned, even a limit of `usize::MAX` is exact.
            false if intervals.trends.is_uniform(operand) => intervals.point(operand, Cast::ZExt),
            _ => intervals.read(operand, signed),
        });
        let b = &mut *intervals.b;
        let ordered = if predicate == Predicate::Ne {
            let below = b.slt(x.high, y.low);
            let above = b.slt(y.high, x.low);
            b.or(below, above)
        } else {
            b.compare(predicate, x.high, y.low)
        };
        Some(b.all(&[x.valid, y.valid, ordered]))
    }
}
