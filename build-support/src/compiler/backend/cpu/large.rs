//! Spares LLVM what takes it quadratic time in a very large function.

use precast_abi::Variant;

use crate::compiler::analysis::Cfg;
use crate::compiler::ir::{
    self, Access, Block, Builder, Edge, Function, Leaf, Map, Op, Owner, Slot, Type, Value,
};
use crate::compiler::vectorise::Target;

/// Up to these, a function is left as it is.
const MOST_BLOCKS: usize = precast_abi::threshold(1000, 250);
const MOST_BRANCHING_ACCESSES: usize = precast_abi::threshold(128, 24);

pub fn has_many_blocks(f: &Function) -> bool {
    f.block_order().len() > MOST_BLOCKS
}

/// The result is only fit to be exported: it may have cycles that are no loops.
pub fn hide_large_loops(f: &Function) -> Function {
    let (cfg, mut b) = (Cfg::new(f), Builder::new(f.clone()));
    let mut sizes: Map<Block, usize> = Map::default();
    cfg.blocks()
        .flat_map(|block| cfg.loops_around(block))
        .for_each(|header| sizes[header] += 1);
    for header in cfg.headers().filter(|&header| sizes[header] > MOST_BLOCKS) {
        hide_loop(&mut b, &cfg, header);
    }
    b.f
}

/// LLVM moves every constant and invariant out of a loop. Each is then live in all of its blocks,
/// and allocating registers takes time and memory for every such pair. In a large loop that gains
/// little, because they end up on the stack. A cycle with two entries is no loop to LLVM, so this
/// one gets a second. The small loops within it stay as they are.
fn hide_loop(b: &mut Builder, cfg: &Cfg, header: Block) {
    let (fork, args) = b.block_like(&b.f[header].params.clone());
    let (second, again) = b.block_like(&args);
    for from in cfg.predecessors(header) {
        let is_latch = cfg.leads_back(from.block, header);
        from.edge_mut(&mut b.f).target = if is_latch { second } else { fork };
    }
    // Both ways do the same, so any condition will do that LLVM cannot decide.
    b.switch_to(fork);
    let extent = b.leaf(Leaf::Extent(0));
    let unknown = b.ne(extent, 0);
    b.branch(unknown, Edge::new(header, &args), Edge::new(second, &args));
    b.switch_to(second);
    b.push(Op::SideEffect, Type::VOID, &[]);
    b.jump(header, &again);
}

/// Whether this is a masked access for which the processor has no instruction.
pub(super) fn would_branch(f: &Function, access: Access, target: Target) -> bool {
    let (
        Access {
            pointer, ty: data, ..
        },
        is_store,
    ) = (access, access.writes());
    let is_masked = f[access.value].args.len() == 2 + usize::from(is_store);
    let has_none_for_scattered = data.bytes() < 4 || is_store && !target.has_mask_registers;
    let lacks = !target.masks_memory(data) || f.ty(pointer).is_vector() && has_none_for_scattered;
    is_masked && lacks && data.is_vector() && matches!(data.bits(), 8 | 16 | 32 | 64)
}

/// LLVM gives each lane of such an access a branch, and then searches the function from its start
/// for the next. Here the lanes that are off use a spare word instead, and so need no mask.
pub fn divert_idle_lanes(f: &mut Function, variant: Variant) {
    let target = Target::of(variant);
    if f.accesses()
        .filter(|&access| would_branch(f, access, target))
        .count()
        > MOST_BRANCHING_ACCESSES
    {
        let spare = f.add_slot(Slot::new(Owner::Group, 8, 8));
        *f = ir::rewrite(f, |copy, value| {
            let access = f
                .access(value)
                .filter(|&access| would_branch(f, access, target))?;
            let (args, spare) = (copy.args(value), copy.b.leaf(spare));
            Some(without_mask(copy.b, access, &args, spare))
        });
    }
}

fn without_mask(b: &mut Builder, access: Access, args: &[Value], spare: Value) -> Value {
    let (start, mask, data) = (args[0], args[args.len() - 1], access.ty);
    let lane = |index: usize| {
        let number = b.usize(index);
        let own = match b.ty(start).is_vector() {
            true => b.extract(start, number),
            false => b.ptr_offset(start, (index * data.bytes()) as i128),
        };
        let is_on = b.extract(mask, number);
        b.select(is_on, own, spare)
    };
    let pointers: Vec<_> = (0..data.lanes).map(lane).collect();
    let (pointers, align) = (b.vector(&pointers), access.align.min(data.bytes()));
    if access.writes() {
        return b.push(Op::Store { align }, Type::VOID, &[pointers, args[1]]);
    }
    let (loaded, zero) = (b.load(data, pointers, align), b.zero(data));
    b.select(mask, loaded, zero)
}
