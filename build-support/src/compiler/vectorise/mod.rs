//! Runs a kernel's body for many items at once, one in each lane.
//!
//! The lanes are neighbours along the last axis. A value that is uniform or has a stride stays
//! scalar, and any other becomes as many vectors as the interleave count, its *parts*, which keep
//! independent instructions in flight. Branches on uniform conditions stay branches. Where lanes may
//! disagree, both sides run under masks, and a side that no lane takes is skipped.

mod access_groups;
mod across_lanes;
mod addresses;
mod body;
mod chains;
mod checks;
mod choices;
mod coalescing;
mod control;
mod convert;
mod cost;
mod divide;
mod dot_pairs;
mod fallback;
mod frequency;
mod id_tests;
mod joined_stores;
mod lanes;
mod lookups;
mod memory;
mod offsets;
mod pieces;
mod plan;
mod position;
mod region_plan;
mod remarks;
mod roots;
mod segments;
mod serial;
mod shuffled_access;
mod stride_check;
mod sub_groups;
mod target;
mod values;
mod weaving;
mod windows;

pub use body::{Body, Context, Options};
pub use plan::{Plan, Stage, TALLEST_BAND};
pub use position::Position;
pub use region_plan::{RegionPlan, RegionShape};
pub use remarks::Remarks;
pub use target::Target;
pub use values::Mask;

use super::ir::{self, Block, Builder, Map, Op, Type, Value};
use offsets::OffsetTable;
use values::Wide;

/// How many items run together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lanes {
    /// The lanes of one vector.
    pub width: usize,
    /// The interleave count.
    pub parts: usize,
}

impl Lanes {
    pub const SCALAR: Self = Self { width: 1, parts: 1 };

    pub fn count(self) -> usize {
        self.width * self.parts
    }

    /// For each part, a vector of its lanes' numbers.
    fn numbers(self, b: &mut Builder, element: Type) -> Vec<Value> {
        let numbers =
            Vec::from_iter((0..self.count()).map(|lane| b.constant(element, lane as u128)));
        numbers
            .chunks(self.width)
            .map(|part| b.vector(part))
            .collect()
    }
}

struct Emitter<'a> {
    b: &'a mut Builder,
    body: &'a Body<'a>,
    lanes: Lanes,
    /// Whether all parts finish each step of the math library's polynomials before the next.
    has_scheduling_barriers: bool,
    position: &'a Position,
    offsets: OffsetTable<'a>,
    values: Map<Value, Option<Wide>>,
    /// Where a guard that fails leads.
    escape: Option<Block>,
}

impl<'a> Emitter<'a> {
    fn new(b: &'a mut Builder, body: &'a Body<'a>, lanes: Lanes, position: &'a Position) -> Self {
        Self {
            b,
            body,
            lanes,
            has_scheduling_barriers: lanes::needs_scheduling_barriers(body, lanes),
            position,
            offsets: OffsetTable::new(body, lanes.width),
            values: Map::default(),
            escape: None,
        }
    }
}

/// Appends a body of one block for two whole vectors, each instruction for both before the next.
pub fn emit_in_step(b: &mut Builder, body: &Body, lanes: Lanes, positions: &[Position; 2]) {
    let (mut emitter, mut others) = (Emitter::new(b, body, lanes, &positions[0]), Map::default());
    for value in body.f.floating_values().chain(body.f.instructions()) {
        for position in positions {
            emitter.position = position;
            emitter.instruction(value, &Mask::All);
            std::mem::swap(&mut emitter.values, &mut others);
        }
    }
}

/// Appends the body for the lanes of `mask`, of which there is at least one.
pub fn emit(b: &mut Builder, body: &Body, lanes: Lanes, position: &Position, mask: Mask) {
    if lanes == Lanes::SCALAR {
        return emit_scalar(b, body.scalar(), position);
    }
    let mut emitter = Emitter::new(b, body, lanes, position);
    for value in body.f.floating_values() {
        emitter.instruction(value, &mask);
    }
    emitter.function_or_fallback(mask);
}

fn emit_scalar(b: &mut Builder, body: &Body, position: &Position) {
    let f = body.f;
    ir::copy_into(f, b, |copy, value| match f[value].op {
        Op::Check { site } => {
            let args = copy.args(value);
            let next = checks::step_aside(copy.b, args[0]);
            checks::fault(copy.b, site, &args[1..]);
            copy.b.switch_to(next);
            Some(args[0])
        }
        Op::Unanimous => Some(copy.args(value)[0]),
        Op::Atomic(_) => {
            let args = copy.args(value);
            Some(serial::one_item(copy.b, body, value, &args))
        }
        _ => position.given(copy.b, f, value, Lanes::SCALAR),
    });
}
