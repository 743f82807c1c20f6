//! Rough costs of a body as scalar and as vector code, in simple instructions.

use super::checks::Shortcut;
use super::memory::Pattern;
use super::{Body, Target, divide};
use crate::compiler::analysis::Shape;
use crate::compiler::ir::{Arith, Block, Cast, Exit, Op, Type, Value};
use crate::compiler::split::instructions_in;

/// How many rounds a loop is assumed to run.
const ROUNDS: f64 = 16.0;

/// The share of the lanes that still run in a round of a loop that they leave one by one.
const BUSY_LANES: f64 = 0.7;

/// What a branch that depends on the item costs scalar code, with its mispredictions.
const DIVERGENT_BRANCH: f64 = 3.0;

pub struct Costs {
    /// For one item.
    pub scalar: f64,
    /// For one vector of items.
    pub vector: f64,
    /// The same if some of its lanes are off from the start.
    pub masked: f64,
    /// What takes the most of `vector`.
    pub heaviest: &'static str,
}

/// How often a block runs, relative to the entry.
pub fn frequency(body: &Body, block: Block) -> f64 {
    ROUNDS.powi(body.cfg.loops_around(block).count() as i32)
}

struct Model<'a> {
    body: &'a Body,
    target: Target,
    width: usize,
}

impl Costs {
    pub fn new(body: &Body, target: Target, width: usize) -> Self {
        let (f, model) = (
            &body.f,
            Model {
                body,
                target,
                width,
            },
        );
        let (mut scalar, mut masked) = (1.0, 3.0);
        let mut kinds = vec![("loop overhead", 1.0)];
        for &block in body.cfg.order() {
            let frequency = frequency(body, block);
            let loops = body.cfg.loops_around(block);
            let divergent = loops.filter(|&header| body.divergence.is_divergent_loop(header));
            let busy = BUSY_LANES.powi(divergent.count() as i32);
            let mut add = |one: f64, (kind, vector): (&'static str, f64), with_mask: f64| {
                scalar += one * frequency * busy;
                masked += with_mask * frequency;
                match kinds.iter_mut().find(|(known, _)| *known == kind) {
                    Some((_, sum)) => *sum += vector * frequency,
                    None => kinds.push((kind, vector * frequency)),
                }
            };
            for &value in &f[block].body {
                let vector = model.instruction(value, body.divergence.is_partial(block));
                add(
                    instructions_in(&f[value].op) as f64,
                    vector,
                    model.instruction(value, true).1,
                );
            }
            match f[block].exit {
                Exit::Branch(on, _) if !body.divergence.is_uniform(on) => {
                    add(DIVERGENT_BRANCH, ("divergent branches", 4.0), 4.0);
                }
                _ => add(1.0, ("loop overhead", 1.0), 1.0),
            }
        }
        let heaviest = kinds.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        Self {
            scalar,
            vector: kinds.iter().map(|(_, cost)| cost).sum(),
            masked,
            heaviest: heaviest.map_or("", |&(kind, _)| kind),
        }
    }
}

impl Model<'_> {
    fn registers(&self, ty: Type) -> f64 {
        (ty.bits() as usize * self.width).div_ceil(self.target.register_bits) as f64
    }

    fn instruction(&self, value: Value, masked: bool) -> (&'static str, f64) {
        let (f, shape) = (&self.body.f, |value| self.body.divergence.shape(value));
        let inst = &f[value];
        let (scalar, lanes) = (instructions_in(&inst.op) as f64, self.width as f64);
        let widest = inst
            .args
            .iter()
            .map(|&arg| f.ty(arg))
            .fold(inst.ty, |a, b| if b.bits() > a.bits() { b } else { a });
        let registers = self.registers(widest);
        let is_long = widest.bits() > 32 && widest.is_int() && !self.target.has_mask_registers;
        match inst.op {
            Op::Load { .. } => self.access(inst.args[0], inst.ty, false, masked),
            Op::Store { .. } => self.access(inst.args[0], f.ty(inst.args[1]), true, masked),
            _ if shape(value) != Shape::Varying => ("uniform work", scalar),
            Op::Check { .. } => ("checks", 1.0),
            Op::Compare(_) if Shortcut::of(f, shape, value).is_some() => ("checks", 2.0),
            Op::Call(_) | Op::Arith(Arith::FRem) => {
                ("calls to scalar math", lanes * (scalar + 2.0))
            }
            _ if widest.bits() > 64 => ("128-bit arithmetic", lanes * (scalar + 6.0)),
            Op::Arith(op) if op.is_division() => {
                let is_constant = f.constant(inst.args[1]).is_some();
                match divide::multiplies(inst.ty, shape(inst.args[1])) || is_constant && !is_long {
                    true => ("integer division", 10.0 * registers),
                    false => ("integer division", lanes * (scalar + 3.0)),
                }
            }
            Op::Cast(
                Cast::SignedToFloat
                | Cast::UnsignedToFloat
                | Cast::FloatToSigned
                | Cast::FloatToUnsigned,
            ) if !self.target.has_mask_registers
                && [inst.ty, f.ty(inst.args[0])].contains(&Type::I64) =>
            {
                ("conversions of 64-bit integers", 3.0 * lanes)
            }
            Op::Arith(Arith::Mul) if is_long && f.constant(inst.args[1]).is_none() => {
                ("64-bit multiplication", 7.0 * registers)
            }
            Op::Arith(Arith::CountOnes | Arith::LeadingZeros | Arith::TrailingZeros) => {
                ("bit counting", 10.0 * registers)
            }
            Op::Overflows(_) => ("overflow tests", 4.0 * registers),
            _ => ("arithmetic", scalar * registers),
        }
    }

    fn access(&self, pointer: Value, ty: Type, stores: bool, masked: bool) -> (&'static str, f64) {
        let (lanes, registers) = (self.width as f64, self.registers(ty));
        let is_native = self.target.masks_memory(ty);
        let kind = if stores { "scatters" } else { "gathers" };
        match Pattern::of(self.body, pointer, ty) {
            Pattern::Uniform => ("uniform work", 1.0),
            Pattern::PrivateRow => (
                "memory accesses",
                registers * if masked && stores { 3.0 } else { 1.0 },
            ),
            Pattern::Contiguous | Pattern::Reversed => match masked {
                true if self.target.has_mask_registers => ("masked accesses", registers),
                true if is_native => (
                    "masked accesses",
                    registers * if stores { 16.0 } else { 2.0 },
                ),
                true => ("masked accesses", 2.0 * lanes),
                false => ("memory accesses", registers),
            },
            Pattern::Interleaved(step) if !stores && !masked => {
                (kind, 2.0 * step as f64 * registers)
            }
            Pattern::Interleaved(_) | Pattern::Strided if !masked => (kind, 1.25 * lanes),
            _ if masked => (kind, lanes * if is_native && !stores { 3.0 } else { 4.0 }),
            _ => (kind, 2.0 * lanes),
        }
    }
}
