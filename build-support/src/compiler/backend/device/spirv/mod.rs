//! SPIR-V, for which the toolchain's LLVM has no target. Here is what its two environments share.

mod instructions;
mod module;
pub mod opencl;
pub mod vulkan;

use std::collections::BTreeMap;

use precast_abi::offload::DIMENSIONS;
use spirv::{BuiltIn, Decoration, StorageClass, Word};

use super::Entry;
use crate::compiler::ir::{Access, Arith, Function, Leaf, Map, Op, Type, Value};
use module::{Id, Module, Section};

/// What OpenCL and Vulkan spell differently.
trait Environment {
    /// The type of the driver's ids.
    const ID: Type;

    /// The name of its extended instructions.
    const LIBRARY: &str;

    /// The extended instruction for an operation that the core lacks.
    fn library_function(op: Arith) -> Word;

    /// Writes an instruction that only this environment has or lacks. Returns whether it is one.
    fn special(&mut self, w: &mut Writer, value: Value) -> bool;

    /// A pointer to the `ty` that is accessed, and its class.
    fn pointer(&mut self, w: &mut Writer, access: Access) -> (Id, StorageClass, Type);

    /// The memory operands of a load or store.
    fn manner(&self, w: &Writer, access: Access) -> Vec<Word>;

    /// The scope of all groups.
    const DEVICE: spirv::Scope;

    /// The semantics of a barrier or fence.
    fn ordering(&self, scope: spirv::Scope) -> spirv::MemorySemantics;
}

struct Writer<'a> {
    entry: &'a Entry,
    f: &'a Function,
    module: Module,
    /// The import of the extended instructions.
    library: Id,
    values: Map<Value, Option<Id>>,
    /// The operands of [`Op::Freeze`]. SPIR-V has no way to freeze a value, but a volatile load happens only once.
    frozen: Map<Value, bool>,
    /// Each one's variable, and its value.
    built_ins: BTreeMap<BuiltIn, (Id, Id)>,
    /// The first lane of the item's sub-group, where the device's may be wider.
    first_lane: Option<Id>,
}

impl<'a> Writer<'a> {
    fn new<E: Environment>(entry: &'a Entry, f: &'a Function) -> Self {
        let mut module = Module::default();
        let library = module.new_id();
        let import = [vec![library], module::text(E::LIBRARY)].concat();
        module.push(Section::Preamble, spirv::Op::ExtInstImport, &import);
        let mut frozen = Map::default();
        f.all(|op| *op == Op::Freeze)
            .for_each(|value| frozen[f[value].args[0]] = true);
        Self {
            entry,
            f,
            module,
            library,
            values: Map::default(),
            frozen,
            built_ins: BTreeMap::new(),
            first_lane: None,
        }
    }

    /// Starts the entry's function. Returns its id.
    fn begin_function(&mut self, params: &[Id]) -> Id {
        let (id, void) = (self.module.new_id(), self.module.ty(Type::VOID));
        let signature = self
            .module
            .compound(spirv::Op::TypeFunction, &[&[void], params].concat());
        self.module.push(
            Section::Head,
            spirv::Op::Function,
            &[void, id, 0, signature],
        );
        id
    }

    /// `globals` are the variables that it uses, beside the built-in ones.
    fn end_function(&mut self, id: Id, model: spirv::ExecutionModel, globals: &[Id]) {
        self.push(spirv::Op::FunctionEnd, &[]);
        let mut operands = [vec![model as Word, id], module::text(&self.entry.name)].concat();
        operands.extend(
            self.built_ins
                .values()
                .map(|(variable, _)| variable)
                .chain(globals),
        );
        self.module
            .push(Section::Preamble, spirv::Op::EntryPoint, &operands);
    }

    fn read_ids<E: Environment>(&mut self) {
        for (value, leaf) in self.f.leaves() {
            let (kind, dimension) = match leaf {
                Leaf::LocalId(dimension) => (BuiltIn::LocalInvocationId, dimension),
                Leaf::GroupId(dimension) => (BuiltIn::WorkgroupId, dimension),
                Leaf::GlobalId(dimension) => (BuiltIn::GlobalInvocationId, dimension),
                Leaf::Lane => {
                    let lane = self.lane();
                    self.define(value, spirv::Op::UConvert, &[lane]);
                    continue;
                }
                Leaf::Given(_) | Leaf::Address(_) => continue,
                _ => unreachable!("lowering replaces {leaf:?}"),
            };
            let id = self.module.ty(E::ID);
            let ty = self
                .module
                .compound(spirv::Op::TypeVector, &[id, DIMENSIONS as Word]);
            let ids = self.built_in(kind, ty);
            let id = self.temporary(
                spirv::Op::CompositeExtract,
                E::ID,
                &[ids, dimension as Word],
            );
            self.values[value] = Some(match E::ID {
                Type::I64 => id,
                _ => self.temporary(spirv::Op::UConvert, Type::I64, &[id]),
            });
        }
    }

    /// Within the device's sub-group.
    fn lane(&mut self) -> Id {
        let ty = self.module.ty(Type::I32);
        self.built_in(BuiltIn::SubgroupLocalInvocationId, ty)
    }

    fn built_in(&mut self, kind: BuiltIn, ty: Id) -> Id {
        let module = &mut self.module;
        let read = || {
            let variable = module.variable(StorageClass::Input, ty);
            module.decorate(variable, Decoration::BuiltIn, &[kind as Word]);
            (
                variable,
                module.define(Section::Code, spirv::Op::Load, ty, &[variable]),
            )
        };
        self.built_ins.entry(kind).or_insert_with(read).1
    }

    /// It may be asked for before the value is defined.
    fn id(&mut self, value: Value) -> Id {
        match self.f[value].op {
            Op::Const(bits) => self.module.constant(self.f.ty(value), bits),
            Op::Freeze => self.id(self.f[value].args[0]),
            _ => *self.values[value].get_or_insert_with(|| self.module.new_id()),
        }
    }

    fn push(&mut self, op: spirv::Op, operands: &[Word]) {
        self.module.push(Section::Code, op, operands);
    }

    /// The instruction that computes `value`, or does what it stands for.
    fn define(&mut self, value: Value, op: spirv::Op, operands: &[Word]) {
        let result = match self.f.ty(value) {
            Type::VOID => Vec::new(),
            ty => vec![self.module.ty(ty), self.id(value)],
        };
        self.push(op, &[&result, operands].concat());
    }

    /// An instruction that has no value of ours.
    fn temporary(&mut self, op: spirv::Op, ty: Type, operands: &[Word]) -> Id {
        let ty = self.module.ty(ty);
        self.module.define(Section::Code, op, ty, operands)
    }

    fn word(&mut self, number: Word) -> Id {
        self.module.constant(Type::I32, number.into())
    }
}
