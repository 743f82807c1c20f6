//! Writes one of our functions as a function of LLVM with the runtime's calling convention.

use std::mem::offset_of;

use precast_abi::{Arg, Code, Fault, Launch, ParamKind, Tile};

use super::frame::{self, Frame, Needs, Place};
use crate::compiler::backend::writer::suffix;
use crate::compiler::backend::writer::{Dialect, Module, Scope, Writer, emit, global};
use crate::compiler::ir::{Arith, Exit, Function, Leaf, Lines, Memory, Op, Signature, Type, Value};

const WORD: usize = size_of::<usize>();

/// Which of the ABI's function types a function has.
#[derive(Clone, Copy)]
pub enum Role {
    Run,
    Prove,
    Work,
}

/// Returns how much scratch memory the function needs.
pub fn function(
    module: &mut Module,
    f: &Function,
    symbol: &str,
    role: Role,
    signature: &Signature,
    lines: Option<&Lines>,
) -> Needs {
    let frame = Frame::new(f, signature.fixed_items());
    let first_line = f.instructions().find_map(|value| f.lines[value]);
    let scope = lines.and_then(|lines| Scope::new(module, symbol, lines, first_line));
    let (result, more) = match role {
        Role::Run => ("zeroext i1", ", ptr %scratch, ptr noalias %fault"),
        Role::Prove => ("zeroext i1", ""),
        Role::Work => ("i64", ""),
    };
    // Estimates of reciprocals would turn zero and infinity into NaN.
    let attributes = r#"nounwind "reciprocal-estimates"="none" "prefer-vector-width"="512""#;
    let params = format!("ptr noalias readonly %launch, ptr noalias readonly %tile{more}");
    // LLVM does not align the stack just for spills, and those that straddle cache lines are slow.
    let widest = f
        .values()
        .map(|value| f.ty(value))
        .filter(|ty| ty.is_vector() && !ty.is_bool());
    let widest = widest.map(|ty| ty.lanes * ty.bytes()).max().unwrap_or(0);
    let stack = match widest {
        ..32 => "",
        32..64 => "alignstack(32)",
        _ => "alignstack(64)",
    };
    let (name, of_frame) = (global(symbol), module.platform.frame_attributes());
    let comdat = module.own_comdat(&name).unwrap_or_default();
    let head =
        format!("internal {result} {name}({params}) {stack} {of_frame} {attributes} {comdat}");
    Writer::define(module, &head, f, signature, scope, &frame);
    frame.needs
}

impl Dialect for Frame {
    const SYNC_SCOPE: &str = "";

    fn leaf(&self, w: &mut Writer, leaf: Leaf, ty: Type) -> String {
        w.leaf(leaf, ty, self)
    }

    fn instruction(&self, w: &mut Writer, value: Value, typed: &[String]) -> Option<String> {
        Some(match w.f[value].op {
            Op::EndStreaming => w.call("void", "llvm.x86.sse.sfence", &[]),
            // The scheduler stops at whatever may change the stack pointer.
            Op::SchedulingBarrier => r#"call void asm sideeffect "", "~{rsp}"() nounwind willreturn memory(inaccessiblemem: readwrite)"#.into(),
            Op::Arith(Arith::InverseSqrt) => {
    let ty = w.f.ty(value);
    let root = w.call(&ty.to_string(), &format!("llvm.sqrt.{}", suffix(ty)), typed);
    let one = if ty.is_vector() { "splat (float 1.0)" } else { "1.0" };
    format!("fdiv {ty} {one}, {}", w.temporary(&root))
}
Op::Arith(Arith::EstimateInverseSqrt) => {
    let ty = w.f.ty(value);
    let masked = [typed[0].clone(), format!("{ty} zeroinitializer"), "i16 -1".into()];
    let (name, args) = match ty.lanes {
        4 => ("llvm.x86.sse.rsqrt.ps", typed),
        8 => ("llvm.x86.avx.rsqrt.ps.256", typed),
        _ => ("llvm.x86.avx512.rsqrt14.ps.512", &masked[..]),
    };
    w.call(&ty.to_string(), name, args)
}
Op::Arith(Arith::DotPairs) => {
    let ty = w.f.ty(value);
    let halves = Type::int(16).with_lanes(2 * ty.lanes);
    let name = match ty.lanes {
        4 => "llvm.x86.sse2.pmadd.wd",
        8 => "llvm.x86.avx2.pmadd.wd",
        _ => "llvm.x86.avx512.pmaddw.d.512",
    };
    let split = |word: &String| format!("{halves} {}", w.temporary(&format!("bitcast {word} to {halves}")));
    let args = Vec::from_iter(typed.iter().map(split));
    w.call(&ty.to_string(), name, &args)
}
Op::Permute => {
    let ty = w.f.ty(value);
    let name = if ty.lanes == 8 { "llvm.x86.avx2.permd" } else { "llvm.x86.avx512.permvar.si.512" };
    w.call(&ty.to_string(), name, typed)
}
Op::Print => {
                let print = w.read(Type::PTR, "%launch", offset_of!(Launch, print));
                format!(
                    "call void {}({}) nounwind",
                    w.temporary(&print),
                    typed.join(", ")
                )
            }
            _ => return None,
        })
    }

    fn end(&self, w: &mut Writer, exit: &Exit) -> String {
        match exit {
            Exit::Return(Some(value)) => format!("ret {}", w.typed(*value)),
            Exit::Fault(words) => w.fault(words),
            _ => "unreachable".into(),
        }
    }
}

