//! The functions of LLVM's C API that inkwell refers to and the compiler never calls.
//!
//! A linker that keeps dead code, as under `-Clink-dead-code`, needs them to be defined. After an
//! upgrade of inkwell, its errors name those to add.

fn called(name: &str) -> ! {
    panic!("{name} is called, so it must move from `uncalled.rs` to `functions.rs`");
}

macro_rules! define {
    ($($name:ident)*) => {$(
        // SAFETY: no other LLVM is linked, and this reads no argument and never returns.
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> ! {
            called(stringify!($name))
        }
    )*};
}

define! {
    LLVMABIAlignmentOfType LLVMAddAnalysisPasses LLVMAddCase LLVMAddClause LLVMAddDestination
    LLVMAddGlobal LLVMAddGlobalInAddressSpace LLVMAddGlobalMapping LLVMAddModule LLVMAddModuleFlag
    LLVMAddNamedMetadataOperand LLVMAlignOf LLVMAppendBasicBlockInContext
    LLVMAppendExistingBasicBlock LLVMArrayType LLVMBFloatTypeInContext LLVMBasicBlockAsValue
    LLVMBinaryCopyMemoryBuffer LLVMBinaryGetType LLVMBlockAddress LLVMBuildAShr LLVMBuildAdd
    LLVMBuildAddrSpaceCast LLVMBuildAggregateRet LLVMBuildArrayAlloca LLVMBuildArrayMalloc
    LLVMBuildAtomicCmpXchg LLVMBuildAtomicRMW LLVMBuildBr LLVMBuildCallWithOperandBundles
    LLVMBuildCast LLVMBuildCondBr LLVMBuildExactSDiv LLVMBuildExtractElement LLVMBuildExtractValue
    LLVMBuildFAdd LLVMBuildFCmp LLVMBuildFDiv LLVMBuildFMul LLVMBuildFNeg LLVMBuildFPCast
    LLVMBuildFPExt LLVMBuildFPToSI LLVMBuildFPToUI LLVMBuildFPTrunc LLVMBuildFRem LLVMBuildFSub
    LLVMBuildFence LLVMBuildFree LLVMBuildGlobalString LLVMBuildGlobalStringPtr
    LLVMBuildInBoundsGEP2 LLVMBuildIndirectBr LLVMBuildInsertValue
    LLVMBuildIntCast LLVMBuildIntToPtr LLVMBuildInvoke2 LLVMBuildIsNotNull LLVMBuildIsNull
    LLVMBuildLShr LLVMBuildLandingPad LLVMBuildMalloc LLVMBuildMemMove LLVMBuildMul LLVMBuildNSWAdd
    LLVMBuildNSWMul LLVMBuildNSWNeg LLVMBuildNSWSub LLVMBuildNUWAdd LLVMBuildNUWMul LLVMBuildNUWNeg
    LLVMBuildNUWSub LLVMBuildNeg LLVMBuildNot LLVMBuildOr LLVMBuildPointerCast LLVMBuildPtrDiff2
    LLVMBuildResume LLVMBuildRet LLVMBuildRetVoid LLVMBuildSDiv LLVMBuildSExtOrBitCast
    LLVMBuildSIToFP LLVMBuildSRem LLVMBuildShl LLVMBuildStructGEP2
    LLVMBuildSwitch LLVMBuildTrunc LLVMBuildTruncOrBitCast LLVMBuildUDiv LLVMBuildUIToFP
    LLVMBuildURem LLVMBuildUnreachable LLVMBuildVAArg LLVMBuildXor LLVMBuildZExt
    LLVMBuildZExtOrBitCast LLVMByteOrder LLVMCallFrameAlignmentOfType LLVMClearInsertionPosition
    LLVMConstAdd LLVMConstAddrSpaceCast LLVMConstAllOnes LLVMConstArray LLVMConstArray2
    LLVMConstExtractElement LLVMConstGEP2 LLVMConstInBoundsGEP2 LLVMConstInsertElement
    LLVMConstIntGetSExtValue LLVMConstIntOfArbitraryPrecision LLVMConstIntOfStringAndSize
    LLVMConstIntToPtr LLVMConstNSWAdd LLVMConstNSWNeg LLVMConstNSWSub LLVMConstNUWAdd
    LLVMConstNUWNeg LLVMConstNUWSub LLVMConstNamedStruct LLVMConstNeg LLVMConstNot
    LLVMConstPointerCast LLVMConstPointerNull LLVMConstPtrToInt LLVMConstRealGetDouble
    LLVMConstRealOfStringAndSize LLVMConstShuffleVector LLVMConstStringInContext
    LLVMConstStringInContext2 LLVMConstStructInContext LLVMConstSub LLVMConstTrunc
    LLVMConstTruncOrBitCast LLVMConstVector LLVMConstXor LLVMConsumeError
    LLVMContextGetDiagnosticHandler LLVMContextSetDiagnosticHandler LLVMCountBasicBlocks
    LLVMCountParamTypes LLVMCountParams LLVMCreateBinary LLVMCreateDIBuilder
    LLVMCreateDIBuilderDisallowUnresolved LLVMCreateExecutionEngineForModule
    LLVMCreateFunctionPassManagerForModule LLVMCreateGenericValueOfFloat LLVMCreateGenericValueOfInt
    LLVMCreateGenericValueOfPointer LLVMCreateInterpreterForModule LLVMCreateJITCompilerForModule
    LLVMCreateMCJITCompilerForModule LLVMCreateMemoryBufferWithContentsOfFile
    LLVMCreateMemoryBufferWithMemoryRange LLVMCreateMemoryBufferWithSTDIN LLVMCreateOperandBundle
    LLVMCreatePassManager LLVMCreateSimpleMCJITMemoryManager LLVMCreateStringAttribute
    LLVMCreateTargetData LLVMCreateTargetMachineOptions LLVMCreateTargetMachineWithOptions
    LLVMCreateTypeAttribute LLVMDIBuilderCreateArrayType LLVMDIBuilderCreateAutoVariable
    LLVMDIBuilderCreateBasicType LLVMDIBuilderCreateCompileUnit
    LLVMDIBuilderCreateConstantValueExpression LLVMDIBuilderCreateDebugLocation
    LLVMDIBuilderCreateEnumerationType LLVMDIBuilderCreateEnumerator LLVMDIBuilderCreateExpression
    LLVMDIBuilderCreateFile LLVMDIBuilderCreateFunction LLVMDIBuilderCreateGlobalVariableExpression
    LLVMDIBuilderCreateLexicalBlock LLVMDIBuilderCreateMemberType LLVMDIBuilderCreateNameSpace
    LLVMDIBuilderCreateParameterVariable LLVMDIBuilderCreatePointerType
    LLVMDIBuilderCreateReferenceType LLVMDIBuilderCreateStructType LLVMDIBuilderCreateSubroutineType
    LLVMDIBuilderCreateTypedef LLVMDIBuilderCreateUnionType LLVMDIBuilderFinalize
    LLVMDIBuilderGetOrCreateSubrange LLVMDIBuilderInsertDbgValueRecordBefore
    LLVMDIBuilderInsertDeclareRecordAtEnd LLVMDIBuilderInsertDeclareRecordBefore
    LLVMDITypeGetAlignInBits LLVMDITypeGetOffsetInBits LLVMDITypeGetSizeInBits
    LLVMDebugMetadataVersion LLVMDeleteBasicBlock LLVMDeleteFunction LLVMDeleteGlobal
    LLVMDisposeBinary LLVMDisposeDIBuilder LLVMDisposeErrorMessage LLVMDisposeExecutionEngine
    LLVMDisposeGenericValue LLVMDisposeOperandBundle LLVMDisposePassManager
    LLVMDisposeRelocationIterator LLVMDisposeSectionIterator LLVMDisposeSymbolIterator
    LLVMDisposeTargetMachineOptions LLVMDoubleTypeInContext LLVMDumpModule LLVMDumpValue
    LLVMElementAtOffset LLVMEnablePrettyStackTrace LLVMFP128TypeInContext
    LLVMFinalizeFunctionPassManager LLVMFindFunction LLVMFreeMachineCodeForFunction
    LLVMGenericValueIntWidth LLVMGenericValueToFloat LLVMGenericValueToInt LLVMGenericValueToPointer
    LLVMGetArrayLength LLVMGetAttributeCountAtIndex LLVMGetAttributesAtIndex LLVMGetBasicBlockName
    LLVMGetBasicBlocks LLVMGetBitcodeModuleInContext LLVMGetCallSiteAttributeCount
    LLVMGetCallSiteAttributes LLVMGetCallSiteStringAttribute LLVMGetCalledFunctionType LLVMGetComdat
    LLVMGetComdatSelectionKind LLVMGetCurrentDebugLocation2 LLVMGetDLLStorageClass
    LLVMGetDefaultTargetTriple LLVMGetDiagInfoDescription LLVMGetDiagInfoSeverity
    LLVMGetElementAsConstant LLVMGetEnumAttributeKind LLVMGetErrorTypeId LLVMGetExact
    LLVMGetExecutionEngineTargetData LLVMGetExecutionEngineTargetMachine LLVMGetFirstTarget
    LLVMGetFunctionAddress LLVMGetFunctionCallConv LLVMGetGC LLVMGetHostCPUFeatures
    LLVMGetHostCPUName LLVMGetICmpSameSign LLVMGetInlineAsm LLVMGetInsertBlock
    LLVMGetInstructionCallConv LLVMGetIntrinsicDeclaration LLVMGetIntrinsicID LLVMGetLastBasicBlock
    LLVMGetLastEnumAttributeKind LLVMGetLastFunction LLVMGetLastGlobal LLVMGetLastInstruction
    LLVMGetLastParam LLVMGetMetadata LLVMGetModuleContext LLVMGetModuleDebugMetadataVersion
    LLVMGetModuleFlag LLVMGetModuleIdentifier LLVMGetNNeg LLVMGetNSW LLVMGetNUW LLVMGetNamedFunction
    LLVMGetNamedGlobal LLVMGetNamedMetadataNumOperands LLVMGetNamedMetadataOperands
    LLVMGetNextTarget LLVMGetNumOperandBundleArgs LLVMGetNumOperandBundles
    LLVMGetOperandBundleArgAtIndex LLVMGetOperandBundleAtIndex LLVMGetOperandBundleTag
    LLVMGetOperandUse LLVMGetOrInsertComdat LLVMGetParam LLVMGetParamTypes LLVMGetParams
    LLVMGetPersonalityFn LLVMGetPointerAddressSpace LLVMGetPoison LLVMGetPreviousBasicBlock
    LLVMGetPreviousFunction LLVMGetPreviousGlobal LLVMGetRelocationOffset LLVMGetRelocationSymbol
    LLVMGetRelocationType LLVMGetRelocationTypeName LLVMGetRelocationValueString LLVMGetRelocations
    LLVMGetReturnType LLVMGetSection LLVMGetSectionAddress LLVMGetSectionContainsSymbol
    LLVMGetSectionContents LLVMGetSectionName LLVMGetSectionSize LLVMGetSourceFileName
    LLVMGetStringAttributeKind LLVMGetStringAttributeValue
    LLVMGetStructElementTypes LLVMGetStructName LLVMGetSubprogram LLVMGetSymbolAddress
    LLVMGetSymbolName LLVMGetSymbolSize LLVMGetTailCallKind LLVMGetTargetDescription
    LLVMGetTargetFromName LLVMGetTargetMachineCPU LLVMGetTargetMachineFeatureString
    LLVMGetTargetMachineTarget LLVMGetTargetName LLVMGetThreadLocalMode LLVMGetTypeAttributeValue
    LLVMGetTypeByName2 LLVMGetUndef LLVMGetUnnamedAddress LLVMGetUsedValue LLVMGetValueKind
    LLVMGetVisibility LLVMGlobalSetMetadata LLVMHalfTypeInContext LLVMHasMetadata
    LLVMHasPersonalityFn LLVMInitializeAArch64Disassembler LLVMInitializeFunctionPassManager
    LLVMInitializeX86Disassembler LLVMInsertBasicBlockInContext LLVMInsertIntoBuilderWithName
    LLVMInstallFatalErrorHandler LLVMInstructionRemoveFromParent LLVMInstructionSetDebugLoc
    LLVMInt128TypeInContext LLVMInt16TypeInContext LLVMInt1TypeInContext LLVMInt32TypeInContext
    LLVMIntPtrTypeForASInContext LLVMIntPtrTypeInContext LLVMIntrinsicIsOverloaded LLVMIsABasicBlock
    LLVMIsAConstantArray LLVMIsAConstantDataVector LLVMIsAConstantVector LLVMIsAMDNode
    LLVMIsAMDString LLVMIsATerminatorInst LLVMIsConditional LLVMIsConstant LLVMIsConstantString
    LLVMIsEnumAttribute LLVMIsExternallyInitialized LLVMIsFunctionVarArg
    LLVMIsMultithreaded LLVMIsOpaqueStruct LLVMIsPackedStruct LLVMIsPoison
    LLVMIsRelocationIteratorAtEnd LLVMIsStringAttribute LLVMIsTailCall LLVMIsThreadLocal
    LLVMIsTypeAttribute LLVMIsUndef LLVMLinkInInterpreter LLVMLinkInMCJIT LLVMLoadLibraryPermanently
    LLVMLookupIntrinsicID LLVMMetadataTypeInContext LLVMMoveBasicBlockAfter LLVMMoveBasicBlockBefore
    LLVMMoveToContainingSection LLVMMoveToNextRelocation LLVMMoveToNextSection LLVMMoveToNextSymbol
    LLVMNormalizeTargetTriple LLVMObjectFileCopySectionIterator LLVMObjectFileCopySymbolIterator
    LLVMObjectFileIsSectionIteratorAtEnd LLVMObjectFileIsSymbolIteratorAtEnd
    LLVMPPCFP128TypeInContext LLVMParseBitcodeInContext LLVMPassBuilderOptionsSetCallGraphProfile
    LLVMPassBuilderOptionsSetDebugLogging LLVMPassBuilderOptionsSetForgetAllSCEVInLoopUnroll
    LLVMPassBuilderOptionsSetLicmMssaNoAccForPromotionCap LLVMPassBuilderOptionsSetLicmMssaOptCap
    LLVMPassBuilderOptionsSetLoopInterleaving LLVMPassBuilderOptionsSetLoopUnrolling
    LLVMPassBuilderOptionsSetMergeFunctions LLVMPassBuilderOptionsSetVerifyEach LLVMPointerSize
    LLVMPointerSizeForAS LLVMPointerType LLVMPointerTypeInContext LLVMPointerTypeIsOpaque
    LLVMPositionBuilder LLVMPositionBuilderAtEnd LLVMPreferredAlignmentOfGlobal
    LLVMPreferredAlignmentOfType LLVMPrintModuleToFile LLVMRemoveBasicBlockFromParent
    LLVMRemoveCallSiteStringAttribute LLVMRemoveModule LLVMRemoveStringAttributeAtIndex
    LLVMResetFatalErrorHandler LLVMRunFunction LLVMRunFunctionAsMain LLVMRunFunctionPassManager
    LLVMRunPassManager LLVMRunPassesOnFunction LLVMRunStaticConstructors LLVMRunStaticDestructors
    LLVMScalableVectorType LLVMSearchForAddressOfSymbol LLVMSetCleanup LLVMSetComdat
    LLVMSetComdatSelectionKind LLVMSetCurrentDebugLocation2 LLVMSetDLLStorageClass LLVMSetDataLayout
    LLVMSetExact LLVMSetExternallyInitialized LLVMSetFastMathFlags LLVMSetFunctionCallConv LLVMSetGC
    LLVMSetGlobalConstant LLVMSetICmpSameSign LLVMSetInitializer LLVMSetInstrParamAlignment
    LLVMSetInstructionCallConv LLVMSetIsDisjoint LLVMSetIsInBounds LLVMSetModuleIdentifier
    LLVMSetModuleInlineAsm2 LLVMSetNNeg LLVMSetNSW LLVMSetNUW LLVMSetOrdering LLVMSetParamAlignment
    LLVMSetPersonalityFn LLVMSetSection LLVMSetSourceFileName LLVMSetSubprogram LLVMSetTailCall
    LLVMSetTailCallKind LLVMSetTarget LLVMSetTargetMachineAsmVerbosity LLVMSetThreadLocal
    LLVMSetThreadLocalMode LLVMSetUnnamedAddress LLVMSetValueName2 LLVMSetVisibility LLVMShutdown
    LLVMSizeOf LLVMSizeOfTypeInBits LLVMStoreSizeOfType LLVMStripModuleDebugInfo
    LLVMStructCreateNamed LLVMStructSetBody LLVMStructTypeInContext LLVMTargetHasAsmBackend
    LLVMTargetHasJIT LLVMTargetHasTargetMachine LLVMTargetMachineEmitToFile
    LLVMTargetMachineOptionsSetABI LLVMTargetMachineOptionsSetCPU
    LLVMTargetMachineOptionsSetCodeGenOptLevel LLVMTargetMachineOptionsSetCodeModel
    LLVMTargetMachineOptionsSetFeatures LLVMTargetMachineOptionsSetRelocMode LLVMTypeIsSized
    LLVMValueAsBasicBlock LLVMValueIsBasicBlock LLVMVerifyFunction LLVMViewFunctionCFG
    LLVMViewFunctionCFGOnly LLVMVoidTypeInContext LLVMWriteBitcodeToFD LLVMWriteBitcodeToFile
    LLVMWriteBitcodeToMemoryBuffer LLVMX86FP80TypeInContext LLVM_InitializeAllAsmParsers
    LLVM_InitializeAllAsmPrinters LLVM_InitializeAllDisassemblers LLVM_InitializeAllTargetInfos
    LLVM_InitializeAllTargetMCs LLVM_InitializeAllTargets LLVM_InitializeNativeAsmParser
    LLVM_InitializeNativeAsmPrinter LLVM_InitializeNativeDisassembler LLVM_InitializeNativeTarget
}
