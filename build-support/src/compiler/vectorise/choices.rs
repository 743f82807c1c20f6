//! Loads whose lanes choose between two addresses that don't vary otherwise, as in `x[if l > 0 { i - 1 } else { i }]`.
//!
//! Each of the two is a vector load under the mask of the lanes that want it.

use std::collections::HashMap;

use super::pieces::Piece;
use super::{Body, Emitter, Mask};
use crate::compiler::ir::{Access, Op, Value};

#[derive(Clone, Copy)]
pub struct Choice {
    select: Value,
    arms: [Piece; 2],
}

impl Choice {
    pub fn of(body: &Body, load: Access) -> Option<Self> {
        let (f, mut select) = (body.f, None);
        let arms = [1, 2].map(|arm| {
            Piece::of(body, load, &mut |value| {
                let applies = f[value].op == Op::Select
                    && f[value].args[1..]
                        .iter()
                        .all(|&own| !body.divergence.varies(own))
                    && *select.get_or_insert(value) == value;
                applies.then(|| body.divergence.shape(f[value].args[arm]))
            })
        });
        let is_cheap = load.reads() && body.cx.target.masks_memory(load.ty);
        is_cheap.then_some(Self {
            select: select?,
            arms: [arms[0]?, arms[1]?],
        })
    }
}

impl Emitter<'_> {
    pub(super) fn load_chosen(&mut self, choice: Choice, load: Access, mask: &Mask) -> Vec<Value> {
        let (select, lanes) = (&self.body.f[choice.select].args, self.lanes);
        let (conditions, first) = (self.vectors(select[0]), self.b.usize(0));
        let [taken, other] = [0, 1].map(|arm| {
            let wanted = self.restrict(mask, &conditions, arm == 0);
            let given = HashMap::from([(choice.select, self.first(select[1 + arm]))]);
            let start = self.recompute_given(load.pointer, first, given);
            let (is_wanted, wanted) = (self.any(&wanted), Mask::Only(wanted));
            let is_safe = match choice.arms[arm] {
                Piece::Shared => is_wanted,
                Piece::Contiguous => self.b.bool(true),
            };
            let nothing =
                |this: &mut Self| vec![this.b.zero(load.ty.with_lanes(lanes.width)); lanes.parts];
            self.either(
                is_safe,
                |this| this.whole_piece(choice.arms[arm], load, start, &wanted),
                nothing,
            )
        });
        let part = |part: usize| self.b.select(conditions[part], taken[part], other[part]);
        (0..lanes.parts).map(part).collect()
    }
}
