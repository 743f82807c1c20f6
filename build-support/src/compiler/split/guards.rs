//! Assumes that an item lies away from the borders that its kernel tests for.
//!
//! `if i >= n { return }`, `if x == 0 || x == last` and `min(i + 1, last)` all compare a function
//! of the ids with a limit, and most items fall on one side. The interior takes that side for
//! granted, which removes the masks and keeps the accesses behind them contiguous.

use std::collections::HashSet;

use super::proof::Proof;
use super::trends::{Sources, Trends};
use crate::compiler::analysis::{Condition, Linear, address_parts};
use crate::compiler::ir::{
    self, Arith, Block, Builder, Copier, Exit, Function, Map, Op, Predicate, Signature, Value,
};

/// A constant limit up to this marks a border at the low end.
const THICKEST_BORDER: u128 = 32;

/// Far from a border, a test holds for every local id, so a guard on one changes nothing.
const BEYOND_GROUPS: Sources = Sources::VARIABLES.without(Sources::CYCLE);

pub fn assume_interior(proof: &mut Proof, signature: &Signature) -> Function {
    let f = proof.intervals.f;
    let runs_whole_groups = signature.is_cooperative(f);
    let roles = find_roles(f, &proof.intervals.trends);
    let in_address = address_parts(f);
    let indices = f.instructions().filter(|&value| in_address[value]);
    let differences: HashSet<_> = indices
        .filter_map(|value| f.as_binary(value, Arith::Sub))
        .collect();
    ir::rewrite(f, |copy, value| match (&f[value].op, &f[value].args[..]) {
        (&Op::Compare(predicate), &[a, b]) => {
            let trends = &proof.intervals.trends;
            let is_behind = |own: [Value; 2]| {
                differences.contains(&own) && is_tap(trends, own) && !trends.is_uniform(own[1])
            };
            let order = match [[a, b], [b, a]].map(is_behind) {
                [false, false] => likely_order(f, trends, [a, b])?,
                _ if matches!(predicate, Predicate::Eq | Predicate::Ne) => return None,
                [first_is_position, _] => Some(!first_is_position),
            };
            let truth = match (roles[value], predicate) {
                (Some(Role::Fixed | Role::Checked), _) => return None,
                (Some(Role::CheckedAndEnables), _) => true,
                (_, Predicate::Eq | Predicate::Ne) => predicate == Predicate::Ne,
                (Some(Role::Enables(truth)), _) => order.unwrap_or(truth),
                (None, _) => order?,
            };
            // `if lane == 0` would keep out every group that has such an item, which may be all of them.
            if runs_whole_groups && roles[value] == Some(Role::Enables(!truth)) {
                return None;
            }
            // A guess from the weights alone would bet on what a guard has left, as in `a <= i && i < b`.
            let is_guess = order.is_none() && (trends.is_uniform(a) || trends.is_uniform(b));
            if is_guess && proof.is_guarded_by(value, value, BEYOND_GROUPS, |_| true) {
                return None;
            }
            let (predicate, operands) = Condition { value, truth }.as_comparison(f)?;
            assume(proof, copy, value, predicate, operands).then(|| copy.b.bool(truth))
        }
        (&Op::Arith(op), &[a, b]) => assume_unclamped(proof, copy, value, op, [a, b]),
        _ => None,
    })
}

/// What returns `true` from a [`precast_abi::RunFn`] if no item of its tile has anything to do. A
/// range that was rounded up, with a kernel that starts with `if i >= n { return }`, has such edges.
pub fn skip_idle_tiles(f: &Function) -> Option<Function> {
    let (idles, mut b) = (Condition::of_idling(f)?, Builder::default());
    let all_idle = Proof::new(f, &mut b).always(idles, 0)?;
    let (busy, success) = (b.f.new_block(), b.bool(true));
    b.continue_if(all_idle, busy);
    b.exit(Exit::Return(Some(success)));
    b.switch_to(busy);
    Some(b.finish(None))
}

fn assume(
    proof: &mut Proof,
    copy: &Copier,
    at: Value,
    predicate: Predicate,
    operands: [Value; 2],
) -> bool {
    let test = proof.comparison(predicate, operands);
    // Far from the border, the guards that are assumed already hold too.
    let is_open = |guard: Value| copy.b.f.constant(copy.get(guard)).is_none();
    let test = test.filter(|_| !proof.is_guarded_by(at, at, BEYOND_GROUPS, is_open));
    test.map(|test| proof.require(at, test)).is_some()
}

fn assume_unclamped(
    proof: &mut Proof,
    copy: &mut Copier,
    at: Value,
    op: Arith,
    [a, b]: [Value; 2],
) -> Option<Value> {
    let saturates = (op == Arith::USubSat).then_some((Predicate::ULe, false));
    let (predicate, takes_least) = op.as_extremum().or(saturates)?;
    let trends = &proof.intervals.trends;
    if op == Arith::USubSat {
        let (x, y) = (copy.get(a), copy.get(b));
        let is_likely =
            is_tap(trends, [a, b]) || likely_order(proof.intervals.f, trends, [a, b]).is_some();
        return (is_likely && assume(proof, copy, at, predicate, [b, a])).then(|| copy.b.sub(x, y));
    }
    let order = likely_order(proof.intervals.f, trends, [a, b])?;
    let ascending = order.unwrap_or(is_limit(trends, a, b) == takes_least);
    let [least, most] = if ascending { [a, b] } else { [b, a] };
    assume(proof, copy, at, predicate, [least, most])
        .then(|| copy.get(if takes_least { least } else { most }))
}

/// Whether a value follows the ids steadily, as `group_id * 14 + local_id` does and `i % w` does not.
fn is_position(trends: &Trends, value: Value) -> bool {
    trends.movers(value).meets(Sources::IDS)
}

