//! A module: reading, linking, optimising and emitting it.

use std::ffi::{CStr, CString};

use inkwell::OptimizationLevel;
use inkwell::context::{AsContextRef, Context};
use inkwell::llvm_sys::{LLVMLinkage, bit_reader, core, ir_reader, linker, support, target};
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{
    CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple,
};

use super::node::take_message;
use super::{Node, Ty};

/// A processor to optimise and generate code for.
pub struct Machine(TargetMachine);

impl Machine {
    pub fn new(triple: &str, cpu: &str, features: &str) -> Result<Self, String> {
        static TARGETS: std::sync::Once = std::sync::Once::new();
        TARGETS.call_once(|| {
            let parts = InitializationConfig {
                disassembler: false,
                ..InitializationConfig::default()
            };
            Target::initialize_x86(&parts);
            Target::initialize_aarch64(&parts);
            Target::initialize_nvptx(&parts);
            // A pass cannot be given these in any other way.
            let options = [
                c"precast",
                c"-unroll-threshold-default=4000",
                c"-unroll-max-upperbound=16",
                // LLVM 23 would unroll loops with checks, which loses where they run few rounds.
                c"-unroll-runtime-multi-exit=false",
                // A sum of products of bytes then fills its registers.
                c"-vectorizer-maximize-bandwidth",
                // With a gap among the fields, LLVM 22 reads into the next record, even if the loop leaves before that.
                c"-enable-interleaved-mem-accesses=false",
                // Kernels describe no variables, and this tracker's work grows with blocks times registers.
                c"-experimental-debug-variable-locations=false",
            ]
            .map(CStr::as_ptr);
            // SAFETY: the strings outlive the call, and no other thread has used LLVM's passes yet.
            unsafe {
                support::LLVMParseCommandLineOptions(
                    options.len() as i32,
                    options.as_ptr(),
                    c"".as_ptr(),
                )
            };
        });
        let triple = TargetTriple::create(triple);
        let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
        let level = OptimizationLevel::Aggressive;
        target
            .create_target_machine(
                &triple,
                cpu,
                features,
                level,
                RelocMode::PIC,
                CodeModel::Small,
            )
            .map(Self)
            .ok_or_else(|| format!("LLVM cannot generate code for {cpu}"))
    }

    pub fn triple(&self) -> String {
        text_of(&self.0.get_triple())
    }
}

fn text_of(triple: &TargetTriple) -> String {
    triple.as_str().to_string_lossy().into_owned()
}

pub struct Program<'c> {
    pub(super) context: &'c Context,
    /// It lives for `'c`. Saying so would keep a program from being lent for less.
    module: Module<'static>,
}

impl<'c> Program<'c> {
    fn new(context: &'c Context, module: Module<'c>) -> Self {
        // SAFETY: the module is private, and is dropped while `context` is still borrowed.
        let module = unsafe { std::mem::transmute::<Module<'c>, Module<'static>>(module) };
        Self { context, module }
    }

    pub fn empty(context: &'c Context) -> Self {
        Self::new(context, context.create_module("kernels"))
    }

    /// Reads IR text that does not name its target.
    pub fn parse(context: &'c Context, text: &str, machine: &Machine) -> Result<Self, String> {
        let (triple, layout) = (machine.0.get_triple(), machine.0.get_target_data());
        let text = format!(
            "target datalayout = {:?}\ntarget triple = {:?}\n{text}\0",
            layout.get_data_layout().as_str(),
            triple.as_str(),
        );
        let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "kernel");
        let (mut module, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
        // SAFETY: each call gives us either a module or a message. The older takes the buffer over.
        let module = unsafe {
            let (context, text) = (context.as_ctx_ref(), buffer.as_mut_ptr());
            let failed = if super::version().0 >= 22 {
                ir_reader::LLVMParseIRInContext2(context, text, &mut module, &mut message)
            } else {
                std::mem::forget(buffer);
                #[allow(deprecated, reason = "LLVM 21 lacks its successor")]
                ir_reader::LLVMParseIRInContext(context, text, &mut module, &mut message)
            };
            if failed != 0 {
                return Err(take_message(message));
            }
            Module::new(module)
        };
        let program = Self::new(context, module);
        program.verify().map(|()| program)
    }

    /// Reads bitcode. The body of a function is read only if it is linked.
    pub fn lazy(context: &'c Context, bitcode: &[u8]) -> Result<Self, String> {
        let mut module = std::ptr::null_mut();
        // SAFETY: the buffer is a copy of `bitcode`. The module owns it, and we own the module.
        let module = unsafe {
            let (data, name) = (bitcode.as_ptr().cast(), c"bitcode".as_ptr());
            let buffer = core::LLVMCreateMemoryBufferWithMemoryRangeCopy(data, bitcode.len(), name);
            let context = context.as_ctx_ref();
            if bit_reader::LLVMGetBitcodeModuleInContext2(context, buffer, &mut module) != 0 {
                return Err("LLVM cannot read the bitcode".into());
            }
            Module::new(module)
        };
        Ok(Self::new(context, module))
    }

