//! OpenCL, through the ICD loader.

mod facts;
mod programs;
mod queue;
mod status;

use super::Adapters;
use super::driver::{Adapter, Facts, Queue};
use crate::Error;
use pocl_sys::*;
use programs::Programs;
use status::{check, made};
use std::ffi::OsString;
use std::path::Path;
use std::ptr;
use std::sync::{LazyLock, OnceLock};

/// Other programs that load OpenCL at run time read it too.
const LOADER_VARIABLE: &str = "OPENCL_DYLIB_PATH";

fn usual_loader() -> OsString {
    match std::env::consts::OS {
        "windows" => "OpenCL.dll".into(),
        // Apple's own framework stops at OpenCL 1.2, and Homebrew keeps Khronos' loader off the
        // search path.
        "macos" => ["/opt/homebrew", "/usr/local"]
            .map(|brew| Path::new(brew).join("opt/opencl-icd-loader/lib/libOpenCL.1.dylib"))
            .into_iter()
            .find(|path| path.exists())
            .map_or("libOpenCL.1.dylib".into(), Into::into),
        _ => "libOpenCL.so.1".into(),
    }
}

struct Device {
    cl: &'static OpenCl,
    id: cl_device_id,
    facts: Facts,
    sharing: facts::Sharing,
    /// Of which way a branch goes.
    takes_hints: bool,
    /// All that a binary depends on, apart from the code.
    identity: String,
    context: OnceLock<Result<Context, Error>>,
    programs: Programs,
}

#[derive(Clone, Copy)]
struct Context(cl_context);

// SAFETY: any thread may use an OpenCL object at any time, but for a kernel, which a queue owns.
unsafe impl Sync for Device {}
// SAFETY: as for `Sync`.
unsafe impl Send for Device {}

pub fn adapters() -> Adapters {
    static DEVICES: LazyLock<Result<Vec<Device>, Error>> = LazyLock::new(find_devices);
    let devices = DEVICES.as_ref().map_err(Error::clone)?;
    Ok(devices
        .iter()
        .map(|device| device as &dyn Adapter)
        .collect())
}

fn find_devices() -> Result<Vec<Device>, Error> {
    let path = std::env::var_os(LOADER_VARIABLE).filter(|path| !path.is_empty());
    // SAFETY: the library is the system's or the user's choice of an OpenCL loader.
    let cl = unsafe { OpenCl::new(path.unwrap_or_else(usual_loader)) }.map_err(|cause| {
        Error::device(format_args!(
            "no OpenCL loader was found: {cause}; install one for OpenCL 2.1 or later and a driver, or name it in {LOADER_VARIABLE}"
        ))
    })?;
    // Drivers don't survive being unloaded.
    let cl: &'static OpenCl = Box::leak(Box::new(cl));
    // SAFETY: `list` passes room for as many as it says.
    let platforms = list("clGetPlatformIDs", |room, ids, count| unsafe {
        cl.clGetPlatformIDs(room, ids, count)
    })?;
    let (mut devices, mut failures) = (Vec::new(), String::new());
    for platform in platforms {
        // SAFETY: as above.
        let ids = list("clGetDeviceIDs", |room, ids, count| unsafe {
            cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL.into(), room, ids, count)
        });
        // One broken driver hides no other.
        let describe = |id| facts::describe(cl, platform, id);
        match ids.and_then(|ids| ids.into_iter().map(describe).collect::<Result<Vec<_>, _>>()) {
            Ok(found) => devices.extend(found),
            Err(error) => failures += &format!("; {error}"),
        }
    }
    for (ordinal, device) in devices.iter_mut().enumerate() {
        device.facts.info.ordinal = ordinal;
    }
    match devices.is_empty() {
        true => Err(Error::device(format_args!(
            "the OpenCL loader finds no driver with a device{failures}"
        ))),
        false => Ok(devices),
    }
}

/// The objects that a function lists, given room for so many and a place for their count.
fn list<T>(
    function: &str,
    call: impl Fn(cl_uint, *mut *mut T, *mut cl_uint) -> cl_int,
) -> Result<Vec<*mut T>, Error> {
    let mut count = 0;
    match call(0, ptr::null_mut(), &mut count) {
        CL_PLATFORM_NOT_FOUND_KHR | CL_DEVICE_NOT_FOUND => return Ok(Vec::new()),
        status => check(function, status)?,
    }
    let mut objects = vec![ptr::null_mut(); count as usize];
    if count > 0 {
        check(function, call(count, objects.as_mut_ptr(), ptr::null_mut()))?;
    }
    Ok(objects)
}

impl Device {
    fn context(&self) -> Result<cl_context, Error> {
        // SAFETY: there is one device, and no callback.
        let create = |status| unsafe {
            self.cl
                .clCreateContext(ptr::null(), 1, &self.id, None, ptr::null_mut(), status)
        };
        let context = self
            .context
            .get_or_init(|| made("clCreateContext", create).map(Context));
        context.clone().map(|context| context.0)
    }
}

impl Adapter for Device {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn new_queue(&'static self) -> Result<Box<dyn Queue>, Error> {
        Ok(Box::new(queue::CommandQueue::new(self)?))
    }
}
