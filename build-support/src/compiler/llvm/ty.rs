//! LLVM's types.

use std::marker::PhantomData;

use inkwell::llvm_sys::prelude::LLVMTypeRef;
use inkwell::llvm_sys::{LLVMTypeKind, core};

use super::enums;
use super::node::{Node, checked, take_message};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ty<'m>(LLVMTypeRef, PhantomData<&'m ()>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TyKind {
    Void,
    /// Also a byte type of so many bits.
    Int(u32),
    F32,
    F64,
    Ptr,
    /// With the number of its parts, as are the next two.
    Struct(usize),
    Array(usize),
    Vector(usize),
    Other,
}

impl TyKind {
    pub fn parts(self) -> Option<usize> {
        match self {
            Self::Struct(parts) | Self::Array(parts) | Self::Vector(parts) => Some(parts),
            _ => None,
        }
    }
}

impl<'m> Ty<'m> {
    /// # Safety
    /// `raw` is a type whose context outlives the result.
    pub(super) unsafe fn new(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMTypeRef {
        self.0
    }

    pub fn kind(self) -> TyKind {
        use LLVMTypeKind::*;
        // SAFETY: the type is alive, and each query suits its kind.
        unsafe {
            let raw = enums::LLVMGetTypeKind(self.0);
            let Some(kind) = enums::type_kind(raw) else {
                // Only some releases have a function for the width of a byte type.
                let bits = (raw == enums::BYTE_TYPE_KIND).then(|| self.text()[1..].parse().ok());
                return bits.flatten().map_or(TyKind::Other, TyKind::Int);
            };
            match kind {
                LLVMVoidTypeKind => TyKind::Void,
                LLVMIntegerTypeKind => TyKind::Int(core::LLVMGetIntTypeWidth(self.0)),
                LLVMFloatTypeKind => TyKind::F32,
                LLVMDoubleTypeKind => TyKind::F64,
                LLVMPointerTypeKind => TyKind::Ptr,
                LLVMStructTypeKind => {
                    TyKind::Struct(core::LLVMCountStructElementTypes(self.0) as _)
                }
                LLVMArrayTypeKind => TyKind::Array(core::LLVMGetArrayLength2(self.0) as _),
                LLVMVectorTypeKind => TyKind::Vector(core::LLVMGetVectorSize(self.0) as _),
                _ => TyKind::Other,
            }
        }
    }

    pub fn text(self) -> String {
        // SAFETY: the type is alive, and the message is ours to free.
        unsafe { take_message(core::LLVMPrintTypeToString(self.0)) }
    }

    /// The type of a field or an element.
    pub fn part(self, index: usize) -> Self {
        // SAFETY: the type is alive, each query suits its kind, and the field exists.
        unsafe {
            Self::new(match self.kind() {
                TyKind::Struct(fields) if index < fields => {
                    core::LLVMStructGetTypeAtIndex(self.0, index as u32)
                }
                TyKind::Array(_) | TyKind::Vector(_) => core::LLVMGetElementType(self.0),
                kind => panic!("{kind:?} has no part {index}"),
            })
        }
    }

    /// A constant of this float type.
    pub fn real(self, number: f64) -> Node<'m> {
        let is_float = matches!(self.kind(), TyKind::F32 | TyKind::F64);
        checked!(is_float => Node::new(core::LLVMConstReal(self.0, number)))
            .expect("it is a constant")
    }

    pub fn is_mask(self) -> bool {
        matches!(self.kind(), TyKind::Vector(_)) && self.part(0).kind() == TyKind::Int(1)
    }
}
