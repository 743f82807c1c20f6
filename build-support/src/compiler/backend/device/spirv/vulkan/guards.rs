//! Keeps lavapipe from loading on a way that no item takes.
//!
//! It runs a short arm of a branch under a mask without testing that, and an address that all items
//! share ignores the mask. An arm that holds another branch is never short. So one follows each
//! load, under a condition that is never true, which only lavapipe is kept from knowing.

use precast_abi::offload::{DIMENSIONS, vulkan as layout};
use spirv::{BuiltIn, MemoryAccess, Op as Spirv, Word};

use super::{Id, Vulkan, Writer, memory, specialised};
use crate::compiler::ir::{Block, Function, Type};

/// The condition.
#[derive(Clone, Copy)]
pub struct Never(Id);

impl Never {
    pub fn new(w: &mut Writer) -> Self {
        let word = w.module.ty(Type::I32);
        let counts = (w.module).compound(Spirv::TypeVector, &[word, DIMENSIONS as Word]);
        let counts = w.built_in(BuiltIn::NumWorkgroups, counts);
        let operands = [
            w.temporary(Spirv::CompositeExtract, Type::I32, &[counts, 0]),
            specialised(&mut w.module, layout::GUARDS_CONSTANT, 0),
        ];
        Self(w.temporary(Spirv::ULessThan, Type::BOOL, &operands))
    }

    /// After the block's code.
    pub fn guard(self, w: &mut Writer, environment: &Vulkan, block: Block) {
        let f = w.f;
        let mut accesses = f[block].body.iter().filter_map(|&value| f.access(value));
        if block == Function::ENTRY
            || !accesses.any(|access| !access.writes() && environment.may_stray(f, access))
        {
            return;
        }
        let [arm, merge] = [(); 2].map(|()| w.module.new_id());
        w.push(Spirv::SelectionMerge, &[merge, 0]);
        w.push(Spirv::BranchConditional, &[self.0, arm, merge]);
        w.push(Spirv::Label, &[arm]);
        let (nowhere, word) = (w.module.constant(Type::I64, 0), w.module.ty(Type::I32));
        let pointer = memory::global_pointer(w, nowhere, None, word);
        let operands = [pointer, w.word(0), MemoryAccess::ALIGNED.bits(), 4];
        w.push(Spirv::Store, &operands);
        w.push(Spirv::Branch, &[merge]);
        w.push(Spirv::Label, &[merge]);
    }
}
