//! A compute shader for Vulkan 1.3.

mod control;
mod guards;
mod memory;

use precast_abi::offload::{DIMENSIONS, Input, vulkan as layout};
use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel,
    GlslStd450Op as Builtin, MemoryModel, MemorySemantics, Op as Spirv, Scope, StorageClass, Word,
};

use super::module::{Id, Module, Section};
use super::{Entry, Environment, Writer};
use crate::compiler::ir::{Access, Arith, Cast, Leaf, Op, Predicate, Type, Value};
use crate::compiler::opt;
use memory::Vulkan;

const MINOR_VERSION: Word = 6;

/// The runtime takes out those that a device lacks, as it does with maximal reconvergence.
const FLOAT_MODES: [(Capability, ExecutionMode); 3] = [
    (Capability::DenormPreserve, ExecutionMode::DenormPreserve),
    (
        Capability::SignedZeroInfNanPreserve,
        ExecutionMode::SignedZeroInfNanPreserve,
    ),
    (Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE),
];

pub fn module(entry: &Entry) -> Vec<u8> {
    let f = &opt::close_loops(&entry.f);
    let mut w = Writer::new::<Vulkan>(entry, f);
    for capability in [
        Capability::Shader,
        Capability::PhysicalStorageBufferAddresses,
        Capability::VulkanMemoryModel,
    ] {
        w.module.require(capability);
    }
    let model = [
        AddressingModel::PhysicalStorageBuffer64 as Word,
        MemoryModel::Vulkan as Word,
    ];
    w.module.push(Section::Preamble, Spirv::MemoryModel, &model);

    let (function, start) = (w.begin_function(&[]), w.module.new_id());
    w.module.push(Section::Head, Spirv::Label, &[start]);
    let (pushed, words) = read_words(&mut w);
    let mut environment = Vulkan::declare_memories(&mut w, &words);
    w.read_ids::<Vulkan>();
    if let Some(width) = entry.sub_group {
        w.module.require(Capability::GroupNonUniform);
        let operands = [w.lane(), w.word((width as Word).wrapping_neg())];
        w.first_lane = Some(w.temporary(Spirv::BitwiseAnd, Type::I32, &operands));
        w.module.extend("SPV_KHR_maximal_reconvergence");
        w.module
            .set_mode(function, ExecutionMode::MaximallyReconvergesKHR, &[]);
    }
    control::write_body(&mut w, &mut environment);
    let globals = Vec::from_iter(environment.local_variables().chain(pushed));
    w.end_function(function, ExecutionModel::GLCompute, &globals);

    let mut module = w.module;
    match entry.group() {
        Some(group) => module.set_mode(function, ExecutionMode::LocalSize, &group),
        None => {
            let mut operands = vec![function, ExecutionMode::LocalSizeId as Word];
            operands
                .extend((0..DIMENSIONS).map(|dimension| specialised(&mut module, dimension, 1)));
            module.push(Section::Modes, Spirv::ExecutionModeId, &operands);
        }
    }
    for ty in [Type::F32, Type::F64]
        .into_iter()
        .filter(|&ty| f.values().any(|value| f.ty(value) == ty))
    {
        for (capability, mode) in FLOAT_MODES {
            module.require(capability);
            module.set_mode(function, mode, &[ty.bits() as usize]);
        }
    }
    module.finish(MINOR_VERSION)
}

/// A number that the runtime gives when it makes a pipeline.
fn specialised(module: &mut Module, number: usize, default: usize) -> Id {
    let ty = module.ty(Type::I32);
    let constant = module.define(
        Section::Declarations,
        Spirv::SpecConstant,
        ty,
        &[default as Word],
    );
    module.decorate(constant, Decoration::SpecId, &[number as Word]);
    constant
}

