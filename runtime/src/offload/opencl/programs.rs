//! Builds each module once for a device: from the cache's binary, or else from its SPIR-V.

use super::Device;
use super::status::{Question, check, made};
use crate::Error;
use crate::offload::cache::Slot;
use crate::offload::spirv::filter;
use pocl_sys::*;
use precast_abi::offload::{Abilities, Module};
use spirv::{Capability, Op, Word};
use std::collections::HashMap;
use std::ffi::CStr;
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError};

/// By the address of the module. Each has its own lock, so that different ones build at once.
pub type Programs = Mutex<HashMap<usize, Arc<Mutex<Option<Program>>>>>;

#[derive(Clone, Copy)]
pub struct Program(pub cl_program);

// SAFETY: any thread may use a program.
unsafe impl Send for Program {}

/// Drops the hints of which way a branch goes. They are a module's only extension.
fn without_hints(op: &mut Op, operands: &mut &[Word]) -> bool {
    if *op == Op::ExpectKHR {
        (*op, *operands) = (Op::CopyObject, &operands[..3]);
    }
    *op != Op::Extension
        && (*op, *operands) != (Op::Capability, &[Capability::ExpectAssumeKHR as Word])
}

impl Device {
    pub(super) fn program(&self, kernel: &str, module: &'static Module) -> Result<Program, Error> {
        let mut all = self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        let own = all.entry(ptr::from_ref(module).addr()).or_default().clone();
        drop(all);
        let mut own = own.lock().unwrap_or_else(PoisonError::into_inner);
        let program = own.map_or_else(|| self.load_or_build(kernel, module), Ok)?;
        Ok(*own.insert(program))
    }

    fn options(&self) -> &'static CStr {
        match self.facts.abilities.contains(Abilities::EXACT_F32) {
            true => c"-cl-fp32-correctly-rounded-divide-sqrt",
            false => c"",
        }
    }

    fn load_or_build(&self, kernel: &str, module: &Module) -> Result<Program, Error> {
        let words = filter(module.code.as_slice(), |op, operands| {
            self.takes_hints || without_hints(op, operands)
        });
        let (cl, context, code) = (self.cl, self.context()?, bytemuck::cast_slice(&words));
        let key = [
            self.identity.as_bytes(),
            self.options().to_bytes_with_nul(),
            code,
        ]
        .concat();
        let slot = Slot::new(
            "opencl",
            (&self.facts.info.name, kernel, module.is_interior),
            key,
        );
        let from_binary = |binary: Vec<u8>| {
            // SAFETY: there is one device, and one binary of this length, which this driver made.
            let create = |status| unsafe {
                cl.clCreateProgramWithBinary(
                    context,
                    1,
                    &self.id,
                    &binary.len(),
                    &mut binary.as_ptr(),
                    ptr::null_mut(),
                    status,
                )
            };
            self.build(made("clCreateProgramWithBinary", create).ok()?)
                .ok()
        };
        if let Some(program) = slot.load().and_then(from_binary) {
            return Ok(program);
        }
        // SAFETY: the code has this length.
        let create = |status| unsafe {
            cl.clCreateProgramWithIL(context, code.as_ptr().cast(), code.len(), status)
        };
        let program = self.build(made("clCreateProgramWithIL", create)?)?;
        slot.store(|| self.binary_of(program).ok());
        Ok(program)
    }

    /// Releases the program if that fails.
    fn build(&self, program: cl_program) -> Result<Program, Error> {
        let (cl, options) = (self.cl, self.options().as_ptr());
        // SAFETY: the program is this device's, and there is no callback.
        let status =
            unsafe { cl.clBuildProgram(program, 1, &self.id, options, None, ptr::null_mut()) };
        check("clBuildProgram", status)
            .map(|()| Program(program))
            .map_err(|error| {
                // SAFETY: a `Question` is asked with room for as many bytes as it says.
                let log = |room, place, size| unsafe {
                    cl.clGetProgramBuildInfo(
                        program,
                        self.id,
                        CL_PROGRAM_BUILD_LOG,
                        room,
                        place,
                        size,
                    )
                };
                let log = log.text("clGetProgramBuildInfo").unwrap_or_default();
                // SAFETY: nothing else has it.
                unsafe { cl.clReleaseProgram(program) };
                Error::device(format_args!(
                    "`{}` can't build it: {error}\n{log}",
                    self.facts.info.name
                ))
            })
    }

    fn binary_of(&self, Program(program): Program) -> Result<Vec<u8>, Error> {
        const ASK: &str = "clGetProgramInfo";
        let ask = |name| {
            // SAFETY: a `Question` is asked with room for as many bytes as it says.
            move |room, place, size| unsafe {
                self.cl.clGetProgramInfo(program, name, room, place, size)
            }
        };
        let mut binary = vec![0_u8; ask(CL_PROGRAM_BINARY_SIZES).number(ASK)?];
        // The place holds where the one device's binary goes.
        let mut places = [binary.as_mut_ptr()];
        let status = ask(CL_PROGRAM_BINARIES)(
            size_of_val(&places),
            places.as_mut_ptr().cast(),
            ptr::null_mut(),
        );
        check(ASK, status).map(|()| binary)
    }
}
