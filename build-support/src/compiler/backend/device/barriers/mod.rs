//! Barrier legalisation: brings every item of a group to every barrier, as drivers demand, whether or not it is live.
//!
//! There are four ways, of which a kernel gets the first that the analysis allows:
//!
//! - All items are known to reach each barrier and operation together, and nothing changes.
//! - The live ones are, and the others just [leave](leaving), which only PTX allows.
//! - The live ones are, and the others [follow](skeleton) the branches that all take alike.
//! - Otherwise the items [compare](dispatch) where they wait, in a loop around one barrier.
//!
//! Operations of [`sub_groups`] are the device's own, or go through local memory and barriers.

mod dispatch;
mod leaving;
mod skeleton;
mod sub_groups;
mod team;

use precast_abi::manifest::Meeting;
use precast_abi::offload::Language;

use super::{Entry, local_memory, reports};
use crate::compiler::barriers::sub_groups::widths;
use crate::compiler::barriers::{Convergence, Coroutine, Scope, Waits, ids};
use crate::compiler::ir::{self, Builder, Exit, Function, Leaf, Op, Signature, Type, Value};
use crate::compiler::opt;
use team::Team;

/// The width of a sub-group in PTX.
const WARP: usize = 32;

const AT_ANY_WAIT: Scope = Scope {
    sub_group: None,
    meets_at: Op::waits,
};

/// Also lowers the checks, and zeroes local memory.
pub fn legalise(entry: &mut Entry) {
    let Entry {
        f,
        signature,
        zeroed,
        flavour,
        ..
    } = &*entry;
    let sub_group_for = |f: &Function| {
        let widest = widths(f).max().filter(|_| flavour.has_sub_groups)?;
        match flavour.language {
            Language::Ptx => (widest <= WARP).then_some(WARP),
            Language::OpenCl | Language::Vulkan => Some(widest),
        }
    };
    // A reduction leaves its last steps to one sub-group only where that needs no help.
    let hopeful = answer_has_sub_groups(f, signature, true);
    let lost_at_most =
        |f: &Function| losses_without_help(&all_live(f), signature, sub_group_for(f));
    let hoped = sub_group_for(&hopeful).map(|_| lost_at_most(&hopeful));
    let is_bearable = |losses: &Losses| match flavour.language {
        Language::Ptx => !losses.wait_elsewhere,
        Language::OpenCl | Language::Vulkan => *losses == Losses::default(),
    };
    let (with_census, lost) = match hoped.filter(is_bearable) {
        Some(lost) => (hopeful, lost),
        None => {
            let f = answer_has_sub_groups(f, signature, false);
            let lost = lost_at_most(&f);
            (f, lost)
        }
    };
    let (plain, sub_group) = (all_live(&with_census), sub_group_for(&with_census));
    let is_direct = lost == Losses::default();
    // Sub-groups that go through local memory need all their items.
    let may_leave =
        is_bearable(&lost) && (sub_group.is_some() || widths(&with_census).next().is_none());
    let has_returns = match is_direct || may_leave {
        true => lost.returns,
        false => losses(&Waits::new(&plain, Op::waits), signature, AT_ANY_WAIT).returns,
    };
    let mut f = if has_returns { with_census } else { plain };

    let own_slots = f.slots.len();
    let mut team = Team::new(&mut f, signature, sub_group, !is_direct && !may_leave);
    let (body, meeting) = if is_direct {
        let f = reports::lower_checks(&f, |b| b.exit(Exit::Return(None)));
        (sub_groups::lower_directly(&f, &team), Meeting::Direct)
    } else if may_leave {
        team.has_absentees = has_returns;
        (leaving::lower(f.clone(), &team), Meeting::Leaving)
    } else if let Some(body) = skeleton::follow(&f, &team, has_returns) {
        (body, Meeting::Following)
    } else {
        (dispatch::compare(&f, &team), Meeting::Comparing)
    };

    let mut b = Builder::with_slots_of(&body);
    for &param in zeroed {
        local_memory::zero(&mut b, signature, param);
    }
    if team.start(&mut b, &body) || !zeroed.is_empty() {
        b.push(Op::Barrier { site: 0 }, Type::VOID, &[]);
    }
    ir::copy_into(&body, &mut b, |_, _| None);
    b.exit(Exit::Return(None));
    entry.f = opt::mem2reg(&b.f, own_slots);
    (entry.meeting, entry.sub_group) = (meeting, sub_group);
    if widths(&f).next().is_some() {
        entry.group_dimensions = 1;
    }
}

