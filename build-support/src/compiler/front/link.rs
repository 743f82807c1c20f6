//! Gathers the code that kernels can reach into one program, ready for inlining.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};
use precast_abi::intrinsics::IS_CONCURRENT;

use super::declarations::Entry;
use super::sources::MATH_PACKAGE;
use super::{demangle, math, panics, stand_ins};
use crate::compiler::Input;
use crate::compiler::ir::Schedule;
use crate::compiler::llvm::{Context, Machine, Node, Program};

const SUPPORT: &str = concat!(include_str!("support.ll"), include_str!("half_fp16.ll"));

/// The second of each is Apple's.
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];
const BITCODE_SECTIONS: [&str; 2] = [".llvmbc", "__bitcode"];

pub struct Linked<'a> {
    pub program: Program<'a>,
    pub machine: Machine,
    context: &'a Context,
    input: &'a Input<'a>,
    pub schedule: Schedule,
    pub has_core: bool,
    /// The symbols that have been asked of the math library.
    math: HashSet<String>,
}

impl<'a> Linked<'a> {
    pub fn new(context: &'a Context, input: &'a Input, schedule: Schedule) -> Result<Self, String> {
        let mut linked = Self {
            program: Program::empty(context),
            machine: machine_of(context, &input.rlibs[0])?,
            context,
            input,
            schedule,
            has_core: false,
            math: HashSet::new(),
        };
        for rlib in input.rlibs {
            linked.link(rlib, |_| true)?;
        }
        linked.prepare()?;
        Ok(linked)
    }

    /// Gives each entry a function with a parameter for each argument, of which LLVM can be told what doesn't alias.
    /// The declarations are no longer needed after that.
    pub fn add_entries(&mut self, entries: &mut [Entry]) -> Result<(), String> {
        let (mut callees, mut text) = (Vec::new(), String::new());
        for (index, entry) in entries.iter_mut().enumerate() {
            entry.function(&self.program).export();
            let name = format!("{}entry.{index}", self.input.symbol_prefix);
            text += &entry_text(&name, &entry.function, entry.signature.params.len());
            callees.push(std::mem::replace(&mut entry.function, name));
        }
        let declared = BTreeSet::from_iter(&callees);
        text.extend(
            declared
                .iter()
                .map(|name| format!("declare void @{name:?}(ptr)\n")),
        );
        let callers = Program::parse(self.context, &text, &self.machine)?;
        self.program.link(callers, |_| true)?;
        let is_declaration = |global: &Node| global.name().starts_with(self.input.symbol_prefix);
        self.program
            .globals()
            .filter(is_declaration)
            .for_each(Node::make_internal);
        for (entry, callee) in entries.iter().zip(&callees) {
            let callee = self.program.function(callee).expect("its entry calls it");
            entry.function(&self.program).take_target_of(callee);
            callee.make_internal();
        }
        Ok(())
    }

    /// Adds the few functions of `core` that are neither generic nor inline. Most crates call
    /// none, and reading them takes time.
    pub fn add_core(&mut self) -> Result<(), String> {
        self.has_core = true;
        self.link(self.input.core_rlib, |_| true)?;
        self.add_shared_generics()?;
        self.prepare()
    }

    /// Adds the library's functions with these C names. Returns the symbols of the new ones.
    pub fn add_math(&mut self, names: Vec<String>) -> Result<Vec<String>, String> {
        let symbols = names.iter().map(|name| format!("{}{name}", math::PREFIX));
        let new: Vec<_> = symbols
            .filter(|symbol| self.math.insert(symbol.clone()))
            .collect();
        let mut libraries = self.input.packages.iter().zip(self.input.rlibs);
        let library = libraries.find(|(package, _)| package.name == MATH_PACKAGE);
        let Some((_, rlib)) = library.filter(|_| !new.is_empty()) else {
            return Ok(Vec::new());
        };
        self.link(rlib, |_| true)?;
        self.prepare().map(|()| new)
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
        for_each_module(self.context, rlib, |library| {
            let hidden = |f: &Node| f.is_exported() && !visible(f.name());
            library
                .functions()
                .filter(hidden)
                .for_each(Node::make_internal);
            // Taking a function a second time would define it twice.
            let is_new_math =
                |name: &str| self.math.contains(name) && self.program.function(name).is_none();
            let wanted = library.functions().chain(library.globals()).map(Node::name);
            let wanted = wanted
                .filter(|name| name.starts_with(self.input.symbol_prefix) || is_new_math(name));
            let wanted: HashSet<String> = wanted.map(String::from).collect();
            self.program.link(library, |name| wanted.contains(name))
        })
    }

