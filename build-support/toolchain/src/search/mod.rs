//! Where each system keeps shared libraries of LLVM, and how a user gets one.

#[cfg(test)]
mod tests;

use std::ffi::{OsString, c_uint};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::rustc::Rustc;
use crate::{LLVM_OVERRIDE, Result};

/// In a pattern, each name may have one `*`, which stands for any text.
struct System {
    /// Patterns for the library's file.
    names: &'static [&'static str],
    /// Where a toolchain has it, if at all.
    toolchain_folder: &'static str,
    /// Patterns for folders, each within that of a variable, or else of the file system's root.
    usual_places: &'static [(Option<&'static str>, &'static str)],
    /// Installs the newest release in one of those. Without it, rustup's toolchains are the source.
    installer: Option<&'static str>,
}

const LINUX: System = System {
    // The `libLLVM-*.so` of a toolchain is only a linker script.
    names: &["libLLVM.so.*"],
    toolchain_folder: "lib",
    usual_places: &[
        (Some("CONDA_PREFIX"), "lib"),
        (None, "usr/lib*"),
        (None, "usr/lib/*-linux-gnu"),
        (None, "usr/lib*/llvm*/lib*"),
        (None, "usr/lib/llvm/*/lib*"),
        (None, "usr/local/lib"),
    ],
    installer: None,
};

const MACOS: System = System {
    names: &["libLLVM.dylib", "libLLVM-*.dylib", "libLLVM.*.dylib"],
    toolchain_folder: "lib",
    usual_places: &[
        (Some("CONDA_PREFIX"), "lib"),
        (Some("HOMEBREW_PREFIX"), "opt/llvm*/lib"),
        (None, "opt/homebrew/opt/llvm*/lib"),
        (None, "usr/local/opt/llvm*/lib"),
        (None, "opt/local/libexec/llvm*/lib"),
    ],
    installer: Some("brew install llvm"),
};

const WINDOWS: System = System {
    names: &["libLLVM-*.dll", "LLVM-C.dll"],
    toolchain_folder: "bin",
    usual_places: &[
        (Some("CONDA_PREFIX"), "Library/bin"),
        (Some("ProgramFiles"), "LLVM/bin"),
        (Some("USERPROFILE"), "scoop/apps/llvm/current/bin"),
        (Some("PATH"), ""),
    ],
    installer: Some("winget install LLVM.LLVM"),
};

type Environment = dyn Fn(&str) -> Option<OsString>;

/// The machine that builds.
pub struct Host {
    system: &'static System,
    root: PathBuf,
    home: Option<PathBuf>,
    variable: Box<Environment>,
}

impl Host {
    pub fn current() -> Self {
        Self {
            system: match env::consts::OS {
                "macos" => &MACOS,
                "windows" => &WINDOWS,
                _ => &LINUX,
            },
            root: "/".into(),
            home: env::home_dir(),
            variable: Box::new(|name| env::var_os(name)),
        }
    }

    /// The first library that `open` accepts. None is tried whose name says that it is older than
    /// `oldest`. An error has a line for each cause, and then the remedy.
    pub fn find<T>(
        &self,
        rustc: &Rustc,
        oldest: c_uint,
        mut open: impl FnMut(&Path) -> Result<T>,
    ) -> Result<T> {
        let set_it = format!(
            "set {LLVM_OVERRIDE} to the absolute path of a shared library of LLVM {oldest} or newer"
        );
        if let Some(named) = self.path_in(LLVM_OVERRIDE) {
            return open(&named).map_err(|cause| format!("{cause}\n{set_it}, or unset it").into());
        }
        let own_folder = rustc.sysroot.join(self.system.toolchain_folder);
        let own = self.libraries_in(&own_folder);
        let mut lines = Vec::from_iter(own.is_empty().then(|| {
            format!(
                "the toolchain has no shared LLVM in {}, and the usual places have none of \
                 release {oldest} or newer",
                own_folder.display()
            )
        }));
        // Most toolchains have their own, so the search for others waits.
        let others = std::iter::once_with(|| self.others(&own, oldest)).flatten();
        for library in own.iter().cloned().chain(others) {
            match open(&library) {
                Ok(opened) => return Ok(opened),
                Err(cause) => lines.push(cause.to_string()),
            }
        }
        let from_rustup = format!("rustup toolchain install {}", rustc.channel);
        let installer = self.system.installer.unwrap_or(&from_rustup);
        lines.push(format!("run `{installer}`, or {set_it}"));
        Err(lines.join("\n").into())
    }

    /// Those of rustup's other toolchains and of the usual places, each once. The closest release
    /// comes first, and a library whose name doesn't give one comes last.
    fn others(&self, own: &[PathBuf], oldest: c_uint) -> Vec<PathBuf> {
        let rustup = self.path_in("RUSTUP_HOME");
        let rustup = rustup.or_else(|| Some(self.home.as_ref()?.join(".rustup")));
        let toolchains = format!("toolchains/*/{}", self.system.toolchain_folder);
        let mut folders = rustup.map_or(Vec::new(), |rustup| matches(&rustup, &toolchains));
        for &(variable, pattern) in self.system.usual_places {
            let bases = match variable {
                Some(name) => env::split_paths(&self.path_in(name).unwrap_or_default()).collect(),
                None => vec![self.root.clone()],
            };
            // A relative one would lead into the package that is being built.
            let bases = bases.iter().filter(|base| base.is_absolute());
            folders.extend(bases.flat_map(|base| matches(base, pattern)));
        }
        let mut found = Vec::from_iter(folders.iter().flat_map(|f| self.libraries_in(f)));
        found.sort_by_key(|library| release_in_name(library).unwrap_or(c_uint::MAX));
        let mut seen = Vec::from_iter(own.iter().flat_map(fs::canonicalize));
        found.retain(|library| {
            // One file often has several names, of which only some give its release.
            let new = fs::canonicalize(library)
                .ok()
                .filter(|real| !seen.contains(real));
            seen.extend(new.clone());
            new.is_some() && release_in_name(library).is_none_or(|release| release >= oldest)
        });
        found
    }

    fn libraries_in(&self, folder: &Path) -> Vec<PathBuf> {
        let names = self.system.names.iter();
        names.flat_map(|name| matches(folder, name)).collect()
    }

    fn path_in(&self, variable: &str) -> Option<PathBuf> {
        let value = (self.variable)(variable).filter(|value| !value.is_empty());
        value.map(PathBuf::from)
    }
}

/// The paths within `base` that fit a pattern, in the order of their names.
fn matches(base: &Path, pattern: &str) -> Vec<PathBuf> {
    let step = |folders: Vec<PathBuf>, part: &str| {
        let Some((start, end)) = part.split_once('*') else {
            let paths = folders.iter().map(|folder| folder.join(part));
            return paths.filter(|path| path.exists()).collect();
        };
        let fits = |name: &str| name.strip_prefix(start).is_some_and(|n| n.ends_with(end));
        let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let entries = entries.filter(|entry| entry.file_name().to_str().is_some_and(fits));
        entries.map(|entry| entry.path()).collect()
    };
    let mut paths = pattern.split_terminator('/').fold(vec![base.into()], step);
    paths.sort();
    paths
}

fn release_in_name(library: &Path) -> Option<c_uint> {
    let name = library.file_name()?.to_str()?;
    let mut numbers = name.split(|c: char| !c.is_ascii_digit());
    numbers.find_map(|number| number.parse().ok())
}
