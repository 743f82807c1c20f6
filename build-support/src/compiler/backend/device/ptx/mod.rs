//! PTX, through LLVM.

mod shuffles;

use precast_abi::FloatMode;
use precast_abi::offload::{COMPACT_ALIGN, Input, LOCAL_ALIGN};

use super::Entry;
use super::inputs::Place;
use crate::compiler::backend::cpu::Backend;
use crate::compiler::backend::writer::{Dialect, Module, Writer, emit};
use crate::compiler::ir::{Arith, Cast, Exit, Leaf, Op, SubGroupOp, Type, Value};
use crate::compiler::llvm::{Context, FileType, Machine, Program};
use shuffles::Pattern;

const TRIPLE: &str = "nvptx64-nvidia-cuda";

/// The first with a memory model. Drivers compile its PTX for all later ones.
const OLDEST_PROCESSOR: &str = "sm_70";

/// Drivers have read this version since CUDA 11.0.
const PTX_VERSION: &str = "+ptx70";

/// The runtime refuses a larger group, of which the assembler would complain.
const MOST_THREADS: usize = 1024;

/// Neighbouring accesses become vectors only if their address space is known from the start.
const PASSES: &str = "function(infer-address-spaces),default<O2>";

/// LLVM must neither copy such a call nor merge two.
const TOGETHER: &str = " convergent noduplicate nomerge";

const ALL_LANES: &str = "i32 -1";

/// After a failure, LLVM's input is left in the backend's folder, under the name of the `file`.
pub fn module(entry: &Entry, backend: &Backend, file: &str) -> Result<Vec<u8>, String> {
    let text = llvm_text(entry);
    let compile = || {
        let context = Context::create();
        let machine = Machine::new(TRIPLE, OLDEST_PROCESSOR, PTX_VERSION)?;
        let mut program = Program::parse(&context, &text, &machine)?;
        program.run_passes(PASSES, &machine)?;
        program.into_code(&machine, FileType::Assembly)
    };
    let outcome = compile();
    if outcome.is_err() || backend.keeps_text {
        backend.save(&format!("{file}.ll"), text.as_bytes())?;
    }
    let mut code = outcome?;
    code.retain(|&byte| byte != 0);
    Ok(code)
}

