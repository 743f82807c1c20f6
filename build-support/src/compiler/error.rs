//! Why kernels could not be compiled.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

#[derive(Debug)]
pub enum Error {
    /// Kernels that do what a kernel may not.
    Refused(Vec<Refusal>),
    /// A fault of the compiler, or of its surroundings.
    Internal {
        stage: &'static str,
        kernel: Option<String>,
        detail: String,
        /// The code that the stage was working on.
        dump: Option<PathBuf>,
    },
}

#[derive(Debug)]
pub struct Refusal {
    pub kernel: String,
    pub offence: Offence,
    /// From the offending line out to the kernel.
    pub chain: Vec<Call>,
}

/// A position in a function.
#[derive(Debug, PartialEq)]
pub struct Call {
    pub function: String,
    pub path: PathBuf,
    /// The path as rustc gives it, or else from the name of its package on.
    pub shown: String,
    pub line: usize,
    /// In bytes, from 1. It is 0 where rustc records none, as for MSVC.
    pub column: usize,
}

#[derive(Debug, PartialEq)]
pub enum Offence {
    Allocation,
    InputOutput(String),
    Recursion(String),
    MutableStatic(String),
    UnresolvedCall(String),
    IndirectCall,
    Assembly,
    /// With the position of the barrier.
    ReferenceAcrossBarrier(Option<Call>),
    /// What `ViewMut::new` gives inside a kernel cannot do all that an argument can.
    OwnView,
    /// A slice or a cast of what other items may write.
    SliceOfWritable,
    PrivateMemory {
        bytes: usize,
        limit: usize,
    },
    /// With all calls inlined. The count saturates.
    TooLarge {
        instructions: usize,
        limit: usize,
    },
    Unsupported(String),
}

impl Offence {
    fn cause_and_remedy(&self) -> (String, &'static str) {
        match self {
            Self::Allocation => (
                "allocates or frees memory".into(),
                "use a fixed-size array, or pass the memory in as a `ViewMut`",
            ),
            Self::InputOutput(callee) => (
                format!("does input or output, through `{callee}`"),
                "write the results to a `ViewMut` and let the host handle them, or print with `precast::println!`",
            ),
            Self::Recursion(callee) => (
                format!("is recursive, through `{callee}`"),
                "rewrite the recursion as a loop, with an array for a stack if it needs one",
            ),
            Self::MutableStatic(name) => (
                // Its static lies in a constant, which the two kinds of mangling spell differently.
                match name.split_once("::{{constant}}").or(name.split_once("::{K#")) {
                    Some((name, _)) => format!("uses `{name}`, a thread-local"),
                    None => format!("uses `{name}`, a static that can change"),
                },
                "pass the value as an argument, or make it a `const`",
            ),
            Self::UnresolvedCall(callee) => (
                format!("calls `{callee}`, whose code is not available at build time"),
                "a kernel can call Rust code from `core`, its own crate and its dependencies",
            ),
            Self::IndirectCall => (
                "uses a function pointer or trait object that is chosen at run time".into(),
                "use a generic parameter, or `match` on an enum",
            ),
            Self::Assembly => ("uses inline assembly".into(), "write the operation in Rust"),
            Self::ReferenceAcrossBarrier(_) => (
                "holds a reference into a `ViewMut` across a barrier or collective".into(),
                "other items may write the element meanwhile, so bind the value first: `let value = view[index];`",
            ),
            Self::OwnView => (
                "indexes a view that it has made itself, whose elements may change behind the reference".into(),
                "index the array directly, and use atomics only on the kernel's parameters",
            ),
            Self::SliceOfWritable => (
                "calls `as_slice` or `cast` on a part of a `ViewMut`, whose elements other items may write".into(),
                "index it or call `iter()`, or take the parameter as a `View`",
            ),
            Self::PrivateMemory { bytes, limit } => (
                format!("keeps {bytes} bytes of variables for each item; the limit is {limit}"),
                "pass the memory in as a `ViewMut`",
            ),
            Self::TooLarge {
                instructions,
                limit,
            } => (
                format!(
                    "has at least {instructions} instructions once its calls are inlined; the limit is {limit}"
                ),
                "each call becomes a copy of the function, so make repeated calls from one place in a loop, or split the kernel",
            ),
            Self::Unsupported(what) => (
                format!("uses an operation that Precast cannot compile: `{what}`"),
                "write it with portable integer or float operations",
            ),
        }
    }
}

