//! Checks the rules that every pass relies on, and those of the form that it needs.

use super::Cfg;
use crate::compiler::ir::{Exit, Function, Inst, Leaf, Map, Op, Type, Value};

/// What a function may hold at some point of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// One item's work, without vectors.
    Scalar,
    /// The same between two barriers. Values of the skeleton may be carried in.
    Regions,
    /// A region out of whose loops values pass only as the arguments of edges.
    LoopClosed,
    /// What runs once for a group, and calls its regions.
    Skeleton,
    /// A tile's work, with vectors, and without checks, waits or an item's ids.
    Vector,
    /// The same, with cycles that may have several entries.
    Irreducible,
    /// One item's work without checks, in which all items reach each barrier.
    Converged,
    /// The same in the types and leaves that SPIR-V and PTX have.
    Device,
}

impl Form {
    fn allows(self, inst: &Inst) -> bool {
        use Form::*;
        let is_tile = matches!(self, Vector | Irreducible);
        let is_region = matches!(self, Regions | LoopClosed);
        let is_odd = ![0, 1, 8, 16, 32, 64].contains(&inst.ty.bits());
        match inst.op {
            _ if inst.ty.is_vector() => is_tile,
            _ if self == Device && is_odd => false,
            Op::Leaf(Leaf::Address(_)) => true,
            Op::Leaf(Leaf::Carried(_)) | Op::Unanimous => is_region,
            Op::Leaf(Leaf::Given(_)) => matches!(self, Scalar | Converged | Device),
            Op::Leaf(Leaf::GroupId(_)) => !is_tile,
            Op::Leaf(leaf) if leaf.is_launch_uniform() => self != Device,
            Op::Leaf(Leaf::GlobalId(_) | Leaf::LocalId(_) | Leaf::Lane) | Op::SubGroup { .. } => {
                !is_tile && self != Skeleton
            }
            Op::Leaf(_) => is_region || matches!(self, Scalar | Converged),
            Op::Check { .. } => is_region || self == Scalar,
            Op::Guard | Op::Elect | Op::Broadcast | Op::Count => self == LoopClosed,
            Op::Reduce(_) => self == LoopClosed || is_tile,
            Op::Barrier { .. } => matches!(self, Scalar | Converged | Device),
            Op::Census { .. } => self == Scalar,
            Op::Headcount => matches!(self, Converged | Device),
            Op::Load { .. } if inst.ty.bits() > 64 => self != Converged,
            Op::Region(_) => self == Skeleton,
            Op::Print | Op::Overflows(_) => self != Device,
            Op::Stream | Op::EndStreaming | Op::SchedulingBarrier | Op::Zero => is_tile,
            _ => true,
        }
    }
}

/// Says what is wrong with `f`, if anything is.
pub fn verify(f: &Function, form: Form) -> Result<(), String> {
    let cfg = Cfg::new(f);
    let mut is_defined: Map<Value, bool> = Map::default();
    let check_form = |value: Value| match form.allows(&f[value]) {
        true => Ok(()),
        false => Err(format!(
            "{} has no place in the form {form:?}",
            f.operand(value)
        )),
    };
    for block in cfg.blocks() {
        let check_use = |is_defined: &Map<Value, bool>, value: Value| match cfg.home(value) {
            None if f[value].op.is_floating() => check_form(value),
            Some(home) if form == Form::LoopClosed && cfg.loop_left(home, block).is_some() => Err(
                format!("{value} leaves its loop for {block} without an edge"),
            ),
            Some(home) if is_defined[value] && cfg.dominates(home, block) => Ok(()),
            _ => Err(format!("{value} does not dominate its use in {block}")),
        };
        for &value in f[block].params.iter().chain(&f[block].body) {
            f[value]
                .args
                .iter()
                .try_for_each(|&arg| check_use(&is_defined, arg))?;
            if !is_well_typed(f, &f[value]) {
                return Err(format!("{value} has operands of the wrong types"));
            }
            check_form(value)?;
            is_defined[value] = true;
        }
        let exit = &f[block].exit;
        exit.uses()
            .try_for_each(|value| check_use(&is_defined, value))?;
        if matches!(exit, Exit::Branch(condition, _) if f.ty(*condition) != Type::BOOL) {
            return Err(format!("the condition of {block} is not a boolean"));
        }
        for edge in exit.edges() {
            let types = |values: &[Value]| values.iter().map(|&v| f.ty(v)).collect::<Vec<_>>();
            if types(&edge.args) != types(&f[edge.target].params) {
                return Err(format!("{block} passes wrong values to {}", edge.target));
            }
            let is_second_entry =
                cfg.leads_back(block, edge.target) && !cfg.dominates(edge.target, block);
            if is_second_entry && form != Form::Irreducible {
                return Err(format!("the loop at {} has two entries", edge.target));
            }
        }
    }
    Ok(())
}

fn is_well_typed(f: &Function, inst: &Inst) -> bool {
    let args: Vec<Type> = inst.args.iter().map(|&arg| f.ty(arg)).collect();
    let ty = inst.ty;
    let mask_of = |ty: Type| Type::BOOL.with_lanes(ty.lanes);
    let accesses = |pointer: Type, data: Type, mask: &[Type]| {
        [Type::PTR, Type::PTR.with_lanes(data.lanes)].contains(&pointer)
            && (mask.is_empty() || mask == [mask_of(data)])
    };
    match (&inst.op, &args[..]) {
        (Op::Param, []) | (Op::Cast(_), [_]) => true,
        (Op::Arith(_) | Op::Permute | Op::Freeze | Op::Unanimous, [_, ..]) => {
            args.iter().all(|&arg| arg == ty)
        }
        (Op::Compare(_) | Op::Overflows(_), &[a, b]) => a == b && ty == mask_of(a),
        (Op::Select, &[c, a, b]) => [Type::BOOL, mask_of(ty)].contains(&c) && a == ty && b == ty,
        (Op::PtrAdd, &[p, bytes]) => p == ty && p.element() == Type::PTR && bytes == ty.as_int(),
        (Op::Call(_), _) => args.iter().all(|arg| !arg.is_vector()),
        (Op::Load { .. }, &[pointer, ref mask @ ..]) => accesses(pointer, ty, mask),
        (Op::Store { .. }, &[pointer, data, ref mask @ ..]) => accesses(pointer, data, mask),
        (Op::Check { .. }, &[holds, ref values @ ..]) => {
            holds == Type::BOOL && values.iter().all(|&value| value == Type::I64)
        }
        (Op::Atomic(_) | Op::Print | Op::Zero | Op::Stream, [Type::PTR, ..]) => true,
        (Op::Census { .. }, [Type::PTR]) | (Op::Guard, [Type::BOOL]) => true,
        (Op::Fence | Op::SchedulingBarrier | Op::EndStreaming | Op::SideEffect, []) => true,
        (Op::Barrier { .. } | Op::Headcount, []) | (Op::SubGroup { .. } | Op::Region(_), _) => true,
        (Op::Elect, [_, Type::I64]) | (Op::Count, [Type::BOOL]) => ty == Type::I64,
        (Op::Broadcast, &[own, lane]) => own == ty && lane == Type::I64,
        (Op::Reduce(_), &[start, own]) => start == ty && own.element() == ty,
        (Op::Splat, &[scalar]) => scalar == ty.element(),
        (Op::Vector, _) => args == vec![ty.element(); ty.lanes],
        (Op::Extract, &[vector, lane]) => vector.element() == ty && lane == Type::I64,
        (Op::Shuffle(lanes), &[a, b]) => a == b && lanes.iter().all(|&lane| lane < 2 * a.lanes),
        _ => false,
    }
}
