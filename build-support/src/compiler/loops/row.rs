//! The loops along one row, which are the stages of a plan.

use precast_abi::REDUCTION_COLUMNS;

use crate::compiler::ir::{Builder, Value};
use crate::compiler::vectorise::{self, Body, Lanes, Mask, Plan, Position, Stage};

/// Adds an id on the next axis to a position.
pub type Place<'a> = &'a dyn Fn(&mut Builder, &Position, Value) -> Position;

/// Some ids on the axis before the last.
#[derive(Clone, Copy)]
pub struct Band<'a> {
    pub top: Value,
    pub bottom: Value,
    /// How many rows the body runs. It divides the band's height.
    pub step: usize,
    pub place: Place<'a>,
}

/// Lets the widest stage start where a store is aligned.
#[derive(Clone, Copy)]
pub struct Lead {
    /// So many items at the start, fewer than a vector, are left to the later stages.
    pub items: Value,
    /// Whether the store should bypass the caches, and the body's address of it.
    pub streams: Option<(Value, Value)>,
}

/// A stretch of the last axis, in each row of the band if there is one.
pub struct Row<'a> {
    pub body: &'a Body<'a>,
    pub plan: &'a Plan,

    pub outer: &'a Position,
    pub band: Option<Band<'a>>,
    pub lead: Option<Lead>,
    pub place: Place<'a>,
    pub start: Value,
    pub end: Value,
}

