//! The functions of LLVM's C API that the compiler calls, itself or through inkwell.
//!
//! inkwell declares them and links nothing. They are defined here, each as a jump through a slot
//! that [`bind`] fills from the loaded library.

use std::arch::naked_asm;
use std::ffi::{c_uint, c_void};
use std::sync::atomic::{AtomicPtr, Ordering};

use libloading::Library;

struct Function {
    name: &'static str,
    /// Whether the compiler calls it in a major release.
    is_needed: fn(c_uint) -> bool,
    slot: &'static AtomicPtr<c_void>,
}

/// Makes the functions lead into `library`, or returns the names of those that it lacks.
pub fn bind(library: &'static Library, release: c_uint) -> Result<(), Vec<&'static str>> {
    let mut missing = Vec::new();
    for function in FUNCTIONS.iter().filter(|f| (f.is_needed)(release)) {
        // SAFETY: the symbol is read as a bare address, and the library is never unloaded.
        match unsafe { library.get::<*mut c_void>(function.name.as_bytes()) } {
            Ok(address) => function.slot.store(*address, Ordering::Release),
            Err(_) => missing.push(function.name),
        }
    }
    missing.is_empty().then_some(()).ok_or(missing)
}

#[cfg(target_arch = "x86_64")]
macro_rules! jump_through_slot {
    () => {
        "jmp qword ptr [rip + {slot}]"
    };
}

#[cfg(all(target_arch = "aarch64", target_vendor = "apple"))]
macro_rules! jump_through_slot {
    () => {
        "adrp x16, {slot}@PAGE\n ldr x16, [x16, {slot}@PAGEOFF]\n br x16"
    };
}

#[cfg(all(target_arch = "aarch64", not(target_vendor = "apple")))]
macro_rules! jump_through_slot {
    () => {
        "adrp x16, {slot}\n ldr x16, [x16, :lo12:{slot}]\n br x16"
    };
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("Precast's compiler runs on x86-64 and AArch64 only");

extern "C" fn unbound() -> ! {
    panic!("LLVM is called before it is loaded");
}

/// A name may be followed by the major releases in which it is called.
macro_rules! forward {
    ($($name:ident $(($releases:pat))?)*) => {
        #[allow(non_upper_case_globals, reason = "each has its function's name")]
        mod slots {
            use super::*;
            $(pub static $name: AtomicPtr<c_void> = AtomicPtr::new(unbound as *mut c_void);)*
        }

        $(
            /// # Safety
            /// As for LLVM's function of this name.
            /// # Safety
            /// As for LLVM's function of this name.
            // SAFETY: no other LLVM is linked. A jump leaves the arguments and the result alone, so
            // the caller and the library agree on the signature without us.
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name() {
                naked_asm!(jump_through_slot!(), slot = sym slots::$name)
            }
        )*

        static FUNCTIONS: &[Function] = &[$(Function {
            name: stringify!($name),
            is_needed: |_release| true $(&& matches!(_release, $releases))?,
            slot: &slots::$name,
        }),*];
    };
}

forward! {
    LLVMParseIRInContext(..22) LLVMParseIRInContext2(22..)
    LLVMABISizeOfType LLVMAddAttributeAtIndex LLVMAddCallSiteAttribute LLVMAddFunction
    LLVMAddIncoming LLVMArrayType2 LLVMBuildAlloca LLVMBuildAnd LLVMBuildBinOp LLVMBuildBitCast
    LLVMBuildCall2 LLVMBuildGEP2 LLVMBuildICmp LLVMBuildInsertElement LLVMBuildIntCast2
    LLVMBuildLoad2 LLVMBuildMemCpy LLVMBuildMemSet LLVMBuildPhi LLVMBuildPtrToInt LLVMBuildSExt
    LLVMBuildSelect LLVMBuildShuffleVector LLVMBuildStore LLVMBuildSub LLVMCanValueUseFastMathFlags
    LLVMCloneModule LLVMConstBitCast LLVMConstInt LLVMConstIntGetZExtValue LLVMConstNull
    LLVMConstReal LLVMContextCreate LLVMContextDispose LLVMCopyStringRepOfTargetData
    LLVMCountIncoming LLVMCountStructElementTypes LLVMCreateBuilderInContext LLVMCreateEnumAttribute
    LLVMCreateMemoryBufferWithMemoryRangeCopy LLVMCreateMessage LLVMCreatePassBuilderOptions
    LLVMCreateTargetDataLayout LLVMCreateTargetMachine LLVMDIFileGetDirectory LLVMDIFileGetFilename
    LLVMDILocationGetColumn LLVMDILocationGetInlinedAt LLVMDILocationGetLine LLVMDILocationGetScope
    LLVMDIScopeGetFile LLVMDisposeBuilder LLVMDisposeMemoryBuffer LLVMDisposeMessage
    LLVMDisposeModule LLVMDisposePassBuilderOptions LLVMDisposeTargetData LLVMDisposeTargetMachine
    LLVMFloatTypeInContext LLVMFunctionType LLVMGetAggregateElement LLVMGetAlignment
    LLVMGetAllocatedType LLVMGetArrayLength2 LLVMGetAsString LLVMGetAtomicRMWBinOp
    LLVMGetBasicBlockParent LLVMGetBasicBlockTerminator LLVMGetBitcodeModuleInContext2
    LLVMGetBufferSize LLVMGetBufferStart LLVMGetCallSiteEnumAttribute LLVMGetCalledValue
    LLVMGetCmpXchgSuccessOrdering LLVMGetCondition LLVMGetConstOpcode LLVMGetDataLayoutStr
    LLVMGetElementType LLVMGetEnumAttributeAtIndex LLVMGetEnumAttributeKindForName
    LLVMGetEnumAttributeValue LLVMGetErrorMessage LLVMGetFCmpPredicate LLVMGetFastMathFlags
    LLVMGetFirstBasicBlock LLVMGetFirstFunction LLVMGetFirstGlobal LLVMGetFirstInstruction
    LLVMGetFirstParam LLVMGetFirstUse LLVMGetGEPSourceElementType LLVMGetICmpPredicate
    LLVMGetIncomingBlock LLVMGetIncomingValue LLVMGetIndices LLVMGetInitializer
    LLVMGetInlineAsmAsmString LLVMGetInstructionOpcode LLVMGetInstructionParent LLVMGetIntTypeWidth
    LLVMGetIsDisjoint LLVMGetLinkage LLVMGetMDKindIDInContext LLVMGetMDNodeNumOperands
    LLVMGetMDNodeOperands LLVMGetMDString LLVMGetMaskValue LLVMGetModuleDataLayout
    LLVMGetNamedFunctionWithLength LLVMGetNextBasicBlock LLVMGetNextFunction LLVMGetNextGlobal
    LLVMGetNextInstruction LLVMGetNextParam LLVMGetNextUse LLVMGetNumArgOperands LLVMGetNumIndices
    LLVMGetNumMaskElements LLVMGetNumOperands LLVMGetNumSuccessors LLVMGetOperand LLVMGetOrdering
    LLVMGetPreviousInstruction LLVMGetSuccessor LLVMGetTarget LLVMGetTargetFromTriple
    LLVMGetStringAttributeAtIndex
    LLVMGetTargetMachineTriple LLVMGetTypeContext LLVMGetTypeKind LLVMGetUser LLVMGetValueName2
    LLVMGetVectorSize LLVMGetVersion LLVMGetVolatile LLVMGlobalGetValueType
    LLVMInitializeAArch64AsmParser LLVMInitializeAArch64AsmPrinter LLVMInitializeAArch64Target
    LLVMInitializeAArch64TargetInfo LLVMInitializeAArch64TargetMC LLVMInitializeNVPTXAsmPrinter
    LLVMInitializeNVPTXTarget LLVMInitializeNVPTXTargetInfo LLVMInitializeNVPTXTargetMC
    LLVMInitializeX86AsmParser LLVMInitializeX86AsmPrinter LLVMInitializeX86Target
    LLVMInitializeX86TargetInfo LLVMInitializeX86TargetMC LLVMInsertIntoBuilder LLVMInstructionClone
    LLVMInstructionEraseFromParent LLVMInstructionGetDebugLoc LLVMInt64TypeInContext
    LLVMInt8TypeInContext LLVMIntTypeInContext LLVMIsAArgument LLVMIsACallInst LLVMIsAConstant
    LLVMIsAConstantDataArray LLVMIsAConstantExpr LLVMIsAConstantFP LLVMIsAConstantInt
    LLVMIsAFunction LLVMIsAGlobalValue LLVMIsAGlobalVariable LLVMIsAInlineAsm LLVMIsAInstruction
    LLVMIsAUndefValue LLVMIsAUser LLVMIsDeclaration LLVMIsGlobalConstant LLVMIsInBounds LLVMIsNull
    LLVMLinkModules2 LLVMMDNodeInContext2 LLVMMDStringInContext2 LLVMMetadataAsValue
    LLVMMetadataReplaceAllUsesWith LLVMModuleCreateWithNameInContext LLVMOffsetOfElement
    LLVMParseCommandLineOptions LLVMPassBuilderOptionsSetLoopVectorization
    LLVMPassBuilderOptionsSetSLPVectorization LLVMPositionBuilderBefore LLVMPrintModuleToString
    LLVMPrintTypeToString LLVMPrintValueToString LLVMRemoveCallSiteEnumAttribute
    LLVMRemoveEnumAttributeAtIndex LLVMReplaceAllUsesWith LLVMRunPasses LLVMSetAlignment
    LLVMSetLinkage LLVMSetMetadata LLVMSetOperand LLVMSetVolatile LLVMStructGetTypeAtIndex
    LLVMTargetMachineEmitToMemoryBuffer LLVMTemporaryMDNode LLVMTypeOf LLVMValueAsMetadata
    LLVMVectorType LLVMVerifyModule
}
