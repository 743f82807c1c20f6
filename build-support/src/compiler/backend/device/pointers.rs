//! Gives each access one memory, which its address space follows from, and an index of elements.
//!
//! A pointer becomes a number: a *tag* for its memory in the high bits, plus the offset there.
//! Nearly every pointer has one memory and an offset that is a multiple of its elements' size, so
//! only the index is computed. An access through any other tests the tag. That needs no generic
//! address space, and pointers in constants need no relocation.

use precast_abi::ParamKind;
use precast_abi::offload::{Input, LOCAL_ALIGN, POINTER_OFFSET_BITS, TABLES_POINTER};

use crate::compiler::analysis::{linear, trailing_zeros};
use crate::compiler::ir::{
    self, Builder, Cast, Function, Leaf, Map, Memory, Op, Parts, Retype, Signature, Type, Value,
};

/// The widest access has 8 bytes.
const WIDEST_SHIFT: u32 = 3;

/// Expressions share operands, so rebuilding one without a limit could take exponential time.
const DEEPEST_OFFSET: usize = 8;

fn tag(signature: &Signature, memory: Memory) -> u128 {
    const FIRST_ARGUMENT: usize = 4;
    let number = match memory {
        Memory::Table(_) => return TABLES_POINTER as u128,
        Memory::Provided(Input::Report) => 2,
        Memory::Provided(_) => 3,
        Memory::Arg(index) => FIRST_ARGUMENT + index,
        Memory::Private(slot) => FIRST_ARGUMENT + signature.params.len() + slot,
    };
    (number as u128) << POINTER_OFFSET_BITS
}

/// Has a function of the host see the pointers that the device sees.
pub fn as_on_the_device(f: &Function, signature: &Signature) -> Function {
    ir::replace_leaves(f, |b, leaf| match leaf {
        Leaf::Address(memory) => Some(b.constant(Type::PTR, tag(signature, memory))),
        _ => None,
    })
}

/// The memory that a resolved address leads into, and the offset unless it is zero.
pub fn split(f: &Function, address: Value) -> (Memory, Option<Value>) {
    match (&f[address].op, &f[address].args[..]) {
        (&Op::Leaf(Leaf::Address(memory)), _) => (memory, None),
        (Op::PtrAdd, &[start, offset]) => (split(f, start).0, Some(offset)),
        _ => unreachable!("an address is a start and an offset"),
    }
}

/// With `has_offsets`, a view may start anywhere in the memory that the driver names.
pub fn resolve(f: &Function, signature: &Signature, has_offsets: bool) -> Function {
    let mut pointers = Pointers {
        f,
        signature,
        has_offsets,
        known: Map::default(),
    };
    pointers.analyse();
    ir::retype(f, &pointers)
}

#[derive(Clone, PartialEq)]
struct Known {
    memories: Vec<Memory>,
    /// So many low bits are zero.
    shift: u32,
    /// Whether it may come from memory or from an integer, and so has its tag anyway.
    is_tagged: bool,
}

impl Default for Known {
    fn default() -> Self {
        Self {
            memories: Vec::new(),
            shift: WIDEST_SHIFT,
            is_tagged: false,
        }
    }
}

impl Known {
    /// Returns whether that changed anything.
    fn include(&mut self, other: &Self) -> bool {
        let before = (self.memories.len(), self.shift, self.is_tagged);
        for memory in &other.memories {
            if !self.memories.contains(memory) {
                self.memories.push(*memory);
            }
        }
        self.shift = self.shift.min(other.shift);
        self.is_tagged |= other.is_tagged;
        before != (self.memories.len(), self.shift, self.is_tagged)
    }
}

/// A pointer is `base + (index << shift)`, and the index stands for it.
#[derive(Clone, Copy)]
struct Form {
    base: u128,
    shift: u32,
}

impl Form {
    const WHOLE: Self = Self { base: 0, shift: 0 };

    fn convert(self, b: &mut Builder, index: Value, to: Self) -> Value {
        if self.base == to.base && self.shift >= to.shift {
            return b.shl(index, (self.shift - to.shift) as i128);
        }
        let offset = b.shl(index, self.shift as i128);
        let moved = b.add(offset, self.base as i128 - to.base as i128);
        b.ashr(moved, to.shift as i128)
    }
}

