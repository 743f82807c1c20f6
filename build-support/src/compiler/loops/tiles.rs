//! The loops of a kernel whose items are independent.
//!
//! Items that never wait for one another can run in any order, so the loops follow the rows of the
//! tile and ignore the groups. Only a body that asks for its group along the last axis has its rows
//! cut at the groups' borders, so that all lanes share a group.
//!
//! Each stage of the plan goes through a *band* of rows before the next one starts. A loop over
//! rows that held all stages would keep far more pointers than there are registers.

use super::row::{Band, Row};
use super::{Formed, begin, finish, tile_bounds};
use crate::compiler::ir::{Arith, Builder, Edge, Function, Leaf, Predicate, Value};
use crate::compiler::kernel::Signature;
use crate::compiler::vectorise::{Account, Body, Plan, Position, Target};

/// Enough for a cache line of bytes.
pub const TALLEST_BAND: usize = 64;

/// Few enough that the ends of the rows are still in the cache when a later stage comes to them.
const ITEMS_IN_A_BAND: usize = 768;

/// Aligning to less than this gains nothing.
const LEAST_ALIGNMENT: i128 = 16;

/// A row of fewer vectors than this loses more by an extra one than it gains by alignment.
const SHORTEST_ALIGNED_ROW: usize = 8;

struct Former<'a> {
    body: &'a Body,
    signature: &'a Signature,
    plan: &'a Plan,
    target: Target,
}

/// Runs `prologue` and then `body`, which gets less code if it is not `hot`.
pub fn form(
    prologue: &Function,
    body: &Body,
    signature: &Signature,
    target: Target,
    hot: bool,
) -> Formed {
    let plan = Plan::new(body, signature, target, hot);
    let mut b = begin(prologue, &body.f, plan.widest().count());
    Former {
        body,
        signature,
        plan: &plan,
        target,
    }
    .axes(&mut b, &Position::default());
    let accounts = vec![Account::new(body, &plan)];
    finish(b, plan, accounts)
}

