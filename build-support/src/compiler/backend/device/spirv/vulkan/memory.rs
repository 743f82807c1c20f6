//! Global memory goes by address. Local and private memory are arrays of the [units](crate::compiler::backend::device::split_accesses) that are accessed.

use std::collections::HashMap;

use precast_abi::offload::{Input, LOCAL_ALIGN, vulkan as layout};
use spirv::{Capability, Decoration, MemoryAccess, Op as Spirv, StorageClass, Word};

use super::{Id, Module, Section, Writer, specialised};
use crate::compiler::analysis::Cfg;
use crate::compiler::backend::device::inputs::Place;
use crate::compiler::backend::device::pointers;
use crate::compiler::ir::{Access, Arith, Cast, Function, Memory, Op, Type, Value};

const GLOBAL: StorageClass = StorageClass::PhysicalStorageBuffer;

struct Start {
    class: StorageClass,
    /// An address, or an array's variable.
    id: Id,
    /// An array's.
    element: Type,
    /// Whether barriers and fences have to order its accesses.
    is_shared: bool,
}

pub struct Vulkan {
    starts: Vec<(Memory, Start)>,
    /// For each type, a block with one member that nothing writes.
    read_only_blocks: HashMap<Type, Id>,
}

/// A struct whose members lie so many bytes apart.
pub fn block(module: &mut Module, members: &[Id], stride: usize) -> Id {
    let id = module.new_id();
    module.push(
        Section::Declarations,
        Spirv::TypeStruct,
        &[&[id], members].concat(),
    );
    module.decorate(id, Decoration::Block, &[]);
    for index in 0..members.len() {
        let operands = [
            id,
            index as Word,
            Decoration::Offset as Word,
            (index * stride) as Word,
        ];
        module.push(Section::Annotations, Spirv::MemberDecorate, &operands);
    }
    id
}

pub fn global_pointer(w: &mut Writer, start: Id, offset: Option<Id>, pointee: Id) -> Id {
    let address = offset.map_or(start, |offset| {
        w.temporary(Spirv::IAdd, Type::I64, &[start, offset])
    });
    let ty = w.module.pointer(GLOBAL, pointee);
    w.module
        .define(Section::Code, Spirv::ConvertUToPtr, ty, &[address])
}

impl Vulkan {
    pub fn declare_memories(w: &mut Writer, words: &[(Input, Id)]) -> Self {
        let (f, entry, cfg) = (w.f, w.entry, Cfg::new(w.f));
        let mut accesses: HashMap<Memory, Vec<Access>> = HashMap::new();
        for access in f.accesses() {
            accesses
                .entry(pointers::split(f, access.pointer).0)
                .or_default()
                .push(access);
        }
        let (has_fences, waits) = (f.has(|op| *op == Op::Fence), f.has(Op::waits));
        let start = |&(memory, place): &(Memory, Place)| {
            let own = accesses.get(&memory)?;
            let has_one_type = own.iter().all(|access| access.ty == own[0].ty);
            let element = if has_one_type {
                own[0].ty
            } else {
                own[0].ty.as_int()
            };
            let units =
                |w: &mut Writer, bytes: usize| w.word(bytes.div_ceil(element.bytes()) as Word);
            let (class, length) = match place {
                Place::Private(bytes) => (StorageClass::Function, units(w, bytes)),
                Place::Local(bytes) => (StorageClass::Workgroup, units(w, bytes)),
                Place::Param(position) => {
                    let inputs = entry.inputs.params();
                    if let Some(&(_, id)) =
                        words.iter().find(|(input, _)| *input == inputs[position])
                    {
                        let repeats = own.len() > 1 || cfg.loop_at(own[0].value).is_some();
                        let is_shared = entry.signature.is_contended(memory)
                            && (has_fences || waits && repeats);
                        return Some((
                            memory,
                            Start {
                                class: GLOBAL,
                                id,
                                element,
                                is_shared,
                            },
                        ));
                    }
                    let earlier = inputs[..position]
                        .iter()
                        .filter(|input| input.is_local())
                        .count();
                    let bytes = specialised(
                        &mut w.module,
                        layout::FIRST_LOCAL_CONSTANT + earlier,
                        LOCAL_ALIGN,
                    );
                    let (operands, ty) = (
                        [Spirv::UDiv as Word, bytes, w.word(element.bytes() as Word)],
                        w.module.ty(Type::I32),
                    );
                    (
                        StorageClass::Workgroup,
                        w.module.define(
                            Section::Declarations,
                            Spirv::SpecConstantOp,
                            ty,
                            &operands,
                        ),
                    )
                }
            };
            let operands = [w.module.ty(element), length];
            let array = w.module.compound(Spirv::TypeArray, &operands);
            let (id, is_shared) = (
                w.module.variable(class, array),
                class == StorageClass::Workgroup,
            );
            Some((
                memory,
                Start {
                    class,
                    id,
                    element,
                    is_shared,
                },
            ))
        };
        Self {
            starts: entry.places.0.iter().filter_map(start).collect(),
            read_only_blocks: HashMap::new(),
        }
    }

