//! Each test runs on the checked device and on every CPU variant that the machine has.

mod cases;
#[allow(dead_code, reason = "the conformance suite uses the rest")]
#[path = "../../../conformance/tests/conformance/common.rs"]
mod common;
mod fenced;
mod forms;
mod large;
mod literals;
mod manifest;
mod messages;
mod narrowing;
mod tiles;