impl Row<'_> {
    pub fn run(&self, b: &mut Builder) {
        let overlaps = |stage: &Stage| matches!(stage, Stage::Overlapping(_));
        let Some(lead) = self.lead.filter(|_| !self.plan.stages.iter().any(overlaps)) else {
            return self.stages(b);
        };
        // The lead is a short row of its own, which the same code runs.
        let has_none = b.eq(lead.items, 0);
        let after_lead = b.add(self.start, lead.items);
        let first_end = b.select(has_none, self.end, after_lead);
        let (target, ends) = b.enter(&[self.start, first_end]);
        let (start, end, items) = (ends[0], ends[1], b.usize(0));
        let lead = Some(Lead { items, ..lead });
        Row {
            lead,
            start,
            end,
            ..*self
        }
        .stages(b);
        let finished = b.eq(end, self.end);
        b.repeat_until(finished, target, &[end, self.end]);
    }

    fn stages(&self, b: &mut Builder) {
        let mut next = self
            .lead
            .map_or(self.start, |lead| b.add(self.start, lead.items));
        for &stage in &self.plan.stages {
            next = match stage {
                Stage::Full(lanes) => self.full_vectors(b, next, lanes),
                Stage::Overlapping(lanes) => self.overlapping_vectors(b, next, lanes),
                Stage::Pair(lanes) => self.pair(b, next, lanes),
                Stage::Spread(lanes) => self.single_items(b, next, lanes),
                Stage::Masked(lanes) => self.masked_vectors(b, next, lanes),
            };
        }
    }

    /// Loops over `from..to` in steps of `lanes`, which divide the distance. `place` gives the id
    /// of the first lane and the mask.
    fn sweep(
        &self,
        b: &mut Builder,
        [from, to]: [Value; 2],
        lanes: Lanes,
        place: impl FnOnce(&mut Builder, Value) -> (Value, Mask),
    ) {
        let (any, done) = (b.ne(from, to), b.f.new_block());
        b.continue_if(any, done);
        let along = |b: &mut Builder, outer: &Position, band: Option<Band>| {
            let run = |b: &mut Builder, step: Value| {
                let (id, mask) = place(b, step);
                self.each_row(b, outer, band, |b, outer| {
                    let position = self.position(b, outer, id, lanes.count());
                    vectorise::emit(b, self.body, lanes, &position, mask);
                });
            };
            let distance = b.sub(to, from);
            if b.f.constant(distance) == Some(lanes.count() as u128) {
                return run(b, from);
            }
            let (target, step) = b.enter(&[from]);
            run(b, step[0]);
            let next = b.add(step[0], lanes.count() as i128);
            let finished = b.eq(next, to);
            b.repeat_until(finished, target, &[next]);
        };
        // What the widest stage leaves of a row is short, so the longer loop is the one downwards.
        if self.plan.goes_down || lanes != self.plan.widest() {
            along(b, self.outer, self.band);
        } else {
            self.each_row(b, self.outer, self.band, |b, outer| along(b, outer, None));
        }
        b.join(done, &[]);
    }

    /// That of the first of so many items. If they have columns, a multiple of as many come before them.
    fn position(&self, b: &mut Builder, outer: &Position, id: Value, items: usize) -> Position {
        let column = self.body.cx.signature.keeps_order().then(|| {
            let before = b.sub(id, self.start);
            b.and(before, REDUCTION_COLUMNS.saturating_sub(items) as i128)
        });
        Position {
            column,
            ..(self.place)(b, outer, id)
        }
    }

    fn each_row(
        &self,
        b: &mut Builder,
        outer: &Position,
        band: Option<Band>,
        run: impl FnOnce(&mut Builder, &Position),
    ) {
        let Some(band) = band else {
            return run(b, outer);
        };
        b.nonempty_loop_by(band.top, band.bottom, band.step, |b, row| {
            let position = (band.place)(b, outer, row);
            run(b, &position);
        });
    }

    /// Each stage starts at `from` and returns the first item that it has left.
    fn full_vectors(&self, b: &mut Builder, from: Value, lanes: Lanes) -> Value {
        let to = whole_steps(b, from, self.end, lanes, false);
        let sweep =
            |row: &Row, b: &mut Builder| row.sweep(b, [from, to], lanes, |_, id| (id, Mask::All));
        let streams = self.lead.and_then(|lead| lead.streams);
        let Some((streams, store)) = streams.filter(|_| lanes == self.plan.widest()) else {
            sweep(self, b);
            return to;
        };
        let (cached, done) = (b.f.new_block(), b.f.new_block());
        b.continue_if(streams, cached);
        let outer = &Position {
            streamed: Some(store),
            ..self.outer.clone()
        };
        for (block, row) in [(b.block(), &Row { outer, ..*self }), (cached, self)] {
            b.switch_to(block);
            sweep(row, b);
            b.jump(done, &[]);
        }
        b.switch_to(done);
        to
    }

    fn overlapping_vectors(&self, b: &mut Builder, from: Value, lanes: Lanes) -> Value {
        let (count, length) = (lanes.count() as i128, b.sub(self.end, self.start));
        let is_short = b.ult(length, count);
        let to = whole_steps(b, from, self.end, lanes, true);
        let to = b.select(is_short, from, to);
        let last = b.sub(self.end, count);
        // One more step covers the lead.
        let lead = self.lead.map_or_else(|| b.usize(0), |lead| lead.items);
        let has_none = b.eq(lead, 0);
        let further = b.add(to, count);
        let stop = b.select(has_none, to, further);
        self.sweep(b, [from, stop], lanes, |b, step| {
            let id = b.umin(step, last);
            let is_extra = b.eq(step, to);
            let first = if self.lead.is_some() { self.start } else { id };
            (b.select(is_extra, first, id), Mask::All)
        });
        b.select(is_short, from, self.end)
    }

    fn pair(&self, b: &mut Builder, from: Value, lanes: Lanes) -> Value {
        let (count, left) = (b.usize(lanes.count()), b.sub(self.end, from));
        let (fills, last) = (b.ule(count, left), b.sub(self.end, count));
        b.only_if(fills, |b| {
            self.each_row(b, self.outer, self.band, |b, outer| {
                let positions = [from, last].map(|id| (self.place)(b, outer, id));
                vectorise::emit_in_step(b, self.body, lanes, &positions);
            });
        });
        b.select(fills, self.end, from)
    }

    fn single_items(&self, b: &mut Builder, from: Value, lanes: Lanes) -> Value {
        self.each_row(b, self.outer, self.band, |b, outer| {
            b.nonempty_loop(from, self.end, |b, id| {
                let position = self.position(b, outer, id, 1);
                vectorise::emit(b, self.body, lanes, &position, Mask::All);
            });
        });
        self.end
    }

    fn masked_vectors(&self, b: &mut Builder, from: Value, lanes: Lanes) -> Value {
        let to = whole_steps(b, from, self.end, lanes, true);
        self.sweep(b, [from, to], lanes, |b, id| {
            let left = b.sub(self.end, id);
            let count = b.umin(left, lanes.count() as i128);
            let element = self.body.cx.target.mask_element(lanes.width);
            (id, Mask::first(b, count, lanes, element))
        });
        self.end
    }
}

/// Where steps of `lanes` from `from` come closest to `end`: at or `past` it, or else at or before.
fn whole_steps(b: &mut Builder, from: Value, end: Value, lanes: Lanes, past: bool) -> Value {
    let (count, left) = (lanes.count() as i128, b.sub(end, from));
    let left = b.add(left, if past { count - 1 } else { 0 });
    let whole = b.and(left, -count);
    b.add(from, whole)
}
