//! Chooses how many items run together.

use super::chains::Chain;
use super::cost::{Costs, Expense, chases};
use super::frequency::frequency;
use super::{Body, Lanes};
use crate::compiler::ir::{Arith, Block, Op, Owner};

/// Beyond this, the lanes' private memory would push each other out of the caches.
const MOST_PRIVATE_BYTES: usize = precast_abi::threshold(256 << 10, 16 << 10);

/// More parts would make a body longer than this, which costs build time and gains little.
const MOST_INSTRUCTIONS: usize = 640;

/// The same for two parts. They fill each other's waits and share the branches, which outweighs their spills.
const MOST_PAIRED_INSTRUCTIONS: usize = 1600;

/// The same for a body that is one long chain, which would leave the processor idle.
const MOST_CHAINED_INSTRUCTIONS: usize = 2048;

/// The processor looks far enough ahead to overlap shorter chains than this, in cycles.
const LONG_CHAIN: usize = 48;

/// A body whose plain accesses take a greater share waits for memory, and not for its chain.
const MOST_MEMORY: f64 = 0.25;

/// In cycles of the longest chain for each instruction. A body below the first has no waits for a second part
/// to fill, one above the second has enough for four, and one above the third is little but a polynomial.
const BUSY: f64 = 0.35;
const WAITING: f64 = 0.7;
const MOSTLY_WAITING: f64 = 1.25;

/// A loop that holds so many registers has enough to do side by side, and a second part would only spill.
const MANY_TOTALS: usize = 11;

/// Each block hands on the lanes of every edge that waits, so the code grows with the product.
const MOST_WAITING_EDGES: usize = 32;

/// A light body that moves more than this in one round runs ahead of the prefetcher.
const STREAMED_BITS: usize = 1024;

/// The lanes that suit the body in a long row, or why none do.
pub(super) fn natural_lanes(body: &Body) -> Result<Lanes, String> {
    if !body.cx.options.vectorises || body.cx.options.forced_parts == Some(0) {
        return Err("vectorising is switched off".into());
    }
    if body.cx.most_lanes == 1 {
        return Err(super::plan::ONE_ITEM.into());
    }
    let width = (body.cx.target.register_bits / usual_bits(body)).min(body.cx.most_lanes);
    if body.cfg.has_wide_frontiers(MOST_WAITING_EDGES) {
        return Err("too many of its branches meet again only much later".into());
    }
    let own = body
        .f
        .used_slots()
        .filter(|(_, slot)| slot.owner == Owner::Lane);
    let private_bytes: usize = own.map(|(_, slot)| slot.size).sum();
    if private_bytes * width > MOST_PRIVATE_BYTES {
        return Err(format!("each item keeps {private_bytes} bytes in memory"));
    }
    let mut parts = if body.cx.is_hot && body.cx.options.interleaves {
        body.cx
            .options
            .forced_parts
            .unwrap_or_else(|| interleave_count(body, width))
    } else {
        1
    };
    while parts > 1
        && (parts * width > body.cx.most_lanes
            || parts * width * private_bytes > MOST_PRIVATE_BYTES / 8)
    {
        parts /= 2;
    }
    Ok(Lanes { width, parts })
}

/// The width of most of the data that varies. Masks are cheapest if they have that width too.
fn usual_bits(body: &Body) -> usize {
    let f = body.f;
    let (mut weights, mut is_data_dependent) = ([0.0; 4], false);
    for block in body.cfg.blocks() {
        for &value in &f[block].body {
            let inst = &f[value];
            let ty = match inst.op {
                Op::Store { .. } => f.ty(inst.args[1]),
                Op::Compare(_) | Op::PtrAdd | Op::Check { .. } | Op::Guard => continue,
                _ if body.in_address[value] && inst.op.is_pure() => continue,
                _ => inst.ty,
            };
            if body.divergence.varies(value) && !ty.is_bool() {
                weights[ty.bytes().next_power_of_two().ilog2().min(3) as usize] +=
                    frequency(body, block);
            }
            is_data_dependent |= f
                .load_or_store(value)
                .is_some_and(|access| body.origins.is_data_dependent[access.pointer]);
        }
    }
    let mut rest = weights.iter().sum::<f64>() / 2.0;
    let median = weights.iter().position(|weight| {
        rest -= weight;
        rest < 0.0
    });
    // More lanes of short data would only make a gather's code longer.
    let least = if is_data_dependent { 32 } else { 8 };
    let usual = median.map_or(32, |log| least.max(8 << log));
    // Widening multiply-adds and sums of differences take whole registers of short operands.
    let loads = f
        .loads_and_stores()
        .filter(|own| own.reads() && !body.divergence.is_uniform(own.pointer));
    let narrowest = loads
        .map(|own| 8 * own.ty.bytes().next_power_of_two())
        .min();
    narrowest
        .filter(|_| f.has(|op| *op == Op::Reduce(Arith::Add)))
        .map_or(usual, |bits| usual.min(bits.max(least)))
}

