//! Turns a sum of like terms over consecutive elements back into a loop, whose rounds can then be spread over the lanes.
//!
//! LLVM unrolls the dot product of a short array, such as a block of quantised weights.

use std::collections::HashMap;

use precast_abi::FloatMode;

use crate::compiler::analysis::{Linear, PointsTo, is_recomputable};
use crate::compiler::ir::{
    self, Arith, Builder, Copier, Function, Map, Op, Signature, Type, Value,
};

const FEWEST_TERMS: usize = 16;

/// It bounds the time that each term takes.
const MOST_INSTRUCTIONS: usize = 32;

/// A term without the constant offsets of its loads.
#[derive(Clone, PartialEq)]
enum Pattern {
    Given(Value),
    Load(Type, Linear),
    Compute(Op, Type, Vec<Pattern>),
}

struct Term {
    pattern: Pattern,
    /// Those of its loads, in the pattern's order.
    offsets: Vec<i128>,
}

/// Terms of one pattern, each of whose loads reads the next element from term to term, or the same one.
struct Series {
    first: Term,
    steps: Vec<i128>,
    count: usize,
}

struct Search<'a> {
    f: &'a Function,
    /// The loads of the block that may move, and what it computes from them.
    is_data: Map<Value, bool>,
    uses: &'a Map<Value, usize>,
}

pub fn reroll_sums(f: &Function, signature: &Signature) -> Function {
    let is_sum = |op: &Op| match op {
        Op::Arith(Arith::FAdd) => signature.float == FloatMode::Fast,
        op => *op == Op::Arith(Arith::Add),
    };
    if f.all(is_sum).nth(FEWEST_TERMS - 2).is_none() {
        return f.clone();
    }
    let (points_to, uses, mut sums) = (PointsTo::new(f), f.use_counts(), HashMap::new());
    for block in f.block_order() {
        let mut search = Search {
            f,
            is_data: Map::default(),
            uses: &uses,
        };
        for &value in &f[block].body {
            search.is_data[value] = match f.load_or_store(value) {
                Some(load) => load.reads() && points_to.is_read_only(load.pointer, signature),
                None => {
                    f.is_speculatable(value) && f[value].args.iter().any(|&arg| search.is_data[arg])
                }
            };
        }
        let mut is_inner: Map<Value, bool> = Map::default();
        for &root in f[block]
            .body
            .iter()
            .rev()
            .filter(|&&own| is_sum(&f[own].op))
        {
            if !is_inner[root] {
                let (series, others) = search.sort(search.terms(root, &mut is_inner));
                sums.extend((!series.is_empty()).then_some((root, (series, others))));
            }
        }
    }
    ir::rewrite(f, |copy, root| {
        let (Op::Arith(op), (series, others)) = (&f[root].op, sums.get(&root)?) else {
            return None;
        };
        let loops = series.chunk_by(|a, b| a.count == b.count);
        let totals = Vec::from_iter(loops.map(|series| append_loop(copy, series, *op, f.ty(root))));
        let others = Vec::from_iter(others.iter().map(|&own| copy.get(own)));
        totals
            .into_iter()
            .chain(others)
            .reduce(|sum, own| copy.b.arith(*op, &[sum, own]))
    })
}

