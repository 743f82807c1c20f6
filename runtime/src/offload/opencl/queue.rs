//! A command queue, and the kernel objects that only it uses.

use super::Device;
use super::facts::Sharing;
use super::status::{Question, check, made};
use crate::Error;
use crate::offload::driver::{Entry, Handle, Param, Place, Queue};
use pocl_sys::*;
use precast_abi::offload::{DIMENSIONS, Module};
use std::ffi::c_void;
use std::ptr::{self, NonNull, null, null_mut};

pub struct CommandQueue {
    device: &'static Device,
    cl: &'static OpenCl,
    context: cl_context,
    queue: cl_command_queue,
    kernels: Vec<cl_kernel>,
}

// SAFETY: any one thread at a time may use these objects.
unsafe impl Send for CommandQueue {}

fn object<T>(handle: Handle) -> *mut T {
    ptr::with_exposed_provenance_mut(handle.0)
}

impl CommandQueue {
    pub(super) fn new(device: &'static Device) -> Result<Self, Error> {
        let (cl, context) = (device.cl, device.context()?);
        // SAFETY: the context is the device's. Without properties, the queue is in order.
        let create = |status| unsafe {
            cl.clCreateCommandQueueWithProperties(context, device.id, null(), status)
        };
        Ok(Self {
            queue: made("clCreateCommandQueueWithProperties", create)?,
            kernels: Vec::new(),
            device,
            cl,
            context,
        })
    }

    /// # Safety
    ///
    /// `host` must be what the flags ask for.
    unsafe fn buffer(&self, flags: u32, bytes: usize, host: *mut c_void) -> Result<Handle, Error> {
        // SAFETY: the caller's promise.
        let create = |status| unsafe {
            self.cl
                .clCreateBuffer(self.context, flags.into(), bytes, host, status)
        };
        made("clCreateBuffer", create).map(|buffer| Handle(buffer.expose_provenance()))
    }
}

impl Queue for CommandQueue {
    fn allocate(&self, bytes: usize) -> Result<Handle, Error> {
        // SAFETY: these flags ask for no host memory.
        unsafe { self.buffer(CL_MEM_READ_WRITE, bytes, null_mut()) }
    }

    unsafe fn free(&self, memory: Handle) {
        // SAFETY: the trait's contract. The driver keeps it for the commands that use it.
        unsafe { self.cl.clReleaseMemObject(object(memory)) };
    }

    unsafe fn share(
        &self,
        memory: NonNull<[u8]>,
        is_written: bool,
        overlaps: bool,
    ) -> Result<Option<Param>, Error> {
        let access = if is_written {
            CL_MEM_READ_WRITE
        } else {
            CL_MEM_READ_ONLY
        };
        Ok(match self.device.sharing {
            Sharing::ByAddress => Some(Param::Host(memory.cast())),
            // OpenCL doesn't say what buffers do whose memory overlaps.
            Sharing::ByBuffer if !overlaps => {
                // SAFETY: the caller keeps the memory.
                let buffer = unsafe {
                    self.buffer(
                        access | CL_MEM_USE_HOST_PTR,
                        memory.len(),
                        memory.as_ptr().cast(),
                    )
                };
                Some(Param::Buffer(buffer?))
            }
            _ => None,
        })
    }

    unsafe fn write(&self, to: Place, from: NonNull<[u8]>) -> Result<(), Error> {
        let (len, from) = (from.len(), from.as_ptr().cast());
        // SAFETY: the trait's contract, and the call blocks.
        let status = unsafe {
            self.cl.clEnqueueWriteBuffer(
                self.queue,
                object(to.memory),
                CL_TRUE,
                to.offset,
                len,
                from,
                0,
                null(),
                null_mut(),
            )
        };
        check("clEnqueueWriteBuffer", status)
    }

