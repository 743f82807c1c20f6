//! Writes single instructions in LLVM's syntax.

use precast_abi::FloatMode;

use super::module::emit;
use super::{Dialect, Writer};
use crate::compiler::analysis::Pointee;
use crate::compiler::ir::{Arith, Atomic, Cast, Op, Scalar, Type, Value};

/// How a type appears in the name of an intrinsic.
pub fn suffix(ty: Type) -> String {
    match ty.scalar {
        _ if ty.is_vector() => format!("v{}{}", ty.lanes, suffix(ty.element())),
        Scalar::Ptr => "p0".into(),
        Scalar::Int(bits) => format!("i{bits}"),
        _ => format!("f{}", ty.bits()),
    }
}

fn is_pointer_vector(ty: Type) -> bool {
    ty.is_vector() && ty.element() == Type::PTR
}

impl Writer<'_, '_> {
    pub(super) fn instruction<D: Dialect>(&mut self, value: Value, dialect: &D) {
        self.move_to_line_of(value);
        let args = self.f[value].args.iter();
        let typed: Vec<String> = args.map(|&arg| self.typed(arg)).collect();
        let text = dialect.instruction(self, value, &typed);
        let text = text.unwrap_or_else(|| self.common(value, typed, D::SYNC_SCOPE));
        match self.f.ty(value) {
            Type::VOID => emit!(self.out, "  {text}{}", self.line),
            _ => emit!(self.out, "  %{value} = {text}{}", self.line),
        }
    }

