//! Fits the lanes to the rows of a tile, and chooses what happens at their ends.

use super::cost::Costs;
use super::frequency::{LONG_ROUNDS, ROUNDS};
use super::lanes::natural_lanes;
use super::memory::Pattern;
use super::offsets::OffsetTable;
use super::{Body, Context, Lanes};
use crate::compiler::analysis::{CACHE_LINE, Divergence, Reuse, following_from, reuses};
use crate::compiler::ir::{Access, Memory, Op};

/// Enough rows for a cache line of bytes.
pub const TALLEST_BAND: usize = 64;

/// A body that does more for each vector does not wait for memory.
const MOST_STREAMED_WORK: f64 = 40.0;

/// Where a vector has many lanes and no cheap masks, the end of a row takes halves of it, down to this.
const NARROWEST_TAIL: usize = 4;

/// A loop is spread over the lanes once it is so many times as long as the costs ask. They miss that
/// an item's work after the loop is one chain, which nothing overlaps.
const SPREAD_MARGIN: usize = precast_abi::threshold(2, 0);

pub(super) const ONE_ITEM: &str = "only one item runs";
const INNER_VECTORS: &str = "each item's own loop runs along memory, and is vectorised instead";

/// With more instructions than this, a body is vectorised only once.
const HUGE_BODY: usize = precast_abi::threshold(4000, 1000);

/// The first cache holds no more lines than this if they lie a multiple of a page apart.
const CACHE_WAYS: usize = 8;

/// One loop along a row. Each takes the items that the ones before have left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// Runs while there are items for all lanes.
    Full(Lanes),
    /// Runs all that are left, unless the row is shorter than a vector. Its last vector ends with
    /// the row, and so repeats some items.
    Overlapping(Lanes),
    /// Runs all that are left if they fill a vector, which they must not do twice. It is two vectors that
    /// overlap, and take each step together, so both read before either writes.
    Pair(Lanes),
    /// Runs all that are left one by one, with the lanes along each item's own loops.
    Spread(Lanes),
    /// Runs all that are left, with spare lanes switched off.
    Masked(Lanes),
}

impl Stage {
    pub fn lanes(self) -> Lanes {
        let (Self::Full(lanes)
        | Self::Overlapping(lanes)
        | Self::Pair(lanes)
        | Self::Spread(lanes)
        | Self::Masked(lanes)) = self;
        lanes
    }
}

#[derive(Clone)]
pub struct Plan {
    /// The widest comes first.
    pub stages: Vec<Stage>,
    /// Whether each vector goes down a band of rows before the next one starts.
    pub goes_down: bool,
    /// A contiguous store that the widest stage should keep aligned.
    pub aligned_store: Option<Access>,
    /// Whether that store bypasses the caches if the launch writes more than they hold.
    pub may_stream: bool,
    /// How many rows a tile should have a multiple of.
    pub rows: usize,
    /// Why the body is not vectorised, if it is not.
    pub scalar_reason: Option<String>,
    /// The cost of one item as scalar code.
    pub work: f64,
}