    unsafe fn read(&self, from: Place, to: NonNull<[u8]>) -> Result<(), Error> {
        let (len, to) = (to.len(), to.as_ptr().cast());
        // SAFETY: as in `write`. A buffer that nothing uses may be read into its own host memory.
        let status = unsafe {
            self.cl.clEnqueueReadBuffer(
                self.queue,
                object(from.memory),
                CL_TRUE,
                from.offset,
                len,
                to,
                0,
                null(),
                null_mut(),
            )
        };
        check("clEnqueueReadBuffer", status)
    }

    unsafe fn copy(&self, from: Place, to: Place, bytes: usize) -> Result<(), Error> {
        // SAFETY: the trait's contract.
        let status = unsafe {
            self.cl.clEnqueueCopyBuffer(
                self.queue,
                object(from.memory),
                object(to.memory),
                from.offset,
                to.offset,
                bytes,
                0,
                null(),
                null_mut(),
            )
        };
        check("clEnqueueCopyBuffer", status)
    }

    fn load(&mut self, kernel: &str, module: &'static Module, _: usize) -> Result<Entry, Error> {
        let (cl, program, name) = (
            self.cl,
            self.device.program(kernel, module)?,
            module.entry.as_slice(),
        );
        // SAFETY: the name ends in a zero.
        let kernel = made("clCreateKernel", |status| unsafe {
            cl.clCreateKernel(program.0, name.as_ptr().cast(), status)
        })?;
        self.kernels.push(kernel);
        // SAFETY: a `Question` is asked with room for as many bytes as it says.
        let most_items = |room, place, size| unsafe {
            cl.clGetKernelWorkGroupInfo(
                kernel,
                self.device.id,
                CL_KERNEL_WORK_GROUP_SIZE,
                room,
                place,
                size,
            )
        };
        Ok(Entry {
            handle: Handle(kernel.expose_provenance()),
            max_group_items: most_items.number("clGetKernelWorkGroupInfo")?,
        })
    }

    unsafe fn dispatch(
        &self,
        entry: Entry,
        params: &[Param],
        groups: [usize; DIMENSIONS],
        group: [usize; DIMENSIONS],
    ) -> Result<(), Error> {
        let (cl, kernel) = (self.cl, object(entry.handle));
        for (index, param) in (0..).zip(params) {
            // SAFETY: the trait's contract. The driver copies each value.
            let status = unsafe {
                match param {
                    Param::Word(word) => cl.clSetKernelArg(
                        kernel,
                        index,
                        size_of::<u64>(),
                        ptr::from_ref(word).cast(),
                    ),
                    Param::Buffer(Handle(buffer)) => cl.clSetKernelArg(
                        kernel,
                        index,
                        size_of::<cl_mem>(),
                        ptr::from_ref(buffer).cast(),
                    ),
                    Param::Host(address) => {
                        cl.clSetKernelArgSVMPointer(kernel, index, address.as_ptr().cast())
                    }
                    Param::Local(bytes) => cl.clSetKernelArg(kernel, index, *bytes, null()),
                }
            };
            check("clSetKernelArg", status)?;
        }
        let items: [usize; DIMENSIONS] = std::array::from_fn(|k| groups[k] * group[k]);
        // SAFETY: the trait's contract, and both shapes have this many dimensions.
        let status = unsafe {
            cl.clEnqueueNDRangeKernel(
                self.queue,
                kernel,
                DIMENSIONS as u32,
                null(),
                items.as_ptr(),
                group.as_ptr(),
                0,
                null(),
                null_mut(),
            )
        };
        check("clEnqueueNDRangeKernel", status)
    }

    fn flush(&self) -> Result<(), Error> {
        // SAFETY: the queue is alive.
        check("clFlush", unsafe { self.cl.clFlush(self.queue) })
    }

    fn finish(&self) -> Result<(), Error> {
        // SAFETY: the queue is alive.
        check("clFinish", unsafe { self.cl.clFinish(self.queue) })
    }
}

impl Drop for CommandQueue {
    fn drop(&mut self) {
        // SAFETY: only this value has them.
        unsafe {
            for &kernel in &self.kernels {
                self.cl.clReleaseKernel(kernel);
            }
            self.cl.clReleaseCommandQueue(self.queue);
        }
    }
}
