//! Changing a program in ways that delete nothing. LLVM's passes sweep up afterwards.

mod memory;

use inkwell::context::AsContextRef;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use inkwell::llvm_sys::prelude::{LLVMAttributeRef, LLVMTypeRef, LLVMValueRef};
use inkwell::llvm_sys::{LLVMAttributeFunctionIndex, LLVMIntPredicate, LLVMLinkage};
use inkwell::values::AsValueRef;

use super::node::checked;
use super::{BasicBlock, Node, Opcode, Program, Ty, TyKind};

/// With no value, "memory" says that there is no access.
const PURE: [&str; 3] = ["memory", "nounwind", "willreturn"];

pub(super) fn attribute_kind(name: &str) -> u32 {
    // SAFETY: the pointer and length describe `name`.
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl Node<'_> {
    pub(super) fn set_linkage(self, linkage: LLVMLinkage) {
        checked!(self.is_symbol() => LLVMSetLinkage(self.0, linkage));
    }

    /// Lets a module that is linked later refer to the symbol.
    pub fn export(self) {
        self.set_linkage(LLVMLinkage::LLVMExternalLinkage);
    }

    /// Lets LLVM drop the symbol when nothing uses it.
    pub fn make_internal(self) {
        self.set_linkage(LLVMLinkage::LLVMInternalLinkage);
    }

    fn attribute(self, name: &str, number: usize) -> LLVMAttributeRef {
        // SAFETY: the value is alive, and so is its context.
        unsafe {
            LLVMCreateEnumAttribute(
                LLVMGetTypeContext(self.ty().raw()),
                attribute_kind(name),
                number as u64,
            )
        }
    }

    pub fn add_attribute(self, name: &str) {
        let (place, attribute) = (LLVMAttributeFunctionIndex, self.attribute(name, 0));
        checked!(self.is_function() => LLVMAddAttributeAtIndex(self.0, place, attribute));
    }

    /// Gives it the processor of another function, which LLVM 23 would otherwise refuse to inline into it.
    pub fn take_target_of(self, other: Self) {
        for key in ["target-cpu", "target-features"] {
            let (place, len) = (LLVMAttributeFunctionIndex, key.len() as u32);
            checked!(self.is_function() && other.is_function() => {
                let attribute = LLVMGetStringAttributeAtIndex(other.0, place, key.as_ptr().cast(), len);
                if !attribute.is_null() {
                    LLVMAddAttributeAtIndex(self.0, place, attribute);
                }
            });
        }
    }

    /// Says that the function's result depends on its arguments alone.
    pub fn declare_pure(self) {
        PURE.into_iter()
            .for_each(|attribute| self.add_attribute(attribute));
    }

    /// The number is 0 for an attribute that takes none.
    pub fn add_param_attribute(self, param: usize, (name, number): (&str, usize)) {
        let (place, attribute) = (param as u32 + 1, self.attribute(name, number));
        checked!(param < self.params().count() => LLVMAddAttributeAtIndex(self.0, place, attribute));
    }

    /// Lets LLVM delete this call if its result is unused.
    pub fn make_removable(self) {
        for attribute in PURE.map(|name| self.attribute(name, 0)) {
            checked!(self.is_call() => LLVMAddCallSiteAttribute(self.0, LLVMAttributeFunctionIndex, attribute));
        }
    }

    /// Removes an attribute from a function and from the calls in it.
    pub fn remove_attribute_throughout(self, name: &str) {
        let (place, kind) = (LLVMAttributeFunctionIndex, attribute_kind(name));
        checked!(self.is_function() => LLVMRemoveEnumAttributeAtIndex(self.0, place, kind));
        for call in self.instructions().filter(|inst| inst.is_call()) {
            // SAFETY: the value is a live call.
            unsafe { LLVMRemoveCallSiteEnumAttribute(call.0, place, kind) };
        }
    }

    /// No constant may use this value, because LLVM would replace that constant too.
    pub fn replace_uses(self, with: Self) {
        checked!(self.ty() == with.ty() && self != with => LLVMReplaceAllUsesWith(self.0, with.0));
    }

    pub fn set_operand(self, index: usize, to: Self) {
        let fits = self.is_instruction() && self.operand(index).ty() == to.ty();
        checked!(fits => LLVMSetOperand(self.0, index as u32, to.0));
    }

    pub fn add_incoming(self, mut value: Self, mut from: BasicBlock) {
        let fits = self.is(Opcode::LLVMPHI) && self.ty() == value.ty();
        checked!(fits => LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1));
    }
}

