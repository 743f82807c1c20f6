//! Runs `cargo-precast` on a small workspace.

mod conventions;
mod devices;
mod fixture;
mod line_tables;
mod list;
mod report;
mod show;
mod starting;