    fn common(&mut self, value: Value, typed: Vec<String>, sync_scope: &str) -> String {
        let inst = &self.f[value];
        let (ty, args) = (inst.ty, &inst.args[..]);
        let list = typed.join(", ");
        // Most instructions give the type of their operands once.
        let pair = || format!("{}, {}", typed[0], self.name(args[args.len() - 1]));
        match &inst.op {
            Op::Arith(Arith::MulAdd) if self.signature.float == FloatMode::Strict => {
                let product = self.temporary(&format!("fmul {}, {}", typed[0], self.name(args[1])));
                format!("fadd {}, {product}", typed[2])
            }
            &Op::Arith(op) if op.name().starts_with("exact ") => {
                format!("{} {}", &op.name()["exact ".len()..], pair())
            }
            &Op::Arith(op) if op.name().starts_with("llvm.") => {
                let mut typed = typed;
                if matches!(op, Arith::Abs | Arith::LeadingZeros | Arith::TrailingZeros) {
                    typed.push("i1 false".into());
                }
                self.call(
                    &ty.to_string(),
                    &format!("{}.{}", op.name(), suffix(ty)),
                    &typed,
                )
            }
            Op::Arith(Arith::FNeg) => format!("fneg {list}"),
            &Op::Arith(op) => {
                let text = format!("{}{} {}", op.name(), self.float_flags(ty), pair());
                let is_defined = self
                    .f
                    .constant(args[1])
                    .is_some_and(|by| by < ty.bits().into());
                if op.is_shift() && !is_defined {
                    self.frozen(ty, &text)
                } else {
                    text
                }
            }
            Op::Compare(predicate) if is_pointer_vector(self.f.ty(args[0])) => {
                let [x, y] = [args[0], args[1]].map(|pointers| {
                    let addresses = self.opaque_addresses(pointers);
                    self.temporary(&addresses)
                });
                format!(
                    "{} {} {x}, {y}",
                    predicate.name(),
                    Type::I64.with_lanes(self.f.ty(args[0]).lanes)
                )
            }
            Op::Compare(predicate) => format!("{} {}", predicate.name(), pair()),
            Op::Overflows(op) => {
                let operand = self.f.ty(args[0]);
                let both = format!("{{ {operand}, {ty} }}");
                let call = self.call(&both, &format!("{}.{}", op.name(), suffix(operand)), &typed);
                format!("extractvalue {both} {}, 1", self.temporary(&call))
            }
            Op::Cast(cast @ (Cast::FloatToSigned | Cast::FloatToUnsigned)) => {
                self.frozen(ty, &format!("{} {list} to {ty}", cast.name()))
            }
            Op::Cast(cast @ (Cast::HalfToFloat | Cast::FloatToHalf)) => {
                let half = if ty.is_vector() {
                    format!("<{} x half>", ty.lanes)
                } else {
                    "half".into()
                };
                let [first, second] = if *cast == Cast::HalfToFloat {
                    ["bitcast", "fpext"]
                } else {
                    ["fptrunc", "bitcast"]
                };
                let halves = self.temporary(&format!("{first} {list} to {half}"));
                format!("{second} {half} {halves} to {ty}")
            }
            Op::Cast(Cast::PtrToInt) if ty.is_vector() && ty.bits() == 64 => {
                self.opaque_addresses(args[0])
            }
            Op::Cast(cast) => format!("{} {list} to {ty}", cast.name()),
            // Or LLVM would turn some back into the branches that it could not predict.
            Op::Select if !ty.is_vector() => format!(
                "select {list}, !unpredictable {}",
                self.module.node(String::new())
            ),
            Op::Select => format!("select {list}"),
            Op::PtrAdd => format!("getelementptr i8, {list}"),
            Op::Call(name) => {
                self.call(&ty.to_string(), name, &typed) + " nounwind willreturn memory(none)"
            }
            &Op::Load { align } => {
                let text = self.load(ty, args, align) + &self.alias_tag(args[0]);
                let is_fixed = self.points_to.is_read_only(args[0], self.signature);
                // LLVM 22 moves a masked load down to a select that uses it, past any store.
                match args.len() > 1 && !is_fixed {
                    true => self.frozen(ty, &text),
                    false => text,
                }
            }
            &Op::Store { align } => self.store(args, align) + &self.alias_tag(args[0]),
            &Op::Atomic(op) => self.atomic(op, ty, args, &list, sync_scope),
            Op::Stream => {
                let (data, hint) = (self.f.ty(args[1]), self.module.node("i32 1".into()));
                format!(
                    "store {}, {}, align {}, !nontemporal {hint}",
                    typed[1],
                    typed[0],
                    data.bytes() * data.lanes
                ) + &self.alias_tag(args[0])
            }
            Op::SideEffect => self.call("void", "llvm.sideeffect", &[]),
            Op::Fence => format!("fence {sync_scope} seq_cst"),
            Op::Zero => {
                let args = [
                    typed[0].clone(),
                    "i8 0".into(),
                    typed[1].clone(),
                    "i1 false".into(),
                ];
                self.call("void", "llvm.memset.p0.i64", &args) + &self.alias_tag(inst.args[0])
            }
            Op::Freeze => format!("freeze {list}"),
            Op::Splat => {
                let first = self.temporary(&format!("insertelement {ty} poison, {list}, i64 0"));
                format!(
                    "shufflevector {ty} {first}, {ty} poison, <{} x i32> zeroinitializer",
                    ty.lanes
                )
            }
            Op::Vector if args.iter().all(|&arg| self.f.constant(arg).is_some()) => {
                format!("bitcast {ty} <{list}> to {ty}")
            }
            Op::Vector => {
                let mut text = format!("insertelement {ty} poison, {}, i64 0", typed[0]);
                for (lane, scalar) in typed.iter().enumerate().skip(1) {
                    text = format!(
                        "insertelement {ty} {}, {scalar}, i64 {lane}",
                        self.temporary(&text)
                    );
                }
                text
            }
            // Only this form lets LLVM find widening multiply-adds and sums of differences.
            Op::Reduce(Arith::Add) => {
                let name = format!("llvm.vector.reduce.add.{}", suffix(self.f.ty(args[1])));
                let sum = self.call(&ty.to_string(), &name, &typed[1..]);
                format!("add {}, {}", typed[0], self.temporary(&sum))
            }
            Op::Extract => format!("extractelement {list}"),
            Op::Shuffle(lanes) => {
                let lanes: Vec<_> = lanes.iter().map(|lane| format!("i32 {lane}")).collect();
                format!(
                    "shufflevector {list}, <{} x i32> <{}>",
                    lanes.len(),
                    lanes.join(", ")
                )
            }
            op @ (Op::Const(_)
            | Op::Leaf(_)
            | Op::Param
            | Op::Check { .. }
            | Op::Guard
            | Op::EndStreaming
            | Op::SchedulingBarrier
            | Op::Print
            | Op::Barrier { .. }
            | Op::Census { .. }
            | Op::Headcount
            | Op::SubGroup { .. }
            | Op::Permute
            | Op::Unanimous
            | Op::Elect
            | Op::Broadcast
            | Op::Count
            | Op::Reduce(_)
            | Op::Region(_)) => {
                unreachable!("{op:?} is not an instruction of the back end")
            }
        }
    }

    fn atomic(&mut self, op: Atomic, ty: Type, args: &[Value], list: &str, scope: &str) -> String {
        let align = args
            .get(1)
            .map_or(ty, |&operand| self.f.ty(operand))
            .bytes();
        match op {
            Atomic::Load => format!("load atomic {ty}, {list} {scope} monotonic, align {align}"),
            Atomic::Store => format!(
                "store atomic {}, {} {scope} monotonic, align {align}",
                self.typed(args[1]),
                self.typed(args[0])
            ),
            Atomic::CompareExchange => {
                let both = self.temporary(&format!("cmpxchg {list} {scope} monotonic monotonic"));
                format!("extractvalue {{ {ty}, i1 }} {both}, 0")
            }
            _ => format!("atomicrmw {} {list} {scope} monotonic", op.name()),
        }
    }

