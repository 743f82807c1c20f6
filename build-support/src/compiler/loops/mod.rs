//! Forms the loops over a tile's items around a body.
//!
//! Items that never wait for one another can run in any order, so the loops follow the rows of the
//! tile and ignore the groups. Only a body that asks for its group along the last axis has its rows
//! cut at the groups' borders, so that all lanes share a group.

use super::ir::{self, Arith, Builder, Edge, Exit, Function, Leaf, Predicate, Type, Value};
use super::kernel::Signature;
use super::vectorise::{self, Body, Lanes, Mask, Plan, Position, Stage, Target};

struct Former<'a> {
    body: &'a Body,
    signature: &'a Signature,
    plan: &'a Plan,
    target: Target,
}

/// Where a run of items along the last axis lies.
struct Row<'a> {
    outer: &'a Position,
    group: Value,
    /// The global id at which that group starts.
    group_start: Value,
    start: Value,
    end: Value,
}

/// A [`precast_abi::RunFn`] that runs `body` by `plan`.
pub fn form(body: &Body, signature: &Signature, plan: &Plan, target: Target) -> Function {
    let mut b = Builder::default();
    b.f.slots = body.f.slots.clone();
    for slot in &mut b.f.slots {
        slot.size *= plan.widest().count();
    }
    let former = Former {
        body,
        signature,
        plan,
        target,
    };
    former.axis(&mut b, &Position::default());
    let success = b.bool(true);
    b.exit(Exit::Return(Some(success)));
    ir::simplify(&b.f)
}

impl Former<'_> {
    fn group_size(&self, b: &mut Builder, axis: usize) -> Value {
        match &self.signature.group {
            Some(group) => b.usize(group[axis]),
            None => b.leaf(Leaf::GroupSize(axis)),
        }
    }

    /// The group and the local id of a global id.
    fn locate(&self, b: &mut Builder, axis: usize, id: Value) -> [Value; 2] {
        let (start, size) = (b.leaf(Leaf::Start(axis)), self.group_size(b, axis));
        let offset = b.sub(id, start);
        [Arith::UDiv, Arith::URem].map(|op| b.arith(op, &[offset, size]))
    }

    /// Loops over the first axis that `outer` has no id for, and over those after it.
    fn axis(&self, b: &mut Builder, outer: &Position) {
        let axis = outer.global.len();
        let (start, end) = (b.leaf(Leaf::TileStart(axis)), b.leaf(Leaf::TileEnd(axis)));
        if axis < self.signature.last_axis() {
            return b.nonempty_loop(start, end, |b, id| {
                let [group, local] = self.locate(b, axis, id);
                self.axis(b, &outer.with(id, local, group));
            });
        }
        let [group, local] = self.locate(b, axis, start);
        let group_start = b.sub(start, local);
        let row = Row {
            outer,
            group,
            group_start,
            start,
            end,
        };
        let asks = |(_, leaf)| leaf == Leaf::LocalId(axis) || leaf == Leaf::GroupId(axis);
        match self.body.f.leaves().any(asks) {
            true => self.groups(b, &row),
            false => self.row(b, &row),
        }
    }

    fn groups(&self, b: &mut Builder, row: &Row) {
        let (target, params) = b.enter(&[row.group, row.group_start, row.start]);
        let (group, group_start, start) = (params[0], params[1], params[2]);
        let size = self.group_size(b, self.signature.last_axis());
        let group_end = b.add(group_start, size);
        let end = b.arith(Arith::UMin, &[group_end, row.end]);
        self.row(
            b,
            &Row {
                group,
                group_start,
                start,
                end,
                ..*row
            },
        );
        let args = vec![b.arith_with(Arith::Add, group, 1), group_end, group_end];
        let finished = b.compare(Predicate::Eq, end, row.end);
        b.continue_if(finished, Edge { target, args });
    }

    fn row(&self, b: &mut Builder, row: &Row) {
        let mut next = row.start;
        for &stage in &self.plan.stages {
            next = match stage {
                Stage::Full(lanes) => self.full_vectors(b, row, next, lanes),
                Stage::Overlapping(lanes) => self.overlapping_vectors(b, row, next, lanes),
                Stage::Masked(lanes) => self.masked_vectors(b, row, next, lanes),
            };
        }
    }

    /// `for id in (from..to).step_by(lanes)`, where the step divides the distance.
    fn sweep(
        &self,
        b: &mut Builder,
        row: &Row,
        [from, to]: [Value; 2],
        lanes: Lanes,
        mask: impl FnOnce(&mut Builder, Value) -> Mask,
    ) {
        let (any, done) = (b.compare(Predicate::Ne, from, to), b.f.new_block());
        b.continue_if(any, done);
        let (target, id) = b.enter(&[from]);
        let local = b.sub(id[0], row.group_start);
        let (position, mask) = (row.outer.with(id[0], local, row.group), mask(b, id[0]));
        vectorise::emit(b, self.body, self.target, lanes, &position, mask);
        let next = b.arith_with(Arith::Add, id[0], lanes.count() as i128);
        let more = b.compare(Predicate::Ne, next, to);
        b.branch(
            more,
            Edge {
                target,
                args: vec![next],
            },
            done,
        );
        b.switch_to(done);
    }

    /// Each stage starts at `from` and returns the first item that it has left.
    fn full_vectors(&self, b: &mut Builder, row: &Row, from: Value, lanes: Lanes) -> Value {
        let left = b.sub(row.end, from);
        let whole = b.arith_with(Arith::And, left, -(lanes.count() as i128));
        let to = b.add(from, whole);
        self.sweep(b, row, [from, to], lanes, |_, _| Mask::All);
        to
    }

    fn overlapping_vectors(&self, b: &mut Builder, row: &Row, from: Value, lanes: Lanes) -> Value {
        let (count, length) = (lanes.count() as i128, b.sub(row.end, row.start));
        let is_short = b.compare_with(Predicate::ULt, length, count);
        let (target, from) = b.enter(&[from]);
        let next = self.full_vectors(b, row, from[0], lanes);
        let is_done = b.compare(Predicate::Eq, next, row.end);
        let stops = b.or(is_done, is_short);
        let args = vec![b.arith_with(Arith::Sub, row.end, count)];
        b.continue_if(stops, Edge { target, args });
        next
    }

    fn masked_vectors(&self, b: &mut Builder, row: &Row, from: Value, lanes: Lanes) -> Value {
        let (width, left) = (lanes.width as i128, b.sub(row.end, from));
        let padded = b.arith_with(Arith::Add, left, width - 1);
        let padded = b.arith_with(Arith::And, padded, -width);
        let to = b.add(from, padded);
        self.sweep(b, row, [from, to], lanes, |b, id| {
            let left = b.sub(row.end, id);
            let count = b.arith_with(Arith::UMin, left, width);
            let element = Type::int((self.target.register_bits / lanes.width) as u32);
            Mask::first(b, count, lanes.width, element)
        });
        row.end
    }
}