impl BasicBlock<'_> {
    /// Asks for so many copies of the loop whose latch this is, whatever their size.
    pub fn request_unrolling(self, copies: usize) {
        let end = self.terminator();
        let [name, kind] = ["llvm.loop.unroll.count", "llvm.loop"];
        // SAFETY: the instruction and its context are alive, and each pointer has its length beside it.
        // Replacing the placeholder frees it.
        unsafe {
            let context = LLVMGetTypeContext(end.ty().raw());
            let node = |mut parts: [_; 2]| LLVMMDNodeInContext2(context, parts.as_mut_ptr(), 2);
            let copies = LLVMConstInt(LLVMIntTypeInContext(context, 32), copies as u64, 0);
            let name = LLVMMDStringInContext2(context, name.as_ptr().cast(), name.len());
            // A loop's node starts with itself.
            let placeholder = LLVMTemporaryMDNode(context, std::ptr::null_mut(), 0);
            let hints = node([placeholder, node([name, LLVMValueAsMetadata(copies)])]);
            LLVMMetadataReplaceAllUsesWith(placeholder, hints);
            let kind = LLVMGetMDKindIDInContext(context, kind.as_ptr().cast(), kind.len() as u32);
            LLVMSetMetadata(end.0, kind, LLVMMetadataAsValue(context, hints));
        }
    }
}

/// Inserts instructions before a given one.
pub struct Editor<'m> {
    builder: inkwell::builder::Builder<'m>,
    program: &'m Program<'m>,
    anchor: Node<'m>,
}

const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

impl<'m> Editor<'m> {
    pub fn before(program: &'m Program<'_>, anchor: Node<'m>) -> Self {
        let builder = program.context.create_builder();
        checked!(anchor.is_instruction() => LLVMPositionBuilderBefore(builder.as_mut_ptr(), anchor.0));
        Self {
            builder,
            program,
            anchor,
        }
    }

