//! A kernel for OpenCL.

mod memory;

use std::collections::HashMap;

use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MemoryAccess,
    MemoryModel, MemorySemantics, OpenclStd100Op as Builtin, Scope, SourceLanguage, StorageClass,
    Word,
};

use super::module::{Id, Section};
use super::{Entry, Environment, Writer};
use crate::compiler::analysis::Cfg;
use crate::compiler::ir::{
    Access, Arith, Block, Cast, Exit, Function, Leaf, Map, Memory, Op, Type, Value,
};
use memory::Start;

/// The first with operations on sub-groups.
const SUB_GROUP_VERSION: Word = 3;

/// Drivers choose the forms of their built-in functions by this.
const OPENCL_C_VERSION: Word = 200_000;

#[derive(Default)]
struct OpenCl {
    starts: HashMap<Memory, Start>,
    /// A private variable through which `f16` is converted.
    half: Option<Start>,
}

pub fn module(entry: &Entry) -> Vec<u8> {
    let mut w = Writer::new::<OpenCl>(entry, &entry.f);
    w.module.require(Capability::Addresses);
    w.module.require(Capability::Kernel);
    let model = [
        AddressingModel::Physical64 as Word,
        MemoryModel::OpenCL as Word,
    ];
    w.module
        .push(Section::Preamble, spirv::Op::MemoryModel, &model);
    let function = function(&mut w);
    let mut module = w.module;
    for (variable, _) in w.built_ins.into_values() {
        module.decorate(variable, Decoration::Constant, &[]);
    }
    module.set_mode(function, ExecutionMode::ContractionOff, &[]);
    if let Some(group) = entry.group() {
        module.set_mode(function, ExecutionMode::LocalSize, &group);
    }
    if let Some(width) = entry.sub_group {
        module.set_mode(function, ExecutionMode::SubgroupSize, &[width]);
        module.require(Capability::SubgroupDispatch);
    }
    let source = [SourceLanguage::OpenCL_C as Word, OPENCL_C_VERSION];
    module.push(Section::Modes, spirv::Op::Source, &source);
    module.finish(entry.sub_group.map_or(0, |_| SUB_GROUP_VERSION))
}

fn function(w: &mut Writer) -> Id {
    let (f, inputs, cfg) = (w.f, &w.entry.inputs, Cfg::new(w.f));
    let types =
        Vec::from_iter((0..inputs.params().len()).map(|position| memory::param_type(w, position)));
    let id = w.begin_function(&types);
    let param = |ty| {
        w.module
            .define(Section::Head, spirv::Op::FunctionParameter, ty, &[])
    };
    let params = Vec::from_iter(types.into_iter().map(param));
    for (value, leaf) in f.leaves() {
        if let Leaf::Given(input) = leaf {
            w.values[value] = Some(params[inputs.position(input)]);
        }
    }
    let mut labels = Map::default();
    cfg.blocks()
        .for_each(|block| labels[block] = w.module.new_id());
    let mut environment = OpenCl::declare_memories(w, &params);
    w.read_ids::<OpenCl>();
    for block in cfg.blocks() {
        let section = if block == Function::ENTRY {
            Section::Head
        } else {
            Section::Code
        };
        w.module.push(section, spirv::Op::Label, &[labels[block]]);
        for (index, &param) in f[block].params.iter().enumerate() {
            let sources = cfg.predecessors(block).iter();
            let pairs = Vec::from_iter(
                sources.flat_map(|from| [w.id(from.edge(f).args[index]), labels[from.block]]),
            );
            w.define(param, spirv::Op::Phi, &pairs);
        }
        f[block]
            .body
            .iter()
            .for_each(|&value| w.instruction(&mut environment, value));
        exit(w, &f[block].exit, &labels);
    }
    w.end_function(id, ExecutionModel::Kernel, &[]);
    id
}

fn exit(w: &mut Writer, exit: &Exit, labels: &Map<Block, Id>) {
    let mut operands = Vec::from_iter(exit.operands().iter().map(|&condition| w.id(condition)));
    operands.extend(exit.edges().iter().map(|edge| labels[edge.target]));
    let are_rare = exit.edges().iter().map(|edge| w.f[edge.target].is_rare);
    // Without this, Intel's CPU runtime runs a rare block for every vector, under an empty mask. It ignores weights.
    if let [first, second] = are_rare.collect::<Vec<_>>()[..]
        && first != second
    {
        w.module.require(Capability::ExpectAssumeKHR);
        w.module.extend("SPV_KHR_expect_assume");
        let usual = w.module.constant(Type::BOOL, second.into());
        operands[0] = w.temporary(spirv::Op::ExpectKHR, Type::BOOL, &[operands[0], usual]);
    }
    let op = match exit {
        Exit::Jump(_) => spirv::Op::Branch,
        Exit::Branch(..) => spirv::Op::BranchConditional,
        _ => spirv::Op::Return,
    };
    w.push(op, &operands);
}

impl Environment for OpenCl {
    const ID: Type = Type::I64;
    const LIBRARY: &str = "OpenCL.std";
    const DEVICE: Scope = Scope::Device;

    fn library_function(op: Arith) -> Word {
        (match op {
            Arith::CountOnes => Builtin::popcount,
            Arith::LeadingZeros => Builtin::clz,
            Arith::TrailingZeros => Builtin::ctz,
            Arith::Fma => Builtin::fma,
            Arith::Sqrt => Builtin::sqrt,
            Arith::InverseSqrt => Builtin::rsqrt,
            Arith::FAbs => Builtin::fabs,
            Arith::Floor => Builtin::floor,
            Arith::Ceil => Builtin::ceil,
            Arith::FTrunc => Builtin::trunc,
            Arith::RoundEven => Builtin::rint,
            Arith::FMin => Builtin::fmin,
            Arith::FMax => Builtin::fmax,
            _ => unreachable!("{op:?} is expanded"),
        }) as Word
    }

    fn special(&mut self, w: &mut Writer, value: Value) -> bool {
        let Op::Cast(cast @ (Cast::HalfToFloat | Cast::FloatToHalf)) = w.f[value].op else {
            return false;
        };
        self.convert_half(w, value, cast);
        true
    }

    fn pointer(&mut self, w: &mut Writer, access: Access) -> (Id, StorageClass, Type) {
        let Start { pointer, class, .. } = self.address(w, access.pointer, access.ty);
        (pointer, class, access.ty)
    }

    fn manner(&self, w: &Writer, access: Access) -> Vec<Word> {
        let mut manner = MemoryAccess::ALIGNED;
        manner.set(MemoryAccess::VOLATILE, w.frozen[access.value]);
        vec![manner.bits(), access.align.min(access.ty.bytes()) as Word]
    }

    fn ordering(&self, scope: Scope) -> MemorySemantics {
        let order = match scope {
            Scope::Device => MemorySemantics::SEQUENTIALLY_CONSISTENT,
            _ => MemorySemantics::ACQUIRE_RELEASE,
        };
        order | MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY
    }
}