fn llvm_text(entry: &Entry) -> String {
    let mut module = Module::default();
    let param = |(position, &input): (usize, &Input)| {
        if !input.is_global() {
            return format!("i64 %p{position}");
        }
        let (is_exclusive, is_read_only) = entry.promises(position);
        let promises = [(is_exclusive, " noalias"), (is_read_only, " readonly")];
        let promises: String = promises
            .iter()
            .filter_map(|&(holds, word)| holds.then_some(word))
            .collect();
        let align = match input {
            Input::Memory(param) if !entry.has_compact_arguments() => entry.signature.params[param]
                .layout
                .align
                .min(COMPACT_ALIGN),
            _ => COMPACT_ALIGN,
        };
        format!("ptr addrspace(1){promises} align {align} %p{position}")
    };
    let params: Vec<_> = entry
        .inputs
        .params()
        .iter()
        .enumerate()
        .map(param)
        .collect();
    let shape = entry
        .group()
        .filter(|group| group.iter().product::<usize>() <= MOST_THREADS)
        .map(|[x, y, z]| format!(r#""nvvm.reqntid"="{x},{y},{z}""#));
    let head = format!(
        "ptx_kernel void @{}({}) nounwind {}",
        entry.name,
        params.join(", "),
        shape.unwrap_or_default()
    );
    Writer::define(&mut module, &head, &entry.f, &entry.signature, None, entry);
    module.finish()
}

/// A special register.
fn register(w: &mut Writer, name: &str, dimension: usize) -> String {
    let call = w.call(
        "i32",
        &format!(
            "llvm.nvvm.read.ptx.sreg.{name}.{}",
            ["x", "y", "z"][dimension]
        ),
        &[],
    );
    w.temporary(&call)
}

/// One of the [`ESTIMATED`](crate::compiler::ir::ESTIMATED) functions.
fn estimate(w: &mut Writer, name: &str, typed: &str) -> String {
    use std::f32::consts::{LN_2, LOG2_E, LOG10_2};
    let (before, instruction, after) = match name {
        "expf" => (LOG2_E, "ex2", 1.0),
        "exp2f" => (1.0, "ex2", 1.0),
        "logf" => (1.0, "lg2", LN_2),
        "log2f" => (1.0, "lg2", 1.0),
        "log10f" => (1.0, "lg2", LOG10_2),
        "sinf" => (1.0, "sin", 1.0),
        "cosf" => (1.0, "cos", 1.0),
        _ => unreachable!("`{name}` is refused"),
    };
    let times = |typed: &str, factor: f32| {
        format!("fmul {typed}, bitcast (i32 {} to float)", factor.to_bits())
    };
    let argument = format!("float {}", w.temporary(&times(typed, before)));
    let result = w.temporary(&pure_assembly(
        &format!("{instruction}.approx.f32 $0, $1;"),
        "float",
        "=f,f",
        &argument,
    ));
    times(&format!("float {result}"), after)
}

fn pure_assembly(text: &str, result: &str, constraints: &str, typed: &str) -> String {
    format!(
        r#"call {result} asm "{text}", "{constraints}"({typed}) nounwind willreturn memory(none)"#
    )
}

fn together(w: &mut Writer, result: &str, name: &str, args: &[&str]) -> String {
    let args: Vec<_> = args.iter().map(|&arg| arg.into()).collect();
    w.call(result, &format!("llvm.nvvm.{name}"), &args) + TOGETHER
}

fn shuffle(w: &mut Writer, word: &str, lane: &str, pattern: Option<Pattern>) -> String {
    let (mode, lane, limits) = match pattern {
        Some(Pattern {
            mode,
            distance,
            limits,
        }) => (mode, &*format!("i32 {distance}"), limits),
        None => ("idx", lane, 31),
    };
    together(
        w,
        "i32",
        &format!("shfl.sync.{mode}.i32"),
        &[ALL_LANES, word, lane, &format!("i32 {limits}")],
    )
}

impl Dialect for Entry {
    const SYNC_SCOPE: &str = r#"syncscope("device")"#;

    fn leaf(&self, w: &mut Writer, leaf: Leaf, _: Type) -> String {
        let extended = |word: String| format!("zext i32 {word} to i64");
        let memory = match leaf {
            Leaf::LocalId(dimension) => return extended(register(w, "tid", dimension)),
            Leaf::GroupId(dimension) => return extended(register(w, "ctaid", dimension)),
            // A dispatch has fewer than 2^32 items along a dimension.
            Leaf::GlobalId(dimension) => {
                let [group, size, local] =
                    ["ctaid", "ntid", "tid"].map(|name| register(w, name, dimension));
                let start = w.temporary(&format!("mul nuw i32 {group}, {size}"));
                return extended(w.temporary(&format!("add nuw i32 {start}, {local}")));
            }
            Leaf::Given(input) => return format!("add i64 %p{}, 0", self.inputs.position(input)),
            Leaf::Address(memory) => memory,
            _ => unreachable!("lowering replaces {leaf:?}"),
        };
        let shared = match self.places.of(memory) {
            Place::Private(bytes) => return format!("alloca [{bytes} x i8], align {LOCAL_ALIGN}"),
            Place::Param(position) if self.inputs.all[position].is_global() => {
                return format!("addrspacecast ptr addrspace(1) %p{position} to ptr");
            }
            // The parameter is an offset into the memory that the launch asks for.
            Place::Param(position) => {
                let all = format!(
                    "@dynamic = external addrspace(3) global [0 x i8], align {LOCAL_ALIGN}"
                );
                w.module.declarations.insert(all);
                w.temporary(&format!(
                    "getelementptr i8, ptr addrspace(3) @dynamic, i64 %p{position}"
                ))
            }
            Place::Local(bytes) => {
                let name = format!("@local{}", w.module.definitions.len());
                emit!(
                    w.module.definitions,
                    "{name} = internal addrspace(3) global [{bytes} x i8] undef, align {LOCAL_ALIGN}"
                );
                name
            }
        };
        format!("addrspacecast ptr addrspace(3) {shared} to ptr")
    }

    fn instruction(&self, w: &mut Writer, value: Value, typed: &[String]) -> Option<String> {
        let (inst, ty) = (&self.f[value], self.f.ty(value));
        let is_estimated = ty == Type::F32 && self.float == FloatMode::Fast;
        let is_logic = |bits: Value| {
            matches!(
                self.f[bits].op,
                Op::Arith(Arith::And | Arith::Or | Arith::Xor)
            )
        };
        Some(match inst.op {
            Op::Call(ref name) => estimate(w, name, &typed[0]),
            Op::Arith(Arith::FDiv) if is_estimated => w.call("float", "llvm.nvvm.div.full", typed),
            Op::Arith(Arith::Sqrt) if is_estimated => {
                w.call("float", "llvm.nvvm.sqrt.approx.f", typed)
            }
            // LLVM would turn a change of the sign bit back into a float's negation.
            Op::Cast(Cast::Bits) if ty.is_float() && is_logic(inst.args[0]) => {
                let constraints = if ty == Type::F32 { "=f,r" } else { "=d,l" };
                pure_assembly(
                    &format!("mov.b{} $0, $1;", ty.bits()),
                    &ty.to_string(),
                    constraints,
                    &typed[0],
                )
            }
            // Unlike LLVM's intrinsic, this lasts until registers are allocated.
            Op::SideEffect => r#"call void asm sideeffect "", ""() nounwind nomerge"#.into(),
            Op::Headcount => {
                let text = "{ .reg .pred yes; setp.eq.u32 yes, 0, 0; barrier.red.popc.aligned.u32 $0, 0, yes; }";
                format!(r#"call i32 asm sideeffect "{text}", "=r,~{{memory}}"(){TOGETHER}"#)
            }
            Op::Arith(Arith::InverseSqrt) => w.call("float", "llvm.nvvm.rsqrt.approx.f", typed),
            Op::Barrier { .. } => together(w, "void", "barrier.cta.sync.aligned.all", &["i32 0"]),
            Op::SubGroup {
                op: SubGroupOp::Barrier,
                ..
            } => together(w, "void", "bar.warp.sync", &[ALL_LANES]),
            Op::SubGroup {
                op: SubGroupOp::Ballot,
                ..
            } => {
                let votes = together(w, "i32", "vote.ballot.sync", &[ALL_LANES, &typed[0]]);
                format!("zext i32 {} to i64", w.temporary(&votes))
            }
            Op::SubGroup { .. } if self.f.ty(value) == Type::I32 => {
                shuffle(w, &typed[0], &typed[1], Pattern::of(&self.f, inst.args[1]))
            }
            Op::SubGroup { .. } => {
                let [low, high] = [0, 32].map(|shift| {
                    let half = w.temporary(&format!("lshr {}, {shift}", typed[0]));
                    let half = format!("i32 {}", w.temporary(&format!("trunc i64 {half} to i32")));
                    let moved = shuffle(w, &half, &typed[1], Pattern::of(&self.f, inst.args[1]));
                    let moved = format!("zext i32 {} to i64", w.temporary(&moved));
                    let placed = format!("shl i64 {}, {shift}", w.temporary(&moved));
                    w.temporary(&placed)
                });
                format!("or i64 {low}, {high}")
            }
            _ => return None,
        })
    }

    fn end(&self, _: &mut Writer, _: &Exit) -> String {
        "ret void".into()
    }
}
