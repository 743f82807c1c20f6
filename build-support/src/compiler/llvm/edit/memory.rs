//! Adding variables, and instructions that work on memory.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::{LLVMAttributeFunctionIndex, LLVMIntPredicate};

use super::{Editor, UNNAMED, attribute_kind, checked};
use crate::compiler::llvm::{Node, Opcode, TyKind};

impl Node<'_> {
    fn is_pointer(self) -> bool {
        self.ty().kind() == TyKind::Ptr
    }

    /// Makes a load, a store or a block operation promise no more alignment than this.
    pub fn limit_align(self, limit: usize) {
        if !self.is_call() {
            let align = self.align().min(limit) as u32;
            return checked!(limit.is_power_of_two() => LLVMSetAlignment(self.0, align));
        }
        for index in (0..2).filter(|&index| self.arg_align(index) > limit) {
            checked!(limit.is_power_of_two() => {
                let context = LLVMGetTypeContext(self.ty().raw());
                let align = LLVMCreateEnumAttribute(context, attribute_kind("align"), limit as u64);
                LLVMAddCallSiteAttribute(self.0, index + 1, align);
            });
        }
    }

    /// Says that a function does nothing but write its result through its first parameter.
    pub fn declare_constructor(self) {
        const READS_AND_WRITES_ARGUMENTS: u64 = 0b11;
        self.declare_pure();
        let inputs = self.params().enumerate().skip(1);
        for (index, _) in inputs.filter(|(_, param)| param.is_pointer()) {
            self.add_param_attribute(index, ("readonly", 0));
        }
        checked!(self.is_function() => {
            let (context, kind) = (LLVMGetTypeContext(self.ty().raw()), attribute_kind("memory"));
            let memory = LLVMCreateEnumAttribute(context, kind, READS_AND_WRITES_ARGUMENTS);
            LLVMAddAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, memory);
        });
    }

    /// Sets the last argument of a `memcpy` or `memmove`.
    pub fn set_volatile_copy(self, is_volatile: bool) {
        let ty = self.operand(3).ty();
        let flag =
            checked!(ty.kind() == TyKind::Int(1) => LLVMConstInt(ty.raw(), is_volatile.into(), 0));
        self.set_operand(3, self.related(flag));
    }
}

impl<'m> Editor<'m> {
    /// An instruction with the same operation and operands.
    pub fn copy_of(&self, inst: Node<'m>) -> Node<'m> {
        inst.related(checked!(inst.is_instruction() => {
            let copy = LLVMInstructionClone(inst.0);
            LLVMInsertIntoBuilder(self.builder.as_mut_ptr(), copy);
            copy
        }))
    }

    pub fn variable(&self, bytes: usize, align: usize) -> Node<'m> {
        self.anchor.related(checked!(align.is_power_of_two() => {
            let byte = LLVMInt8TypeInContext(LLVMGetTypeContext(self.anchor.ty().raw()));
            let ty = LLVMArrayType2(byte, bytes as u64);
            let variable = LLVMBuildAlloca(self.builder.as_mut_ptr(), ty, UNNAMED);
            LLVMSetAlignment(variable, align as u32);
            variable
        }))
    }

    /// Stores at a number of bytes from the start of a variable.
    pub fn store(&self, variable: Node<'m>, offset: usize, value: Node<'m>) {
        let (builder, mut index) = (self.builder.as_mut_ptr(), self.usize(offset).0);
        let store = checked!(variable.is(Opcode::LLVMAlloca) => {
            let byte = LLVMInt8TypeInContext(LLVMGetTypeContext(variable.ty().raw()));
            let place = LLVMBuildGEP2(builder, byte, variable.0, &mut index, 1, UNNAMED);
            LLVMBuildStore(builder, value.0, place)
        });
        let align = 1 << (variable.align() | offset).trailing_zeros();
        variable.related(store).limit_align(align);
    }