impl Error {
    /// Runs a step, and turns a broken assumption in it into an error.
    pub fn catching<T>(
        stage: &'static str,
        kernel: Option<&str>,
        step: impl FnOnce() -> T,
    ) -> Result<T, Self> {
        super::threads::catching(|| Ok(step())).map_err(|detail| Self::Internal {
            stage,
            kernel: kernel.map(String::from),
            detail,
            dump: None,
        })
    }

    /// Turns the message of a failed step, which concerns no one kernel, into an error.
    pub fn internal<E: Display>(stage: &'static str) -> impl Fn(E) -> Self {
        move |detail| Self::Internal {
            stage,
            kernel: None,
            detail: detail.to_string(),
            dump: None,
        }
    }
}

impl Call {
    pub fn location(&self) -> String {
        match self.column {
            0 => format!("{}:{}", self.shown, self.line),
            column => format!("{}:{}:{column}", self.shown, self.line),
        }
    }

    /// Writes the position and its line of source as rustc does, with numbers of so many `digits`.
    fn quote(&self, out: &mut Formatter, digits: usize, label: &str) -> fmt::Result {
        let margin = " ".repeat(digits);
        writeln!(
            out,
            "{margin}--> {}, in `{}`",
            self.location(),
            self.function
        )?;
        let source = std::fs::read_to_string(&self.path).unwrap_or_default();
        let text = source.lines().nth(self.line - 1);
        let halves = text.and_then(|text| {
            let indentation = text.len() - text.trim_start().len();
            text.split_at_checked(self.column.checked_sub(1).unwrap_or(indentation))
        });
        let Some(halves) = halves else {
            return Ok(());
        };
        let [before, rest] = <[&str; 2]>::from(halves).map(|half| half.replace('\t', "    "));
        let is_marked = |&c: &char| self.column == 0 || c.is_alphanumeric() || "_:!".contains(c);
        let indent = " ".repeat(before.chars().count());
        let marks = "^".repeat(rest.chars().take_while(is_marked).count().max(1));
        writeln!(out, "{margin} |\n{:>digits$} | {before}{rest}", self.line)?;
        writeln!(out, "{margin} | {indent}{marks}{label}")
    }
}

impl Refusal {
    /// Whether the two concern instances of one kernel, and would read alike.
    fn repeats(&self, other: &Self) -> bool {
        let places = |refusal: &Self| Vec::from_iter(refusal.chain.iter().map(Call::location));
        let name = |refusal: &Self| refusal.kernel.split('<').next().map(str::to_owned);
        name(self) == name(other) && places(self) == places(other)
    }
}

impl Display for Refusal {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (cause, remedy) = self.offence.cause_and_remedy();
        writeln!(out, "kernel `{}` {cause}", self.kernel)?;
        let barrier = match &self.offence {
            Offence::ReferenceAcrossBarrier(barrier) => barrier.as_ref(),
            _ => None,
        };
        let lines = self.chain.iter().chain(barrier).map(|call| call.line);
        let digits = lines.max().unwrap_or(0).to_string().len();
        // The innermost line is the cause, and the kernel's own is one that the user can change.
        for (index, call) in self.chain.iter().enumerate() {
            if index == 0 {
                call.quote(
                    out,
                    digits,
                    barrier.map_or("", |_| " the reference is made here"),
                )?;
            } else if index + 1 == self.chain.len() {
                call.quote(out, digits, " the kernel calls it here")?;
            } else {
                let (place, function) = (call.location(), &call.function);
                writeln!(
                    out,
                    "{:digits$} = note: called from {place}, in `{function}`",
                    ""
                )?;
            }
        }
        if let Some(barrier) = barrier {
            barrier.quote(out, digits, " and is still in use after this")?;
        }
        write!(out, "{:digits$} = help: {remedy}", "")
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Refused(refusals) => {
                let kernels = refusals.chunk_by(Refusal::repeats);
                let texts: Vec<_> = kernels.map(|instances| instances[0].to_string()).collect();
                out.write_str(&texts.join("\n\n"))
            }
            Self::Internal {
                stage,
                kernel,
                detail,
                dump,
            } => {
                write!(out, "Precast failed in the stage \"{stage}\"")?;
                if let Some(kernel) = kernel {
                    write!(out, " of kernel `{kernel}`")?;
                }
                write!(out, ": {detail}")?;
                if let Some(dump) = dump {
                    out.write_str("\n  = note: this is a fault in Precast, not in the kernel")?;
                    write!(out, "\n  = help: report it, and attach {}", dump.display())?;
                }
                Ok(())
            }
        }
    }
}

impl std::error::Error for Error {}
