//! The split launch: a second body for the tiles in which much is known beforehand.
//!
//! Each step assumes something about the items of a tile and simplifies the body by it. It also
//! adds a test of that assumption to the *proof*, a function that bounds the values in question
//! over a whole tile by interval arithmetic. The runtime runs the *interior* body only where the
//! proof holds, and the original body elsewhere. So a poor assumption costs time, never safety.

mod facts;
mod guards;
mod induction;
mod intervals;
mod narrow;
mod proof;
mod work;

use super::ir::{self, Arith, Builder, Exit, Function, Leaf, Op, Predicate};
use super::kernel::Signature;
use proof::Proof;
pub use work::instructions_in;

pub struct Split {
    /// `None` if nothing could be assumed.
    pub interior: Option<Function>,
    /// See [`precast_abi::ProveFn`].
    pub proof: Function,
    /// Returns `true` from a [`precast_abi::RunFn`] if no item of its tile has anything to do.
    pub shortcut: Function,
    /// See [`precast_abi::WorkFn`].
    pub work: Function,
}

/// The interior of a kernel that runs `in_groups` also has no padding.
pub fn split(body: &Function, signature: &Signature, in_groups: bool) -> Split {
    let mut b = Builder::default();

    let mut first = Proof::new(body, &mut b);
    let guessed = guards::assume_interior(&mut first);
    let guards_hold = first.holds();

    let mut second = Proof::new(&guessed, &mut b);
    let narrower = narrow::Narrower::new(&guessed, signature.last_axis());
    let interior = ir::rewrite(&guessed, |copy, value| match guessed[value].op {
        Op::Check { .. } => second.discharge(value).then(|| copy.b.bool(true)),
        _ => narrower.replace(&mut second, copy, value),
    });
    let checks_hold = second.holds();

    let mut holds = b.and(guards_hold, checks_hold);
    for axis in (0..signature.rank).filter(|_| in_groups) {
        let [start, end] = [Leaf::Start(axis), Leaf::TileEnd(axis)].map(|leaf| b.leaf(leaf));
        let (items, size) = (b.sub(end, start), signature.group_size(&mut b, axis));
        let rest = b.arith(Arith::URem, &[items, size]);
        let is_full = b.compare_with(Predicate::Eq, rest, 0);
        holds = b.and(holds, is_full);
    }
    b.exit(Exit::Return(Some(holds)));
    Split {
        interior: Some(interior)
            .filter(|interior| in_groups || interior.to_string() != body.to_string()),
        proof: ir::simplify(&b.f),
        shortcut: guards::skip_idle_tiles(body),
        work: work::estimate(body),
    }
}
