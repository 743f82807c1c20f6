//! The loops of a kernel whose items are independent.
//!
//! Items that never wait for one another can run in any order, so the loops follow the rows of the
//! tile and ignore the groups. Only a body that asks for its group along the last axis has its rows
//! cut at the groups' borders, so that all lanes share a group.
//!
//! Each stage of the plan goes through a *band* of rows before the next one starts. A loop over
//! rows that held all stages would keep far more pointers than there are registers.

use super::panels::{PANEL_ROWS, Panels};
use super::row::{Band, Lead, Row};
use super::{Outcome, Surroundings, begin, finish, tile_bounds};
use crate::compiler::ir::{
    self, Access, Arith, Builder, Function, Leaf, Op, Signature, Type, Value,
};
use crate::compiler::tiling::{self, Spread, Tiling};
use crate::compiler::vectorise::{Body, Context, Plan, Position, Remarks, TALLEST_BAND};

/// Few enough that the ends of the rows are still in the cache when a later stage comes to them.
const ITEMS_IN_A_BAND: usize = 768;

/// Aligning to less than this gains nothing.
const LEAST_ALIGNMENT: i128 = 16;

/// A row of fewer vectors than this loses more by the single ones at its ends than it gains by alignment.
const SHORTEST_ALIGNED_ROW: usize = precast_abi::threshold(32, 3);

/// An output this large would only push everything else out of the last cache.
const STREAMED_BYTES: usize = precast_abi::threshold(32 << 20, 256);

#[derive(Clone, Copy)]
struct Former<'a> {
    own: &'a Planned<'a>,
    /// How many rows the body runs.
    rows: usize,
    panels: Option<&'a Panels<'a>>,
    segment_width: Option<&'a Function>,
    /// The start and end of each axis.
    bounds: &'a [[Value; 2]],
    signature: &'a Signature,
}

/// A body with its plan.
struct Planned<'a> {
    body: Body<'a>,
    plan: Plan,
    spread: Option<Spreading<'a>>,
}

/// A body with the lanes along an item's own loops.
struct Spreading<'a> {
    body: Body<'a>,
    plan: Plan,
    /// See [`Spread::rounds`].
    rounds: Option<&'a Function>,
    /// It is the better one from so many on.
    fewest_rounds: usize,
}

impl<'a> Planned<'a> {
    fn new(f: &'a Function, spread: Option<&'a Spread>, cx: Context<'a>) -> Self {
        let body = Body::new(f, cx, 1);
        let spread = spread.and_then(|own| {
            let long = Context {
                has_long_loops: !own.is_ragged,
                ..cx
            };
            let body = Body::new(
                &own.f,
                Context {
                    signature: &own.signature,
                    most_lanes: own.most_lanes,
                    ..long
                },
                1,
            );
            let is_counted = own.rounds.is_some();
            let (plan, fewest_rounds) = Plan::of_spread(&body, &Body::new(f, long, 1), is_counted)?;
            Some(Spreading {
                body,
                plan,
                rounds: own.rounds.as_ref(),
                fewest_rounds,
            })
        });
        Self {
            plan: Plan::new(&body),
            body,
            spread,
        }
    }

    fn has_vectors(&self) -> bool {
        self.plan.scalar_reason.is_none() || self.spread.is_some()
    }
}