    pub fn int_vector(&self, bits: u32, lanes: usize) -> Ty<'m> {
        let int =
            checked!(bits > 0 => LLVMIntTypeInContext(self.program.context.as_ctx_ref(), bits));
        checked!(lanes > 0 => Ty::new(LLVMVectorType(int, lanes as u32)))
    }

    pub fn usize(&self, number: usize) -> Node<'m> {
        let constant = self
            .program
            .context
            .i64_type()
            .const_int(number as u64, false);
        self.anchor.related(constant.as_value_ref())
    }

    pub fn call(&self, function: Node<'m>, args: &[Node<'m>]) -> Node<'m> {
        let mut raw: Vec<LLVMValueRef> = args.iter().map(|arg| arg.0).collect();
        let fits = function
            .params()
            .map(Node::ty)
            .eq(args.iter().map(|arg| arg.ty()));
        let (builder, ty) = (self.builder.as_mut_ptr(), function.signature().raw());
        function.related(checked!(fits => {
            LLVMBuildCall2(builder, ty, function.0, raw.as_mut_ptr(), raw.len() as u32, UNNAMED)
        }))
    }

    pub fn phi(&self, ty: Ty<'m>) -> Node<'m> {
        let builder = self.builder.as_mut_ptr();
        let phi =
            checked!(self.anchor.is(Opcode::LLVMPHI) => LLVMBuildPhi(builder, ty.raw(), UNNAMED));
        self.anchor.related(phi)
    }

    pub fn binary(&self, opcode: Opcode, a: Node<'m>, b: Node<'m>) -> Node<'m> {
        let builder = self.builder.as_mut_ptr();
        let result =
            checked!(a.ty() == b.ty() => LLVMBuildBinOp(builder, opcode, a.0, b.0, UNNAMED));
        self.anchor.related(result)
    }

    pub fn sign_extend(&self, mask: Node<'m>, ty: Ty<'m>) -> Node<'m> {
        let builder = self.builder.as_mut_ptr();
        let fits = mask.ty().is_mask() && mask.ty().kind() == ty.kind();
        let result = checked!(fits => LLVMBuildSExt(builder, mask.0, ty.raw(), UNNAMED));
        self.anchor.related(result)
    }

    /// A vector of integers whose bits all equal one truth value.
    pub fn broadcast_sign(&self, truth: Node<'m>, ty: Ty<'m>) -> Node<'m> {
        let (TyKind::Vector(lanes), TyKind::Int(1)) = (ty.kind(), truth.ty().kind()) else {
            unreachable!("{} is a truth value for a vector", truth.text())
        };
        let (builder, first) = (self.builder.as_mut_ptr(), self.usize(0));
        let places = self.int_vector(32, lanes);
        self.anchor
            .related(checked!(matches!(ty.part(0).kind(), TyKind::Int(2..)) => {
                let lane = LLVMBuildSExt(builder, truth.0, ty.part(0).raw(), UNNAMED);
                let zeros = LLVMConstNull(ty.raw());
                let one = LLVMBuildInsertElement(builder, zeros, lane, first.0, UNNAMED);
                LLVMBuildShuffleVector(builder, one, zeros, LLVMConstNull(places.raw()), UNNAMED)
            }))
    }

    /// The same vector of numbers, behind a fence that costs no instruction. LLVM has one only for
    /// floats.
    pub fn opaque(&self, vector: Node<'m>) -> Node<'m> {
        let (lanes, bits) = match (vector.ty().kind(), vector.ty().part(0).kind()) {
            (TyKind::Vector(lanes), TyKind::Int(bits)) => (lanes, bits),
            (TyKind::Vector(lanes), TyKind::F32) => (lanes, 32),
            (TyKind::Vector(lanes), TyKind::F64) => (lanes, 64),
            _ => unreachable!("{} is a vector of numbers", vector.text()),
        };
        let (builder, context) = (self.builder.as_mut_ptr(), self.program.context.as_ctx_ref());
        let (bits, words) = (lanes as u32 * bits, (lanes as u32 * bits).div_ceil(32));
        let name = format!("llvm.arithmetic.fence.v{words}f32");
        // SAFETY: the values are alive, and each cast is between types that allow it.
        self.anchor.related(unsafe {
            let [exact, whole] = [bits, 32 * words].map(|bits| LLVMIntTypeInContext(context, bits));
            let mut floats = LLVMVectorType(LLVMFloatTypeInContext(context), words);
            let fence = self
                .program
                .declare(&name, Ty::new(LLVMFunctionType(floats, &mut floats, 1, 0)));
            let recast = |value, [from, to, result]: [LLVMTypeRef; 3]| {
                let int = LLVMBuildBitCast(builder, value, from, UNNAMED);
                let resized = LLVMBuildIntCast2(builder, int, to, 0, UNNAMED);
                LLVMBuildBitCast(builder, resized, result, UNNAMED)
            };
            let fenced = self.call(
                fence,
                &[vector.related(recast(vector.0, [exact, whole, floats]))],
            );
            recast(fenced.0, [whole, exact, vector.ty().raw()])
        })
    }

    pub fn is_negative(&self, vector: Node<'m>) -> Node<'m> {
        let (builder, less) = (self.builder.as_mut_ptr(), LLVMIntPredicate::LLVMIntSLT);
        let result = checked!(matches!(vector.ty().part(0).kind(), TyKind::Int(_)) => {
            LLVMBuildICmp(builder, less, vector.0, LLVMConstNull(vector.ty().raw()), UNNAMED)
        });
        self.anchor.related(result)
    }
}