impl Search<'_> {
    /// The leaves of a tree of additions.
    fn terms(&self, root: Value, is_inner: &mut Map<Value, bool>) -> Vec<Value> {
        let (f, mut terms) = (self.f, Vec::new());
        let mut work = f[root].args.clone();
        while let Some(value) = work.pop() {
            is_inner[value] =
                f[value].op == f[root].op && self.is_data[value] && self.uses[value] == 1;
            match is_inner[value] {
                true => work.extend(&f[value].args),
                false => terms.push(value),
            }
        }
        terms
    }

    /// The long series among some terms, and the other terms.
    fn sort(&self, values: Vec<Value>) -> (Vec<Series>, Vec<Value>) {
        let (mut kinds, mut others) = (Vec::<Vec<(Term, Value)>>::new(), Vec::new());
        for &value in values.iter().filter(|_| values.len() >= FEWEST_TERMS) {
            let Some(term) = self.term(value, self.f.ty(value), &mut { MOST_INSTRUCTIONS }) else {
                others.push(value);
                continue;
            };
            match kinds
                .iter_mut()
                .find(|kind| kind[0].0.pattern == term.pattern)
            {
                Some(kind) => kind.push((term, value)),
                None => kinds.push(vec![(term, value)]),
            }
        }
        let mut all = Vec::new();
        for kind in kinds {
            let (terms, values): (Vec<_>, Vec<_>) = kind.into_iter().unzip();
            match Series::of(terms) {
                Some(series) => all.push(series),
                None => others.extend(values),
            }
        }
        all.sort_by_key(|series| series.count);
        (all, others)
    }

    /// A part of a term of a `sum`. One of integers may steer, and so must not round a float a second time.
    fn term(&self, value: Value, sum: Type, budget: &mut usize) -> Option<Term> {
        let (f, inst) = (self.f, &self.f[value]);
        *budget = budget.checked_sub(1)?;
        let (pattern, offsets) = match f.load_or_store(value) {
            _ if !self.is_data[value] => (Pattern::Given(value), Vec::new()),
            Some(load) => {
                let place = Linear::of(f, load.pointer);
                let offsets = vec![place.constant];
                (
                    Pattern::Load(
                        load.ty,
                        Linear {
                            constant: 0,
                            ..place
                        },
                    ),
                    offsets,
                )
            }
            None if sum.is_int() && !is_recomputable(f, value) => return None,
            None => {
                let args = inst.args.iter().map(|&arg| self.term(arg, sum, budget));
                let args: Vec<Term> = args.collect::<Option<_>>()?;
                let offsets = args.iter().flat_map(|arg| arg.offsets.clone()).collect();
                let args = args.into_iter().map(|arg| arg.pattern).collect();
                (Pattern::Compute(inst.op.clone(), inst.ty, args), offsets)
            }
        };
        Some(Term { pattern, offsets })
    }
}

impl Series {
    fn of(mut terms: Vec<Term>) -> Option<Self> {
        let count = Some(terms.len()).filter(|&count| count >= FEWEST_TERMS)?;
        terms.sort_by(|a, b| a.offsets.cmp(&b.offsets));
        let steps = |pair: &[Term]| {
            Vec::from_iter(
                pair[0]
                    .offsets
                    .iter()
                    .zip(&pair[1].offsets)
                    .map(|(a, b)| b - a),
            )
        };
        let first_steps = steps(&terms);
        let is_even = terms.windows(2).all(|pair| steps(pair) == first_steps);
        is_even.then(|| Self {
            first: terms.swap_remove(0),
            steps: first_steps,
            count,
        })
    }
}

/// Adds up series of one length.
fn append_loop(copy: &mut Copier, series: &[Series], op: Arith, ty: Type) -> Value {
    let neutral = if ty.is_float() {
        copy.b.float(ty, -0.0)
    } else {
        copy.b.zero(ty)
    };
    let start = [copy.b.usize(0), neutral];
    let (top, state) = copy.b.enter(&start);
    let (b, get) = copy.builder_and_copies();
    let sum = series.iter().fold(state[1], |sum, own| {
        let mut places = own
            .first
            .offsets
            .iter()
            .copied()
            .zip(own.steps.iter().copied());
        let term = own.first.pattern.append(b, &get, state[0], &mut places);
        b.arith(op, &[sum, term])
    });
    let next = b.add(state[0], 1);
    let is_done = b.eq(next, series[0].count as i128);
    b.repeat_until(is_done, top, &[next, sum]);
    sum
}

impl Pattern {
    /// `places` gives each load's first offset and its step.
    fn append(
        &self,
        b: &mut Builder,
        get: &dyn Fn(Value) -> Value,
        round: Value,
        places: &mut dyn Iterator<Item = (i128, i128)>,
    ) -> Value {
        match self {
            Self::Given(value) => get(*value),
            Self::Load(ty, place) => {
                let (constant, step) = places.next().expect("each load has one");
                let mut own = Linear {
                    constant,
                    ..Linear::default()
                };
                let terms = place.multiples.iter().map(|(&term, &by)| (get(term), by));
                for (term, multiple) in Vec::from_iter(terms.chain([(round, step)])) {
                    own.add(Type::I64, &Linear::of(&b.f, term), multiple);
                }
                let address = own.expand(b, Type::PTR);
                b.load(*ty, address, 1)
            }
            Self::Compute(op, ty, args) => {
                let args = Vec::from_iter(args.iter().map(|arg| arg.append(b, get, round, places)));
                b.push(op.clone(), *ty, &args)
            }
        }
    }
}
