//! Turns a driver's answers into results.

use crate::Error;
use bytemuck::Pod;
use pocl_sys::*;
use std::ffi::c_void;
use std::ptr;

pub fn check(function: &str, status: cl_int) -> Result<(), Error> {
    macro_rules! name_of {
        ($($name:ident)*) => {
            match status {
                0 => return Ok(()),
                $($name => concat!(" (", stringify!($name), ")"),)*
                _ => "",
            }
        };
    }
    let name = name_of!(
        CL_DEVICE_NOT_AVAILABLE CL_COMPILER_NOT_AVAILABLE CL_MEM_OBJECT_ALLOCATION_FAILURE
        CL_OUT_OF_RESOURCES CL_OUT_OF_HOST_MEMORY CL_BUILD_PROGRAM_FAILURE CL_INVALID_VALUE
        CL_INVALID_COMMAND_QUEUE CL_INVALID_BINARY CL_INVALID_BUILD_OPTIONS CL_INVALID_KERNEL_ARGS
        CL_INVALID_WORK_GROUP_SIZE CL_INVALID_WORK_ITEM_SIZE CL_INVALID_GLOBAL_WORK_SIZE
        CL_INVALID_OPERATION CL_INVALID_BUFFER_SIZE
    );
    Err(Error::device(format_args!(
        "OpenCL's {function} failed with {status}{name}"
    )))
}

/// What a function makes, given a place for its status.
pub fn made<T>(function: &str, call: impl FnOnce(*mut cl_int) -> T) -> Result<T, Error> {
    let mut status = 0;
    let object = call(&mut status);
    check(function, status).map(|()| object)
}

/// A function that tells one thing: it takes the size of a place, the place, and one for the size.
pub trait Question: Fn(usize, *mut c_void, *mut usize) -> cl_int {
    fn list<T: Pod>(&self, function: &str) -> Result<Vec<T>, Error> {
        let mut bytes = 0;
        check(function, self(0, ptr::null_mut(), &mut bytes))?;
        let mut items = vec![T::zeroed(); bytes.div_ceil(size_of::<T>())];
        if bytes > 0 {
            check(
                function,
                self(bytes, items.as_mut_ptr().cast(), ptr::null_mut()),
            )?;
        }
        Ok(items)
    }

    fn number<T: Pod>(&self, function: &str) -> Result<T, Error> {
        let mut number = T::zeroed();
        check(
            function,
            self(size_of::<T>(), (&raw mut number).cast(), ptr::null_mut()),
        )
        .map(|()| number)
    }

    fn text(&self, function: &str) -> Result<String, Error> {
        let bytes = self.list::<u8>(function)?;
        Ok(String::from_utf8_lossy(&bytes)
            .trim_end_matches('\0')
            .trim()
            .into())
    }
}

impl<F: Fn(usize, *mut c_void, *mut usize) -> cl_int> Question for F {}
