//! Computes in 32 bits what is known to fit them, and what only they are wanted of.
//!
//! Each value of 64 bits gets its low half beside it. Whichever of the two nothing uses is dropped.

use precast_abi::MAX_GROUP_ITEMS;
use precast_abi::offload::{COMPACT_UNITS, Input, Language};

use crate::compiler::analysis::{Cfg, Ranges};
use crate::compiler::backend::device::Entry;
use crate::compiler::ir::{
    self, Arith, Builder, Cast, Function, Leaf, Map, Op, Parts, Retype, Type, Value,
};

pub fn narrow(entry: &Entry) -> Function {
    let (f, cfg) = (&entry.f, Cfg::new(&entry.f));
    let ranges = Ranges::with_leaves(f, &cfg, |leaf| match leaf {
        Leaf::LocalId(dimension) => Some(
            entry
                .group()
                .map_or(MAX_GROUP_ITEMS, |group| group[dimension]),
        ),
        Leaf::GroupSize(_) => Some(MAX_GROUP_ITEMS + 1),
        Leaf::GlobalId(_) | Leaf::GroupId(_) | Leaf::Given(Input::Units(_))
            if !entry.has_compact_arguments() =>
        {
            Some(1 << 32)
        }
        Leaf::GlobalId(_)
        | Leaf::GroupId(_)
        | Leaf::Given(Input::Units(_) | Input::FirstUnit(_))
        | Leaf::Start(_)
        | Leaf::Extent(_)
        | Leaf::Shape { .. } => {
            // Padding may pass the end by a group.
            entry
                .has_compact_arguments()
                .then_some(COMPACT_UNITS + MAX_GROUP_ITEMS)
        }
        _ => None,
    });
    // LLVM turns a counter into pointers that move, but only if it sees that nothing wraps.
    let mut stays: Map<Value, bool> = Map::default();
    for block in cfg
        .blocks()
        .filter(|&block| entry.flavour.language == Language::Ptx && cfg.loop_of(block).is_some())
    {
        f[block]
            .params
            .iter()
            .for_each(|&param| stays[param] = f.ty(param) == Type::I64);
        for &value in &f[block].body {
            stays[value] = f.ty(value) == Type::I64
                && f[value].op.is_pure()
                && f[value].args.iter().any(|&arg| stays[arg]);
        }
    }
    ir::retype(f, &Halves { f, ranges, stays })
}

struct Halves<'a> {
    f: &'a Function,
    ranges: Ranges<'a>,
    stays: Map<Value, bool>,
}

impl Halves<'_> {
    fn fits(&self, value: Value, bits: u32) -> bool {
        self.f.ty(value) == Type::I64
            && !self.stays[value]
            && self.ranges.get(value).most >> bits == 0
    }

    /// A value that fits stands as its low half alone.
    fn whole(&self, b: &mut Builder, value: Value, parts: &Parts) -> Value {
        match self.f.ty(value) {
            Type::I64 => b.zext(parts[value][0], Type::I64),
            _ => parts[value][0],
        }
    }

    fn low(&self, b: &mut Builder, value: Value, parts: &[Value]) -> Value {
        let last = parts[parts.len() - 1];
        if self.f.ty(value) == Type::I64 {
            b.trunc(last, Type::I32)
        } else {
            last
        }
    }
}

impl Retype for Halves<'_> {
    fn pass(&self, b: &mut Builder, arg: Value, parts: &[Value], param: Value) -> Vec<Value> {
        if self.f.ty(param) != Type::I64 {
            return parts.into();
        }
        let (whole, low) = (b.zext(parts[0], Type::I64), self.low(b, arg, parts));
        match (self.stays[param], self.fits(param, 32)) {
            (true, _) => vec![whole],
            (_, true) => vec![low],
            _ => vec![whole, low],
        }
    }

    fn value(&self, b: &mut Builder, value: Value, parts: &Parts) -> Vec<Value> {
        use Arith::*;
        let (inst, ty) = (&self.f[value], self.f.ty(value));
        let all_fit = |bits| inst.args.iter().all(|&arg| self.fits(arg, bits));
        let shifts_well = || self.ranges.get(inst.args[1]).most < 32;
        let has_low_form = match inst.op {
            Op::Cast(Cast::Trunc) => self.f.ty(inst.args[0]) == Type::I64,
            Op::Cast(Cast::UnsignedToFloat) => all_fit(32),
            Op::Compare(predicate) => all_fit(if predicate.is_signed() { 31 } else { 32 }),
            _ if ty != Type::I64 || self.stays[value] => false,
            Op::Select | Op::Arith(Add | Sub | Mul | And | Or | Xor) => true,
            Op::Arith(Shl) => shifts_well(),
            Op::Arith(LShr) => shifts_well() && all_fit(32),
            Op::Arith(UDiv | URem) => all_fit(32),
            _ => false,
        };
        let low = has_low_form.then(|| {
            let args = Vec::from_iter(inst.args.iter().map(|&arg| self.low(b, arg, &parts[arg])));
            b.push(
                inst.op.clone(),
                if ty == Type::I64 { Type::I32 } else { ty },
                &args,
            )
        });
        if let Some(low) = low.filter(|_| ty != Type::I64 || self.fits(value, 32)) {
            return vec![low];
        }
        let args = Vec::from_iter(inst.args.iter().map(|&arg| self.whole(b, arg, parts)));
        [b.push_like(inst, &args)].into_iter().chain(low).collect()
    }
}
