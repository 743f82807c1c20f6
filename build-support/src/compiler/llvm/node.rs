//! Reading LLVM's values: instructions, constants, variables and functions.

use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_uint};
use std::marker::PhantomData;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMBasicBlockRef, LLVMUseRef, LLVMValueRef};
use inkwell::llvm_sys::{
    LLVMAtomicOrdering, LLVMAttributeFunctionIndex, LLVMFastMathNoSignedZeros, LLVMLinkage,
};

use super::edit::attribute_kind;
use super::{LLVMAtomicRMWBinOp, LLVMIntPredicate, LLVMRealPredicate, Opcode, Ty, TyKind, enums};

/// A value of a program that is borrowed for `'m`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node<'m>(pub(super) LLVMValueRef, PhantomData<&'m ()>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BasicBlock<'m>(pub(super) LLVMBasicBlockRef, PhantomData<&'m ()>);

/// Methods that say which class a value belongs to.
macro_rules! classes {
    ($($method:ident = $test:ident,)*) => {$(
        pub fn $method(self) -> bool {
            // SAFETY: the value is alive.
            unsafe { !$test(self.0).is_null() }
        }
    )*};
}

/// Evaluates a call to the C API after checking what it requires of a live value.
macro_rules! checked {
    ($requirement:expr => $call:expr) => {{
        assert!($requirement);
        // SAFETY: the value is alive, and is what the function requires.
        unsafe { $call }
    }};
}
pub(super) use checked;

impl<'m> Node<'m> {
    /// # Safety
    /// `raw` is null, or a value that lives for `'m`.
    pub(super) unsafe fn new(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    /// # Safety
    /// As for `new`, for `first` and for everything that `next` gives.
    pub(super) unsafe fn list(
        first: LLVMValueRef,
        next: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef,
    ) -> impl Iterator<Item = Self> {
        // SAFETY: the caller's promise.
        unsafe { std::iter::successors(Self::new(first), move |node| Self::new(next(node.0))) }
    }

    /// A value that the C API gave for this one, and that lives as long.
    pub(super) fn related(self, raw: LLVMValueRef) -> Self {
        assert!(!raw.is_null());
        Self(raw, PhantomData)
    }

    classes! {
        is_argument = LLVMIsAArgument,
    is_instruction = LLVMIsAInstruction,
        is_call = LLVMIsACallInst,
        is_constant = LLVMIsAConstant,
        is_expression = LLVMIsAConstantExpr,
        is_integer = LLVMIsAConstantInt,
        is_undefined = LLVMIsAUndefValue,
        is_function = LLVMIsAFunction,
        is_variable = LLVMIsAGlobalVariable,
        is_symbol = LLVMIsAGlobalValue,
        is_assembly = LLVMIsAInlineAsm,
        is_user = LLVMIsAUser,
        is_array_data = LLVMIsAConstantDataArray,
        is_real = LLVMIsAConstantFP,
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    /// The operation of an instruction or constant expression, if the compiler knows it.
    pub fn opcode(self) -> Option<Opcode> {
        let read = if self.is_instruction() {
            enums::LLVMGetInstructionOpcode
        } else if self.is_expression() {
            enums::LLVMGetConstOpcode
        } else {
            return None;
        };
        // SAFETY: the value is alive, and is what the function requires.
        enums::opcode(unsafe { read(self.0) })
    }

    pub fn ty(self) -> Ty<'m> {
        // SAFETY: the value is alive, and its context outlives it.
        unsafe { Ty::new(LLVMTypeOf(self.0)) }
    }

    /// Empty if it is not UTF-8.
    pub fn name(self) -> &'m str {
        let mut len = 0;
        // SAFETY: the value is alive, and only linking and passes rename values.
        let bytes = unsafe { borrowed(LLVMGetValueName2(self.0, &mut len).cast(), len) };
        std::str::from_utf8(bytes).unwrap_or_default()
    }

    pub fn text(self) -> String {
        // SAFETY: the value is alive, and the message is ours to free.
        unsafe { take_message(LLVMPrintValueToString(self.0)) }
    }

    pub fn operands(self) -> Vec<Self> {
        checked!(self.is_user() => {
            let count = LLVMGetNumOperands(self.0) as u32;
            (0..count).map(|k| self.related(LLVMGetOperand(self.0, k))).collect()
        })
    }