impl Writer<'_, '_> {
    fn field(&mut self, record: &str, offset: usize) -> String {
        self.temporary(&format!("getelementptr i8, ptr {record}, i64 {offset}"))
    }

    fn read(&mut self, ty: Type, record: &str, offset: usize) -> String {
        format!("load {ty}, ptr {}, align 1", self.field(record, offset))
    }

    fn read_arg(&mut self, ty: Type, param: usize, offset: usize) -> String {
        let args = self.read(Type::PTR, "%launch", offset_of!(Launch, args));
        let args = self.temporary(&args);
        self.read(ty, &args, param * size_of::<Arg>() + offset)
    }

    fn leaf(&mut self, leaf: Leaf, ty: Type, frame: &Frame) -> String {
        let mut axes = |record, offset: usize, axis: usize| {
            self.read(ty, record, offset + self.signature.axes[axis] * WORD)
        };
        match leaf {
            Leaf::Start(axis) => axes("%launch", offset_of!(Launch, start), axis),
            Leaf::Extent(axis) => axes("%launch", offset_of!(Launch, extent), axis),
            Leaf::GroupSize(axis) => axes("%launch", offset_of!(Launch, group_size), axis),
            Leaf::TileStart(axis) => axes("%tile", offset_of!(Tile, start), axis),
            Leaf::TileEnd(axis) => axes("%tile", offset_of!(Tile, end), axis),
            Leaf::Shape { param, axis } => {
                self.read_arg(ty, param, offset_of!(Arg, shape) + axis * WORD)
            }
            Leaf::GroupItems => format!("add i64 {}, 0", self.group_items()),
            Leaf::ItemSlots => self.item_slots(),
            Leaf::Address(Memory::Arg(param)) => {
                let field = match self.signature.params[param].kind {
                    ParamKind::Reduce => offset_of!(Arg, memory),
                    kind if kind.is_local() => offset_of!(Arg, data),
                    _ => return self.read_arg(ty, param, offset_of!(Arg, data)),
                };
                let offset = self.read_arg(Type::I64, param, field);
                format!(
                    "getelementptr i8, ptr %scratch, i64 {}",
                    self.temporary(&offset)
                )
            }
            Leaf::Field { param, offset } => {
                let data = self.read_arg(Type::PTR, param, offset_of!(Arg, data));
                let data = self.temporary(&data);
                self.read(ty, &data, offset)
            }
            Leaf::Address(Memory::Table(index)) => {
                let table = self.module.table(index);
                format!("getelementptr i8, ptr {}, i64 0", self.module.import(table))
            }
            Leaf::Address(Memory::Private(index)) => self.slot(index, frame),
            _ => unreachable!("forming the loops replaces {leaf:?}"),
        }
    }

    fn slot(&mut self, index: usize, frame: &Frame) -> String {
        let slot = &self.f.slots[index];
        let place = match frame.places[&index] {
            Place::Stack { bytes, align } => {
                return format!("alloca [{bytes} x i8], align {align}");
            }
            Place::Scratch { offset } => format!("getelementptr i8, ptr %scratch, i64 {offset}"),
            Place::PerItem { offset, before } => {
                let (start, slots) = (self.field("%scratch", offset), self.item_slots());
                let slots = self.temporary(&slots);
                let offset = self.temporary(&format!("mul i64 {slots}, {before}"));
                format!("getelementptr i8, ptr {start}, i64 {offset}")
            }
        };
        if !frame::is_overaligned(slot) {
            return place;
        }
        let place = self.temporary(&place);
        let address = self.temporary(&format!("ptrtoint ptr {place} to i64"));
        let negated = self.temporary(&format!("sub i64 0, {address}"));
        let gap = self.temporary(&format!("and i64 {negated}, {}", slot.align - 1));
        format!("getelementptr i8, ptr {place}, i64 {gap}")
    }

    fn group_items(&mut self) -> String {
        if let Some(items) = self.signature.fixed_items() {
            return items.to_string();
        }
        (0..self.signature.rank).fold("1".into(), |items, axis| {
            let size = self.read(
                Type::I64,
                "%launch",
                offset_of!(Launch, group_size) + axis * WORD,
            );
            let size = self.temporary(&size);
            self.temporary(&format!("mul i64 {items}, {size}"))
        })
    }

    /// An instruction for [`Code::item_slots`].
    fn item_slots(&mut self) -> String {
        let (items, multiple) = (self.group_items(), Code::SLOT_MULTIPLE);
        let more = self.temporary(&format!("add i64 {items}, {}", multiple - 1));
        let rounded = self.temporary(&format!("and i64 {more}, -{multiple}"));
        let padded = self.temporary(&format!("add i64 {rounded}, {}", Code::SPARE_SLOTS));
        let smallest = Code::SMALLEST_PADDED_GROUP;
        let is_small = self.temporary(&format!("icmp ult i64 {items}, {smallest}"));
        format!("select i1 {is_small}, i64 {items}, i64 {padded}")
    }

    fn fault(&mut self, words: &[Value]) -> String {
        for (&word, offset) in words.iter().zip(Fault::word_offsets()) {
            let field = self.field("%fault", offset);
            let word = self.typed(word);
            emit!(self.out, "  store {word}, ptr {field}");
        }
        "ret i1 false".into()
    }
}
