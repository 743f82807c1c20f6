//! What is known of an integer at build time: its bounds, and how many of its low bits are zero.
//!
//! Bounds that depend on a launch are the [proof](crate::compiler::split)'s to work out.

use super::{Cfg, Condition, Recurrence};
use crate::compiler::ir::{
    Arith, Block, Cast, Function, Leaf, Map, Op, Predicate, Signature, Type, Value,
};

/// Operands are shared, so following them without a limit could take exponential time.
const DEEPEST: usize = 8;
const DEEPEST_UNDER_BRANCHES: usize = 4;
const MOST_CONDITIONS: usize = 16;

/// The bounds are unsigned, and both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub least: u128,
    pub most: u128,
    pub zeros: u32,
}

/// How many of the lowest bits of an integer are surely zero.
pub fn trailing_zeros(f: &Function, value: Value) -> u32 {
    Range::given_leaves(f, value, &|_| 0).zeros
}

impl Range {
    fn new((least, most): (u128, u128), zeros: u32) -> Self {
        Self { least, most, zeros }
    }

    fn any(ty: Type) -> Self {
        Self::new((0, ty.ones()), 0)
    }

    /// What the nearest operands tell, given how many low bits are zero in each leaf.
    pub fn given_leaves(f: &Function, value: Value, zeros: &dyn Fn(Leaf) -> u32) -> Self {
        fn search(f: &Function, value: Value, zeros: &dyn Fn(Leaf) -> u32, depth: usize) -> Range {
            let any = Range::any(f.ty(value));
            match f[value].op {
                Op::Leaf(leaf) => Range::new((0, any.most), zeros(leaf)),
                _ if depth == 0 && !f[value].op.is_floating() => any,
                _ => Range::of(f, value, |arg| search(f, arg, zeros, depth - 1)),
            }
        }
        search(f, value, zeros, DEEPEST)
    }

    /// The range of an instruction, given those of its operands.
    fn of(f: &Function, value: Value, range: impl Fn(Value) -> Self) -> Self {
        let (inst, ty) = (&f[value], f.ty(value));
        let any = Self::any(ty);
        let (bounds, zeros) = match (&inst.op, &inst.args[..]) {
            (&Op::Const(bits), _) => (Some((bits, bits)), bits.trailing_zeros()),
            _ if !ty.is_int() => return any,
            (Op::Select, &[_, x, y]) => return range(x).join(range(y)),
            (&Op::Cast(cast @ (Cast::Trunc | Cast::ZExt | Cast::SExt)), &[from]) => {
                let x = range(from);
                let is_kept = cast != Cast::SExt || x.most <= f.ty(from).ones() >> 1;
                (is_kept.then_some((x.least, x.most)), x.zeros)
            }
            (&Op::Arith(op), &[x, y]) => Self::binary(op, ty, range(x), range(y)),
            _ => return any,
        };
        // What may wrap may be anything.
        let bounds = bounds.filter(|&(_, most)| most <= any.most);
        Self::new(bounds.unwrap_or((0, any.most)), zeros.min(ty.bits()))
    }

    /// The bounds of the result before it wraps, and its zeros.
    fn binary(op: Arith, ty: Type, x: Self, y: Self) -> (Option<(u128, u128)>, u32) {
        type Rule = fn(u128, u128) -> Option<u128>;
        let rising = |rule: Rule| rule(x.least, y.least).zip(rule(x.most, y.most));
        let falling = |rule: Rule| rule(x.least, y.most).zip(rule(x.most, y.least));
        let (fewest, shifts_well) = (x.zeros.min(y.zeros), y.most < ty.bits().into());
        let filled = u128::MAX.unbounded_shr((x.most | y.most).leading_zeros());
        match op {
            Arith::Add => (rising(u128::checked_add), fewest),
            Arith::Sub => (falling(u128::checked_sub), fewest),
            Arith::Mul => (rising(u128::checked_mul), x.zeros + y.zeros),
            Arith::Shl if shifts_well => {
                let zeros = x.zeros + y.least as u32;
                (rising(|x, y| x.checked_mul(1 << y)), zeros)
            }
            Arith::LShr if shifts_well => (falling(|x, y| Some(x >> y)), 0),
            // A division by zero gives no result.
            Arith::UDiv => (falling(|x, y| Some(x / y.max(1))), 0),
            Arith::URem => (Some((0, x.most.min(y.most.saturating_sub(1)))), 0),
            Arith::And => (Some((0, x.most.min(y.most))), x.zeros.max(y.zeros)),
            Arith::Or | Arith::Xor => (Some((0, filled)), fewest),
            Arith::UMin => (rising(|x, y| Some(x.min(y))), fewest),
            Arith::UMax => (rising(|x, y| Some(x.max(y))), fewest),
            Arith::USubSat => (falling(|x, y| Some(x.saturating_sub(y))), fewest),
            _ => (None, 0),
        }
    }

    fn join(self, other: Self) -> Self {
        let bounds = (self.least.min(other.least), self.most.max(other.most));
        Self::new(bounds, self.zeros.min(other.zeros))
    }
}

/// The ranges of all values of a function, which also follow its branches and loops.
pub struct Ranges<'a> {
    f: &'a Function,
    cfg: &'a Cfg,
    /// What holds wherever the value is used.
    everywhere: Map<Value, Option<Range>>,
}