    /// What has this value for an operand, once for each such use.
    pub fn users(self) -> impl Iterator<Item = Self> {
        let some = |raw: LLVMUseRef| (!raw.is_null()).then_some(raw);
        // SAFETY: the value is alive, and so are its uses until one of them is changed.
        let users: Vec<_> = unsafe {
            let uses = std::iter::successors(some(LLVMGetFirstUse(self.0)), |&last| {
                some(LLVMGetNextUse(last))
            });
            uses.map(|one| self.related(LLVMGetUser(one))).collect()
        };
        users.into_iter()
    }

    pub fn operand(self, index: usize) -> Self {
        self.operands()[index]
    }

    /// The bits of a constant integer, float or null pointer.
    pub fn bits(self) -> Option<u128> {
        match self.ty().kind() {
            TyKind::Int(..=64) if self.is_integer() => {
                Some(checked!(self.is_integer() => LLVMConstIntGetZExtValue(self.0)).into())
            }
            // The C API cannot read a wider one, and only some releases have one of a byte type.
            TyKind::Int(bits @ ..=128) if self.is_constant() => {
                let number: i128 = self.text().split(' ').nth(1)?.parse().ok()?;
                Some(number as u128 & u128::MAX >> (128 - bits))
            }
            kind @ (TyKind::F32 | TyKind::F64) if self.is_real() => checked!(self.is_real() => {
                let bits = if kind == TyKind::F32 { 32 } else { 64 };
                let int = LLVMIntTypeInContext(LLVMGetTypeContext(self.ty().raw()), bits);
                self.related(LLVMConstBitCast(self.0, int)).bits()
            }),
            _ => self.is_zero().then_some(0),
        }
    }

    /// A constant integer of up to 64 bits, with its sign.
    pub fn signed(self) -> Option<i64> {
        let TyKind::Int(bits @ ..=64) = self.ty().kind() else {
            return None;
        };
        Some((self.bits()? as i64) << (64 - bits) >> (64 - bits))
    }

    pub fn is_zero(self) -> bool {
        // SAFETY: the value is alive.
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    /// A field or element of a constant.
    pub fn part(self, index: usize) -> Option<Self> {
        checked!(self.is_constant() => Self::new(LLVMGetAggregateElement(self.0, index as u32)))
    }

    /// The contents of a constant array of bytes.
    pub fn array_bytes(self) -> Option<&'m [u8]> {
        let is_bytes = self.is_array_data() && self.ty().part(0).kind() == TyKind::Int(8);
        let mut len = 0;
        // SAFETY: the value is a live array of bytes, which its context owns.
        is_bytes.then(|| unsafe { borrowed(LLVMGetAsString(self.0, &mut len).cast(), len) })
    }

    pub fn align(self) -> usize {
        let accesses = matches!(self.opcode(), Some(Opcode::LLVMLoad | Opcode::LLVMStore));
        let has_one = accesses || self.is(Opcode::LLVMAlloca) || self.is_variable();
        checked!(has_one => LLVMGetAlignment(self.0)).max(1) as usize
    }
}

/// Functions and variables.
impl<'m> Node<'m> {
    pub fn is_defined(self) -> bool {
        checked!(self.is_symbol() => LLVMIsDeclaration(self.0) == 0)
    }

    pub fn is_exported(self) -> bool {
        let linkage = checked!(self.is_symbol() => enums::LLVMGetLinkage(self.0));
        self.is_defined() && linkage == LLVMLinkage::LLVMExternalLinkage as c_uint
    }

    /// The contents of a variable that never changes.
    pub fn constant_contents(self) -> Option<Self> {
        checked!(self.is_variable() => {
            Self::new(LLVMGetInitializer(self.0)).filter(|_| LLVMIsGlobalConstant(self.0) != 0)
        })
    }

