//! Computes indices in 32 bits, since a GPU needs several instructions for each step in 64.
//!
//! An access lies within its memory. So if that is small, the low bits of its index are all of it,
//! and those depend only on the low bits of its terms and factors.

use precast_abi::offload::{COMPACT_UNITS, Language};

use super::{Entry, pointers};
use crate::compiler::analysis::Cfg;
use crate::compiler::analysis::linear::{self, Linear, Scale};
use crate::compiler::ir::{
    self, Access, Arith, Cast, Copier, Function, Leaf, Map, Memory, Op, Type, Value,
};

/// An offset, in units of so many bytes.
struct Index {
    memory: Memory,
    unit: usize,
    form: Linear,
}

pub fn narrow_addresses(entry: &Entry) -> Function {
    let (f, cfg) = (&entry.f, Cfg::new(&entry.f));
    let mut indices: Map<Value, Option<Index>> = Map::default();
    let mut terms = Vec::new();
    for access in f.accesses() {
        indices[access.value] = index_of(entry, &cfg, access);
        terms.extend(
            indices[access.value]
                .iter()
                .flat_map(|index| index.form.multiples.keys().copied()),
        );
    }
    let is_wanted = Map::reachable(terms, |value| operands_to_narrow(f, value).iter().copied());
    let mut twins: Map<Value, Option<Value>> = Map::default();
    ir::rewrite(f, |copy, value| {
        let narrow = |copy: &mut Copier, value: Value| {
            let wide = copy.get(value);
            twins[value].unwrap_or_else(|| copy.b.trunc(wide, Type::I32))
        };
        if let Some(Index { memory, unit, form }) = &indices[value] {
            let term = |(&term, &by)| (narrow(copy, term), Scale::Constant(by));
            let terms = Vec::from_iter(form.multiples.iter().map(term));
            let (mut args, b) = (copy.args(value), &mut *copy.b);
            let mut index = linear::sum(b, Type::I32, terms);
            // An instruction adds a constant for free, and neighbours then share the rest.
            let is_apart =
                entry.signature.is_global(*memory) && form.constant.abs() < COMPACT_UNITS as i128;
            index = b.add(index, if is_apart { 0 } else { form.constant });
            let index = b.sext(index, Type::I64);
            let offset = b.mul(index, *unit as i128);
            let offset = b.add(
                offset,
                if is_apart {
                    form.constant * *unit as i128
                } else {
                    0
                },
            );
            let start = b.leaf(Leaf::Address(*memory));
            args[0] = b.ptr_add(start, offset);
            return Some(copy.with_args(value, &args));
        }
        let operands = operands_to_narrow(f, value);
        if is_wanted[value] && !operands.is_empty() {
            let mut args = copy.args(value);
            args.truncate(args.len() - operands.len());
            args.extend(operands.iter().map(|&operand| narrow(copy, operand)));
            twins[value] = Some(copy.b.push(f[value].op.clone(), Type::I32, &args));
        }
        None
    })
}

fn index_of(entry: &Entry, cfg: &Cfg, access: Access) -> Option<Index> {
    let (f, signature) = (&entry.f, &entry.signature);
    let (memory, offset) = pointers::split(f, access.pointer);
    let is_ptx = entry.flavour.language == Language::Ptx;
    let unit = match memory {
        // NVIDIA's assembler narrows these itself.
        _ if !signature.is_global(memory) => (!is_ptx).then_some(access.ty.bytes())?,
        Memory::Arg(param) => entry
            .has_compact_arguments()
            .then_some(signature.params[param].layout.align)?,
        _ => return None,
    };
    let form = Linear::of(f, offset?).over(unit as i128)?;
    // LLVM turns such an index into a pointer that moves, but only if it sees that nothing wraps.
    let is_extended = |term: Value| matches!(f[term].op, Op::Cast(Cast::ZExt | Cast::SExt));
    let mut terms = form.multiples.keys();
    let moves = is_ptx && terms.any(|&term| cfg.loop_at(term).is_some() && !is_extended(term));
    (!moves).then_some(Index { memory, unit, form })
}

/// The operands whose low bits decide those of a value of 64 bits. They are its last.
fn operands_to_narrow(f: &Function, value: Value) -> &[Value] {
    use Arith::*;
    let args = &f[value].args[..];
    match f[value].op {
        _ if f.ty(value) != Type::I64 => &[],
        Op::Arith(Add | Sub | Mul | And | Or | Xor) => args,
        Op::Arith(Shl) if f.constant(args[1]).is_some_and(|by| by < 32) => args,
        Op::Select => &args[1..],
        _ => &[],
    }
}
