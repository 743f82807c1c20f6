//! Writes one of our functions as a function of LLVM with the runtime's calling convention.

use std::mem::offset_of;

use precast_abi::{Arg, Code, Fault, Launch, Site, Tile};

use super::debug::Scope;
use super::frame::{self, Frame, Needs, Place};
use super::text::{Module, emit, global};
use crate::compiler::analysis::{Cfg, Origins};
use crate::compiler::ir::{Block, Exit, Function, Leaf, Memory, Op, Scalar, Type, Value};
use crate::compiler::kernel::Signature;
use crate::compiler::lines::Lines;

const WORD: usize = size_of::<usize>();

/// Which of the ABI's function types a function has.
#[derive(Clone, Copy)]
pub enum Role {
    Run,
    Prove,
    Work,
}

pub(super) struct Exporter<'a, 'm> {
    pub module: &'a mut Module<'m>,
    pub f: &'a Function,
    pub signature: &'a Signature,
    pub origins: Origins,
    pub out: String,
    temporaries: usize,
    scope: Option<Scope>,
    /// What follows each instruction: its line, if there are line tables.
    pub line: String,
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
    let (cfg, frame) = (Cfg::new(f), Frame::new(f));
    let first_line = f.instructions().find_map(|value| f.lines[value]);
    let mut exporter = Exporter {
        scope: lines.and_then(|lines| Scope::new(module, symbol, lines, first_line)),
        line: String::new(),
        origins: Origins::new(f, &cfg),
        module,
        f,
        signature,
        out: String::new(),
        temporaries: 0,
    };
    let (result, more) = match role {
        Role::Run => ("zeroext i1", ", ptr %scratch, ptr noalias %fault"),
        Role::Prove => ("zeroext i1", ""),
        Role::Work => ("i64", ""),
    };
    // Estimates of reciprocals would turn zero and infinity into NaN.
    let attributes = r#"nounwind uwtable "probe-stack"="inline-asm" "reciprocal-estimates"="none" "prefer-vector-width"="512""#;
    let debug = exporter
        .scope
        .as_ref()
        .map_or(String::new(), |scope| format!("!dbg {}", scope.function));
    let params = format!("ptr noalias readonly %launch, ptr noalias readonly %tile{more}");
    emit!(
        exporter.out,
        "define internal {result} {}({params}) {attributes} {debug} {{",
        global(symbol)
    );
    for &block in cfg.order() {
        emit!(exporter.out, "{block}:");
        if block == Function::ENTRY {
            f.leaves()
                .for_each(|(value, leaf)| exporter.leaf(value, leaf, &frame));
        }
        exporter.phis(&cfg, block);
        f[block]
            .body
            .iter()
            .for_each(|&value| exporter.instruction(value));
        exporter.exit(&f[block].exit);
    }
    let text = exporter.out;
    emit!(module.definitions, "{text}}}");
    frame.needs
}

impl Exporter<'_, '_> {
    pub fn move_to_line_of(&mut self, value: Value) {
        if let (Some(scope), Some(line)) = (&self.scope, self.f.lines[value]) {
            self.line = scope.attachment(self.module, line);
        }
    }

    /// How an operand is spelled.
    pub fn name(&self, value: Value) -> String {
        let inst = &self.f[value];
        match inst.op {
            Op::Const(0) => "zeroinitializer".into(),
            Op::Const(bits) => {
                let (ty, element) = (inst.ty, inst.ty.element());
                let scalar = match ty.scalar {
                    Scalar::Int(_) => bits.to_string(),
                    Scalar::Ptr => format!("inttoptr (i64 {bits} to ptr)"),
                    _ => format!("bitcast ({} {bits} to {element})", element.as_int()),
                };
                if ty.is_vector() {
                    format!("splat ({element} {scalar})")
                } else {
                    scalar
                }
            }
            _ => format!("%{value}"),
        }
    }

    pub fn typed(&self, value: Value) -> String {
        format!("{} {}", self.f.ty(value), self.name(value))
    }

    /// Emits an instruction that has no value of ours, and returns its name.
    pub fn temporary(&mut self, instruction: &str) -> String {
        self.temporaries += 1;
        emit!(
            self.out,
            "  %t{} = {instruction}{}",
            self.temporaries,
            self.line
        );
        format!("%t{}", self.temporaries)
    }

