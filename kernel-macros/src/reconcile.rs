//! Shows the build script what the host's rustc compiles, which only a macro can see.
//!
//! See [`precast_abi::env::reconcile`].

use precast_abi::env::reconcile::{LOCK, MUST_WRITE, READ, VARIABLE, WRITE};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;

#[derive(Clone)]
pub enum Verdict {
    Built,
    Unbuilt { reason: String },
    Failed { message: String },
}

/// `None` outside rustc, as in an editor or in rustdoc. Only a crate's first kernel gets a failure.
pub fn verdict(script: &str) -> Option<Verdict> {
    static VERDICT: OnceLock<Option<Verdict>> = OnceLock::new();
    let mut is_first = false;
    let verdict = VERDICT.get_or_init(|| {
        is_first = true;
        let mut args = std::env::args_os();
        let program = PathBuf::from(args.next()?);
        if program.file_stem()? == "rustdoc" {
            return None;
        }
        let args = Vec::from_iter(args);
        // Cargo moves long command lines into a file.
        let names_crate =
            |arg: &OsString| arg == "--crate-name" || arg.as_encoded_bytes().starts_with(b"@");
        args.iter().any(names_crate).then(|| {
            ask(script, &args).unwrap_or_else(|cause| Verdict::Failed {
                message: format!("cannot run the build script {script} again: {cause}"),
            })
        })
    });
    match verdict.clone() {
        Some(Verdict::Failed { message }) if !is_first => {
            Some(Verdict::Unbuilt { reason: message })
        }
        verdict => verdict,
    }
}

fn ask(script: &str, args: &[OsString]) -> io::Result<Verdict> {
    let out_dir = std::env::var_os("OUT_DIR").unwrap_or_default();
    // Over NFS, only a file that is open for writing can be locked exclusively.
    let lock = File::options()
        .read(true)
        .write(true)
        .open(Path::new(&out_dir).join(LOCK))?;
    // It is held until rustc has read the kernels' archive and ends.
    let lock: &File = Box::leak(Box::new(lock));
    lock.lock_shared()?;
    let mut output = run(script, READ, args)?;
    if output.status.code() == Some(MUST_WRITE) {
        lock.unlock()?;
        lock.lock()?;
        output = run(script, WRITE, args)?;
    }
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    match (output.status.success(), text.is_empty()) {
        (true, true) => Ok(Verdict::Built),
        (true, false) => Ok(Verdict::Unbuilt { reason: text }),
        (false, false) => Ok(Verdict::Failed { message: text }),
        (false, true) => Err(io::Error::other(output.status.to_string())),
    }
}

fn run(script: &str, access: &str, args: &[OsString]) -> io::Result<Output> {
    let mut command = Command::new(script);
    command.env(VARIABLE, access);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut input = child.stdin.take().expect("it is piped");
    for arg in args {
        input.write_all(&[arg.as_encoded_bytes(), b"\0"].concat())?;
    }
    drop(input);
    child.wait_with_output()
}
