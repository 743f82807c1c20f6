//! Every pass, in order. Nothing else orders them.
//!
//! A kernel goes through [`KERNEL`] once. That gives its *edge* body, and [`INTERIOR`] makes a second
//! of it. For the CPU, each of the two goes through [`BODY`], and then through [`VARIANT`] once for each
//! level of the instruction set. For SPIR-V and PTX, each goes through [`DEVICE`] once for each module.
//!
//! A row has a pass's name, whether it may be switched off, whom it is for, and the form that it needs.

mod body;
mod manager;
mod switches;
#[cfg(test)]
mod tests;

use precast_abi::offload::Language;
use precast_abi::{FloatMode, Variant};

pub use body::Body;
pub use manager::{Subject, Table};
pub use switches::Switches;

use super::analysis::Form;
use super::backend::cpu;
use super::backend::device::{
    self, Entry, atomics, checked_loops, floats, ids, inputs, integers, local_memory, software,
};
use super::{barriers, opt, speculate, split, tiling};
use manager::{Kind, Pass, table};

pub const KERNEL: Table<Body> = table! {
    "form-checks"         Optional any      Scalar     |b| b.f = opt::form_checks(&b.f);
    "delete-loops"        Optional any      Scalar     |b| b.f = opt::delete_counting_loops(&b.f);
    "fold-phis"           Optional any      Scalar     |b| b.f = opt::fold_phis(&b.f);
    "split-pairs"         Optional any      Scalar     |b| b.f = opt::split_pairs(&b.f);
    "merge-slots"         Optional any      Scalar     |b| b.f = opt::merge_slots(&b.f);
    "fix-steps"           Optional any      Scalar     |b| b.f = opt::fix_conditional_steps(&b.f);
    "indvars"             Optional any      Scalar     |b| b.f = opt::simplify_inductions(&b.f);
    "rotate-loops"        Optional any      Scalar     |b| b.f = opt::rotate_loops(&b.f);
    "pin-unit-axes"       Optional TOGETHER Scalar     |b| b.f = barriers::ids::pin_unit_axes(&b.f, &b.signature);
    "join-remainders"     Optional any      Scalar     |b| b.f = opt::join_remainders(&b.f, &b.signature);
    "eliminate-checks"    Optional any      Scalar     |b| b.f = opt::eliminate_checks(&b.f, &b.signature);
    "expand-ids"          Required ALONE    Scalar     |b| b.f = barriers::ids::expand_linear_ids(&b.f, &b.signature);
    "interchange"         Optional ALONE    Scalar     |b| tiling::interchange(&mut b.f, &mut b.signature);
    "inverse-roots"       Optional any      Scalar     |b| b.f = opt::form_inverse_roots(&b.f, &b.signature);
    "expand-remainders"   Optional CPU      Scalar     |b| b.f = opt::expand_remainders(&b.f);
    "estimate-work"       Required CPU      Scalar     |b| b.work = Some(split::estimate_work(&b.f));
    "skip-idle-tiles"     Optional CPU      Scalar     |b| b.around.before.extend(split::skip_idle_tiles(&b.f));
    => Scalar
};

pub const INTERIOR: Table<Body> = table! {
    "assume-unwrapped"    Optional any      Scalar     |b| b.assume_repeatedly(split::assume_unwrapped);
    "assume-interior"     Optional any      Scalar     |b| b.assume(split::assume_interior);
    "share-trip-counts"   Optional any      Scalar     |b| b.assume(split::share_trip_counts);
    "discharge-checks"    Optional any      Scalar     |b| b.assume(split::discharge_checks);
    "narrow-indices"      Optional any      Scalar     |b| b.assume(split::narrow_indices);
    "widen-counters"      Optional CPU      Scalar     |b| b.assume(split::widen_counters);
    "assume-full-groups"  Required TOGETHER Scalar     |b| b.assume(split::assume_full_groups);
    => Scalar
};

