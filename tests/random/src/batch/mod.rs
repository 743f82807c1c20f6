//! Builds kernels in one crate, which is used again and again, and runs them.

mod output;
mod settings;

pub use settings::{Avx512, Settings};

use anyhow::{Context, Result, bail};
use precast_abi::manifest;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A module with a kernel and its `case`.
#[derive(Clone)]
pub struct Module {
    pub name: String,
    pub source: String,
}

#[derive(Default)]
pub struct Outcome {
    /// What the build says about the kernel.
    pub compiled: Option<manifest::Kernel>,
    /// How each launch ended.
    pub launches: Vec<String>,
    /// What the emulator needs to repeat each.
    records: Vec<String>,
    pub failure: Option<Failure>,
}

pub struct Failure {
    pub description: String,
    pub stage: Stage,
    /// As source.
    pub launch: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// The kernel is not Rust, which is the generator's fault.
    Rustc,
    Precast,
    Launch,
}

pub struct Batch {
    folder: PathBuf,
    /// Cargo's target folder.
    target: PathBuf,
    settings: Settings,
    /// Keeps other runs out of the folder.
    _turn: File,
}

const LIBRARY: &str = r#"#![allow(warnings, arithmetic_overflow, overflowing_literals, unconditional_panic)]
pub const MANIFEST: &str = env!("PRECAST_MANIFEST");
mod math;
use math::Math;
"#;

const PROGRAM: &str = r#"fn main() -> std::io::Result<()> {
    println!("manifest {}", batch::MANIFEST);
    harness::main(batch::CASES)
}"#;

pub fn checkout() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).expect("it is in tests/random")
}

impl Batch {
    pub fn new(folder: &Path, target: &Path, settings: Settings) -> Result<Self> {
        fs::create_dir_all(folder.join("src"))
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let turn = File::create(folder.join("lock"))?;
        turn.lock()?;
        let batch = Self {
            folder: folder.into(),
            target: std::path::absolute(target)?,
            settings,
            _turn: turn,
        };
        batch.set_line_tables(false)?;
        batch.write("build.rs", &settings.build_script())?;
        batch.write("src/main.rs", PROGRAM)?;
        batch.write("src/math.rs", include_str!("../../math.rs"))?;
        fs::copy(checkout().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(batch)
    }

    /// Whether the next kernels get line tables, as they do in a profile with debug information.
    pub fn set_line_tables(&self, has_lines: bool) -> Result<()> {
        self.write("Cargo.toml", &self.settings.manifest(has_lines)?)
    }

    /// Leaves a file alone that would not change, so that Cargo does too.
    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
    }

    /// An outcome for each module.
    pub fn run(&self, modules: &[Module]) -> Result<Vec<Outcome>> {
        let Some(log) = self.build(modules)? else {
            return self.execute(modules);
        };
        let is_named = |Module { name, .. }: &Module| {
            log.contains(&format!("::{name}::")) || log.contains(&format!("src/{name}.rs:"))
        };
        let index = match (modules.iter().position(is_named), modules) {
            (Some(index), _) => index,
            (None, [_]) if self.build(&[])?.is_none() => 0,
            (None, [] | [_]) => bail!("a crate without kernels does not build:\n{log}"),
            // A crash of LLVM names no kernel.
            (None, _) => {
                let (low, high) = modules.split_at(modules.len() / 2);
                return Ok(self.run(low)?.into_iter().chain(self.run(high)?).collect());
            }
        };
        let mut outcomes = self.run(&[&modules[..index], &modules[index + 1..]].concat())?;
        let errors = log.lines().skip_while(|line| !line.starts_with("error"));
        let failure = Failure {
            description: Vec::from_iter(errors.take(12)).join("\n"),
            stage: if log.contains("could not compile") {
                Stage::Rustc
            } else {
                Stage::Precast
            },
            launch: None,
        };
        outcomes.insert(
            index,
            Outcome {
                failure: Some(failure),
                ..Outcome::default()
            },
        );
        Ok(outcomes)
    }

    /// Cargo's messages, if it fails.
    fn build(&self, modules: &[Module]) -> Result<Option<String>> {
        let (mut library, mut cases) = (LIBRARY.to_owned(), String::new());
        for Module { name, source } in modules {
            self.write(&format!("src/{name}.rs"), source)?;
            library += &format!("mod {name};\n");
            cases += &format!("({name:?}, {name}::case), ");
        }
        library += &format!(
            "#[cfg(not(precast_device))]\npub const CASES: &[harness::NamedCase] = &[{cases}];\n"
        );
        self.write("src/lib.rs", &library)?;
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args([
                "build",
                "--offline",
                "--quiet",
                "--color=never",
                "--target-dir",
            ])
            .arg(&self.target);
        let output = cargo
            .current_dir(&self.folder)
            .output()
            .context("cannot run Cargo")?;
        Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into()))
    }

    fn execute(&self, modules: &[Module]) -> Result<Vec<Outcome>> {
        let mut outcomes = self.run_program(modules, None)?;
        if self.settings.avx512.here() != Avx512::Emulate {
            return Ok(outcomes);
        }
        let passed = modules
            .iter()
            .zip(&outcomes)
            .filter(|(_, outcome)| outcome.failure.is_none());
        let records = passed.flat_map(|(Module { name, .. }, outcome)| {
            outcome
                .records
                .iter()
                .map(move |record| format!("{name} {record}\n"))
        });
        self.write("records", &String::from_iter(records))?;
        let emulated = self.run_program(modules, Some(&self.folder))?;
        for (outcome, emulated) in outcomes.iter_mut().zip(emulated) {
            outcome.launches.extend(emulated.launches);
            outcome.failure = outcome.failure.take().or(emulated.failure);
        }
        Ok(outcomes)
    }

    /// Starts the program again after each crash. With a folder of `records`, it emulates those.
    fn run_program(&self, modules: &[Module], records: Option<&Path>) -> Result<Vec<Outcome>> {
        let (mut outcomes, mut compiled) = (Vec::new(), Vec::new());
        while let Some(first) = modules.get(outcomes.len()) {
            let mut program = Command::new(self.target.join("debug/batch"));
            // The emulator asks for it.
            program.env("LD_BIND_NOW", "1");
            let output = program.arg(&first.name).args(records).output();
            let more;
            (more, compiled) = output::read(&output.context("cannot run the batch")?)?;
            outcomes.extend(more);
        }
        for (module, outcome) in modules.iter().zip(&mut outcomes) {
            let path = format!("::{}::", module.name);
            outcome.compiled = compiled
                .iter()
                .find(|kernel| kernel.name.contains(&path))
                .cloned();
        }
        Ok(outcomes)
    }
}