struct Pointers<'a> {
    f: &'a Function,
    signature: &'a Signature,
    has_offsets: bool,
    known: Map<Value, Known>,
}

impl Pointers<'_> {
    fn analyse(&mut self) {
        let (f, order) = (self.f, self.f.block_order());
        // What a pointer can be that comes from memory or from an integer.
        let mut escaped = Known {
            memories: Vec::new(),
            shift: 0,
            is_tagged: true,
        };
        for value in f.values().filter(|&value| f.ty(value) == Type::PTR) {
            match f[value].op {
                Op::Leaf(Leaf::Address(memory)) => {
                    self.known[value].memories.push(memory);
                    escaped
                        .memories
                        .extend(matches!(memory, Memory::Table(_)).then_some(memory));
                }
                Op::Const(bits) => {
                    self.known[value].shift = bits.trailing_zeros().min(WIDEST_SHIFT)
                }
                _ => {}
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &order {
                for &value in &f[block].body {
                    let inst = &f[value];
                    let (sources, leaked) = match inst.op {
                        Op::PtrAdd | Op::Freeze => (&inst.args[..1], &[][..]),
                        Op::Select => (&inst.args[1..], &[][..]),
                        Op::Cast(Cast::PtrToInt) => (&[][..], &inst.args[..]),
                        Op::Store { .. } | Op::Atomic(_) => (&[][..], &inst.args[1..]),
                        _ => (&[][..], &[][..]),
                    };
                    for &pointer in leaked {
                        changed |= escaped.include(&self.known[pointer]);
                    }
                    if inst.ty != Type::PTR {
                        continue;
                    }
                    if sources.is_empty() {
                        changed |= self.known[value].include(&escaped);
                    }
                    if inst.op == Op::PtrAdd {
                        let shift = &mut self.known[value].shift;
                        *shift = trailing_zeros(f, inst.args[1]).min(*shift);
                    }
                    sources
                        .iter()
                        .for_each(|&source| changed |= self.flow(source, value));
                }
                for edge in f[block].exit.edges() {
                    for (param, arg) in f.passed(edge).filter(|&(_, arg)| f.ty(arg) == Type::PTR) {
                        changed |= self.flow(arg, param);
                    }
                }
            }
        }
    }

    fn flow(&mut self, from: Value, to: Value) -> bool {
        let source = self.known[from].clone();
        self.known[to].include(&source)
    }

    fn form(&self, pointer: Value) -> Form {
        let Known {
            memories,
            shift,
            is_tagged,
        } = &self.known[pointer];
        let base = match memories[..] {
            [only] if !is_tagged => tag(self.signature, only),
            _ => 0,
        };
        Form {
            base,
            shift: *shift,
        }
    }

    /// `copy`, which stands for `source`, in another form if it is a pointer.
    fn convert(&self, b: &mut Builder, source: Value, copy: Value, to: Form) -> Value {
        match self.f.ty(source) {
            Type::PTR => self.form(source).convert(b, copy, to),
            _ => copy,
        }
    }

    /// A load, store or atomic operation. Its `operands` follow the address.
    fn access(&self, b: &mut Builder, value: Value, index: Value, operands: &[Value]) -> Value {
        let (inst, ty) = (&self.f[value], as_number(self.f.ty(value)));
        let form = self.form(inst.args[0]);
        let size = operands
            .first()
            .map_or(ty, |&operand| b.ty(operand))
            .bytes();
        let through = |b: &mut Builder, memory: Memory| {
            let view = self.view_with_offset(memory);
            let unit = view.map_or(size, |_| size.min(self.align_of(memory)));
            let shift = form.shift.min(unit.ilog2());
            let mut element = form.convert(b, index, Form { shift, ..form });
            // If the tag were subtracted, a driver might move that to the memory's start.
            if form.base == 0 {
                element = b.and(element, (1 << (POINTER_OFFSET_BITS - shift)) - 1);
            }
            if let Some(param) = view {
                let offset = b.leaf(Leaf::Given(Input::Offset(param)));
                let before = b.lshr(offset, shift as i128);
                element = b.add(element, before);
            }
            let start = b.leaf(Leaf::Address(memory));
            let args = [&[b.element(start, element, 1 << shift)], operands].concat();
            let mut op = inst.op.clone();
            if let Op::Load { align } | Op::Store { align } = &mut op {
                *align = self.align_of(memory).min(*align);
            }
            b.push(op, ty, &args)
        };
        let only_reads = matches!(inst.op, Op::Load { .. } | Op::Atomic(ir::Atomic::Load));
        let memories = self.known[inst.args[0]].memories.iter().copied();
        let memories: Vec<_> = memories
            .filter(|&memory| only_reads || !self.signature.is_read_only(memory))
            .collect();
        // The code is never run if there are none.
        let nothing = b.zero(if ty == Type::VOID { Type::BOOL } else { ty });
        let (done, result) = b.block_like(&[nothing]);
        for (position, &memory) in memories.iter().enumerate() {
            let other = b.f.new_block();
            if position + 1 < memories.len() {
                let whole = form.convert(b, index, Form::WHOLE);
                let number = b.lshr(whole, POINTER_OFFSET_BITS as i128);
                let own = tag(self.signature, memory) >> POINTER_OFFSET_BITS;
                let is_there = b.eq(number, own as i128);
                b.continue_if(is_there, other);
            }
            let got = through(b, memory);
            b.jump(done, &[if ty == Type::VOID { nothing } else { got }]);
            b.switch_to(other);
        }
        b.join(done, &[nothing]);
        result[0]
    }

    fn view_with_offset(&self, memory: Memory) -> Option<usize> {
        let Memory::Arg(param) = memory else {
            return None;
        };
        let kind = self.signature.params[param].kind;
        (self.has_offsets && matches!(kind, ParamKind::Read | ParamKind::Write)).then_some(param)
    }

    /// How the start of a memory is really aligned, whatever its tag suggests.
    fn align_of(&self, memory: Memory) -> usize {
        match memory {
            Memory::Arg(index) => self.signature.params[index].layout.align.min(LOCAL_ALIGN),
            _ => LOCAL_ALIGN,
        }
    }
}

