//! Runs `cargo-precast` on a small workspace.

mod conventions;
mod devices;
mod fixture;
// Elsewhere the debug information is not in the program.
#[cfg(target_os = "linux")]
mod line_tables;
mod list;
mod report;
mod show;
mod starting;
mod systems;