impl Plan {
    pub fn new(body: &Body) -> Self {
        let Context {
            options,
            is_hot: hot,
            ..
        } = body.cx;
        let is_huge = body.f.instructions().nth(HUGE_BODY).is_some();
        if is_huge && !hot {
            return Self::scalar("it is very long, and seldom runs".into(), 0.0);
        }
        let goes_down = options.tiles_transposes && crosses_rows(body);
        let widest = match natural_lanes(body) {
            Ok(lanes) => fit_to_cache(body, lanes, goes_down),
            Err(reason) => return Self::scalar(reason, 0.0),
        };
        let Lanes { width, parts } = widest;
        let (single, costs) = (Lanes { width, parts: 1 }, Costs::new(body, width));
        let speedup = costs.scalar * width as f64 / costs.vector;
        if speedup < costs.least_speedup() && options.forced_parts.is_none() {
            return Self::losing(width, speedup, &costs);
        }
        if is_huge {
            return Self::of_stages(
                vec![Stage::Full(single), Stage::Full(Lanes::SCALAR)],
                costs.scalar,
            );
        }
        // An edge is often one item wide, and would pay for all lanes.
        let masks_are_cheap =
            costs.masked < 1.25 * costs.vector && (hot || costs.masked < 4.0 * costs.scalar);
        let mut stages = Vec::new();
        let overlaps = options.overlaps_tails && is_repeatable(body);
        if parts > 1 || hot && (masks_are_cheap || overlaps) {
            stages.push(Stage::Full(widest));
        }
        let is_light = costs.vector < MOST_STREAMED_WORK;
        let has_short_rows = body.cx.signature.rank > 1;
        let may_pair = options.pairs_tails && is_light && can_run_in_step(body);
        // A load waits long for a masked store that it overlaps, as it would from one short row to the next.
        if masks_are_cheap && !(may_pair && has_short_rows && !overlaps) {
            // Masked accesses are slower than they look, which shows if there is little else.
            stages.extend((hot && overlaps && is_light).then_some(Stage::Overlapping(single)));
            stages.push(Stage::Masked(single));
        } else {
            stages.push(if overlaps {
                Stage::Overlapping(single)
            } else {
                Stage::Full(single)
            });
            stages.dedup();
            // On average, half a vector is left.
            let masks_pay = !overlaps && hot && costs.masked < costs.scalar * width as f64 / 4.0;
            let halves = !masks_pay && hot && is_light && width >= 4 * NARROWEST_TAIL;
            let narrower = |least: usize| {
                (least.ilog2()..width.ilog2()).rev().map(|log| Lanes {
                    width: 1 << log,
                    parts: 1,
                })
            };
            let last = if may_pair && (has_short_rows && !overlaps || halves) {
                stages.extend(narrower(2).map(Stage::Pair));
                Stage::Full(Lanes::SCALAR)
            } else if masks_pay {
                Stage::Masked(single)
            } else {
                stages.extend(narrower(NARROWEST_TAIL).filter(|_| halves).map(Stage::Full));
                Stage::Full(Lanes::SCALAR)
            };
            stages.push(last);
        }
        let aligns = is_light || stages.contains(&Stage::Overlapping(single));
        let aligned_store = contiguous_store(body)
            .filter(|_| options.aligns_rows && hot && aligns && !needs_aligned_ids(body, width));
        Self {
            aligned_store,
            may_stream: options.streams_stores
                && is_light
                && aligned_store.is_some()
                && is_repeatable(body),
            goes_down,
            rows: if goes_down { TALLEST_BAND } else { 1 },
            ..Self::of_stages(stages, costs.scalar)
        }
    }

    /// The plan of a body whose loops are spread over the lanes, and the fewest rounds at which that
    /// beats any plan for `original`. Unless the launch counts
    /// the rounds, it has no choice, and the fewest are none.
    pub fn of_spread(body: &Body, original: &Body, is_counted: bool) -> Option<(Self, usize)> {
        let (lanes, item_lanes) = (natural_lanes(body).ok()?, natural_lanes(original).ok());
        let loss_and_work = |body: &Body, original: &Body| {
            let Costs {
                scalar, busiest, ..
            } = Costs::new(original, lanes.width);
            let as_items = item_lanes.map_or(scalar, |own| {
                scalar.min(Costs::new(original, own.width).vector / own.width as f64)
            });
            // With one item at a time, the estimate takes every branch.
            let own = Costs::new(body, lanes.width);
            let spread = own.vector * own.least_speedup().max(1.0) * scalar / busiest;
            (spread - as_items, scalar)
        };
        let (long, work) = loss_and_work(body, original);
        let fewest = if is_counted {
            // The totals and the item's other work cost the same at any length, and each round repays some.
            let (short, _) = loss_and_work(&with_short_loops(body), &with_short_loops(original));
            let gain = (short - long) / (LONG_ROUNDS - ROUNDS);
            let even = (gain > 0.0).then(|| LONG_ROUNDS + long / gain);
            let even = even.or((long < 0.0).then_some(0.0))?;
            SPREAD_MARGIN * lanes.count().max(even as usize)
        } else {
            (long < 0.0).then_some(0)?
        };
        Some((Self::of_stages(vec![Stage::Spread(lanes)], work), fewest))
    }

    /// What the runtime and the user are told of such a plan.
    pub fn of_single_items(&self) -> Self {
        Self::scalar(INNER_VECTORS.into(), self.work)
    }

    pub(super) fn of_stages(stages: Vec<Stage>, work: f64) -> Self {
        Self {
            stages,
            goes_down: false,
            aligned_store: None,
            may_stream: false,
            rows: 1,
            scalar_reason: None,
            work,
        }
    }

    pub(super) fn scalar(reason: String, work: f64) -> Self {
        Self {
            scalar_reason: Some(reason),
            ..Self::of_stages(vec![Stage::Full(Lanes::SCALAR)], work)
        }
    }