    /// Replaces the instruction, a plain load or store of an integer, by one for each piece of so many bytes.
    pub fn access_in_pieces(self, bytes: usize) {
        let (builder, access) = (self.builder.as_mut_ptr(), self.anchor);
        let stores = access.is(Opcode::LLVMStore);
        let (whole, pointer) = (
            if stores { access.operand(0) } else { access },
            access.operand(stores.into()),
        );
        let TyKind::Int(bits) = whole.ty().kind() else {
            unreachable!("it moves an integer")
        };
        checked!((stores || access.is(Opcode::LLVMLoad)) && access.align().is_multiple_of(bytes) => {
            let (wide, context) = (whole.ty().raw(), LLVMGetTypeContext(whole.ty().raw()));
            let [byte, ty] = [1, bytes].map(|bytes| LLVMIntTypeInContext(context, 8 * bytes as u32));
            let mut loaded = LLVMConstNull(wide);
            for offset in (0..bits as usize / 8).step_by(bytes) {
                let shift = LLVMConstInt(wide, 8 * offset as u64, 0);
                let place = LLVMBuildGEP2(builder, byte, pointer.0, &mut self.usize(offset).0, 1, UNNAMED);
                let binary = |opcode, x, y| LLVMBuildBinOp(builder, opcode, x, y, UNNAMED);
                let resize = |value, ty| LLVMBuildIntCast2(builder, value, ty, 0, UNNAMED);
                let own = if stores {
                    LLVMBuildStore(builder, resize(binary(Opcode::LLVMLShr, whole.0, shift), ty), place)
                } else {
                    let own = LLVMBuildLoad2(builder, ty, place, UNNAMED);
                    loaded = binary(Opcode::LLVMOr, loaded, binary(Opcode::LLVMShl, resize(own, wide), shift));
                    own
                };
                LLVMSetAlignment(own, bytes as u32);
                LLVMSetVolatile(own, LLVMGetVolatile(access.0));
            }
            if !stores {
                LLVMReplaceAllUsesWith(access.0, loaded);
            }
            LLVMInstructionEraseFromParent(access.0)
        });
    }

    /// Copies so many words, each without its highest bit.
    pub fn copy_without_signs(&self, to: Node<'m>, from: Node<'m>, words: usize) {
        let (builder, mask) = (self.builder.as_mut_ptr(), self.usize(usize::MAX >> 1));
        for index in 0..words {
            let (ty, mut index) = (mask.ty().raw(), self.usize(index).0);
            checked!(to.is_pointer() && from.is_pointer() => {
                let mut place = |of: Node| LLVMBuildGEP2(builder, ty, of.0, &mut index, 1, UNNAMED);
                let word = LLVMBuildLoad2(builder, ty, place(from), UNNAMED);
                LLVMBuildStore(builder, LLVMBuildAnd(builder, word, mask.0, UNNAMED), place(to))
            });
        }
    }

    pub fn copy_bytes(&self, to: Node<'m>, from: Node<'m>, bytes: usize, align: usize) {
        let (builder, bytes, align) = (self.builder.as_mut_ptr(), self.usize(bytes), align as u32);
        checked!(to.is_pointer() && from.is_pointer() && align.is_power_of_two() => {
            LLVMBuildMemCpy(builder, to.0, align, from.0, align, bytes.0)
        });
    }

    pub fn zero_bytes(&self, variable: Node<'m>, bytes: usize) {
        let (builder, bytes) = (self.builder.as_mut_ptr(), self.usize(bytes));
        checked!(variable.is(Opcode::LLVMAlloca) => {
            let byte = LLVMInt8TypeInContext(LLVMGetTypeContext(variable.ty().raw()));
            let align = variable.align() as u32;
            LLVMBuildMemSet(builder, variable.0, LLVMConstNull(byte), bytes.0, align)
        });
    }

    /// Whether `pointer` leads to one of so many bytes from `start`.
    pub fn lies_within(&self, pointer: Node<'m>, start: Node<'m>, bytes: usize) -> Node<'m> {
        let (builder, bytes) = (self.builder.as_mut_ptr(), self.usize(bytes));
        pointer.related(checked!(pointer.is_pointer() && start.is_pointer() => {
            let address = |of: Node| LLVMBuildPtrToInt(builder, of.0, bytes.ty().raw(), UNNAMED);
            let offset = LLVMBuildSub(builder, address(pointer), address(start), UNNAMED);
            LLVMBuildICmp(builder, LLVMIntPredicate::LLVMIntULT, offset, bytes.0, UNNAMED)
        }))
    }

    pub fn select(&self, condition: Node<'m>, then: Node<'m>, other: Node<'m>) -> Node<'m> {
        let fits = condition.ty().kind() == TyKind::Int(1) && then.ty() == other.ty();
        condition.related(checked!(fits => {
            LLVMBuildSelect(self.builder.as_mut_ptr(), condition.0, then.0, other.0, UNNAMED)
        }))
    }
}