pub const BODY: Table<Body> = table! {
    "licm"                Optional any      Scalar     |b| b.f = opt::hoist_invariants(&b.f, &b.signature);
    "forward-stores"      Optional any      Scalar     |b| b.f = opt::forward_stores(&b.f);
    "freeze-loads"        Required any      Scalar     |b| b.f = opt::freeze_loads(&b.f, &b.signature);
    "item-totals"         Required TOGETHER Scalar     |b| b.f = opt::total_for_each_item(&b.f, &b.signature);
    "column-totals"       Required ALONE    Scalar     |b| b.surround(opt::total_for_each_column);
    "hoist-tables"        Optional any      Scalar     |b| b.prepare(opt::hoist_tables);
    "accumulate"          Optional any      Scalar     |b| b.surround(opt::accumulate_atomics);
    "combine-atomics"     Optional any      Scalar     |b| b.surround(opt::combine_atomics);
    "unroll-barriers"     Optional FULL     Scalar     |b| b.f = barriers::unroll_around_barriers(&b.f);
    "item-slots"          Required TOGETHER Scalar     |b| b.f = opt::give_each_item_its_slots(&b.f);
    "form-regions"        Required TOGETHER Scalar     |b| (b.f, b.group) = barriers::form_regions(&b.f, &b.signature);
    "clip-regions"        Optional TOGETHER Regions    |b| b.group.regions.iter_mut().for_each(barriers::clip);
    "delinearise"         Optional ALONE    Regions    |b| b.tiling.segment_width = tiling::delinearise(&mut b.f, &b.signature);
    "name-items"          Required any      Regions    |b| b.map_items(opt::name_failing_items);
    "bind-ids"            Required TOGETHER Regions    |b| b.group.bind_ids(&b.signature, b.is_hot);
    "trim-zeroing"        Optional FULL     Regions    |b| barriers::zeroing::trim(&mut b.group, &b.f, &b.signature);
    "span-rows"           Optional FULL     Regions    |b| b.group.span_rows(&b.signature);
    "reroll"              Optional HOTLOOSE Regions    |b| b.tiling.fields = tiling::reroll(&mut b.f, &b.signature);
    "unroll-and-jam"      Optional HOTLOOSE Regions    |b| b.tiling.rows = tiling::unroll_and_jam(&b.f, &b.signature);
    "fold-rows"           Optional UNJAMMED Regions    |b| b.tiling.rows = tiling::fold_rows(&b.f, &b.signature);
    "share-slots"         Optional any      Regions    |b| b.map_items(opt::share_uniform_slots);
    "select-elements"     Optional any      Regions    |b| b.map_items(opt::select_elements);
    "lane-slots"          Required any      Regions    |b| b.map_items(|f, _| opt::give_each_lane_its_slots(f));
    "share-bases"         Optional any      Regions    |b| b.map_items(|f, _| opt::share_bases(f));
    "split-fields"        Optional any      Regions    |b| b.map_items(opt::split_into_fields);
    "sink-stores"         Optional any      Regions    |b| b.map_items(opt::sink_stores);
    "shorten-comparisons" Optional any      Regions    |b| b.map_items(opt::shorten_comparisons);
    "if-convert"          Optional any      Regions    |b| b.map_items(opt::convert_branches);
    "inner-joins"         Optional HOTTEST  Regions    |b| b.map_items(opt::restore_inner_joins);
    "split-loops"         Optional HOTTEST  Regions    |b| b.map_items(opt::split_shared_loops);
    "rematerialise"       Optional any      Regions    |b| b.map_items(opt::rematerialise_exit_values);
    "close-loops"         Required any      Regions    |b| b.map_items(|f, _| opt::close_loops(f));
    "collapse"            Optional ALONE    LoopClosed |b| b.tiling.continuations = tiling::collapse(&b.f, b.signature.rank);
    "flatten"             Optional UNROLLED LoopClosed |b| b.tiling.flat = tiling::flatten(&b.f, &b.signature);
    "unroll-walks"        Optional HOTTEST  LoopClosed |b| b.map_items(speculate::unroll_walks);
    "demote-integers"     Optional HOTTEST  LoopClosed |b| b.map_items(speculate::demote_integers);
    "simplify-extrema"    Optional HOTTEST  LoopClosed |b| b.map_items(speculate::simplify_extrema);
    "form-packets"        Optional HOTTEST  LoopClosed |b| b.map_items(speculate::form_packets);
    "guard-checks"        Optional HOTTEST  LoopClosed |b| b.map_items(speculate::guard_checks);
    "narrow-lanes"        Optional NARROWED LoopClosed |b| b.map_items(speculate::narrow_lanes);
    "merge-guards"        Optional HOTTEST  LoopClosed |b| b.map_items(speculate::merge_guards);
    "spread-loops"        Optional HOT      LoopClosed |b| b.tiling.spread = b.tiling.bodies(&b.f).map(|f| tiling::spread_loops(f?, &b.signature));
    "pack"                Optional HOTLOOSE LoopClosed |b| b.tiling.packing = tiling::pack(b.tiling.tallest(&b.f), &b.signature);
    => LoopClosed
};

