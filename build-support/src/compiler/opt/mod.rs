//! Passes over one item's scalar code.

mod accumulators;
mod base_and_offset;
mod check_elimination;
mod close_loops;
mod combine_atomics;
mod conditional_steps;
mod form_checks;
mod freeze_loads;
mod if_conversion;
mod inductions;
mod inner_joins;
mod inverse_roots;
mod join_remainders;
mod licm;
mod loop_deletion;
mod loop_rotation;
mod loop_splitting;
mod mem2reg;
mod name_items;
mod phi_folding;
mod private_memory;
mod remainders;
mod rematerialise;
mod rounds;
mod short_comparisons;
mod sink_stores;
mod slot_merging;
mod small_arrays;
mod split_fields;
mod split_pairs;
mod tables;

pub use accumulators::accumulate_atomics;
pub use base_and_offset::share_bases;
pub use check_elimination::eliminate_checks;
pub use close_loops::close_loops;
pub use combine_atomics::combine_atomics;
pub use conditional_steps::fix_conditional_steps;
pub use form_checks::form_checks;
pub use freeze_loads::{freeze, freeze_loads};
pub use if_conversion::convert_branches;
pub use inductions::simplify_inductions;
pub use inner_joins::restore_inner_joins;
pub use inverse_roots::form_inverse_roots;
pub use join_remainders::join_remainders;
pub use licm::hoist_invariants;
pub use loop_deletion::delete_counting_loops;
pub use loop_rotation::rotate_loops;
pub use loop_splitting::split_shared_loops;
pub use mem2reg::mem2reg;
pub use name_items::name_failing_items;
pub use phi_folding::fold_phis;
pub use private_memory::{
    divergence_before_layout, give_each_item_its_slots, give_each_lane_its_slots,
    share_uniform_slots,
};
pub use remainders::expand_remainders;
pub use rematerialise::rematerialise_exit_values;
pub use rounds::copy_round;
pub use short_comparisons::shorten_comparisons;
pub use sink_stores::sink_stores;
pub use slot_merging::merge_slots;
pub use small_arrays::select_elements;
pub use split_fields::split_into_fields;
pub use split_pairs::split_pairs;
pub use tables::hoist_tables;