/// Loads the inputs that are not local. Returns them after the variable of the push constants.
fn read_words(w: &mut Writer) -> (Option<Id>, Vec<(Input, Id)>) {
    const WORD: usize = size_of::<u64>();
    let inputs = Vec::from_iter(
        w.entry
            .inputs
            .params()
            .iter()
            .filter(|input| !input.is_local()),
    );
    let (count, word) = (
        inputs.len().min(layout::PUSHED_WORDS),
        w.module.ty(Type::I64),
    );
    if count == 0 {
        return (None, Vec::new());
    }
    let block = memory::block(&mut w.module, &vec![word; count], WORD);
    let variable = w.module.variable(StorageClass::PushConstant, block);
    let pointer = w.module.pointer(StorageClass::PushConstant, word);
    let load = |index: usize| {
        let operands = [variable, w.word(index as Word)];
        let member = w
            .module
            .define(Section::Code, Spirv::AccessChain, pointer, &operands);
        w.temporary(Spirv::Load, Type::I64, &[member])
    };
    let mut words = Vec::from_iter((0..count).map(load));
    if let [rest] = words.split_off(layout::pushed(inputs.len()))[..] {
        for index in 0..inputs.len() - words.len() {
            let offset = w.module.constant(Type::I64, (index * WORD) as u128);
            let pointer = memory::global_pointer(w, rest, Some(offset), word);
            let operands = [pointer, spirv::MemoryAccess::ALIGNED.bits(), WORD as Word];
            words.push(w.temporary(Spirv::Load, Type::I64, &operands));
        }
    }
    let words = Vec::from_iter(inputs.into_iter().copied().zip(words));
    for (value, leaf) in w.f.leaves() {
        let own = words.iter().find(|&&(input, _)| leaf == Leaf::Given(input));
        w.values[value] = own.map(|&(_, word)| word);
    }
    (Some(variable), words)
}

impl Environment for Vulkan {
    const ID: Type = Type::I32;
    const LIBRARY: &str = "GLSL.std.450";
    const DEVICE: Scope = Scope::QueueFamily;

    fn library_function(op: Arith) -> Word {
        (match op {
            Arith::Fma | Arith::MulAdd => Builtin::Fma,
            Arith::Sqrt => Builtin::Sqrt,
            Arith::InverseSqrt => Builtin::InverseSqrt,
            Arith::FAbs => Builtin::FAbs,
            Arith::Floor => Builtin::Floor,
            Arith::Ceil => Builtin::Ceil,
            Arith::FTrunc => Builtin::Trunc,
            Arith::RoundEven => Builtin::RoundEven,
            Arith::FMin => Builtin::NMin,
            Arith::FMax => Builtin::NMax,
            _ => unreachable!("{op:?} is expanded"),
        }) as Word
    }

    fn special(&mut self, w: &mut Writer, value: Value) -> bool {
        let (inst, ty) = (&w.f[value], w.f.ty(value));
        let args = Vec::from_iter(inst.args.iter().map(|&arg| w.id(arg)));
        // Each gives -1 for zero.
        let find = |w: &mut Writer, bit: Builtin| {
            w.temporary(Spirv::ExtInst, ty, &[w.library, bit as Word, args[0]])
        };
        match inst.op {
            Op::Arith(Arith::CountOnes) => w.define(value, Spirv::BitCount, &args),
            Op::Arith(Arith::LeadingZeros) => {
                let operands = [w.word(31), find(w, Builtin::FindUMsb)];
                w.define(value, Spirv::ISub, &operands);
            }
            Op::Arith(Arith::TrailingZeros) => {
                let operands = [w.word(32), find(w, Builtin::FindILsb)];
                w.call(value, Builtin::UMin as Word, &operands);
            }
            // Vulkan leaves the remainder of negative numbers undefined.
            Op::Arith(Arith::SRem) => {
                let quotient = w.temporary(Spirv::SDiv, ty, &args);
                let multiple = w.temporary(Spirv::IMul, ty, &[quotient, args[1]]);
                w.define(value, Spirv::ISub, &[args[0], multiple]);
            }
            Op::Compare(test @ (Predicate::Ordered | Predicate::Unordered)) => {
                let are_nan = [args[0], args[1]].map(|x| w.temporary(Spirv::IsNan, ty, &[x]));
                let operands = [
                    w.temporary(Spirv::LogicalOr, ty, &are_nan),
                    w.module.constant(ty, (test == Predicate::Unordered).into()),
                ];
                w.define(value, Spirv::LogicalEqual, &operands);
            }
            // The float mode has had its way. Mesa would also take two conversions to cancel.
            Op::Arith(_)
            | Op::Cast(Cast::UnsignedToFloat | Cast::SignedToFloat | Cast::FloatTrunc)
                if ty.is_float() =>
            {
                let id = w.id(value);
                w.module.decorate(id, Decoration::NoContraction, &[]);
                return false;
            }
            _ => return false,
        }
        true
    }

    fn pointer(&mut self, w: &mut Writer, access: Access) -> (Id, StorageClass, Type) {
        self.address(w, access)
    }

    fn manner(&self, w: &Writer, access: Access) -> Vec<Word> {
        self.memory_operands(w, access)
    }

    fn ordering(&self, _: Scope) -> MemorySemantics {
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE
            | MemorySemantics::MAKE_AVAILABLE
            | MemorySemantics::MAKE_VISIBLE
            | MemorySemantics::WORKGROUP_MEMORY;
        semantics.set(MemorySemantics::UNIFORM_MEMORY, self.orders_global_memory());
        semantics
    }
}