    pub fn signature(self) -> Ty<'m> {
        checked!(self.is_function() => Ty::new(LLVMGlobalGetValueType(self.0)))
    }

    pub fn params(self) -> impl Iterator<Item = Self> {
        checked!(self.is_function() => Self::list(LLVMGetFirstParam(self.0), LLVMGetNextParam))
    }

    pub fn never_returns(self) -> bool {
        self.has_attribute("noreturn")
    }

    pub fn has_attribute(self, name: &str) -> bool {
        let (place, kind) = (LLVMAttributeFunctionIndex, attribute_kind(name));
        checked!(self.is_function() => !LLVMGetEnumAttributeAtIndex(self.0, place, kind).is_null())
    }

    pub fn blocks(self) -> impl Iterator<Item = BasicBlock<'m>> {
        let block =
            |raw: LLVMBasicBlockRef| (!raw.is_null()).then_some(BasicBlock(raw, PhantomData));
        checked!(self.is_function() => {
            let first = block(LLVMGetFirstBasicBlock(self.0));
            std::iter::successors(first, move |last| block(LLVMGetNextBasicBlock(last.0)))
        })
    }

    pub fn predecessors(self) -> HashMap<BasicBlock<'m>, Vec<BasicBlock<'m>>> {
        let mut predecessors: HashMap<_, Vec<_>> = HashMap::new();
        for block in self.blocks() {
            for successor in block.successors() {
                predecessors.entry(successor).or_default().push(block);
            }
        }
        predecessors
    }

    pub fn instructions(self) -> impl Iterator<Item = Self> {
        self.blocks().flat_map(BasicBlock::instructions)
    }
}

/// Instructions.
impl<'m> Node<'m> {
    pub fn block(self) -> BasicBlock<'m> {
        BasicBlock(
            checked!(self.is_instruction() => LLVMGetInstructionParent(self.0)),
            PhantomData,
        )
    }

    pub fn function(self) -> Self {
        self.related(checked!(self.is_instruction() => LLVMGetBasicBlockParent(self.block().0)))
    }

    pub fn previous(self) -> Option<Self> {
        checked!(self.is_instruction() => Self::new(LLVMGetPreviousInstruction(self.0)))
    }

    /// The next instruction of the block.
    pub fn next(self) -> Option<Self> {
        checked!(self.is_instruction() => Self::new(LLVMGetNextInstruction(self.0)))
    }

    pub fn callee(self) -> Option<Self> {
        // SAFETY: the value is a live call.
        self.is_call()
            .then(|| self.related(unsafe { LLVMGetCalledValue(self.0) }))
    }

    pub fn call_args(self) -> Vec<Self> {
        let mut operands = self.operands();
        operands.truncate(checked!(self.is_call() => LLVMGetNumArgOperands(self.0)) as usize);
        operands
    }

    /// The alignment that a call promises for a pointer argument.
    pub fn arg_align(self, index: u32) -> usize {
        checked!(self.is_call() => {
            let align = LLVMGetCallSiteEnumAttribute(self.0, index + 1, attribute_kind("align"));
            if align.is_null() { 1 } else { LLVMGetEnumAttributeValue(align) as usize }
        })
    }

    pub fn assembly_is_empty(self) -> bool {
        let mut len = 0;
        checked!(self.is_assembly() => LLVMGetInlineAsmAsmString(self.0, &mut len));
        len == 0
    }

    pub fn incoming(self) -> Vec<(Self, BasicBlock<'m>)> {
        checked!(self.is(Opcode::LLVMPHI) => {
            let value = |k| self.related(LLVMGetIncomingValue(self.0, k));
            let block = |k| BasicBlock(LLVMGetIncomingBlock(self.0, k), PhantomData);
            (0..LLVMCountIncoming(self.0)).map(|k| (value(k), block(k))).collect()
        })
    }

    pub fn int_predicate(self) -> Option<LLVMIntPredicate> {
        enums::int_predicate(
            checked!(self.is(Opcode::LLVMICmp) => enums::LLVMGetICmpPredicate(self.0)),
        )
    }

    pub fn float_predicate(self) -> Option<LLVMRealPredicate> {
        enums::float_predicate(
            checked!(self.is(Opcode::LLVMFCmp) => enums::LLVMGetFCmpPredicate(self.0)),
        )
    }

    /// That of a two-way branch. Its place among the operands depends on the release.
    pub fn condition(self) -> Self {
        let has_one = self.is(Opcode::LLVMBr) && self.block().successors().len() == 2;
        self.related(checked!(has_one => LLVMGetCondition(self.0)))
    }

    /// Whether a float operation may give a zero of either sign.
    pub fn ignores_sign_of_zero(self) -> bool {
        // SAFETY: the value is alive, and has flags if the second call is made.
        unsafe {
            LLVMCanValueUseFastMathFlags(self.0) != 0
                && LLVMGetFastMathFlags(self.0) & LLVMFastMathNoSignedZeros != 0
        }
    }

    /// Whether this is an `or` whose operands share no bit.
    pub fn is_disjoint_or(self) -> bool {
        // SAFETY: the value is a live `or` instruction.
        self.is_instruction()
            && self.is(Opcode::LLVMOr)
            && unsafe { LLVMGetIsDisjoint(self.0) != 0 }
    }

    /// Whether this is a `getelementptr inbounds`.
    pub fn is_step_within_bounds(self) -> bool {
        // SAFETY: the value is a live `getelementptr`.
        self.is(Opcode::LLVMGetElementPtr) && unsafe { LLVMIsInBounds(self.0) != 0 }
    }

    /// Whether this is an atomic operation or a fence.
    pub fn is_atomic(self) -> bool {
        use Opcode::*;
        match self.opcode() {
            // SAFETY: the value is a live load or store.
            Some(LLVMLoad | LLVMStore) => unsafe {
                enums::LLVMGetOrdering(self.0)
                    != LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic as c_uint
            },
            opcode => matches!(opcode, Some(LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence)),
        }
    }

    /// Whether an atomic operation orders nothing else.
    pub fn is_relaxed(self) -> bool {
        let ordering = match self.is(Opcode::LLVMAtomicCmpXchg) {
            true => enums::LLVMGetCmpXchgSuccessOrdering,
            false => enums::LLVMGetOrdering,
        };
        checked!(self.is_atomic() => ordering(self.0))
            == LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic as c_uint
    }

    pub fn atomic_operation(self) -> Option<LLVMAtomicRMWBinOp> {
        enums::atomic_operation(
            checked!(self.is(Opcode::LLVMAtomicRMW) => enums::LLVMGetAtomicRMWBinOp(self.0)),
        )
    }

    pub fn allocated_type(self) -> Ty<'m> {
        checked!(self.is(Opcode::LLVMAlloca) => Ty::new(LLVMGetAllocatedType(self.0)))
    }

    pub fn indexed_type(self) -> Ty<'m> {
        checked!(self.is(Opcode::LLVMGetElementPtr) => Ty::new(LLVMGetGEPSourceElementType(self.0)))
    }

    /// The path to the part that `extractvalue` or `insertvalue` names.
    pub fn path(self) -> &'m [u32] {
        let has_one = self.is(Opcode::LLVMExtractValue) || self.is(Opcode::LLVMInsertValue);
        checked!(has_one => borrowed(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize))
    }

    /// The lanes that a shuffle picks; `None` where any will do.
    pub fn shuffle_lanes(self) -> Vec<Option<usize>> {
        checked!(self.is(Opcode::LLVMShuffleVector) => {
            let lanes = 0..LLVMGetNumMaskElements(self.0);
            lanes.map(|k| usize::try_from(LLVMGetMaskValue(self.0, k)).ok()).collect()
        })
    }
}