/// The rows before `form-loops` are its choices, which its cost model weighs together.
pub const VARIANT: Table<Body> = table! {
    "vectorise"           Optional FREE     LoopClosed |b| b.options.vectorises = true;
    "interleave"          Optional any      LoopClosed |b| b.options.interleaves = true;
    "group-accesses"      Optional any      LoopClosed |b| b.options.groups_accesses = true;
    "shuffle-accesses"    Optional any      LoopClosed |b| b.options.shuffles_accesses = true;
    "permute-tables"      Optional any      LoopClosed |b| b.options.permutes_tables = true;
    "check-strides"       Optional any      LoopClosed |b| b.options.checks_strides = true;
    "follow-segments"     Optional any      LoopClosed |b| b.options.follows_segments = true;
    "split-choices"       Optional any      LoopClosed |b| b.options.splits_choices = true;
    "load-idle-lanes"     Optional any      LoopClosed |b| b.options.loads_idle_lanes = true;
    "join-stores"         Optional any      LoopClosed |b| b.options.joins_stores = true;
    "load-windows"        Optional any      LoopClosed |b| b.options.loads_windows = true;
    "schedule-chains"     Optional any      LoopClosed |b| b.options.schedules_chains = true;
    "tile-transposes"     Optional LOOSE    LoopClosed |b| b.options.tiles_transposes = true;
    "halve-stencils"      Optional ALONE    LoopClosed |b| b.options.halves_stencils = true;
    "overlap-tails"       Optional LOOSE    LoopClosed |b| b.options.overlaps_tails = true;
    "pair-tails"          Optional HOTLOOSE LoopClosed |b| b.options.pairs_tails = true;
    "align-rows"          Optional HOTLOOSE LoopClosed |b| b.options.aligns_rows = true;
    "stream-stores"       Optional HOTLOOSE LoopClosed |b| b.options.streams_stores = true;
    "form-loops"          Required any      LoopClosed |b| b.form_loops();
    "drop-stream-fences"  Required NEON     Vector     |b| b.f = cpu::drop_stream_fences(&b.f);
    "hoist-blends"        Optional HOTTEST  Vector     |b| cpu::hoist_blends(&mut b.f);
    "loop-over-lanes"     Optional any      Vector     |b| cpu::loop_over_lanes(&mut b.f, b.variant);
    "divert-idle-lanes"   Optional any      Vector     |b| cpu::divert_idle_lanes(&mut b.f, b.variant);
    "hide-large-loops"    Optional any      Vector     |b| b.f = cpu::hide_large_loops(&b.f);
    => Irreducible
};