    pub(super) fn losing(width: usize, speedup: f64, costs: &Costs) -> Self {
        let (percent, cause) = (100.0 * speedup, costs.heaviest.describe());
        let loss = if speedup < 1.0 { "" } else { "only " };
        let reason = format!(
            "{width} lanes would run at {loss}about {percent:.0}% of the scalar speed, mostly because of {cause}"
        );
        Self::scalar(reason, costs.scalar)
    }

    /// Whether it is scalar, and lanes that are items would gain nothing whatever they cost.
    pub fn needs_no_lanes(&self) -> bool {
        matches!(
            self.scalar_reason.as_deref(),
            Some(ONE_ITEM | INNER_VECTORS)
        )
    }

    pub fn widest(&self) -> Lanes {
        self.stages[0].lanes()
    }
}

fn with_short_loops<'a>(body: &Body<'a>) -> Body<'a> {
    let cx = Context {
        has_long_loops: false,
        ..body.cx
    };
    Body::new(body.f, cx, 1)
}

fn fit_to_cache(body: &Body, lanes: Lanes, goes_down: bool) -> Lanes {
    let (Lanes { width, parts }, costs) = (lanes, || Costs::new(body, lanes.width));
    let may_halve =
        body.cx.options.halves_stencils && body.cx.target.register_bits == 8 * CACHE_LINE;
    let (width, parts) = match goes_down {
        true if costs().heaviest.is_serial() => (width.min(CACHE_WAYS), 1),
        true => (width, 1),
        // Nearly every access would straddle two lines.
        false if may_halve && is_bare_stencil(body, &costs()) => (width / 2, (2 * parts).min(4)),
        false => return lanes,
    };
    Lanes { width, parts }
}

/// Whether some access jumps along the last axis but creeps along the one before, as one side of
/// a transpose does. Row by row, it would use one element of each cache line.
fn crosses_rows(body: &Body) -> bool {
    body.cx
        .signature
        .last_axis()
        .checked_sub(1)
        .is_some_and(|row_axis| {
            let down = Divergence::along(body.f, &body.cfg, row_axis);
            reuses(body.f, &body.cfg, [&down, &body.divergence])
                .any(|(_, reuse)| reuse != Reuse::Shared)
        })
}

/// The first whose address the loops can work out.
fn contiguous_store(body: &Body) -> Option<Access> {
    let is_known = following_from(body.f, |_| true);
    let mut stores = body.f.loads_and_stores().filter(|access| access.writes());
    stores.find(|&store| Pattern::of(body, store) == Pattern::Contiguous && is_known[store.pointer])
}

/// Whether the body does little but load neighbours along the row, which cannot all be aligned.
fn is_bare_stencil(body: &Body, costs: &Costs) -> bool {
    let loads_neighbour = |load: Access| {
        load.reads()
            && Pattern::of(body, load) == Pattern::Contiguous
            && body.f.base_and_offset(load.pointer).1 % CACHE_LINE as i128 != 0
    };
    costs.vector < MOST_STREAMED_WORK
        && costs.memory_share > 1.0 / 3.0
        && body.f.loads_and_stores().any(loads_neighbour)
}

fn needs_aligned_ids(body: &Body, width: usize) -> bool {
    let offsets = OffsetTable::new(body, width);
    let mut pieces = body.f.instructions().filter_map(|v| offsets.shuffled(v));
    pieces.any(|pieces| pieces.need_aligned_ids())
}

/// Whether running an item twice changes nothing, because it reads nothing that items write.
fn is_repeatable(body: &Body) -> bool {
    let is_stable = |load: Access| match body.points_to.memory(load.pointer) {
        Some(memory @ Memory::Arg(_)) => body.cx.signature.is_read_only(memory),
        Some(Memory::Private(slot)) => !body.f.slots[slot].is_accumulator(),
        memory => memory.is_some(),
    };
    !body.f.has(Op::is_serial) && body.f.accesses().filter(|own| own.reads()).all(is_stable)
}

/// Whether an item in both vectors of a [`Stage::Pair`] has its effects once.
fn can_run_in_step(body: &Body) -> bool {
    let is_placed = |store: Access| !body.divergence.varies(store.pointer);
    body.cfg.order().len() == 1
        && !body.f.has_variables()
        && !body.f.has(|op| op.is_serial() || *op == Op::Guard)
        && body.f.accesses().filter(|own| own.writes()).all(is_placed)
}