    pub fn local_variables(&self) -> impl Iterator<Item = Id> {
        let starts = self.starts.iter().map(|(_, start)| start);
        starts
            .filter(|start| start.class == StorageClass::Workgroup)
            .map(|start| start.id)
    }

    pub fn orders_global_memory(&self) -> bool {
        self.starts
            .iter()
            .any(|(_, start)| start.class == GLOBAL && start.is_shared)
    }

    fn start_of(&self, memory: Memory) -> &Start {
        let found = self.starts.iter().find(|(own, _)| *own == memory);
        &found.expect("all that an entry uses has a place").1
    }

    /// Whether the address may be a wild one on a way that is not taken.
    pub fn may_stray(&self, f: &Function, access: Access) -> bool {
        let (memory, offset) = pointers::split(f, access.pointer);
        self.start_of(memory).class == GLOBAL || offset.is_some_and(|own| f.constant(own).is_none())
    }

    pub fn address(&mut self, w: &mut Writer, access: Access) -> (Id, StorageClass, Type) {
        let (memory, offset) = pointers::split(w.f, access.pointer);
        let &Start {
            class, id, element, ..
        } = self.start_of(memory);
        let held = if class == GLOBAL { access.ty } else { element };
        let pointee = w.module.ty(held);
        let member = |w: &mut Writer, whole: Id, index: Id| {
            let ty = w.module.pointer(class, pointee);
            w.module
                .define(Section::Code, Spirv::AccessChain, ty, &[whole, index])
        };
        if class != GLOBAL {
            let index = index(w, offset, held.bytes());
            return (member(w, id, index), class, held);
        }
        match held.bits() {
            8 => w.module.require(Capability::StorageBuffer8BitAccess),
            16 => w.module.require(Capability::StorageBuffer16BitAccess),
            _ => {}
        }
        let offset = offset.map(|offset| w.id(offset));
        if access.is_atomic() || !w.entry.signature.is_read_only(memory) {
            return (global_pointer(w, id, offset, pointee), class, held);
        }
        // That lets a driver move the load past stores, and use a faster cache.
        let block = *self.read_only_blocks.entry(held).or_insert_with(|| {
            let block = block(&mut w.module, &[pointee], 0);
            for promise in [Decoration::NonWritable, Decoration::Restrict] {
                w.module.push(
                    Section::Annotations,
                    Spirv::MemberDecorate,
                    &[block, 0, promise as Word],
                );
            }
            block
        });
        let (whole, first) = (global_pointer(w, id, offset, block), w.word(0));
        (member(w, whole, first), class, held)
    }

    pub fn memory_operands(&self, w: &Writer, access: Access) -> Vec<Word> {
        let start = self.start_of(pointers::split(w.f, access.pointer).0);
        let mut manner = MemoryAccess::NONE;
        manner.set(MemoryAccess::VOLATILE, w.frozen[access.value]);
        manner.set(MemoryAccess::ALIGNED, start.class == GLOBAL);
        manner.set(MemoryAccess::NON_PRIVATE_POINTER, start.is_shared);
        let align = (start.class == GLOBAL).then_some(access.ty.bytes() as Word);
        [manner.bits()].into_iter().chain(align).collect()
    }
}

/// An offset in units of so many bytes, as 32 bits.
fn index(w: &mut Writer, offset: Option<Value>, unit: usize) -> Id {
    let f = w.f;
    let Some(offset) = offset else {
        return w.word(0);
    };
    if let Some(bytes) = f.constant(offset) {
        return w.word((bytes as usize / unit) as Word);
    }
    let (number, shift) = match f.as_binary(offset, Arith::Mul) {
        Some([index, by]) if f.constant(by) == Some(unit as u128) => (index, 0),
        _ => (offset, unit.ilog2()),
    };
    let word = match (&f[number].op, &f[number].args[..]) {
        (Op::Cast(Cast::SExt | Cast::ZExt), &[word]) if f.ty(word) == Type::I32 => w.id(word),
        _ => {
            let wide = w.id(number);
            w.temporary(Spirv::UConvert, Type::I32, &[wide])
        }
    };
    if shift == 0 {
        return word;
    }
    let shift = w.word(shift);
    w.temporary(Spirv::ShiftRightLogical, Type::I32, &[word, shift])
}
