//! For a device whose barriers and sub-groups don't wait for items that have ended.
//!
//! An item that fails or returns then just ends. The others must not go on with what a failed
//! one should have given them, so they end at their next wait.

use super::census_answer;
use super::sub_groups::{self, SubGroup};
use super::team::Team;
use crate::compiler::analysis::Cfg;
use crate::compiler::backend::device::reports;
use crate::compiler::barriers::Variable;
use crate::compiler::ir::{
    self, Atomic, Builder, Exit, Function, Leaf, Map, Op, Owner, SubGroupOp, Type, Value,
};

pub fn lower(f: Function, team: &Team) -> Function {
    match team.has_absentees {
        true => sub_groups::lower_directly(&flag_failures(f, team), team),
        false => count_heads(&f, team),
    }
}

/// Where no item returns early, one that is missing has failed.
fn count_heads(f: &Function, team: &Team) -> Function {
    let [in_group, in_sub_group] =
        [Op::waits_for_group, Op::waits].map(|is_wait| first_after_checks(f, is_wait));
    let end_unless_equal = |b: &mut Builder, found: Value, expected: Value| {
        let is_whole = b.eq(found, expected);
        b.return_unless(is_whole);
        is_whole
    };
    let f = ir::rewrite(f, |copy, value| match f[value].op {
        Op::SubGroup { op, width, .. } => {
            let (args, b) = (copy.args(value), &mut *copy.b);
            let yes = b.bool(true);
            if let Some(width) = team.sub_group.filter(|_| in_sub_group[value]) {
                let found = b.in_sub_group(SubGroupOp::Ballot, width, &[yes]);
                let expected = SubGroup { team, width }.present(b);
                end_unless_equal(b, found, expected);
            }
            Some(SubGroup { team, width }.operate(b, op, &args, yes))
        }
        _ => in_group[value].then(|| {
            let (found, expected) = (
                copy.b.push(Op::Headcount, Type::I32, &[]),
                group_items(copy.b),
            );
            end_unless_equal(copy.b, found, expected)
        }),
    });
    reports::lower_checks(&f, |b| b.exit(Exit::Return(None)))
}

/// Marks each such wait that can be the first since a check.
fn first_after_checks(f: &Function, is_wait: fn(&Op) -> bool) -> Map<Value, bool> {
    let (f, _) = f.split_after(is_wait);
    let wait_of = |block: ir::Block| {
        f[block]
            .body
            .last()
            .copied()
            .filter(|&last| is_wait(&f[last].op))
    };
    // A panic that prints first is still a branch.
    let doomed = Cfg::new(&f).not_reaching(|block| matches!(f[block].exit, Exit::Return(_)));
    let checking = f.block_order().into_iter().filter(|&block| {
        f.has_in(block, Op::is_check) || f[block].exit.edges().iter().any(|to| doomed[to.target])
    });
    let follows_check = Map::reachable(checking, |block| {
        let goes_on = wait_of(block).is_none();
        f[block]
            .exit
            .edges()
            .iter()
            .filter(move |_| goes_on)
            .map(|edge| edge.target)
    });
    let mut marks = Map::default();
    for block in f
        .block_order()
        .into_iter()
        .filter(|&block| follows_check[block])
    {
        wait_of(block).inspect(|&wait| marks[wait] = true);
    }
    marks
}

/// Otherwise a failed item says so in local memory. To its sub-group, it is one that has returned.
fn flag_failures(mut f: Function, team: &Team) -> Function {
    let may_fail = f.has(Op::is_check);
    let answer = census_answer(&f);
    let [own_answer, leader] =
        [Owner::Lane, Owner::Group].map(|owner| Variable::new(&mut f, owner, Type::I32));
    let end_if_failed = |b: &mut Builder| {
        if may_fail {
            let failure = team.failure.get(b);
            let is_well = b.eq(failure, 0);
            b.return_unless(is_well);
        }
    };
    let f = ir::rewrite(&f, |copy, value| {
        let b = &mut *copy.b;
        match f[value].op {
            _ if Some(value) == answer => return Some(b.leaf(own_answer.0)),
            Op::Barrier { .. } => {
                team.barrier(b);
                end_if_failed(b);
            }
            Op::Census { .. } => {
                let (count, items) = (b.push(Op::Headcount, Type::I32, &[]), group_items(b));
                end_if_failed(b);
                let (are_all, zero) = (b.eq(count, items), b.zero(Type::I32));
                let number = b.choose(are_all, |_| zero, |b| one_past_first(b, team, leader));
                own_answer.set(b, number);
            }
            _ => return None,
        }
        Some(b.bool(true))
    });
    reports::lower_checks(&f, |b| {
        team.failure.set_to(b, 1);
        b.exit(Exit::Return(None));
    })
}

/// Of the items that are left.
fn one_past_first(b: &mut Builder, team: &Team, word: Variable) -> Value {
    word.set_to(b, u32::MAX as usize);
    team.barrier(b);
    let [address, own] = b.leaves([word.0, Leaf::LocalLinearId]);
    let own = b.trunc(own, Type::I32);
    let number = b.add(own, 1);
    b.push(Op::Atomic(Atomic::UMin), Type::I32, &[address, number]);
    team.barrier(b);
    word.get(b)
}

fn group_items(b: &mut Builder) -> Value {
    let items = b.leaf(Leaf::GroupItems);
    b.trunc(items, Type::I32)
}