pub const DEVICE: Table<Entry> = table! {
    "shape-groups"        Optional any      Scalar     |e| e.row_items = device::row_items(&e.f, e.signature.rank);
    "find-overwritten"    Optional any      Scalar     |e| e.overwritten = device::overwritten(&e.f, &e.signature);
    "inline-estimated"    Required SPIRV    Scalar     |e| e.f = software::inline_estimated(&e.f, &e.library);
    "apply-float-mode"    Required any      Scalar     floats::apply_mode;
    "freeze-loads"        Required any      Scalar     |e| e.f = opt::freeze_loads(&e.f, &e.signature);
    "unroll-barriers"     Optional FULLGPU  Scalar     |e| e.f = barriers::unroll_around_barriers(&e.f);
    "unroll-checks"       Optional PTX      Scalar     |e| e.f = checked_loops::unroll_checked_loops(&e.f);
    "trim-zeroing"        Optional UNPADDED Scalar     |e| local_memory::trim_zeroing(&mut e.zeroed, &e.f, &e.signature);
    "name-items"          Required any      Scalar     |e| e.f = opt::name_failing_items(&e.f, &e.signature);
    "skip-padding"        Required PADDED   Scalar     |e| e.f = ids::without_padding(e);
    "legalise-barriers"   Required any      Scalar     device::barriers::legalise;
    "lower-prints"        Required any      Converged  |e| e.f = device::reports::lower_prints(&e.f);
    "pocl-branches"       Required OPENCL   Converged  |e| e.flavour.avoids.flatten(&mut e.f);
    "native-lanes"        Optional OPENCL   Converged  ids::use_native_lanes;
    "keep-sum-order"      Required ORDERED  Converged  |e| e.f = floats::keep_order_in_loops(&e.f);
    "driver-ids"          Required any      Converged  |e| e.f = ids::by_dimension(e);
    "round-correctly"     Required INEXACT  Converged  |e| e.f = software::round_correctly(e);
    "expand-floats"       Required any      Converged  |e| e.f = floats::expand(&e.f);
    "expand-signs"        Required any      Converged  |e| e.f = floats::expand_signs(&e.f);
    "expand-integers"     Required any      Converged  |e| e.f = integers::expand(&e.f);
    "resolve-pointers"    Required any      Converged  |e| e.f = device::pointers::resolve(&e.f, &e.signature, OPENCL(e));
    "lower-atomics"       Required any      Converged  |e| e.f = atomics::lower(&e.f, e.flavour.language);
    "legalise-integers"   Required any      Converged  |e| e.f = integers::legalise(&e.f);
    "count-in-words"      Required VULKAN   Converged  |e| e.f = integers::count_in_words(&e.f);
    "split-accesses"      Required VULKAN   Converged  |e| e.f = device::split_accesses(&e.f, &e.signature);
    "narrow-addresses"    Optional GPU      Converged  |e| e.f = device::narrow_addresses(e);
    "narrow-integers"     Optional GPU      Converged  |e| e.f = integers::narrow(e);
    "split-rare-edges"    Optional PTX      Converged  |e| e.f = checked_loops::split_rare_edges(&e.f);
    "pocl-loads"          Required OPENCL   Converged  |e| e.flavour.avoids.pin_loads(&mut e.f, &e.signature);
    "pocl-loops"          Required OPENCL   Converged  |e| e.flavour.avoids.disguise_loops(&mut e.f);
    "bind-inputs"         Required any      Converged  |e| (e.f, e.inputs, e.places) = inputs::bind(&e.f, &e.signature);
    => Device
};

fn any<S>(_: &S) -> bool {
    true
}

/// The items are independent, and run on the CPU.
const ALONE: fn(&Body) -> bool = |b| b.is_for_cpu && !b.is_cooperative;
const TOGETHER: fn(&Body) -> bool = |b| b.is_cooperative;
const HOTTEST: fn(&Body) -> bool = |b| b.is_hot;
/// A group at the border takes all its items to the edge.
const NARROWED: fn(&Body) -> bool = |b| b.is_hot || TOGETHER(b);
const FREE: fn(&Body) -> bool = |b| !b.stays_scalar;
const HOT: fn(&Body) -> bool = |b| b.is_hot && ALONE(b);
/// The items may run in any order.
const LOOSE: fn(&Body) -> bool = |b| ALONE(b) && !b.signature.keeps_order();
const HOTLOOSE: fn(&Body) -> bool = |b| b.is_hot && LOOSE(b);
const UNROLLED: fn(&Body) -> bool = |b| HOTLOOSE(b) && b.tiling.fields.is_none();
const UNJAMMED: fn(&Body) -> bool = |b| HOTLOOSE(b) && b.tiling.rows.is_none();
/// The items work together, in groups without padding.
const FULL: fn(&Body) -> bool = |b| b.is_hot && TOGETHER(b);
const CPU: fn(&Body) -> bool = |b| b.is_for_cpu;
const NEON: fn(&Body) -> bool = |b| b.variant == Variant::Neon;
const PADDED: fn(&Entry) -> bool = |e| e.pads;
const UNPADDED: fn(&Entry) -> bool = |e| !e.pads;
const OPENCL: fn(&Entry) -> bool = |e| e.flavour.language == Language::OpenCl;
const VULKAN: fn(&Entry) -> bool = |e| e.flavour.language == Language::Vulkan;
const PTX: fn(&Entry) -> bool = |e| e.flavour.language == Language::Ptx;
const FULLGPU: fn(&Entry) -> bool = |e| GPU(e) && UNPADDED(e);
const SPIRV: fn(&Entry) -> bool = |e| !PTX(e);
const GPU: fn(&Entry) -> bool = |e| e.flavour.language.is_for_gpus();
const INEXACT: fn(&Entry) -> bool = |e| e.flavour.division != device::Division::Native;
const ORDERED: fn(&Entry) -> bool = |e| OPENCL(e) && e.float != FloatMode::Fast;
