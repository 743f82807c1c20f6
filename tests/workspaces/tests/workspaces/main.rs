//! Builds users' workspaces in temporary folders, with Precast from a local git URL.

mod agreement;
mod commands;
mod dependencies;
mod failures;
mod fixture;
mod git;
mod growth;
mod instances;
mod layouts;
mod misuse;
mod rebuilds;
mod refusals;
mod shipping;
mod signatures;
// Its stand-ins are shell scripts and ELF libraries.
#[cfg(target_os = "linux")]
mod toolchains;
