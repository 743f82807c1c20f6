//! Chooses how many items run together, and what happens at the end of a row.

use precast_abi::Variant;

use super::bundles::split;
use super::cost::{Costs, chases, frequency};
use super::memory::Pattern;
use super::offsets::OffsetTable;
use super::{Body, Lanes};
use crate::compiler::analysis::{Divergence, Origin, Shape, Spread};
use crate::compiler::ir::{Block, Map, Memory, Op, Owner, Type, Value};
use crate::compiler::kernel::Signature;

/// A mask of all lanes has to fit an integer.
pub(super) const MOST_LANES: usize = 64;

/// Beyond this, the lanes' private memory would push each other out of the caches.
const MOST_PRIVATE_BYTES: usize = 256 << 10;

/// More parts would make a body longer than this, which costs build time and gains little.
const MOST_INSTRUCTIONS: usize = 640;

/// Enough rows for a cache line of bytes.
pub const TALLEST_BAND: usize = 64;

/// A light body that moves more than this in one round runs ahead of the prefetcher.
const STREAMED_BITS: usize = 1024;

/// A body that does more for each vector does not wait for memory.
const MOST_STREAMED_WORK: f64 = 40.0;

pub(super) const ONE_ITEM: &str = "only one item runs";

const CACHE_LINE: u64 = 64;

/// The first cache holds no more lines than this if they lie a multiple of a page apart.
const CACHE_WAYS: usize = 8;

/// What the vectoriser needs to know of a processor.
#[derive(Clone, Copy)]
pub struct Target {
    pub register_bits: usize,
    registers: usize,
    /// Whether every instruction can be masked at no cost.
    pub has_mask_registers: bool,
    /// The narrowest element that can be loaded and stored under a mask.
    narrowest_masked: Option<usize>,
}

impl Target {
    pub fn of(variant: Variant) -> Self {
        let (register_bits, registers, narrowest_masked) = match variant {
            Variant::X86_64 => (128, 16, None),
            Variant::X86_64V3 => (256, 16, Some(4)),
            Variant::X86_64V4 => (512, 32, Some(1)),
        };
        Self {
            register_bits,
            registers,
            has_mask_registers: variant == Variant::X86_64V4,
            narrowest_masked,
        }
    }

    /// How many registers a vector of `width` lanes takes.
    pub fn registers_for(self, ty: Type, width: usize) -> usize {
        (ty.bits() as usize * width).div_ceil(self.register_bits)
    }

    /// Whether there is an instruction for a gather, with a mask or without.
    pub fn gathers(self, ty: Type) -> bool {
        self.masks_memory(ty) && [4, 8].contains(&ty.bytes())
    }

    pub fn masks_memory(self, ty: Type) -> bool {
        self.narrowest_masked
            .is_some_and(|bytes| ty.bytes() >= bytes)
    }
}

/// One loop along a row. Each takes the items that the ones before have left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// Runs while there are items for all lanes.
    Full(Lanes),
    /// Runs all that are left, unless the row is shorter than a vector. Its last vector ends with
    /// the row, and so repeats some items.
    Overlapping(Lanes),
    /// Runs all that are left, with spare lanes switched off.
    Masked(Lanes),
}

impl Stage {
    pub fn lanes(self) -> Lanes {
        let (Self::Full(lanes) | Self::Overlapping(lanes) | Self::Masked(lanes)) = self;
        lanes
    }
}