    fn prepare(&mut self) -> Result<(), String> {
        // The helpers of an earlier round are internal by now, so their names are free.
        let is_concurrent = self.schedule == Schedule::Concurrent;
        let support = format!("{SUPPORT}define i1 @{IS_CONCURRENT}() {{ ret i1 {is_concurrent} }}");
        let support = Program::parse(self.context, &support, &self.machine)?;
        self.program.link(support, |_| true)?;
        self.program
            .run_passes("function(lower-invoke)", &self.machine)?;
        stand_ins::apply(&self.program);
        for function in self.program.functions() {
            if math::is_pure(function) {
                function.declare_pure();
                function.add_attribute("speculatable");
                function.add_attribute("nobuiltin");
            }
            let name = function.name();
            let is_root = self.math.contains(name) || name.starts_with(self.input.symbol_prefix);
            // LLVM would turn tests of bits into comparisons of floats, in which a device may flush denormals.
            if is_concurrent && self.math.contains(name) {
                function.add_attribute("noimplicitfloat");
            }
            if !function.is_defined() || is_root {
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

/// A function that hands its parameters to `declared` as an array.
fn entry_text(name: &str, declared: &str, count: usize) -> String {
    let params = Vec::from_iter((0..count).map(|k| format!("ptr %arg{k}"))).join(", ");
    let stores = String::from_iter((0..count).map(|k| {
        format!("%at{k} = getelementptr ptr, ptr %args, i64 {k}\nstore ptr %arg{k}, ptr %at{k}\n")
    }));
    format!(
        "define void @{name:?}({params}) nounwind {{\n%args = alloca [{count} x ptr]\n\
         {stores}call void @{declared:?}(ptr %args)\nret void\n}}\n"
    )
}

/// The one that rustc compiled for. On macOS, its triple has the oldest release that must run it.
fn machine_of(context: &Context, rlib: &Path) -> Result<Machine, String> {
    let mut triple = Err(format!("{} has no bitcode", rlib.display()));
    for_each_module(context, rlib, |module| {
        triple = Ok(module.triple());
        Ok(())
    })?;
    Machine::new(&triple?, "", "")
}

fn for_each_module<'c>(
    context: &'c Context,
    rlib: &Path,
    mut take: impl FnMut(Program<'c>) -> Result<(), String>,
) -> Result<(), String> {
    let mut read = || -> Result<(), Box<dyn std::error::Error>> {
        let data = std::fs::read(rlib)?;
        for member in ArchiveFile::parse(&*data)?.members() {
            if let Some(bitcode) = bitcode_in(member?.data(&*data)?) {
                take(Program::lazy(context, bitcode)?)?;
            }
        }
        Ok(())
    };
    read().map_err(|error| format!("{}: {error}", rlib.display()))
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
        // Mach-O puts an underscore before each name.
        Some(defined.any(|found| {
            symbols
                .iter()
                .any(|symbol| found.name().ends_with(symbol.as_bytes()))
        }))
    };
    search().unwrap_or(false)
}

/// The device build's archive members are bitcode; the standard library's carry it in a section.
fn bitcode_in(member: &[u8]) -> Option<&[u8]> {
    if BITCODE_MAGICS
        .iter()
        .any(|&magic| member.starts_with(magic))
    {
        return Some(member);
    }
    let object = object::File::parse(member).ok()?;
    let mut names = BITCODE_SECTIONS.into_iter();
    names.find_map(|name| object.section_by_name(name)?.data().ok())
}