/// An item whose failure is reported, and then ends it.
fn coroutine<'a>(
    waits: &'a Waits,
    team: &Team,
    is_carried: impl Fn(Value) -> bool,
) -> Coroutine<'a> {
    let mut item = Coroutine::new(waits, is_carried);
    for (region, _) in &mut item.regions {
        *region = reports::lower_checks(region, |b| {
            team.fail(b);
            item.mailbox.next.set_to(b, 0);
            b.exit(Exit::Return(None));
        });
    }
    item
}

/// Where a census leaves its answer, if the kernel has one.
fn census_answer(f: &Function) -> Option<Value> {
    let census = f.all(|op| matches!(op, Op::Census { .. })).next()?;
    Some(f[census].args[0])
}

/// If that leaves any sub-groups, all ids then follow from the linear one.
fn answer_has_sub_groups(f: &Function, signature: &Signature, answer: bool) -> Function {
    let f = ir::replace_leaves(f, |b, leaf| {
        (leaf == Leaf::HasSubGroups).then(|| b.usize(answer.into()))
    });
    match f.has(|op| matches!(op, Op::SubGroup { .. })) {
        true => ids::specialise(&f, signature, true, None),
        false => ids::expand_linear_ids(&f, signature),
    }
}

/// `f` for a group in which every census finds all items live.
fn all_live(f: &Function) -> Function {
    let answer = census_answer(f);
    ir::rewrite(f, |copy, value| {
        (answer.is_some() && f[value].args.first() == answer.as_ref())
            .then(|| copy.b.zero(Type::I32))
    })
}

/// Why some items may be missing at a barrier, or some of a sub-group at one of its operations.
/// Sub-groups may diverge only if they are the device's own.
fn losses_without_help(f: &Function, signature: &Signature, sub_group: Option<usize>) -> Losses {
    if !f.has(Op::waits) {
        return Losses::default();
    }
    let waits = Waits::new(f, Op::waits);
    let in_step = losses(&waits, signature, AT_ANY_WAIT);
    if in_step == Losses::default() || widths(f).any(|width| Some(width) != sub_group) {
        return in_step;
    }
    let in_sub_groups = Scope {
        sub_group,
        meets_at: |op| matches!(op, Op::SubGroup { .. }),
    };
    let [of_group, own] =
        [Scope::AT_BARRIERS, in_sub_groups].map(|scope| losses(&waits, signature, scope));
    in_step.min(Losses {
        wait_elsewhere: of_group.wait_elsewhere | own.wait_elsewhere,
        returns: of_group.returns | own.returns,
        failures: of_group.failures | own.failures,
    })
}

/// Why some items may be missing at a meeting. The worst reason comes first.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Losses {
    wait_elsewhere: bool,
    returns: bool,
    failures: bool,
}

fn losses(waits: &Waits, signature: &Signature, scope: Scope) -> Losses {
    let (Waits { f, cfg, .. }, convergence) = (waits, Convergence::new(waits, signature, scope));
    let may_return = cfg.reaching(|block| matches!(f[block].exit, Exit::Return(_)));
    let may_wait = cfg.reaching(|block| f.has_in(block, Op::waits));
    let mut losses = Losses::default();
    for block in cfg.blocks().filter(|&block| !convergence.is_leaving(block)) {
        let (is_whole, exit) = (convergence.is_whole(block), &f[block].exit);
        let divides = |&condition: &Value| !is_whole || !convergence.is_uniform(condition);
        let mut checks = f[block]
            .body
            .iter()
            .filter(|&&value| f[value].op.is_check());
        losses.wait_elsewhere |= f.has_in(block, scope.meets_at) && !is_whole;
        losses.failures |= checks.any(|&check| divides(&f[check].args[0]));
        let diverges = !is_whole || exit.operands().iter().any(divides);
        for edge in exit
            .edges()
            .iter()
            .filter(|edge| diverges && convergence.is_leaving(edge.target))
        {
            losses.wait_elsewhere |= may_wait[edge.target];
            losses.returns |= may_return[edge.target];
            losses.failures = true;
        }
    }
    losses
}