impl<'a> Ranges<'a> {
    pub fn new(f: &'a Function, cfg: &'a Cfg, signature: &Signature) -> Self {
        Self::with_leaves(f, cfg, |leaf| match leaf {
            Leaf::LocalId(axis) => signature.group.as_ref().map(|group| group[axis]),
            Leaf::LocalLinearId => signature.fixed_items(),
            Leaf::SubGroupLane(width) => Some(width),
            _ => None,
        })
    }

    /// Each leaf is below its `limit`, if it has one.
    pub fn with_leaves(
        f: &'a Function,
        cfg: &'a Cfg,
        limit: impl Fn(Leaf) -> Option<usize>,
    ) -> Self {
        let mut everywhere: Map<Value, Option<Range>> = Map::default();
        for (value, leaf) in f.leaves() {
            everywhere[value] = limit(leaf).map(|limit| Range::new((0, limit as u128 - 1), 0));
        }
        let mut ranges = Self { f, cfg, everywhere };
        for block in cfg.blocks() {
            for (position, &param) in f[block].params.iter().enumerate() {
                ranges.everywhere[param] = Some(ranges.of_param(block, position));
            }
            for &value in f[block].body.iter().filter(|&&value| f.ty(value).is_int()) {
                ranges.everywhere[value] = Some(Range::of(f, value, |arg| ranges.get(arg)));
            }
        }
        ranges
    }

    /// For a function that may have been delinearised, whose local ids then count a segment of a row.
    pub fn after_tiling(f: &'a Function, cfg: &'a Cfg, signature: &Signature) -> Self {
        let group = signature.locals().next().and(signature.group.clone());
        Self::new(
            f,
            cfg,
            &Signature {
                group,
                ..signature.clone()
            },
        )
    }

    /// What has not been reached yet, as on an edge that closes a loop, may be anything.
    pub fn get(&self, value: Value) -> Range {
        let unreached = || Range::of(self.f, value, |arg| Range::any(self.f.ty(arg)));
        self.everywhere[value].unwrap_or_else(unreached)
    }

    fn of_param(&self, block: Block, position: usize) -> Range {
        let (f, param) = (self.f, self.f[block].params[position]);
        let arguments = self.cfg.predecessors(block).iter();
        let arguments =
            arguments.map(|from| self.under(&from.conditions(f), from.edge(f).args[position], 0));
        let mut range = arguments.reduce(Range::join).expect("an edge leads to it");
        if let Some(own) = Recurrence::of(f, self.cfg, param)
            && (own.op == Arith::UDiv
                || own.op == Arith::LShr && self.get(own.step).most < f.ty(param).bits().into())
        {
            range.most = range.most.min(self.get(own.start).most);
        }
        range
    }

    /// The range where some conditions hold.
    fn under(&self, conditions: &[Condition], value: Value, depth: usize) -> Range {
        let nearer = |value| match depth {
            0 => self.get(value),
            _ => self.under(conditions, value, depth - 1),
        };
        let mut range = match self.f[value].op {
            Op::Param | Op::Leaf(_) => self.get(value),
            Op::Select => {
                let args = &self.f[value].args;
                let known = conditions.iter().find(|own| own.value == args[0]);
                known.map_or_else(
                    || Range::of(self.f, value, nearer),
                    |own| nearer(args[2 - usize::from(own.truth)]),
                )
            }
            _ => Range::of(self.f, value, nearer),
        };
        for (predicate, [x, y]) in conditions
            .iter()
            .filter_map(|known| known.as_comparison(self.f))
        {
            let gap = u128::from(predicate.is_strict());
            match predicate {
                Predicate::ULt | Predicate::ULe | Predicate::Eq if x == value => {
                    range.most = range.most.min(nearer(y).most.saturating_sub(gap));
                }
                Predicate::ULt | Predicate::ULe | Predicate::Eq if y == value => {
                    range.least = range.least.max(nearer(x).least.saturating_add(gap));
                }
                _ => {}
            }
        }
        // Bounds that cross are those of code that never runs.
        Range::new((range.least.min(range.most), range.most), range.zeros)
    }

    /// Whether a condition surely holds in a block.
    pub fn prove(&self, condition: Condition, block: Block) -> bool {
        let known = Vec::from_iter(self.cfg.conditions_at(self.f, block).take(MOST_CONDITIONS));
        self.follows(condition, &known)
    }

    /// Whether a condition surely holds where the `known` ones do.
    pub fn follows(&self, condition: Condition, known: &[Condition]) -> bool {
        let Some((predicate, operands)) = condition.as_comparison(self.f) else {
            return false;
        };
        // It is the common case, and worth no search.
        if operands.map(|own| self.get(own).least) == [0; 2] {
            return false;
        }
        let depth = if known.is_empty() {
            0
        } else {
            DEEPEST_UNDER_BRANCHES
        };
        let [x, y] = operands.map(|own| self.under(known, own, depth));
        match predicate {
            Predicate::ULt => x.most < y.least,
            Predicate::ULe => x.most <= y.least,
            Predicate::Ne => x.most < y.least || y.most < x.least,
            _ => false,
        }
    }
}
