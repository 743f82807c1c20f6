//! Operations of sub-groups, which all items take part in, live or not.
//!
//! A sub-group is a part of one of the device's own if the team uses those. Otherwise every item
//! publishes its operand to the whole group.

use super::team::Team;
use crate::compiler::ir::{self, Builder, Function, Leaf, Op, SubGroupOp, Type, Value};

/// For a function whose items are all live.
pub fn lower_directly(f: &Function, team: &Team) -> Function {
    ir::rewrite(f, |copy, value| match f[value].op {
        Op::SubGroup { op, width, .. } => {
            let (args, is_live) = (copy.args(value), copy.b.bool(true));
            Some(SubGroup { team, width }.operate(copy.b, op, &args, is_live))
        }
        _ => None,
    })
}

#[derive(Clone, Copy)]
pub struct SubGroup<'a> {
    pub team: &'a Team<'a>,
    pub width: usize,
}

impl SubGroup<'_> {
    /// An [`Op::SubGroup`] among the items that are live.
    pub fn operate(self, b: &mut Builder, op: SubGroupOp, args: &[Value], is_live: Value) -> Value {
        // Publishing an operand takes a barrier anyway.
        let is_known = op == SubGroupOp::Ballot
            && [args[0], is_live].map(|vote| b.f.constant(vote)) == [Some(1); 2];
        if op == SubGroupOp::Barrier
            || self.team.shares_memory && (is_known || self.team.sub_group.is_some())
        {
            self.barrier(b);
        }
        match op {
            SubGroupOp::Barrier => is_live,
            SubGroupOp::Ballot => {
                let vote = b.and(args[0], is_live);
                self.ballot(b, vote)
            }
            SubGroupOp::Shuffle => {
                let live = self.ballot(b, is_live);
                let width = b.constant(Type::I32, self.width as u128);
                let mut is_there = b.ult(args[1], width);
                if b.f.constant(live) != Some(self.all_lanes()) {
                    let is_source_live = has_bit(b, live, args[1]);
                    is_there = b.and(is_there, is_source_live);
                }
                let own = self.lane(b);
                let source = b.select(is_there, args[1], own);
                self.fetch(b, args[0], source)
            }
        }
    }

    pub fn barrier(self, b: &mut Builder) {
        let Some(width) = self.team.sub_group else {
            return self.team.barrier(b);
        };
        b.in_sub_group(SubGroupOp::Barrier, width, &[]);
    }

    pub fn lane(self, b: &mut Builder) -> Value {
        let own = b.leaf(Leaf::LocalLinearId);
        let own = b.trunc(own, Type::I32);
        b.and(own, self.width as i128 - 1)
    }

    fn all_lanes(self) -> u128 {
        Type::int(self.width as u32).ones()
    }

    /// The position of the first item in the device's sub-group, or else in its group.
    fn start(self, b: &mut Builder) -> Value {
        let own = b.leaf(Leaf::LocalLinearId);
        let within = self.team.sub_group.map_or(-1, |width| width as i128 - 1);
        b.and(own, within & -(self.width as i128))
    }

    /// A bit for each lane that exists: the last sub-group of a group may be short.
    pub fn present(self, b: &mut Builder) -> Value {
        let all = b.constant(Type::I64, self.all_lanes());
        if self
            .team
            .signature
            .fixed_items()
            .is_some_and(|items| items % self.width == 0)
        {
            return all;
        }
        let [own, items] = [Leaf::LocalLinearId, Leaf::GroupItems].map(|leaf| b.leaf(leaf));
        let last = b.or(own, self.width as i128 - 1);
        let end = b.add(last, 1);
        let missing = b.usub_sat(end, items);
        b.lshr(all, missing)
    }

    /// A bit for each lane whose vote is true.
    pub fn ballot(self, b: &mut Builder, vote: Value) -> Value {
        let (start, present) = (self.start(b), self.present(b));
        if b.f.constant(vote) == Some(1) && !self.team.has_absentees {
            return present;
        }
        if let Some(width) = self.team.sub_group {
            let votes = b.in_sub_group(SubGroupOp::Ballot, width, &[vote]);
            let own_votes = b.lshr(votes, start);
            return b.and(own_votes, present);
        }
        let flag = b.zext(vote, Type::int(8));
        let flags = self.team.publish(b, flag);
        let (own_flags, step, mut votes) = (b.ptr_add(flags, start), self.width.min(8), b.usize(0));
        for first in (0..self.width as i128).step_by(step) {
            let address = b.ptr_offset(own_flags, first);
            let bytes = b.load(Type::int(8 * step as u32), address, step);
            let bytes = b.zext(bytes, Type::I64);
            // The product has the lowest bit of each byte in its highest byte.
            let bits = b.and(bytes, 0x0101_0101_0101_0101);
            let product = b.mul(bits, 0x0102_0408_1020_4080);
            let packed = b.lshr(product, 56);
            let placed = b.shl(packed, first);
            votes = b.or(votes, placed);
        }
        b.and(votes, present)
    }

    /// The `value` of a lane, or rubbish if there is no such lane.
    pub fn fetch(self, b: &mut Builder, value: Value, lane: Value) -> Value {
        let ty = b.ty(value);
        let lane = b.and(lane, self.width as i128 - 1);
        let (start, lane) = (self.start(b), b.zext(lane, Type::I64));
        let source = b.add(start, lane);
        let Some(width) = self.team.sub_group else {
            let values = self.team.publish(b, value);
            let address = b.element(values, source, ty.bytes());
            return b.load(ty, address, ty.bytes());
        };
        let word = b.zext(value, Type::int(ty.bits().max(32)));
        let source = b.trunc(source, Type::I32);
        let moved = b.in_sub_group(SubGroupOp::Shuffle, width, &[word, source]);
        b.trunc(moved, ty)
    }
}

pub fn has_bit(b: &mut Builder, bits: Value, position: Value) -> Value {
    let position = b.zext(position, Type::I64);
    let shifted = b.lshr(bits, position);
    b.trunc(shifted, Type::BOOL)
}
