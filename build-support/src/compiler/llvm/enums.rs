//! Reads LLVM's enums as integers. Any release may add values, and a Rust enum that held one of
//! those would be undefined behaviour. Each function gives `None` for one that we don't know.

use std::ffi::c_uint;

use inkwell::llvm_sys::prelude::{LLVMTypeRef, LLVMValueRef};
use inkwell::llvm_sys::{
    LLVMAtomicRMWBinOp, LLVMIntPredicate, LLVMOpcode, LLVMRealPredicate, LLVMTypeKind,
};

unsafe extern "C" {
    pub fn LLVMGetAtomicRMWBinOp(inst: LLVMValueRef) -> c_uint;
    pub fn LLVMGetCmpXchgSuccessOrdering(inst: LLVMValueRef) -> c_uint;
    pub fn LLVMGetConstOpcode(expression: LLVMValueRef) -> c_uint;
    pub fn LLVMGetFCmpPredicate(inst: LLVMValueRef) -> c_uint;
    pub fn LLVMGetICmpPredicate(inst: LLVMValueRef) -> c_uint;
    pub fn LLVMGetInstructionOpcode(inst: LLVMValueRef) -> c_uint;
    pub fn LLVMGetLinkage(symbol: LLVMValueRef) -> c_uint;
    pub fn LLVMGetOrdering(inst: LLVMValueRef) -> c_uint;
    pub fn LLVMGetTypeKind(ty: LLVMTypeRef) -> c_uint;
}

/// LLVM 23 has these in place of `LLVMBr`.
const UNCONDITIONAL_BRANCH: c_uint = 70;
const CONDITIONAL_BRANCH: c_uint = 71;

/// The kind of `b8`, `b64` and the like, which LLVM 23 has for raw memory.
pub const BYTE_TYPE_KIND: c_uint = 21;

macro_rules! known {
    ($function:ident -> $enum:ident { $($variant:ident $(| $other:ident)*)* }) => {
        #[allow(non_upper_case_globals, reason = "each constant has its variant's name")]
        pub fn $function(raw: c_uint) -> Option<$enum> {
            $(const $variant: c_uint = $enum::$variant as c_uint;)*
            match raw {
                $($variant $(| $other)* => Some($enum::$variant),)*
                _ => None,
            }
        }
    };
}

known! {
    opcode -> LLVMOpcode {
        LLVMRet LLVMBr | UNCONDITIONAL_BRANCH | CONDITIONAL_BRANCH LLVMUnreachable
        LLVMAdd LLVMSub LLVMMul LLVMUDiv LLVMSDiv LLVMURem LLVMSRem
        LLVMShl LLVMLShr LLVMAShr LLVMAnd LLVMOr LLVMXor
        LLVMFAdd LLVMFSub LLVMFMul LLVMFDiv LLVMFRem LLVMFNeg
        LLVMTrunc LLVMZExt LLVMSExt LLVMFPToUI LLVMFPToSI LLVMUIToFP LLVMSIToFP LLVMFPTrunc
        LLVMFPExt LLVMPtrToInt LLVMPtrToAddr LLVMIntToPtr LLVMBitCast
        LLVMAlloca LLVMLoad LLVMStore LLVMGetElementPtr LLVMFence LLVMAtomicCmpXchg LLVMAtomicRMW
        LLVMICmp LLVMFCmp LLVMPHI LLVMCall LLVMSelect LLVMFreeze
        LLVMExtractElement LLVMInsertElement LLVMShuffleVector LLVMExtractValue LLVMInsertValue
    }
}

known! {
    type_kind -> LLVMTypeKind {
        LLVMVoidTypeKind LLVMIntegerTypeKind LLVMFloatTypeKind LLVMDoubleTypeKind
        LLVMPointerTypeKind LLVMStructTypeKind LLVMArrayTypeKind LLVMVectorTypeKind
    }
}

known! {
    int_predicate -> LLVMIntPredicate {
        LLVMIntEQ LLVMIntNE LLVMIntUGT LLVMIntUGE LLVMIntULT LLVMIntULE
        LLVMIntSGT LLVMIntSGE LLVMIntSLT LLVMIntSLE
    }
}

known! {
    float_predicate -> LLVMRealPredicate {
        LLVMRealOEQ LLVMRealOGT LLVMRealOGE LLVMRealOLT LLVMRealOLE LLVMRealONE LLVMRealORD
        LLVMRealUEQ LLVMRealUGT LLVMRealUGE LLVMRealULT LLVMRealULE LLVMRealUNE LLVMRealUNO
    }
}

known! {
    atomic_operation -> LLVMAtomicRMWBinOp {
        LLVMAtomicRMWBinOpXchg LLVMAtomicRMWBinOpAdd LLVMAtomicRMWBinOpSub
        LLVMAtomicRMWBinOpAnd LLVMAtomicRMWBinOpOr LLVMAtomicRMWBinOpXor
        LLVMAtomicRMWBinOpMax LLVMAtomicRMWBinOpMin LLVMAtomicRMWBinOpUMax LLVMAtomicRMWBinOpUMin
        LLVMAtomicRMWBinOpFAdd LLVMAtomicRMWBinOpFSub LLVMAtomicRMWBinOpFMax LLVMAtomicRMWBinOpFMin
    }
}