impl<'m> BasicBlock<'m> {
    pub fn instructions(self) -> impl Iterator<Item = Node<'m>> {
        // SAFETY: the block is alive, and each step gives one of its instructions or null.
        unsafe { Node::list(LLVMGetFirstInstruction(self.0), LLVMGetNextInstruction) }
    }

    pub fn phis(self) -> impl Iterator<Item = Node<'m>> {
        self.instructions()
            .take_while(|inst| inst.is(Opcode::LLVMPHI))
    }

    pub fn terminator(self) -> Node<'m> {
        // SAFETY: the block is alive.
        unsafe { Node::new(LLVMGetBasicBlockTerminator(self.0)) }.expect("a block has an end")
    }

    pub fn successors(self) -> Vec<Self> {
        let end = self.terminator().0;
        // SAFETY: `end` is a live terminator, and the indices are in range.
        unsafe {
            let successor = |k| Self(LLVMGetSuccessor(end, k), PhantomData);
            (0..LLVMGetNumSuccessors(end)).map(successor).collect()
        }
    }
}

/// # Safety
/// `data` holds `len` items for `'m`. It may be null if there are none.
pub(super) unsafe fn borrowed<'m, T>(data: *const T, len: usize) -> &'m [T] {
    match len {
        0 => &[],
        // SAFETY: the caller's promise.
        _ => unsafe { std::slice::from_raw_parts(data, len) },
    }
}

/// # Safety
/// `message` is a string of LLVM's that is ours to free.
pub(super) unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().trim().to_owned();
        LLVMDisposeMessage(message);
        text
    }
}