    fn field(&mut self, record: &str, offset: usize) -> String {
        self.temporary(&format!("getelementptr i8, ptr {record}, i64 {offset}"))
    }

    pub fn read(&mut self, ty: Type, record: &str, offset: usize) -> String {
        format!("load {ty}, ptr {}, align 1", self.field(record, offset))
    }

    fn read_arg(&mut self, ty: Type, param: usize, offset: usize) -> String {
        let args = self.read(Type::PTR, "%launch", offset_of!(Launch, args));
        let args = self.temporary(&args);
        self.read(ty, &args, param * size_of::<Arg>() + offset)
    }

    fn leaf(&mut self, value: Value, leaf: Leaf, frame: &Frame) {
        let ty = self.f.ty(value);
        let mut axes = |record, offset: usize, axis: usize| {
            self.read(ty, record, offset + self.signature.axes[axis] * WORD)
        };
        let instruction = match leaf {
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
            Leaf::Address(Memory::Arg(param)) if self.signature.params[param].kind.is_local() => {
                let offset = self.read_arg(Type::I64, param, offset_of!(Arg, data));
                format!(
                    "getelementptr i8, ptr %scratch, i64 {}",
                    self.temporary(&offset)
                )
            }
            Leaf::Address(Memory::Arg(param)) => self.read_arg(ty, param, offset_of!(Arg, data)),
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
        };
        emit!(self.out, "  %{value} = {instruction}");
    }

    fn slot(&mut self, index: usize, frame: &Frame) -> String {
        let slot = &self.f.slots[index];
        let place = match frame.places[&index] {
            Place::Stack => {
                let align = frame::align_of(slot);
                return format!("alloca [{} x i8], align {align}", slot.size);
            }
            Place::Scratch { offset } => format!("getelementptr i8, ptr %scratch, i64 {offset}"),
            Place::PerItem { before } => {
                let (start, slots) = (
                    self.field("%scratch", frame.needs.scratch_bytes),
                    self.item_slots(),
                );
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
        if let Some(group) = &self.signature.group {
            return group.iter().product::<usize>().to_string();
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
        format!("add i64 {rounded}, {}", Code::SPARE_SLOTS)
    }

    fn phis(&mut self, cfg: &Cfg, block: Block) {
        for (index, &param) in self.f[block].params.iter().enumerate() {
            let incoming = cfg.predecessors(block).iter();
            let incoming = incoming.map(|from| {
                format!(
                    "[{}, %{}]",
                    self.name(from.edge(self.f).args[index]),
                    from.block
                )
            });
            let incoming = incoming.collect::<Vec<_>>().join(", ");
            emit!(self.out, "  %{param} = phi {} {incoming}", self.f.ty(param));
        }
    }

    fn exit(&mut self, exit: &Exit) {
        let instruction = match exit {
            Exit::Jump(edge) => format!("br label %{}", edge.target),
            Exit::Branch(condition, [taken, other]) => {
                let [a, b] = [taken, other].map(|edge| {
                    if self.f[edge.target].is_rare {
                        1
                    } else {
                        1 << 20
                    }
                });
                let mut text = format!(
                    "br {}, label %{}, label %{}",
                    self.typed(*condition),
                    taken.target,
                    other.target
                );
                if a != b {
                    text += ", !prof ";
                    text += &self
                        .module
                        .node(format!(r#"!"branch_weights", i32 {a}, i32 {b}"#));
                }
                text
            }
            Exit::Return(Some(value)) => format!("ret {}", self.typed(*value)),
            Exit::Fault(words) => {
                let values =
                    (0..Site::VALUES).map(|index| offset_of!(Fault, values) + index * WORD);
                let item = (0..).map(|axis| offset_of!(Fault, item) + axis * WORD);
                let offsets = [offset_of!(Fault, site)]
                    .into_iter()
                    .chain(values)
                    .chain(item);
                for (&word, offset) in words.iter().zip(offsets) {
                    let field = self.field("%fault", offset);
                    let word = self.typed(word);
                    emit!(self.out, "  store {word}, ptr {field}");
                }
                "ret i1 false".into()
            }
            Exit::Return(None) | Exit::Unreachable => "unreachable".into(),
        };
        emit!(self.out, "  {instruction}{}", self.line);
    }
}
