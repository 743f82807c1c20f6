//! Read-only facts about a function.

mod addressing;
mod bits;
mod cfg;
mod divergence;
mod fixed;
mod nest;
mod origins;
mod shape;
mod steering;

pub use addressing::address_parts;
pub use bits::trailing_zeros;
pub use cfg::{Cfg, Condition, Predecessor};
pub use divergence::Divergence;
pub use fixed::{fixed_values, following_from};
pub use nest::Nest;
pub use origins::{Origin, Origins};
pub use shape::{Shape, Spread};
pub use steering::steering_values;
