//! What all items of a group do together, live or not.
//!
//! Barriers are counted in *rounds*. A word in local memory is stamped with the round in which it
//! is written, so nobody has to clear it, and an item that has run ahead confuses nobody.

use precast_abi::offload::SLOT_MULTIPLE;

use crate::compiler::analysis::{Pointee, PointsTo};
use crate::compiler::barriers::Variable;
use crate::compiler::ir::{
    Access, Builder, Function, Inst, Leaf, Memory, Op, Owner, Signature, Slot, SubGroupOp, Type,
    Value,
};

/// The bits of a stamped word that are below its round.
const MESSAGE_BITS: i128 = 24;

pub struct Team<'a> {
    pub signature: &'a Signature,
    /// The width of the device's sub-groups, if they are used.
    pub sub_group: Option<usize>,
    /// Whether items may pass data through the kernel's views, so that an operation of a sub-group has to
    /// order their accesses.
    pub shares_memory: bool,
    /// Whether items may have returned, and take no part.
    pub has_absentees: bool,
    /// Whether a failed item stays with the group, which then ends at its next barrier.
    may_fail: bool,
    round: Variable,
    /// The round in which an item has failed.
    pub failure: Variable,
    /// Not 0 once a census has met an item that is not live.
    has_gaps: Variable,
    /// A stamped word for the even rounds, and one for the odd.
    messages: Leaf,
    /// Two per-item arrays, for the even rounds and for the odd.
    tables: Leaf,
    entry_bytes: usize,
}

impl<'a> Team<'a> {
    /// Adds its slots to `f`, whose items may be `lost` or not.
    pub fn new(
        f: &mut Function,
        signature: &'a Signature,
        sub_group: Option<usize>,
        lost: bool,
    ) -> Self {
        let shuffled =
            f.all(|op| matches!(op, Op::SubGroup { op, .. } if *op == SubGroupOp::Shuffle));
        let entry_bytes = shuffled
            .map(|value| f.ty(value).bytes())
            .fold(4, usize::max);
        Self {
            signature,
            sub_group,
            shares_memory: writes_and_reads_a_view(f),
            has_absentees: false,
            may_fail: lost,
            round: Variable::new(f, Owner::Lane, Type::I64),
            tables: f.add_slot(Slot::new(Owner::Item, 2 * entry_bytes, 8)),
            failure: Variable::new(f, Owner::Group, Type::I64),
            has_gaps: Variable::new(f, Owner::Group, Type::I64),
            messages: f.add_slot(Slot::new(Owner::Group, 16, 8)),
            entry_bytes,
        }
    }

    /// The widest value that [`Self::publish`] takes.
    pub fn widest(&self) -> Type {
        Type::int(8 * self.entry_bytes as u32)
    }

    /// Sets up what `body` uses. Returns whether a barrier must follow.
    pub fn start(&self, b: &mut Builder, body: &Function) -> bool {
        let is_used = |slot: Leaf| body.has_leaf(&[slot]);
        if is_used(self.round.0) {
            self.round.set_to(b, 1);
        }
        let words = [
            (self.failure.0, 0),
            (self.has_gaps.0, 0),
            (self.messages, 0),
            (self.messages, 8),
        ];
        let is_read = |&(slot, _): &(Leaf, i128)| is_used(slot) && body.has(Op::waits_for_group);
        let used: Vec<_> = words.into_iter().filter(is_read).collect();
        if !used.is_empty() {
            self.by_first_item(b, |b| {
                for &(slot, offset) in &used {
                    let (start, zero) = (b.leaf(slot), b.usize(0));
                    let address = b.ptr_offset(start, offset);
                    b.store(address, zero, 8);
                }
            });
        }
        !used.is_empty()
    }

    fn by_first_item(&self, b: &mut Builder, task: impl FnOnce(&mut Builder)) {
        let own = b.leaf(Leaf::LocalLinearId);
        let is_first = b.eq(own, 0);
        b.only_if(is_first, task);
    }

    /// Has the group end at its next barrier.
    pub fn fail(&self, b: &mut Builder) {
        let round = self.round.get(b);
        self.failure.set(b, round);
    }

