//! Finds and loads the LLVM that reads a rustc's bitcode, for `precast-build` and
//! `cargo precast doctor`.
//!
//! No LLVM is linked. This crate defines the symbols of its C API, which work once
//! [`Llvm::load`] has succeeded.

#![warn(missing_docs)]

mod functions;
mod rustc;
mod search;
mod uncalled;

use std::ffi::{OsStr, c_uint};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use libloading::Library;

use rustc::Rustc;
use search::Host;

/// The first major release that has the passes and instructions that the compiler asks for. There
/// is no last: a newer one is refused only for what it lacks.
const OLDEST_LLVM: c_uint = 21;

/// Names a shared library to use in place of any that a search would find.
pub const LLVM_OVERRIDE: &str = "PRECAST_LLVM";

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The shared library of LLVM that this process uses.
#[derive(Debug)]
pub struct Llvm {
    /// The major one.
    pub release: c_uint,
    /// Its path.
    pub library: PathBuf,
}

impl Llvm {
    /// The first call decides for the whole process. An error has a line for each cause, and
    /// then one with the remedy.
    pub fn load(rustc: &OsStr) -> std::result::Result<&'static Self, &'static str> {
        static LOADED: OnceLock<std::result::Result<Llvm, String>> = OnceLock::new();
        let load = || Self::load_for(rustc).map_err(|error| error.to_string());
        LOADED.get_or_init(load).as_ref().map_err(String::as_str)
    }

    fn load_for(rustc: &OsStr) -> Result<Self> {
        let rustc = Rustc::describe(rustc)?;
        // LLVM reads the bitcode of its own release and of older ones.
        let oldest = rustc.llvm_release.max(OLDEST_LLVM);
        Host::current().find(&rustc, oldest, |library| Self::open(library, oldest))
    }

    fn open(library: &Path, oldest: c_uint) -> Result<Self> {
        let shown = library.display();
        let (opened, release) = open_with_release(library)
            .map_err(|cause| format!("cannot load LLVM from {shown}: {cause}"))?;
        if release < oldest {
            let cause = format!("{shown} is LLVM {release}, which is older than LLVM {oldest}");
            return Err(cause.into());
        }
        functions::bind(opened, release).map_err(|missing| {
            let missing = missing.join(", ");
            format!("{shown} is LLVM {release}, and lacks functions that Precast calls: {missing}")
        })?;
        let library = library.into();
        Ok(Self { release, library })
    }
}

fn open_with_release(path: &Path) -> Result<(&'static Library, c_uint)> {
    type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
    // A library looks for those that it needs beside the path that it is opened by.
    let path = std::fs::canonicalize(path)?;
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    // SAFETY: the user or its name and place say that this is LLVM, whose initialisers are harmless.
    // `GetVersion` is the signature in its `Core.h`.
    unsafe {
        let library: &Library = Box::leak(Box::new(open_library(&path)?));
        library.get::<GetVersion>(b"LLVMGetVersion")?(&mut major, &mut minor, &mut patch);
        Ok((library, major))
    }
}

/// # Safety
/// As for [`Library::new`].
unsafe fn open_library(path: &Path) -> std::result::Result<Library, libloading::Error> {
    // Unless it is asked to, Windows does not look beside a library for those that it needs.
    #[cfg(windows)]
    // SAFETY: the caller's promise.
    unsafe {
        use libloading::os::windows as os;
        let flags = os::LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | os::LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
        os::Library::load_with_flags(path, flags).map(Into::into)
    }
    #[cfg(not(windows))]
    // SAFETY: the caller's promise.
    unsafe {
        Library::new(path)
    }
}
