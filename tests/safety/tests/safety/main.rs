//! A stray access ends the process here, and `--nocapture` then shows which case was running.

#[allow(dead_code, reason = "the conformance suite uses the rest")]
#[path = "../../../conformance/tests/conformance/common.rs"]
mod common;
#[path = "../../../compiler/tests/compiler/fenced.rs"]
mod fenced;
mod host_only;
mod idioms;
mod lints;
mod messages;
mod racing;
mod references;
mod rounding;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod stepping;
