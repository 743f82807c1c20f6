//! Keeps lavapipe from loading on a way that no item takes.
//!
//! It runs a short arm of a branch, and the rest of a loop's round, under a mask without testing that,
//! and an address that all items share ignores the mask. It does test before an arm that holds
//! another branch. So each load gets such an arm, under conditions that only lavapipe is kept from knowing.

use precast_abi::offload::{DIMENSIONS, vulkan as layout};
use spirv::{BuiltIn, MemoryAccess, Op as Spirv, Word};

use super::{Id, Vulkan, Writer, memory, specialised};
use crate::compiler::ir::{Type, Value};

/// Two conditions that are never true. Neither tells anything of the other.
#[derive(Clone, Copy)]
pub struct Never([Id; 2]);

impl Never {
    pub fn new(w: &mut Writer) -> Self {
        let word = w.module.ty(Type::I32);
        let counts = (w.module).compound(Spirv::TypeVector, &[word, DIMENSIONS as Word]);
        let counts = w.built_in(BuiltIn::NumWorkgroups, counts);
        let least = specialised(&mut w.module, layout::GUARDS_CONSTANT, 0);
        Self([0, 1].map(|dimension| {
            let count = w.temporary(Spirv::CompositeExtract, Type::I32, &[counts, dimension]);
            w.temporary(Spirv::ULessThan, Type::BOOL, &[count, least])
        }))
    }

    /// Writes an instruction that not all items need reach.
    pub fn guard(self, w: &mut Writer, environment: &mut Vulkan, value: Value) {
        let (f, ty) = (w.f, w.f.ty(value));
        let access = f.access(value);
        if !access.is_some_and(|access| !access.writes() && environment.may_stray(f, access)) {
            return w.instruction(environment, value);
        }
        let [start, arm, inner, end, merge] = [(); 5].map(|()| w.module.new_id());
        w.push(Spirv::Branch, &[start]);
        w.push(Spirv::Label, &[start]);
        w.push(Spirv::SelectionMerge, &[merge, 0]);
        w.push(Spirv::BranchConditional, &[self.0[0], merge, arm]);
        w.push(Spirv::Label, &[arm]);
        w.instruction(environment, value);
        w.push(Spirv::SelectionMerge, &[end, 0]);
        w.push(Spirv::BranchConditional, &[self.0[1], inner, end]);
        w.push(Spirv::Label, &[inner]);
        let (nowhere, word) = (w.module.constant(Type::I64, 0), w.module.ty(Type::I32));
        let pointer = memory::global_pointer(w, nowhere, None, word);
        let operands = [pointer, w.word(0), MemoryAccess::ALIGNED.bits(), 4];
        w.push(Spirv::Store, &operands);
        for next in [end, merge] {
            w.push(Spirv::Branch, &[next]);
            w.push(Spirv::Label, &[next]);
        }
        let operands = [w.id(value), end, w.module.constant(ty, 0), start];
        w.values[value] = Some(w.temporary(Spirv::Phi, ty, &operands));
    }
}