impl Former<'_> {
    /// `outer` with this global id on the next axis.
    fn locate(&self, b: &mut Builder, outer: &Position, id: Value) -> Position {
        let axis = outer.global.len();
        let (start, size) = (
            b.leaf(Leaf::Start(axis)),
            self.signature.group_size(b, axis),
        );
        let offset = b.sub(id, start);
        let [group, local] = [Arith::UDiv, Arith::URem].map(|op| b.arith(op, &[offset, size]));
        outer.with(id, local, group)
    }

    /// Loops over the axes that `outer` has no id for.
    fn axes(&self, b: &mut Builder, outer: &Position) {
        let axis = outer.global.len();
        let [start, end] = tile_bounds(b, axis);
        match self.signature.last_axis() - axis {
            0 => {
                let lead = self.lead(b, &[outer]);
                self.last_axis(b, outer, None, lead);
            }
            1 => self.bands(b, outer, start, end),
            _ => b.nonempty_loop(start, end, |b, id| {
                let inner = self.locate(b, outer, id);
                self.axes(b, &inner);
            }),
        }
    }

    fn bands(&self, b: &mut Builder, outer: &Position, start: Value, end: Value) {
        let second = b.arith_with(Arith::Add, start, 1);
        let [first, second] = [start, second].map(|id| self.locate(b, outer, id));
        let lead = self.lead(b, &[&first, &second]);
        let height = self.band_height(b);
        let (target, top) = b.enter(&[start]);
        let left = b.sub(end, top[0]);
        let rows = b.arith(Arith::UMin, &[left, height]);
        let bottom = b.add(top[0], rows);
        self.last_axis(b, outer, Some([top[0], bottom]), lead);
        let (finished, args) = (b.compare(Predicate::Eq, bottom, end), vec![bottom]);
        b.continue_if(finished, Edge { target, args });
    }

    fn band_height(&self, b: &mut Builder) -> Value {
        let most = b.usize(TALLEST_BAND);
        if self.plan.goes_down {
            return most;
        }
        let [start, end] = tile_bounds(b, self.signature.last_axis());
        let (length, items) = (b.sub(end, start), b.usize(ITEMS_IN_A_BAND));
        let spare = b.arith(Arith::LeadingZeros, &[length]);
        let log = b.arith_with(Arith::Xor, spare, 63);
        let rows = b.arith(Arith::LShr, &[items, log]);
        let rows = b.arith_with(Arith::UMax, rows, 1);
        b.arith(Arith::UMin, &[rows, most])
    }

    /// How many items of a row come before the plan's store is aligned, as far as it can be aligned
    /// alike in all `rows`. Loads from arrays of the same shape then tend to be aligned too.
    fn lead(&self, b: &mut Builder, rows: &[&Position]) -> Option<Value> {
        let (pointer, ty) = self.plan.aligned_store.filter(|_| !self.follows_groups())?;
        let (width, [start, end]) = (
            self.plan.widest().width,
            tile_bounds(b, self.signature.last_axis()),
        );
        let mut addresses = Vec::new();
        for row in rows {
            let address = self
                .locate(b, row, start)
                .evaluate(b, &self.body.f, pointer)?;
            addresses.push(b.as_bits(address));
        }
        let pitch = b.sub(addresses[addresses.len() - 1], addresses[0]);
        let capped = b.arith_with(Arith::Or, pitch, (width * ty.bytes()) as i128);
        let zero = b.usize(0);
        let [negated, short_of] = [capped, addresses[0]].map(|value| b.sub(zero, value));
        let alignment = b.and(capped, negated);
        let below = b.arith_with(Arith::Sub, alignment, 1);
        let bytes = b.and(short_of, below);
        let items = b.arith_with(Arith::UDiv, bytes, ty.bytes() as i128);
        let length = b.sub(end, start);
        let is_short = b.compare_with(
            Predicate::ULt,
            length,
            (SHORTEST_ALIGNED_ROW * width) as i128,
        );
        let is_futile = b.compare_with(Predicate::ULt, alignment, LEAST_ALIGNMENT);
        let is_skipped = b.or(is_short, is_futile);
        Some(b.select(is_skipped, zero, items))
    }

    fn follows_groups(&self) -> bool {
        let axis = self.signature.last_axis();
        let asks = |(_, leaf)| leaf == Leaf::LocalId(axis) || leaf == Leaf::GroupId(axis);
        self.body.f.leaves().any(asks)
    }

    fn last_axis(
        &self,
        b: &mut Builder,
        outer: &Position,
        band: Option<[Value; 2]>,
        lead: Option<Value>,
    ) {
        let axis = self.signature.last_axis();
        let [start, end] = tile_bounds(b, axis);
        let (range_start, size) = (
            b.leaf(Leaf::Start(axis)),
            self.signature.group_size(b, axis),
        );
        let offset = b.sub(start, range_start);
        let [group, local] = [Arith::UDiv, Arith::URem].map(|op| b.arith(op, &[offset, size]));
        let group_start = b.sub(start, local);
        let locate = |b: &mut Builder, outer: &Position, id| self.locate(b, outer, id);
        let band = band.map(|[top, bottom]| Band {
            top,
            bottom,
            place: &locate,
        });
        let Self {
            body, plan, target, ..
        } = *self;
        let run = |b: &mut Builder, group, group_start, [start, end]: [Value; 2]| {
            let place = &|b: &mut Builder, outer: &Position, id| {
                outer.with(id, b.sub(id, group_start), group)
            };
            Row {
                body,
                plan,
                target,
                outer,
                band,
                lead,
                place,
                start,
                end,
            }
            .run(b);
        };
        if !self.follows_groups() {
            return run(b, group, group_start, [start, end]);
        }
        let (target, params) = b.enter(&[group, group_start, start]);
        let (group, group_start, start) = (params[0], params[1], params[2]);
        let group_end = b.add(group_start, size);
        let stop = b.arith(Arith::UMin, &[group_end, end]);
        run(b, group, group_start, [start, stop]);
        let args = vec![b.arith_with(Arith::Add, group, 1), group_end, group_end];
        let finished = b.compare(Predicate::Eq, stop, end);
        b.continue_if(finished, Edge { target, args });
    }
}