pub fn form(
    f: &Function,
    tiling: &Tiling,
    around: &Surroundings,
    cx: Context,
) -> (Function, Outcome) {
    let [spread, tall_spread] = tiling.spread.each_ref().map(Option::as_ref);
    let panels = tiling.packing.as_ref().and_then(|own| Panels::new(own, cx));
    let tall = tiling
        .rows
        .as_ref()
        .map(|rows| (Planned::new(&rows.f, tall_spread, cx), rows));
    let tall = tall.filter(|(own, _)| own.has_vectors() || panels.is_some());
    let is_folded = tall.as_ref().is_some_and(|(_, rows)| rows.is_folded);
    let plain = Planned::new(
        f,
        spread,
        Context {
            is_hot: cx.is_hot && !is_folded,
            ..cx
        },
    );
    let tall = tall.filter(|_| is_folded || plain.has_vectors() || panels.is_some());
    let flat = tiling
        .flat
        .as_ref()
        .map(|flat| (Planned::new(&flat.f, None, cx), flat));
    let flat = flat.filter(|(own, _)| own.has_vectors());
    let all = || {
        [&plain]
            .into_iter()
            .chain(tall.iter().map(|own| &own.0))
            .chain(flat.iter().map(|own| &own.0))
    };
    let lanes = all().map(|own| own.plan.widest().count()).max();
    let bodies = Vec::from_iter(
        panels
            .iter()
            .map(|own| own.body.f)
            .chain(all().map(|own| own.body.f)),
    );
    let mut b = begin(around, &bodies, |_| lanes.unwrap_or(1));

    let mut bounds = Vec::from_iter((0..cx.signature.rank).map(|axis| tile_bounds(&mut b, axis)));
    if let Some(fields) = tiling.fields {
        let fields = b.usize(fields);
        bounds = with_finer_items(&mut b, &bounds, fields);
    }
    let (unjoined, done) = (bounds.clone(), b.f.new_block());
    if tall.is_none() && !plain.plan.goes_down {
        tiling::join_rows(&mut b, &tiling.continuations, &mut bounds);
    }
    let single = Former {
        own: &plain,
        rows: 1,
        panels: panels.as_ref().filter(|_| tall.is_none()),
        segment_width: tiling.segment_width.as_ref(),
        bounds: &bounds,
        signature: cx.signature,
    };
    if let Some((own, flat)) = &flat {
        let (rounds, nested) = (
            ir::inline(&flat.rounds, &mut b, &[], Type::I64),
            b.f.new_block(),
        );
        let is_flat = b.ne(rounds, 0);
        b.continue_if(is_flat, nested);
        let bounds = &with_finer_items(&mut b, &unjoined, rounds);
        Former {
            own,
            bounds,
            panels: None,
            ..single
        }
        .axes(&mut b, &Position::default(), None);
        b.jump(done, &[]);
        b.switch_to(nested);
    }
    let folded = tall.as_ref().filter(|_| is_folded).map(|(_, rows)| {
        let count = b.usize(rows.count);
        with_finer_items(&mut b, &bounds, count)
    });
    let several = tall.as_ref().map(|(own, rows)| Former {
        own,
        rows: rows.count,
        panels: panels.as_ref(),
        bounds: folded.as_ref().unwrap_or(&bounds),
        ..single
    });
    single.axes(&mut b, &Position::default(), several.as_ref());
    b.join(done, &[]);
    let streamed = all().filter_map(|own| own.plan.aligned_store.filter(|_| own.plan.may_stream));
    if let Some(store) = streamed.max_by_key(|store| store.ty.bytes()) {
        let streams = single.is_large(&mut b, store.ty);
        b.only_if(streams, |b| _ = b.push(Op::EndStreaming, Type::VOID, &[]));
    }

    let most = several.filter(|_| is_folded).unwrap_or(single).own;
    let (body, plan) = match (&panels, &flat, &most.spread) {
        (Some(own), ..) => (
            &own.body,
            Plan {
                rows: PANEL_ROWS,
                ..own.plan.clone()
            },
        ),
        (_, Some((own, _)), _) => (&own.body, own.plan.clone()),
        (.., Some(own)) => (&most.body, own.plan.of_single_items()),
        _ => (&most.body, most.plan.clone()),
    };
    let (remarks, rows) = (
        Remarks::new(body, &plan),
        plan.rows.max(several.map_or(1, |own| own.rows)),
    );
    finish(b, around, Plan { rows, ..plan }, vec![remarks])
}

/// The bounds for a body whose last id counts from 0, and so many times for each column.
fn with_finer_items(b: &mut Builder, bounds: &[[Value; 2]], count: Value) -> Vec<[Value; 2]> {
    let (&[start, end], outer) = bounds.split_last().expect("a tile has an axis");
    let columns = b.sub(end, start);
    [outer, &[[b.usize(0), b.mul(columns, count)]]].concat()
}