    /// Our IR has no poison, but this instruction of LLVM's can make some.
    fn frozen(&mut self, ty: Type, instruction: &str) -> String {
        format!("freeze {ty} {}", self.temporary(instruction))
    }

    /// A vector of pointers as integers, behind a fence that costs no instruction. If LLVM 22 sees
    /// two such vectors with one base compared or subtracted, it may put a vector in place of a
    /// scalar pointer that they come from.
    fn opaque_addresses(&mut self, pointers: Value) -> String {
        let lanes = self.f.ty(pointers).lanes;
        let [ints, floats] = [Type::I64, Type::F64].map(|ty| ty.with_lanes(lanes));
        let bits = self.temporary(&format!("ptrtoint {} to {ints}", self.typed(pointers)));
        let bits = self.temporary(&format!("bitcast {ints} {bits} to {floats}"));
        let fence = format!("llvm.arithmetic.fence.{}", suffix(floats));
        let fenced = self.call(&floats.to_string(), &fence, &[format!("{floats} {bits}")]);
        format!("bitcast {floats} {} to {ints}", self.temporary(&fenced))
    }

    fn float_flags(&self, ty: Type) -> &'static str {
        match self.signature.float {
            FloatMode::Contract if ty.is_float() => " contract",
            FloatMode::Fast if ty.is_float() => " contract reassoc arcp",
            _ => "",
        }
    }

    /// Each argument is a type, a space and a value.
    pub fn call(&mut self, result: &str, name: &str, args: &[String]) -> String {
        let types = args.iter().map(|arg| {
            let end = if arg.starts_with('<') {
                arg.find('>').map(|at| at + 1)
            } else {
                arg.find(' ')
            };
            &arg[..end.unwrap_or(arg.len())]
        });
        let types = types.collect::<Vec<_>>().join(", ");
        self.module
            .declarations
            .insert(format!("declare {result} @{name}({types})"));
        format!("call {result} @{name}({})", args.join(", "))
    }

    /// The name of the intrinsic for an access, and its operands from the pointer to the mask.
    /// This is their form in LLVM 21, which later releases upgrade.
    fn masked(
        &self,
        names: [&str; 2],
        data: Type,
        pointer: Value,
        mask: Option<&Value>,
        align: usize,
    ) -> (String, [String; 3]) {
        let ty = self.f.ty(pointer);
        let name = format!(
            "llvm.masked.{}.{}.{}",
            names[usize::from(ty.is_vector())],
            suffix(data),
            suffix(ty)
        );
        let all = || format!("{} splat (i1 true)", Type::BOOL.with_lanes(data.lanes));
        let mask = mask.map_or_else(all, |&mask| self.typed(mask));
        (name, [self.typed(pointer), format!("i32 {align}"), mask])
    }

    fn load(&mut self, ty: Type, args: &[Value], align: usize) -> String {
        if args.len() == 1 && self.f.ty(args[0]) == Type::PTR {
            return format!("load {ty}, {}, align {align}", self.typed(args[0]));
        }
        let (name, operands) = self.masked(["load", "gather"], ty, args[0], args.get(1), align);
        let operands = [&operands[..], &[format!("{ty} zeroinitializer")]].concat();
        self.call(&ty.to_string(), &name, &operands)
    }

    fn store(&mut self, args: &[Value], align: usize) -> String {
        let data = self.typed(args[1]);
        if args.len() == 2 && self.f.ty(args[0]) == Type::PTR {
            let kind = if self.is_blended(args) {
                "volatile"
            } else {
                ""
            };
            return format!(
                "store {kind} {data}, {}, align {align}",
                self.typed(args[0])
            );
        }
        let (name, operands) = self.masked(
            ["store", "scatter"],
            self.f.ty(args[1]),
            args[0],
            args.get(2),
            align,
        );
        self.call("void", &name, &[&[data], &operands[..]].concat())
    }

    /// Whether a store writes some lanes back as it found them. LLVM would make it a masked store,
    /// for which the next load of that memory has to wait.
    fn is_blended(&self, args: &[Value]) -> bool {
        let stored = &self.f[args[1]];
        let is_old = |&old: &Value| {
            matches!(self.f[old].op, Op::Load { .. }) && self.f[old].args == args[..1]
        };
        stored.op == Op::Select && stored.ty.is_vector() && stored.args.iter().any(is_old)
    }

    /// Tells LLVM that different arguments don't overlap, by giving each a type of its own.
    fn alias_tag(&mut self, pointer: Value) -> String {
        let Pointee::Only(memory) = self.points_to.of(pointer) else {
            return String::new();
        };
        let is_constant = self.signature.is_read_only(memory);
        let root = self.module.node(r#"!"memory""#.into());
        let ty = self.module.node(format!(r#"!"{memory:?}", {root}, i64 0"#));
        let tag = self
            .module
            .node(format!("{ty}, {ty}, i64 0, i64 {}", u8::from(is_constant)));
        format!(", !tbaa {tag}")
    }
}
