//! Facts about a function, each worked out in one place. Nothing here changes what it looks at.

mod cfg;
mod condition;
mod divergence;
mod division;
mod induction;
pub mod linear;
mod locality;
mod nest;
mod points_to;
mod ranges;
mod reduction;
mod shape;
mod steering;
mod sums;
mod trip_count;
mod uniformity;
mod verify;

pub use cfg::{Cfg, Predecessor};
pub use condition::Condition;
pub use divergence::Divergence;
pub use division::{Division, Divisor};
pub use induction::{Induction, Recurrence, in_first_round, step_per_round};
pub use linear::{Linear, Scale, address_parts};
pub use locality::{CACHE_LINE, Reuse, are_independent, reuses};
pub use nest::Nest;
pub use points_to::{Pointee, PointsTo};
pub use ranges::{Range, Ranges, trailing_zeros};
pub use reduction::Reduction;
pub use shape::{Shape, Spread};
pub use steering::{copies_may_stray, steering_values};
pub use sums::IdSums;
pub use trip_count::TripCount;
pub use uniformity::{Recomputer, following_from, is_recomputable, launch_uniform, lift, rebuild};
pub use verify::{Form, verify};