    pub fn barrier(&self, b: &mut Builder) {
        b.push(Op::Barrier { site: 0 }, Type::VOID, &[]);
        let round = self.round.get(b);
        if self.may_fail {
            let failure = self.failure.get(b);
            let is_well = b.ne(failure, round);
            b.return_unless(is_well);
        }
        let next = b.add(round, 1);
        self.round.set(b, next);
    }

    /// A barrier that tells whether any item `speaks`, and the `message` of one that does.
    pub fn listen(&self, b: &mut Builder, speaks: Value, message: Value) -> (Value, Value) {
        let round = self.round.get(b);
        let parity = b.and(round, 1);
        let stamp = b.shl(round, MESSAGE_BITS);
        let messages = b.leaf(self.messages);
        let address = b.element(messages, parity, 8);
        b.only_if(speaks, |b| {
            let message = b.zext(message, Type::I64);
            let word = b.or(stamp, message);
            b.store(address, word, 8);
        });
        self.barrier(b);
        let word = b.load(Type::I64, address, 8);
        let heard = b.xor(word, stamp);
        let is_fresh = b.ult(heard, 1 << MESSAGE_BITS);
        (is_fresh, b.trunc(heard, Type::I32))
    }

    /// A barrier that gives an array of all items' values, which lasts until the next but one.
    pub fn publish(&self, b: &mut Builder, value: Value) -> Value {
        let [tables, own, items] =
            [self.tables, Leaf::LocalLinearId, Leaf::GroupItems].map(|leaf| b.leaf(leaf));
        let rounded_up = b.add(items, SLOT_MULTIPLE as i128 - 1);
        let slots = b.and(rounded_up, -(SLOT_MULTIPLE as i128));
        let round = self.round.get(b);
        let parity = b.and(round, 1);
        let skipped = b.mul(slots, parity);
        let table = b.element(tables, skipped, self.entry_bytes);
        let bytes = b.ty(value).bytes();
        let entry = b.element(table, own, bytes);
        b.store(entry, value, bytes);
        self.barrier(b);
        table
    }

    /// See [`Op::Census`].
    pub fn census(&self, b: &mut Builder, is_live: Value, answer: &Inst) {
        let answer = b.push_like(answer, &[]);
        let is_gap = b.not(is_live);
        b.only_if(is_gap, |b| self.has_gaps.set_to(b, 1));
        let flag = b.zext(is_live, Type::int(8));
        let flags = self.publish(b, flag);
        self.by_first_item(b, |b| {
            let (has_gaps, zero) = (self.has_gaps.get(b), b.usize(0));
            let has_gaps = b.ne(has_gaps, zero);
            let number = b.choose(has_gaps, |b| one_past_first_set(b, flags), |_| zero);
            let number = b.trunc(number, Type::I32);
            b.store(answer, number, 4);
        });
        self.barrier(b);
    }
}

fn writes_and_reads_a_view(f: &Function) -> bool {
    let points_to = PointsTo::new(f);
    let views = |is_wanted: fn(Access) -> bool| {
        let all = f
            .accesses()
            .filter(|&own| is_wanted(own))
            .map(|own| points_to.of(own.pointer));
        Vec::from_iter(all.filter(|pointee| !matches!(pointee, Pointee::Only(Memory::Private(_)))))
    };
    let reads = views(Access::reads);
    views(Access::writes)
        .iter()
        .any(|write| reads.iter().any(|&read| write.may_overlap(read)))
}

fn one_past_first_set(b: &mut Builder, flags: Value) -> Value {
    let (zero, items) = (b.usize(0), b.leaf(Leaf::GroupItems));
    let (target, index) = b.enter(&[zero]);
    let address = b.ptr_add(flags, index[0]);
    let flag = b.load(Type::int(8), address, 1);
    let next = b.add(index[0], 1);
    let is_set = b.ne(flag, 0);
    let is_last = b.eq(next, items);
    let is_done = b.or(is_set, is_last);
    b.repeat_until(is_done, target, &[next]);
    next
}