impl Former<'_> {
    /// `outer` with this global id on the next axis.
    fn locate(&self, b: &mut Builder, outer: &Position, id: Value) -> Position {
        let [group, local] = self.signature.group_and_local(b, outer.global.len(), id);
        outer.with(id, local, group)
    }

    /// Loops over the axes that `outer` has no id for. As many rows as can are left to `several`.
    fn axes(&self, b: &mut Builder, outer: &Position, several: Option<&Self>) {
        let axis = outer.global.len();
        let [start, end] = self.bounds[axis];
        match self.signature.last_axis() - axis {
            0 => {
                let lead = self.lead(b, &[outer]);
                self.last_axis(b, outer, None, lead);
            }
            1 => {
                let Some(several) = several else {
                    return self.rows(b, outer, start, end);
                };
                let rows = b.sub(end, start);
                let whole = b.and(rows, -(several.rows as i128));
                let middle = b.add(start, whole);
                for (former, start, end) in [(several, start, middle), (self, middle, end)] {
                    let any = b.ne(start, end);
                    b.only_if(any, |b| former.rows(b, outer, start, end));
                }
            }
            _ => b.nonempty_loop(start, end, |b, id| {
                let inner = self.locate(b, outer, id);
                self.axes(b, &inner, several);
            }),
        }
    }

    fn rows(&self, b: &mut Builder, outer: &Position, top: Value, bottom: Value) {
        let Some(panels) = self.panels else {
            return self.bands(b, outer, top, bottom);
        };
        let place = &|b: &mut Builder, outer: &Position, id| self.locate(b, outer, id);
        let (band, mut bounds) = (
            Band {
                top,
                bottom,
                step: self.rows,
                place,
            },
            self.bounds.to_vec(),
        );
        let columns = &mut bounds[self.signature.last_axis()];
        columns[0] = panels.run(b, outer, band, *columns);
        let any = b.ne(columns[0], columns[1]);
        b.only_if(any, |b| {
            Former {
                bounds: &bounds,
                ..*self
            }
            .bands(b, outer, top, bottom)
        });
    }

    fn bands(&self, b: &mut Builder, outer: &Position, start: Value, end: Value) {
        let [second, last] = [(start, 1), (end, -1)].map(|(id, by)| b.add(id, by));
        let second = b.umin(second, last);
        let [first, second] = [start, second].map(|id| self.locate(b, outer, id));
        let lead = self.lead(b, &[&first, &second]);
        let height = self.band_height(b);
        let (target, top) = b.enter(&[start]);
        let left = b.sub(end, top[0]);
        let rows = b.umin(left, height);
        let bottom = b.add(top[0], rows);
        self.last_axis(b, outer, Some([top[0], bottom]), lead);
        let finished = b.eq(bottom, end);
        b.repeat_until(finished, target, &[bottom]);
    }

    fn band_height(&self, b: &mut Builder) -> Value {
        if self.signature.keeps_order() {
            return b.usize(1);
        }
        let most = b.usize(TALLEST_BAND);
        if self.own.plan.goes_down || self.rows > 1 {
            return most;
        }
        let [start, end] = self.bounds[self.signature.last_axis()];
        let (length, items) = (b.sub(end, start), b.usize(ITEMS_IN_A_BAND));
        let spare = b.arith(Arith::LeadingZeros, &[length]);
        let log = b.xor(spare, 63);
        let rows = b.lshr(items, log);
        let rows = b.umax(rows, 1);
        b.umin(rows, most)
    }

    /// How many items of a row come before the plan's store is aligned, as far as it can be aligned
    /// alike in all `rows`. Loads from arrays of the same shape then tend to be aligned too.
    fn lead(&self, b: &mut Builder, rows: &[&Position]) -> Option<Lead> {
        let Access { pointer, ty, .. } = self
            .own
            .plan
            .aligned_store
            .filter(|_| !self.follows_groups())?;
        let [start, end] = self.bounds[self.signature.last_axis()];
        let (width, mut addresses) = (self.own.plan.widest().width, Vec::new());
        for row in rows {
            let address = self
                .locate(b, row, start)
                .evaluate(b, self.own.body.f, pointer);
            addresses.push(b.as_bits(address));
        }
        let pitch = b.sub(addresses[addresses.len() - 1], addresses[0]);
        let capped = b.or(pitch, (width * ty.bytes()) as i128);
        let zero = b.usize(0);
        let [negated, short_of] = [capped, addresses[0]].map(|value| b.sub(zero, value));
        let alignment = b.and(capped, negated);
        let below = b.sub(alignment, 1);
        let bytes = b.and(short_of, below);
        let items = b.udiv(bytes, ty.bytes() as i128);
        let length = b.sub(end, start);
        let is_short = b.ult(length, (SHORTEST_ALIGNED_ROW * width) as i128);
        let is_futile = b.ult(alignment, LEAST_ALIGNMENT);
        let is_skipped = b.or(is_short, is_futile);
        let streams = self.own.plan.may_stream.then(|| {
            let is_whole = b.eq(alignment, (width * ty.bytes()) as i128);
            let uneven = b.urem(bytes, ty.bytes() as i128);
            let is_even = b.eq(uneven, 0);
            let tests = [is_whole, is_even, b.not(is_skipped), self.is_large(b, ty)];
            (b.all(&tests), pointer)
        });
        Some(Lead {
            items: b.select(is_skipped, zero, items),
            streams,
        })
    }

    /// Whether the launch stores [`STREAMED_BYTES`] if each item stores one of these.
    fn is_large(&self, b: &mut Builder, ty: Type) -> Value {
        let items = b.product(0..self.signature.rank, |b, axis| b.leaf(Leaf::Extent(axis)));
        let is_small = b.ult(items, (STREAMED_BYTES / ty.bytes()) as i128);
        b.not(is_small)
    }

    fn follows_groups(&self) -> bool {
        self.own.body.f.asks_for_group(self.signature.last_axis())
    }

    fn last_axis(
        &self,
        b: &mut Builder,
        outer: &Position,
        band: Option<[Value; 2]>,
        lead: Option<Lead>,
    ) {
        let [start, end] = self.bounds[self.signature.last_axis()];
        let locate = |b: &mut Builder, outer: &Position, id| self.locate(b, outer, id);
        let band = band.map(|[top, bottom]| Band {
            top,
            bottom,
            step: self.rows,
            place: &locate,
        });
        let whole = Row {
            body: &self.own.body,
            plan: &self.own.plan,

            outer,
            band,
            lead,
            place: &|_: &mut Builder, outer: &Position, id| outer.with(id, id, id),
            start,
            end,
        };
        let done = b.f.new_block();
        if let Some(Spreading {
            body,
            plan,
            rounds,
            fewest_rounds,
        }) = &self.own.spread
        {
            let short = b.f.new_block();
            if let Some(rounds) = rounds {
                let (rounds, fewest) = (
                    ir::inline(rounds, b, &[], Type::I64),
                    b.usize(*fewest_rounds),
                );
                let is_long = b.ule(fewest, rounds);
                b.continue_if(is_long, short);
            }
            self.by_groups(
                b,
                Row {
                    body,
                    plan,
                    lead: None,
                    ..whole
                },
            );
            b.jump(done, &[]);
            b.switch_to(short);
        }
        self.by_groups(b, whole);
        b.join(done, &[]);
    }

    fn by_groups(&self, b: &mut Builder, whole: Row) {
        let Row { start, end, .. } = whole;
        if !self.follows_groups() {
            return whole.run(b);
        }
        let (top, start) = b.enter(&[start]);
        let (start, tile_end) = (start[0], end);
        let [group, local, in_group] = self.group_at(b, start);
        let (left, group_start) = (b.sub(tile_end, start), b.sub(start, local));
        let count = b.umin(in_group, left);
        let end = b.add(start, count);
        let place =
            &|b: &mut Builder, outer: &Position, id| outer.with(id, b.sub(id, group_start), group);
        let in_one_group = Row {
            place,
            start,
            end,
            ..whole
        };
        in_one_group.run(b);
        let finished = b.eq(end, tile_end);
        b.repeat_until(finished, top, &[end]);
    }

    /// The group and local id of an id on the last axis, and how many items the group has left.
    fn group_at(&self, b: &mut Builder, id: Value) -> [Value; 3] {
        if let Some(width) = self.segment_width {
            return tiling::locate_in_segment(b, width, id);
        }
        let axis = self.signature.last_axis();
        let [group, local] = self.signature.group_and_local(b, axis, id);
        let size = self.signature.group_size(b, axis);
        [group, local, b.sub(size, local)]
    }
}
