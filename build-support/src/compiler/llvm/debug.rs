//! Where an instruction comes from, by its debug information.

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

impl Node<'_> {
    /// The instruction's own position, then each call that led there.
    pub fn frames(self) -> Vec<Frame> {
        let mut location = checked!(self.is_instruction() => LLVMInstructionGetDebugLoc(self.0));
        let mut frames = Vec::new();
        while !location.is_null() {
            // SAFETY: `location` is a live location of this value's context.
            unsafe {
                let scope = LLVMDILocationGetScope(location);
                frames.push(Frame {
                    function: function_name(LLVMGetTypeContext(self.ty().raw()), scope),
                    file: file_of(scope),
                    line: LLVMDILocationGetLine(location),
                    column: LLVMDILocationGetColumn(location),
                });
                location = LLVMDILocationGetInlinedAt(location);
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