/// A loop waits for its own last round, so it gets as many parts as the registers hold. Straight
/// code overlaps with the next round only as far as the processor looks ahead, so it gets two parts.
fn interleave_count(body: &Body, width: usize) -> usize {
    let (costs, target) = (Costs::new(body, width), body.cx.target);
    let waits = body.f.instructions().any(|value| chases(body, value));
    if costs.heaviest.is_serial() && costs.heaviest != Expense::Gathers && !waits {
        return 1;
    }
    let held = body
        .cfg
        .headers()
        .map(|header| registers_across(body, header, width))
        .max();
    let chain = Chain::of_busiest_loop(body);
    // With registers to spare, and as many pipes as such processors have, shorter chains hold them up too.
    let only_computes = costs.heaviest == Expense::Arithmetic && !body.f.has(Op::is_across_lanes);
    let is_chain = chain.cycles >= LONG_CHAIN
        && chain.is_slower_than(WAITING)
        && costs.memory_share < MOST_MEMORY
        || target.has_mask_registers && only_computes && chain.is_slower_than(1.0 / 3.0);
    let parts = match (held, costs.vector) {
        (Some(held), _) => target.registers / held,
        // A round that takes every column keeps the totals in registers.
        (_, ..12.0) if body.cx.signature.keeps_order() => 8,
        (_, ..12.0) => (STREAMED_BITS / target.register_bits).min(4),
        _ => 2,
    };
    let fewest = match held {
        _ if waits
            || is_chain && costs.vector >= 12.0 && held.is_none_or(|held| held < MANY_TOTALS) =>
        {
            4
        }
        Some(MANY_TOTALS..) if !is_chain => 1,
        _ => 2,
    };
    let usual = body.cfg.blocks().filter(|&block| !body.is_rare[block]);
    let size = usual
        .map(|block| body.f[block].body.len())
        .sum::<usize>()
        .max(1);
    let affordable = match is_chain {
        true => MOST_CHAINED_INSTRUCTIONS / size,
        false => MOST_INSTRUCTIONS / size,
    };
    let diverges = |block| body.divergence.diverges(body.f, block);
    let is_busy = !chain.is_slower_than(BUSY) && !waits && !body.cfg.blocks().any(diverges);
    let paired = if is_busy {
        1
    } else {
        (MOST_PAIRED_INSTRUCTIONS / size).min(2)
    };
    let affordable = affordable.max(paired);
    1 << parts.max(fewest).min(affordable).clamp(1, 8).ilog2()
}

/// Short of registers, LLVM would finish one part's long chain before it starts the next part's. The
/// processor does not look far enough ahead to make up for that, so spills are the lesser cost.
pub(super) fn needs_scheduling_barriers(body: &Body, lanes: Lanes) -> bool {
    let is_straight = body.cfg.headers().next().is_none();
    body.cx.options.schedules_chains
        && lanes.parts > 2
        && body.cx.target.is_short_of_registers()
        && is_straight
        && Chain::of_busiest_loop(body).is_slower_than(MOSTLY_WAITING)
}

/// The vector registers that one part holds from one round of a loop to the next, and one to work
/// in. A divergent loop also holds its mask and a result.
fn registers_across(body: &Body, header: Block, width: usize) -> usize {
    let params = body.f[header].params.iter();
    let varying = params.filter(|&&param| body.divergence.varies(param));
    let carried = varying.map(|&param| body.cx.target.registers_for(body.f.ty(param), width));
    carried.sum::<usize>()
        + if body.divergence.is_divergent_loop(header) {
            3
        } else {
            1
        }
}
