//! Runs a language model of the Llama family, such as SmolLM2.
//!
//! A [`Model`] holds the weights on a device, and a [`Context`] what it has read so far.

#[cfg(not(precast_device))]
mod context;
mod kernels;
#[cfg(not(precast_device))]
mod model;
mod weights;

pub use kernels::{EmbedInstance, ProjectInstance};
pub use weights::{Block, Weights};
#[cfg(not(precast_device))]
pub use {
    context::Context,
    model::{Config, Model},
};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