fn as_number(ty: Type) -> Type {
    if ty == Type::PTR { Type::I64 } else { ty }
}

impl Retype for Pointers<'_> {
    fn pass(&self, b: &mut Builder, arg: Value, parts: &[Value], param: Value) -> Vec<Value> {
        vec![self.convert(b, arg, parts[0], self.form(param))]
    }

    fn value(&self, b: &mut Builder, value: Value, parts: &Parts) -> Vec<Value> {
        let copy = |value: Value| parts[value][0];
        let (inst, own) = (&self.f[value], self.form(value));
        let operands = |b: &mut Builder, from: usize, form: Form| -> Vec<Value> {
            let args = inst.args[from..].iter();
            args.map(|&arg| self.convert(b, arg, copy(arg), form))
                .collect()
        };
        let whole = match inst.op {
            Op::Leaf(Leaf::Address(_)) => return vec![b.usize(0)],
            Op::PtrAdd => {
                let start = self.convert(b, inst.args[0], copy(inst.args[0]), own);
                let (f, bytes) = (self.f, inst.args[1]);
                let is_whole = |part| {
                    own.shift == 0
                        || linear::terms(f, part, |_| true)
                            .is_none_or(|terms| f.ty(terms[0].0) != Type::I64)
                };
                let step = linear::divide_exactly(
                    b,
                    (f, &copy),
                    (bytes, own.shift),
                    &is_whole,
                    DEEPEST_OFFSET,
                );
                let step = step.unwrap_or_else(|| b.ashr(copy(bytes), own.shift as i128));
                return vec![b.add(start, step)];
            }
            Op::Select | Op::Freeze => {
                let args = operands(b, 0, own);
                return vec![b.push(inst.op.clone(), as_number(inst.ty), &args)];
            }
            Op::Load { .. } | Op::Store { .. } | Op::Atomic(_) => {
                let operands = operands(b, 1, Form::WHOLE);
                self.access(b, value, copy(inst.args[0]), &operands)
            }
            Op::Cast(Cast::PtrToInt | Cast::IntToPtr) => {
                let number = operands(b, 0, Form::WHOLE)[0];
                b.resize(Cast::ZExt, number, as_number(inst.ty))
            }
            _ => {
                let args = operands(b, 0, Form::WHOLE);
                b.push(inst.op.clone(), as_number(inst.ty), &args)
            }
        };
        vec![if inst.ty == Type::PTR {
            Form::WHOLE.convert(b, whole, own)
        } else {
            whole
        }]
    }
}
