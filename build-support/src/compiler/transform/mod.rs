//! Passes that bring a kernel's scalar body into the form that later stages expect.

mod ceilings;
mod checks;
mod close_loops;
mod combine;
mod conditional_steps;
mod counting_loops;
mod fields;
mod freeze;
mod items;
mod neighbours;
mod private;
mod special_cases;
mod unroll;

pub use close_loops::close_loops;
pub use combine::{Combined, combine_atomics};
pub use fields::split_into_fields;
pub use freeze::freeze_steering_loads;
pub use items::name_failing_items;
pub use neighbours::share_bases;
pub use private::{give_each_item_its_slots, give_each_lane_its_slots};
pub use unroll::unroll_around_barriers;

use super::ir::Function;

/// The passes that every back end starts with.
pub fn normalise(imported: &Function) -> Function {
    let f = counting_loops::skip_counting_loops(checks::branches_to_checks(imported));
    let f = conditional_steps::fix_conditional_steps(&special_cases::generalise_special_cases(&f));
    ceilings::drop_implied_checks(&f)
}