/// Whether the first is a position, and the second an offset that may follow a loop's counter, as that of a filter's tap does.
fn is_tap(trends: &Trends, [at, by]: [Value; 2]) -> bool {
    is_position(trends, at)
        && trends.is_bounded(by)
        && !trends.sources(by).meets(Sources::IDS.with(Sources::CYCLE))
}

/// Whether items pass `limit` at a border. To a local id, that is what is left from the group's start on.
fn is_limit(trends: &Trends, position: Value, limit: Value) -> bool {
    let kinds = |value| {
        trends
            .sources(value)
            .within(Sources::IDS.with(Sources::CYCLE))
    };
    match trends.is_uniform(limit) {
        true => is_position(trends, position),
        false => {
            kinds(position) == Sources::CYCLE
                && trends.falls_with(limit, Sources::IDS)
                && !kinds(limit).meets(Sources::CYCLE)
        }
    }
}

/// `None` unless one operand is a position and the other is a limit. Then whether the
/// first is usually the smaller, if the limit tells.
fn likely_order(f: &Function, trends: &Trends, [a, b]: [Value; 2]) -> Option<Option<bool>> {
    let limit_is_second = is_limit(trends, a, b);
    let (position, limit) = if limit_is_second { (a, b) } else { (b, a) };
    if !is_limit(trends, position, limit) {
        return None;
    }
    let is_low_border = f.ty(limit).is_int()
        && f.signed_constant(limit)
            .is_some_and(|limit| limit.unsigned_abs() <= THICKEST_BORDER);
    // What is left of an array after the item's place is mostly long. A mirrored place has the array's own limit.
    let is_rest = trends.falls_with(position, Sources::IDS) && trends.is_uniform(limit) && {
        let [own, limit] = [position, limit].map(|value| Linear::of(f, value).multiples);
        own.keys().any(|&term| trends.is_uniform(term))
            && !limit.keys().any(|term| own.contains_key(term))
    };
    Some(match trends.sources(limit).meets(Sources::SIZE) {
        _ if is_low_border || is_rest => Some(!limit_is_second),
        true => Some(limit_is_second),
        false => None,
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It ends a loop or is a part of what is checked, so it is not guessed at.
    Fixed,
    /// It is checked, which a later step deals with.
    Checked,
    /// A branch asks what a check asks too, so the answer is known.
    CheckedAndEnables,
    /// With this truth, the condition lets more code run.
    Enables(bool),
}

/// The truth that chooses the position, if the other choice is the limit that it is compared with.
fn unclamped_side(
    f: &Function,
    trends: &Trends,
    condition: Value,
    [x, y]: [Value; 2],
) -> Option<bool> {
    let (_, compared) = Condition::holds(condition).as_comparison(f)?;
    let clamps = |position, limit| {
        let terms = is_limit(trends, position, limit).then(|| Linear::of(f, limit).multiples);
        terms.is_some_and(|terms| {
            !terms.is_empty()
                && compared
                    .iter()
                    .any(|&own| Linear::of(f, own).multiples == terms)
        })
    };
    [(true, x, y), (false, y, x)]
        .into_iter()
        .find(|own| clamps(own.1, own.2))
        .map(|own| own.0)
}

fn find_roles(f: &Function, trends: &Trends) -> Map<Value, Option<Role>> {
    let cfg = &trends.cfg;
    let mut weights: Map<Block, usize> = Map::default();
    let mut roles: Map<Value, Option<Role>> = Map::default();
    let assign = |roles: &mut Map<_, _>, value: Value, role: Role| {
        roles[value] = Some(match (roles[value], role) {
            (Some(Role::Fixed), _) | (_, Role::Fixed) => Role::Fixed,
            (Some(Role::Checked), Role::Enables(_))
            | (Some(Role::Enables(_)), Role::Checked)
            | (Some(Role::CheckedAndEnables), _) => Role::CheckedAndEnables,
            _ => role,
        });
    };
    for &block in cfg.order().iter().rev() {
        weights[block] += f[block].body.len();
        if let Some(parent) = cfg.dominator(block) {
            weights[parent] += weights[block];
        }
        if let Exit::Branch(condition, edges) = &f[block].exit {
            let [taken, other] =
                edges
                    .each_ref()
                    .map(|edge| match cfg.entries(edge.target).count() {
                        1 => weights[edge.target],
                        _ => 0,
                    });
            let role = match cfg.is_exiting(f, block) {
                true => Role::Fixed,
                false => Role::Enables(taken >= other),
            };
            assign(&mut roles, *condition, role);
        }
        for &value in f[block].body.iter().rev() {
            if let (Op::Select, &[condition, x, y]) = (&f[value].op, &f[value].args[..])
                && roles[condition].is_none()
                && let Some(truth) = unclamped_side(f, trends, condition, [x, y])
            {
                assign(&mut roles, condition, Role::Enables(truth));
            }
            let role = match (roles[value], &f[value].op) {
                (_, Op::Check { .. }) => Role::Checked,
                _ if !f.ty(value).is_bool() => continue,
                (
                    Some(Role::Fixed | Role::Checked | Role::CheckedAndEnables),
                    Op::Arith(_) | Op::Select,
                ) => Role::Fixed,
                (Some(Role::Enables(truth)), Op::Arith(Arith::Xor)) => Role::Enables(!truth),
                (_, &Op::Arith(op @ (Arith::And | Arith::Or))) => Role::Enables(op == Arith::And),
                _ => continue,
            };
            f[value]
                .args
                .iter()
                .for_each(|&arg| assign(&mut roles, arg, role));
        }
    }
    roles
}
