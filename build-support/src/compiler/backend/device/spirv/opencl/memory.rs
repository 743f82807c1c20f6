//! Variables and addresses.

use precast_abi::offload::LOCAL_ALIGN;
use spirv::{Decoration, FunctionParameterAttribute, StorageClass, Word};

use super::{Builtin, Id, OpenCl, Section, Writer};
use crate::compiler::backend::device::inputs::Place;
use crate::compiler::backend::device::pointers;
use crate::compiler::ir::{Access, Arith, Cast, Function, Memory, Type, Value};

/// A pointer, at first to the start of a memory.
#[derive(Clone, Copy)]
pub struct Start {
    pub pointer: Id,
    pub class: StorageClass,
    pointee: Id,
}

impl Start {
    fn cast(self, w: &mut Writer, pointee: Id) -> Self {
        if self.pointee == pointee {
            return self;
        }
        let ty = w.module.pointer(self.class, pointee);
        let pointer = w
            .module
            .define(Section::Code, spirv::Op::Bitcast, ty, &[self.pointer]);
        Self {
            pointer,
            pointee,
            ..self
        }
    }
}

/// The type of the first of a memory's narrowest accesses. Drivers lay out and vectorise arrays
/// by the type that they are declared with.
fn element_of(f: &Function, memory: Memory) -> Type {
    let is_there = |access: &Access| pointers::split(f, access.pointer).0 == memory;
    let types = f.accesses().filter(is_there).map(|access| access.ty);
    types.min_by_key(|ty| ty.bytes()).unwrap_or(Type::int(8))
}

/// The class and the pointee of a parameter that is a pointer. A driver aligns local memory for
/// its pointee.
fn param_target(w: &Writer, position: usize) -> Option<(StorageClass, Type)> {
    let memory = w.entry.places.at(position)?;
    Some(match w.entry.inputs.all[position].is_local() {
        true => (StorageClass::Workgroup, Type::I64),
        false => (StorageClass::CrossWorkgroup, element_of(w.f, memory)),
    })
}

pub fn param_type(w: &mut Writer, position: usize) -> Id {
    let target = param_target(w, position);
    let ty = w
        .module
        .ty(target.map_or(Type::I64, |(_, pointee)| pointee));
    target.map_or(ty, |(class, _)| w.module.pointer(class, ty))
}

fn param(w: &mut Writer, position: usize, pointer: Id) -> Start {
    let (class, pointee) = param_target(w, position).expect("a memory is a pointer");
    let (is_exclusive, is_read_only) = w.entry.promises(position);
    let promises = [
        (is_exclusive, FunctionParameterAttribute::NoAlias),
        (is_read_only, FunctionParameterAttribute::NoWrite),
    ];
    for (_, promise) in promises.into_iter().filter(|&(holds, _)| holds) {
        w.module
            .decorate(pointer, Decoration::FuncParamAttr, &[promise as Word]);
    }
    let pointee = w.module.ty(pointee);
    Start {
        pointer,
        class,
        pointee,
    }
}

fn array(w: &mut Writer, class: StorageClass, element: Type, bytes: usize) -> Start {
    let module = &mut w.module;
    let length = module.constant(Type::I64, bytes.div_ceil(element.bytes()) as u128);
    let element = module.ty(element);
    let pointee = module.compound(spirv::Op::TypeArray, &[element, length]);
    let pointer = module.variable(class, pointee);
    module.decorate(pointer, Decoration::Alignment, &[LOCAL_ALIGN as Word]);
    Start {
        pointer,
        class,
        pointee,
    }
}

impl OpenCl {
    pub fn declare_memories(w: &mut Writer, params: &[Id]) -> Self {
        let places = &w.entry.places.0;
        let start = |&(memory, place): &(Memory, Place)| {
            let start = match place {
                Place::Param(position) => param(w, position, params[position]),
                Place::Local(bytes) => {
                    array(w, StorageClass::Workgroup, element_of(w.f, memory), bytes)
                }
                // Intel's CPU runtime interleaves the items' arrays of any other type, and then
                // gets some addresses wrong.
                Place::Private(bytes) => array(w, StorageClass::Function, Type::int(8), bytes),
            };
            (memory, start)
        };
        let starts = places.iter().map(start).collect();
        Self { starts, half: None }
    }

    /// A pointer to a `ty`. It counts in elements where it can, or drivers would not see the stride.
    pub fn address(&self, w: &mut Writer, address: Value, ty: Type) -> Start {
        let (memory, offset) = pointers::split(w.f, address);
        let (start, pointee) = (self.starts[&memory], w.module.ty(ty));
        let Some(offset) = offset else {
            return start.cast(w, pointee);
        };
        let scaled = w.f.as_binary(offset, Arith::Mul);
        let scaled = scaled.and_then(|[index, unit]| Some((index, w.f.constant(unit)? as usize)));
        let size = ty.bytes() as i128;
        let (index, unit) = match (scaled, w.f.signed_constant(offset)) {
            (Some((index, unit @ (2 | 4 | 8))), _) => (w.id(index), unit),
            (_, Some(bytes)) if bytes % size == 0 => (
                w.module.constant(Type::I64, (bytes / size) as u64 as u128),
                ty.bytes(),
            ),
            _ => (w.id(offset), 1),
        };
        let element = if unit == ty.bytes() {
            ty
        } else {
            Type::int(8 * unit as u32)
        };
        let element = w.module.ty(element);
        let start = start.cast(w, element);
        let ty = w.module.pointer(start.class, element);
        let pointer = w.module.define(
            Section::Code,
            spirv::Op::PtrAccessChain,
            ty,
            &[start.pointer, index],
        );
        Start { pointer, ..start }.cast(w, pointee)
    }

    /// OpenCL converts `f16` only on its way from or to memory.
    pub fn convert_half(&mut self, w: &mut Writer, value: Value, cast: Cast) {
        w.module.require(spirv::Capability::Float16Buffer);
        let (operand, bits) = (w.id(w.f[value].args[0]), Type::int(16));
        let variable = *self
            .half
            .get_or_insert_with(|| array(w, StorageClass::Function, bits, 2));
        let pointees = [
            w.module.ty(bits),
            w.module.compound(spirv::Op::TypeFloat, &[16]),
        ];
        let [as_bits, as_half] = pointees.map(|pointee| variable.cast(w, pointee).pointer);
        let first = w.module.constant(Type::I64, 0);
        if cast == Cast::HalfToFloat {
            w.push(spirv::Op::Store, &[as_bits, operand]);
            w.call(value, Builtin::vload_half as Word, &[first, as_half]);
        } else {
            let store = [
                w.library,
                Builtin::vstore_half as Word,
                operand,
                first,
                as_half,
            ];
            w.temporary(spirv::Op::ExtInst, Type::VOID, &store);
            w.define(value, spirv::Op::Load, &[as_bits]);
        }
    }
}
