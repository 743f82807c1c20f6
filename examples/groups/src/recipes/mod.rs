//! The code of `docs/recipes.md`. A test fails if the page differs.

pub mod activations;
pub mod cells;
pub mod images;
pub mod library;
pub mod rows;
