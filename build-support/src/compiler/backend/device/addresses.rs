//! Computes indices in 32 bits, since a GPU needs several instructions for each step in 64.
//!
//! An access lies within its memory. So if that is small, the low bits of its index are all of it,
//! and those depend only on the low bits of its terms and factors.

use precast_abi::offload::{COMPACT_UNITS, Language};

use super::{Entry, pointers};
use crate::compiler::analysis::Cfg;
use crate::compiler::analysis::linear::{self, Linear, Scale};
use crate::compiler::ir::{self, Access, Cast, Function, Leaf, Memory, Op, Type, Value};

/// An offset, in units of so many bytes.
struct Index {
    memory: Memory,
    unit: usize,
    form: Linear,
}

pub fn narrow_addresses(entry: &Entry) -> Function {
    let (f, cfg) = (&entry.f, Cfg::new(&entry.f));
    ir::rewrite(f, |copy, value| {
        let Index { memory, unit, form } = index_of(entry, &cfg, f.access(value)?)?;
        let term = |(&term, &by)| (copy.get(term), Scale::Constant(by));
        let terms = Vec::from_iter(form.multiples.iter().map(term));
        let (mut args, b) = (copy.args(value), &mut *copy.b);
        // An instruction adds a constant for free, and neighbours then share the rest.
        let is_apart =
            entry.signature.is_global(memory) && form.constant.abs() < COMPACT_UNITS as i128;
        let apart = if is_apart { form.constant } else { 0 };
        let index = linear::sum(b, Type::I32, terms);
        let index = b.add(index, form.constant - apart);
        let index = b.sext(index, Type::I64);
        let offset = b.mul(index, unit as i128);
        let (start, offset) = (
            b.leaf(Leaf::Address(memory)),
            b.add(offset, apart * unit as i128),
        );
        args[0] = b.ptr_add(start, offset);
        Some(copy.with_args(value, &args))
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
