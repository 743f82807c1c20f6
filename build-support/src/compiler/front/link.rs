//! Gathers the code that kernels can reach into one program, ready for inlining.

use std::path::Path;

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};

use super::{demangle, panics};
use crate::compiler::Input;
use crate::compiler::llvm::{Context, Machine, Node, Program};

const SUPPORT: &str = include_str!("support.ll");

pub struct Linked<'a> {
    pub program: Program<'a>,
    pub machine: &'a Machine,
    context: &'a Context,
    input: &'a Input<'a>,
    has_core: bool,
}

impl<'a> Linked<'a> {
    pub fn new(
        context: &'a Context,
        machine: &'a Machine,
        input: &'a Input,
    ) -> Result<Self, String> {
        let mut linked = Self {
            program: Program::empty(context),
            machine,
            context,
            input,
            has_core: false,
        };
        for rlib in input.rlibs {
            linked.link(rlib, |_| true)?;
        }
        linked.prepare()?;
        Ok(linked)
    }

    /// Adds the few functions of `core` that are neither generic nor inline. Most crates call
    /// none, and reading them takes time. Returns whether that was still to do.
    pub fn add_core(&mut self) -> Result<bool, String> {
        if std::mem::replace(&mut self.has_core, true) {
            return Ok(false);
        }
        self.link(self.input.core_rlib, |_| true)?;
        self.add_shared_generics()?;
        self.prepare().map(|()| true)
    }

    /// Where another crate of the toolchain has instantiated one of `core`'s generic functions,
    /// rustc calls that copy and makes none of its own.
    fn add_shared_generics(&mut self) -> Result<(), String> {
        let undefined = self.program.functions().filter(|f| !f.is_defined());
        let missing: Vec<String> = undefined
            .map(|function| function.name().to_owned())
            .filter(|symbol| is_of_core(symbol))
            .collect();
        let core = self.input.core_rlib;
        let Some(folder) = core.parent().filter(|_| !missing.is_empty()) else {
            return Ok(());
        };
        let entries = std::fs::read_dir(folder).map_err(|error| error.to_string())?;
        let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        files.sort();
        for rlib in files.iter().filter(|file| defines_any(file, &missing)) {
            self.link(rlib, is_of_core)?;
        }
        self.link(core, |_| true)
    }

    /// Of the archive's symbols, the program can refer only to the `visible` ones.
    fn link(&mut self, rlib: &Path, visible: fn(&str) -> bool) -> Result<(), String> {
        let mut link = || -> Result<(), Box<dyn std::error::Error>> {
            let data = std::fs::read(rlib)?;
            for member in ArchiveFile::parse(&*data)?.members() {
                if let Some(bitcode) = bitcode_in(member?.data(&*data)?) {
                    let is_declaration = |name: &str| name.starts_with(self.input.symbol_prefix);
                    let library = Program::lazy(self.context, bitcode)?;
                    let hidden = |f: &Node| f.is_exported() && !visible(f.name());
                    library
                        .functions()
                        .filter(hidden)
                        .for_each(Node::make_internal);
                    self.program.link(library, is_declaration)?;
                }
            }
            Ok(())
        };
        link().map_err(|error| format!("{}: {error}", rlib.display()))
    }

    fn prepare(&mut self) -> Result<(), String> {
        // The helpers of an earlier round are internal by now, so their names are free.
        let support = Program::parse(self.context, SUPPORT, self.machine)?;
        self.program.link(support, |_| true)?;
        self.program
            .run_passes("function(lower-invoke)", self.machine)?;
        for function in self.program.functions() {
            if let Some(stand_in) = stand_in(function).and_then(|name| self.program.function(name))
                && stand_in.signature() == function.signature()
            {
                function.replace_uses(stand_in);
            }
            if !function.is_defined() {
                continue;
            }
            function.make_internal();
            if !panics::is_panic_function(function) {
                function.remove_attribute_throughout("noinline");
                function.remove_attribute_throughout("optnone");
                function.add_attribute("alwaysinline");
            } else if !function.has_attribute("alwaysinline") {
                function.add_attribute("noinline");
            }
        }
        Ok(())
    }
}

/// Whether a function is `core`'s, for types that neither allocate nor need the system.
pub fn is_of_core(symbol: &str) -> bool {
    // A path such as `<[u8]>::starts_with` names its crate only while it is mangled.
    let path = demangle(symbol);
    symbol.contains("4core") && !path.contains("alloc::") && !path.contains("std::")
}

fn defines_any(file: &Path, symbols: &[String]) -> bool {
    let search = || {
        file.extension().filter(|&extension| extension == "rlib")?;
        let data = std::fs::read(file).ok()?;
        let mut defined = ArchiveFile::parse(&*data).ok()?.symbols().ok()??.flatten();
        Some(defined.any(|found| {
            symbols
                .iter()
                .any(|symbol| symbol.as_bytes() == found.name())
        }))
    };
    search().unwrap_or(false)
}

/// The device build's archive members are bitcode; the standard library's carry it in a section.
fn bitcode_in(member: &[u8]) -> Option<&[u8]> {
    if member.starts_with(b"BC\xc0\xde") {
        return Some(member);
    }
    let object = object::File::parse(member).ok()?;
    object.section_by_name(".llvmbc")?.data().ok()
}

/// The function of `support.ll` that replaces one which asks the host's processor what it can do.
fn stand_in(function: Node) -> Option<&'static str> {
    let symbol = function.name();
    if symbol.contains("__is_feature_detected") {
        return Some("precast.no_feature");
    }
    // Demangling every symbol would be slow.
    let path = symbol.contains("libm").then(|| demangle(symbol))?;
    match path.strip_prefix("libm::math::")?.rsplit("::").next()? {
        "sqrt" => Some("precast.sqrt"),
        "sqrtf" => Some("precast.sqrtf"),
        "fma" => Some("precast.fma"),
        "fmaf" => Some("precast.fmaf"),
        _ => None,
    }
}
