//! Where an instruction comes from, by its debug information.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMMetadataRef};

use super::Node;
use super::node::{borrowed, checked};

/// A position in one of the functions that were inlined into one another.
pub struct Frame {
    pub function: String,
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
}

/// A source file, as long as its context lives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct File<'m>(LLVMMetadataRef, PhantomData<&'m ()>);

impl File<'_> {
    pub fn path(self) -> PathBuf {
        // SAFETY: the file is alive, and is its own scope.
        unsafe { file_of(self.0) }
    }
}

impl<'m> Node<'m> {
    fn locations(self) -> impl Iterator<Item = LLVMMetadataRef> {
        let first = checked!(self.is_instruction() => LLVMInstructionGetDebugLoc(self.0));
        let some = |location: LLVMMetadataRef| (!location.is_null()).then_some(location);
        std::iter::successors(some(first), move |&inner| {
            // SAFETY: each is a live location.
            some(unsafe { LLVMDILocationGetInlinedAt(inner) })
        })
    }

    /// The files and lines of [`Self::frames`], which are much quicker to get.
    pub fn lines(self) -> impl Iterator<Item = (File<'m>, u32)> {
        // SAFETY: each is a live location, and so has a scope.
        self.locations().filter_map(|location| unsafe {
            let file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
            (!file.is_null()).then(|| (File(file, PhantomData), LLVMDILocationGetLine(location)))
        })
    }

    /// The instruction's own position, then each call that led there.
    pub fn frames(self) -> Vec<Frame> {
        let mut frames = Vec::new();
        for location in self.locations() {
            // SAFETY: `location` is a live location of this value's context.
            unsafe {
                let scope = LLVMDILocationGetScope(location);
                frames.push(Frame {
                    function: function_name(LLVMGetTypeContext(self.ty().raw()), scope),
                    file: file_of(scope),
                    line: LLVMDILocationGetLine(location),
                    column: LLVMDILocationGetColumn(location),
                });
            }
        }
        frames
    }
}

/// # Safety
/// `read` returns `len` bytes that stay alive during this call.
unsafe fn text(read: impl FnOnce(&mut u32) -> *const std::ffi::c_char) -> String {
    let mut len = 0;
    let data = read(&mut len);
    // SAFETY: the caller's promise.
    String::from_utf8_lossy(unsafe { borrowed(data.cast(), len as usize) }).into_owned()
}

/// # Safety
/// `scope` is a live scope.
unsafe fn file_of(scope: LLVMMetadataRef) -> PathBuf {
    // SAFETY: a scope's file is null or alive, and so are its strings.
    unsafe {
        let file = LLVMDIScopeGetFile(scope);
        if file.is_null() {
            return PathBuf::new();
        }
        let directory = text(|len| LLVMDIFileGetDirectory(file, len));
        Path::new(&directory).join(text(|len| LLVMDIFileGetFilename(file, len)))
    }
}

/// The C API has no getters for these. A block's operands are its file and its parent; a
/// function's go on with its name.
///
/// # Safety
/// `scope` is a live block or function of `context`.
unsafe fn function_name(context: LLVMContextRef, scope: LLVMMetadataRef) -> String {
    // SAFETY: a scope is a node, and `operands` has room for all of its operands.
    unsafe {
        let mut scope = LLVMMetadataAsValue(context, scope);
        loop {
            let mut operands = vec![std::ptr::null_mut(); LLVMGetMDNodeNumOperands(scope) as usize];
            LLVMGetMDNodeOperands(scope, operands.as_mut_ptr());
            match operands[..] {
                [_, parent] if !parent.is_null() => scope = parent,
                [_, _, name, ..] if !name.is_null() => {
                    return text(|len| LLVMGetMDString(name, len));
                }
                _ => return String::new(),
            }
        }
    }
}
