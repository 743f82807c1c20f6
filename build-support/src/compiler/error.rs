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
    /// `(function, file:line:column)`, from the offending line out to the kernel.
    pub chain: Vec<(String, String)>,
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
    ReferenceAcrossBarrier(String),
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
                "write the results to a `ViewMut`, and let the host handle them",
            ),
            Self::Recursion(callee) => (
                format!("is recursive, through `{callee}`"),
                "rewrite the recursion as a loop, with an array for a stack if it needs one",
            ),
            Self::MutableStatic(name) => (
                format!("uses `{name}`, a static that can change"),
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
            Self::ReferenceAcrossBarrier(barrier) => (
                format!(
                    "holds a reference into a `ViewMut` across the barrier or collective at {barrier}"
                ),
                "other items may write the element meanwhile, so bind the value first: `let value = view[index];`",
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

impl Display for Refusal {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (cause, remedy) = self.offence.cause_and_remedy();
        writeln!(out, "kernel `{}` {cause}", self.kernel)?;
        for (index, (function, location)) in self.chain.iter().enumerate() {
            let lead = if index == 0 { "at" } else { "called from" };
            writeln!(out, "  {lead} {location}, in `{function}`")?;
        }
        write!(out, "  help: {remedy}")
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Refused(refusals) => {
                let texts: Vec<_> = refusals.iter().map(Refusal::to_string).collect();
                out.write_str(&texts.join("\n"))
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
                    write!(out, "\n  help: report this, and attach {}", dump.display())?;
                }
                Ok(())
            }
        }
    }
}

impl std::error::Error for Error {}