pub struct Plan {
    /// The widest comes first.
    pub stages: Vec<Stage>,
    /// Whether each vector goes down a band of rows before the next one starts.
    pub goes_down: bool,
    /// The address and type of a contiguous store that the widest stage should keep aligned.
    pub aligned_store: Option<(Value, Type)>,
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
    pub fn new(body: &Body, signature: &Signature, target: Target) -> Self {
        let (hot, goes_down) = (body.is_hot, crosses_rows(body, signature.last_axis()));
        let mut widest = match natural_lanes(body, target) {
            Ok(lanes) => lanes,
            Err(reason) => return Self::scalar(reason, 0.0),
        };
        let natural = Costs::new(body, target, widest.width);
        if goes_down {
            widest.parts = 1;
            if natural.heaviest.is_serial() {
                widest.width = widest.width.min(CACHE_WAYS);
            }
        } else if target.register_bits == 8 * CACHE_LINE as usize && is_bare_stencil(body, &natural)
        {
            // Nearly every access would straddle two cache lines.
            (widest.width, widest.parts) = (widest.width / 2, (2 * widest.parts).min(4));
        }
        let Lanes { width, parts } = widest;
        let (single, costs) = (Lanes { width, parts: 1 }, Costs::new(body, target, width));
        let speedup = costs.scalar * width as f64 / costs.vector;
        if speedup < costs.least_speedup() {
            return Self::losing(width, speedup, &costs);
        }
        let masks_are_cheap = costs.masked < 1.25 * costs.vector;
        let mut stages = Vec::new();
        let repeatable = is_repeatable(body, signature);
        if parts > 1 || hot && (masks_are_cheap || repeatable) {
            stages.push(Stage::Full(widest));
        }
        let is_light = costs.vector < MOST_STREAMED_WORK;
        if masks_are_cheap {
            // Masked accesses are slower than they look, which shows if there is little else.
            stages.extend((hot && repeatable && is_light).then_some(Stage::Overlapping(single)));
            stages.push(Stage::Masked(single));
        } else {
            stages.push(if repeatable {
                Stage::Overlapping(single)
            } else {
                Stage::Full(single)
            });
            // On average, half a vector is left.
            let masks_pay = !repeatable && hot && costs.masked < costs.scalar * width as f64 / 4.0;
            stages.push(if masks_pay {
                Stage::Masked(single)
            } else {
                Stage::Full(Lanes::SCALAR)
            });
        }
        let aligns = is_light || stages.contains(&Stage::Overlapping(single));
        let aligned_store = contiguous_store(body);
        let aligned_store =
            aligned_store.filter(|_| hot && aligns && !needs_aligned_ids(body, width));
        let is_regular = |(pointer, _)| has_one_pitch(body, pointer, signature.last_axis());
        Self {
            aligned_store,
            may_stream: is_light && repeatable && aligned_store.is_some_and(is_regular),
            goes_down,
            rows: if goes_down { TALLEST_BAND } else { 1 },
            ..Self::of_stages(stages, costs.scalar)
        }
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

    pub fn is_for_one_item(&self) -> bool {
        self.scalar_reason.as_deref() == Some(ONE_ITEM)
    }

    pub fn widest(&self) -> Lanes {
        self.stages[0].lanes()
    }
}

/// The lanes that suit the body in a long row, or why none do.
pub(super) fn natural_lanes(body: &Body, target: Target) -> Result<Lanes, String> {
    let width = (target.register_bits / usual_bits(body)).min(MOST_LANES);
    let own = body
        .f
        .used_slots()
        .filter(|(_, slot)| slot.owner == Owner::Lane);
    let private_bytes: usize = own.map(|(_, slot)| slot.size).sum();
    if private_bytes * width > MOST_PRIVATE_BYTES {
        return Err(format!("each item keeps {private_bytes} bytes in memory"));
    }
    let mut parts = if body.is_hot {
        parts_in_flight(body, target, width)
    } else {
        1
    };
    while parts > 1
        && (parts * width > MOST_LANES || parts * width * private_bytes > MOST_PRIVATE_BYTES / 8)
    {
        parts /= 2;
    }
    Ok(Lanes { width, parts })
}

/// The width of most of the data that varies. Masks are cheapest if they have that width too.
fn usual_bits(body: &Body) -> usize {
    let f = &body.f;
    let (mut weights, mut is_erratic) = ([0.0; 4], false);
    for &block in body.cfg.order() {
        for &value in &f[block].body {
            let inst = &f[value];
            let ty = match inst.op {
                Op::Store { .. } => f.ty(inst.args[1]),
                Op::Compare(_) | Op::PtrAdd | Op::Check { .. } => continue,
                _ if body.in_address[value] && inst.op.is_pure() => continue,
                _ => inst.ty,
            };
            if body.divergence.shape(value) == Shape::Varying && !ty.is_bool() {
                weights[ty.bytes().next_power_of_two().ilog2().min(3) as usize] +=
                    frequency(body, block);
            }
            is_erratic |= inst.op.accesses_memory() && body.is_erratic[inst.args[0]];
        }
    }
    let mut rest = weights.iter().sum::<f64>() / 2.0;
    let median = weights.iter().position(|weight| {
        rest -= weight;
        rest < 0.0
    });
    // More lanes of short data would only make a gather's code longer.
    let least = if is_erratic { 32 } else { 8 };
    median.map_or(32, |log| least.max(8 << log))
}

/// A loop waits for its own last round, so it gets as many parts as the registers hold. Straight
/// code overlaps with the next round only as far as the processor looks ahead, so it gets two parts.
fn parts_in_flight(body: &Body, target: Target, width: usize) -> usize {
    let costs = Costs::new(body, target, width);
    let mut blocks = body.cfg.order().iter();
    let waits = blocks.any(|&block| {
        body.f[block]
            .body
            .iter()
            .any(|&value| chases(body, block, value))
    });
    if costs.heaviest.is_serial() && !waits {
        return 1;
    }
    let per_loop = body
        .cfg
        .headers()
        .map(|header| target.registers / registers_across(body, header, target, width));
    let parts = per_loop.min().unwrap_or(match costs.vector {
        ..12.0 => (STREAMED_BITS / target.register_bits).min(4),
        _ if waits_for_itself(body) => 4,
        _ => 2,
    });
    let affordable = MOST_INSTRUCTIONS / body.f.instructions().count().max(1);
    1 << parts.min(affordable).clamp(1, 8).ilog2()
}

/// Whether the body is mostly one long chain of arithmetic, such as a polynomial, of which two
/// cannot keep the processor busy.
fn waits_for_itself(body: &Body) -> bool {
    const LATENCY: usize = 4;
    let f = &body.f;
    let usual = body
        .cfg
        .order()
        .iter()
        .filter(|&&block| !body.is_rare[block]);
    let code = usual.flat_map(|&block| &f[block].body);
    let varying = code.filter(|&&value| body.divergence.shape(value) == Shape::Varying);
    let mut ready: Map<Value, usize> = Map::default();
    let (mut count, mut longest) = (0, 0);
    for &value in varying {
        let inputs = f[value].args.iter().map(|&arg| ready[arg]).max();
        ready[value] = inputs.unwrap_or(0) + if f.ty(value).is_float() { LATENCY } else { 1 };
        (count, longest) = (count + 1, longest.max(ready[value]));
    }
    longest > count
}

/// The vector registers that one part holds from one round of a loop to the next, and one to work
/// in. A divergent loop also holds its mask and a result.
fn registers_across(body: &Body, header: Block, target: Target, width: usize) -> usize {
    let params = body.f[header].params.iter();
    let varying = params.filter(|&&param| body.divergence.shape(param) == Shape::Varying);
    let carried = varying.map(|&param| target.registers_for(body.f.ty(param), width));
    carried.sum::<usize>()
        + if body.divergence.is_divergent_loop(header) {
            3
        } else {
            1
        }
}

/// Whether some access jumps along the last axis but creeps along the one before, as one side of
/// a transpose does. Row by row, it would use one element of each cache line.
fn crosses_rows(body: &Body, last_axis: usize) -> bool {
    let is_near =
        |shape| matches!(shape, Shape::Strided(bytes) if bytes.unsigned_abs() < CACHE_LINE);
    let accesses = body
        .f
        .instructions()
        .filter(|&v| body.f[v].op.accesses_memory());
    let pointers = accesses.map(|access| body.f[access].args[0]);
    let jumping: Vec<_> = pointers
        .filter(|&p| !is_near(body.divergence.shape(p)))
        .collect();
    last_axis > 0 && !jumping.is_empty() && {
        let downwards = from_row_to_row(body, last_axis);
        jumping
            .iter()
            .any(|&p| is_near(downwards.shape(p)) && !downwards.is_uniform(p))
    }
}

fn from_row_to_row(body: &Body, last_axis: usize) -> Divergence {
    Divergence::new(&body.f, &body.cfg, &body.nest, Spread::along(last_axis - 1))
}

/// A streaming store faults unless it is aligned, and the loops look at only two rows.
fn has_one_pitch(body: &Body, pointer: Value, last_axis: usize) -> bool {
    last_axis == 0 || from_row_to_row(body, last_axis).shape(pointer) != Shape::Varying
}

fn contiguous_store(body: &Body) -> Option<(Value, Type)> {
    let stores = body
        .f
        .instructions()
        .filter(|&v| matches!(body.f[v].op, Op::Store { .. }));
    let mut targets = stores.map(|store| (body.f[store].args[0], body.f.ty(body.f[store].args[1])));
    targets.find(|&(pointer, ty)| Pattern::of(body, pointer, ty) == Pattern::Contiguous)
}

/// Whether the body does little but load neighbours along the row, which cannot all be aligned.
fn is_bare_stencil(body: &Body, costs: &Costs) -> bool {
    let f = &body.f;
    let loads_neighbour = |load: Value| {
        matches!(f[load].op, Op::Load { .. })
            && Pattern::of(body, f[load].args[0], f.ty(load)) == Pattern::Contiguous
            && split(f, f[load].args[0]).1 % i128::from(CACHE_LINE) != 0
    };
    costs.vector < MOST_STREAMED_WORK
        && costs.memory_share > 1.0 / 3.0
        && f.instructions().any(loads_neighbour)
}

fn needs_aligned_ids(body: &Body, width: usize) -> bool {
    let offsets = OffsetTable::new(body, width);
    let mut pieces = body.f.instructions().filter_map(|v| offsets.pieces_of(v));
    pieces.any(|pieces| pieces.need_aligned_ids())
}

/// Whether running an item twice changes nothing, because it reads nothing that items write.
fn is_repeatable(body: &Body, signature: &Signature) -> bool {
    let f = &body.f;
    let mut loads = f
        .instructions()
        .filter(|&value| matches!(f[value].op, Op::Load { .. }));
    !f.has(Op::is_serial)
        && loads.all(|load| match body.origins.of(f[load].args[0]) {
            Origin::Only(Memory::Arg(index)) => signature.params[index].kind.is_read_only(),
            Origin::Only(_) => true,
            Origin::Shared | Origin::Anywhere => false,
        })
}