    /// Takes from `other` what this program refers to and what is `wanted`, and what these need.
    pub fn link(&mut self, other: Self, wanted: impl Fn(&str) -> bool) -> Result<(), String> {
        for symbol in other.functions().chain(other.globals()) {
            if symbol.is_exported() && !wanted(symbol.name()) {
                symbol.set_linkage(LLVMLinkage::LLVMLinkOnceODRLinkage);
            }
        }
        let other = std::mem::ManuallyDrop::new(other.module);
        // SAFETY: both modules are alive and share a context. LLVM destroys the second.
        match unsafe { linker::LLVMLinkModules2(self.module.as_mut_ptr(), other.as_mut_ptr()) } {
            0 => Ok(()),
            _ => Err("LLVM cannot link the bitcode".into()),
        }
    }

    pub fn triple(&self) -> String {
        text_of(&self.module.get_triple())
    }

    pub fn functions(&self) -> impl Iterator<Item = Node<'_>> {
        // SAFETY: the module is alive, and each step gives one of its functions or null.
        unsafe {
            let first = core::LLVMGetFirstFunction(self.module.as_mut_ptr());
            Node::list(first, core::LLVMGetNextFunction)
        }
    }

    pub fn globals(&self) -> impl Iterator<Item = Node<'_>> {
        // SAFETY: the module is alive, and each step gives one of its variables or null.
        unsafe {
            let first = core::LLVMGetFirstGlobal(self.module.as_mut_ptr());
            Node::list(first, core::LLVMGetNextGlobal)
        }
    }

    pub fn function(&self, name: &str) -> Option<Node<'_>> {
        let (module, text) = (self.module.as_mut_ptr(), name.as_ptr().cast());
        // SAFETY: the module is alive, and the result is one of its functions or null.
        unsafe {
            Node::new(core::LLVMGetNamedFunctionWithLength(
                module,
                text,
                name.len(),
            ))
        }
    }

    /// The function of this name. If there is none, it is declared with this `signature`.
    pub fn declare<'m>(&'m self, name: &str, signature: Ty<'m>) -> Node<'m> {
        self.function(name).unwrap_or_else(|| {
            let module = self.module.as_mut_ptr();
            let name = CString::new(name).unwrap_or_default();
            // SAFETY: the module and the type are alive.
            unsafe {
                Node::new(core::LLVMAddFunction(
                    module,
                    name.as_ptr(),
                    signature.raw(),
                ))
            }
            .expect("LLVM has made it")
        })
    }

    /// The distance between two of these in an array.
    pub fn size_of(&self, ty: Ty) -> usize {
        // SAFETY: the module and the type are alive.
        unsafe { target::LLVMABISizeOfType(self.layout(), ty.raw()) as usize }
    }

    /// The type and offset of one part of a struct, array or vector.
    pub fn part_of<'m>(&self, ty: Ty<'m>, index: usize) -> (Ty<'m>, usize) {
        let part = ty.part(index);
        let offset = match ty.kind() {
            // SAFETY: the type is a struct, and `part` has checked the index.
            super::TyKind::Struct(_) => unsafe {
                target::LLVMOffsetOfElement(self.layout(), ty.raw(), index as u32) as usize
            },
            _ => index * self.size_of(part),
        };
        (part, offset)
    }

    fn layout(&self) -> target::LLVMTargetDataRef {
        // SAFETY: the module is alive.
        unsafe { target::LLVMGetModuleDataLayout(self.module.as_mut_ptr()) }
    }

    pub fn verify(&self) -> Result<(), String> {
        self.module.verify().map_err(|error| error.to_string())
    }

    pub fn run_passes(&mut self, passes: &str, machine: &Machine) -> Result<(), String> {
        let options = PassBuilderOptions::create();
        options.set_loop_vectorization(true);
        options.set_loop_slp_vectorization(true);
        let outcome = self.module.run_passes(passes, &machine.0, options);
        outcome.map_err(|error| error.to_string())
    }

    /// Generating code changes a program, so this ends it.
    pub fn into_code(self, machine: &Machine, kind: FileType) -> Result<Vec<u8>, String> {
        let code = machine.0.write_to_memory_buffer(&self.module, kind);
        code.map(|code| code.as_slice().to_vec())
            .map_err(|error| error.to_string())
    }

    pub fn duplicate(&self) -> Self {
        Self {
            context: self.context,
            module: self.module.clone(),
        }
    }

    pub fn text(&self) -> String {
        self.module.print_to_string().to_string()
    }
}
