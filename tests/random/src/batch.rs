//! Builds kernels in one crate, which is used again and again, and runs them.

use anyhow::{Context, Result, bail, ensure};
use precast_abi::manifest::{self, Manifest};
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
    /// Keeps other runs out of the folder.
    _turn: File,
}

const LIBRARY: &str = r#"#![allow(warnings, arithmetic_overflow, overflowing_literals, unconditional_panic)]
pub const MANIFEST: &str = env!("PRECAST_MANIFEST");
"#;

const BUILD_SCRIPT: &str =
    r#"fn main() { precast_build::Build::new().host_only("harness").compile(); }"#;

const PROGRAM: &str =
    r#"fn main() { println!("manifest {}", batch::MANIFEST); harness::main(batch::CASES); }"#;

pub fn checkout() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).expect("it is in tests/random")
}

impl Batch {
    /// With an `optimised` compiler and runtime, the first build takes longer and all others less.
    pub fn new(folder: &Path, target: &Path, optimised: bool) -> Result<Self> {
        fs::create_dir_all(folder.join("src"))
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let turn = File::create(folder.join("lock"))?;
        turn.lock()?;
        let path = |package: &str| serde_json::to_string(&checkout().join(package));
        let (runtime, compiler, harness) = (
            path("runtime")?,
            path("build-support")?,
            path("tests/random/harness")?,
        );
        let level = u8::from(optimised);
        let device = std::env::var("PRECAST_DEVICE").ok();
        let features = Vec::from_iter(device.filter(|device| device != "cpu"));
        let manifest = format!(
            "[package]
            name = 'batch'
            edition = '2024'
            [workspace]
            [dependencies]
            bytemuck = '1'
            harness = {{ package = 'precast-random-harness', path = {harness} }}
            precast = {{ path = {runtime}, features = {features:?} }}
            [build-dependencies]
            precast-build.path = {compiler}
            [profile.dev]
            incremental = false
            [profile.dev.package]
            batch = {{ debug = false, debug-assertions = false, overflow-checks = false }}
            precast = {{ debug = false, opt-level = 1 }}
            precast-build.opt-level = {level}
            precast-random-harness = {{ debug = false, opt-level = 1 }}
            "
        );
        let batch = Self {
            folder: folder.into(),
            target: std::path::absolute(target)?,
            _turn: turn,
        };
        batch.write("Cargo.toml", &manifest)?;
        batch.write("build.rs", BUILD_SCRIPT)?;
        batch.write("src/main.rs", PROGRAM)?;
        fs::copy(checkout().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(batch)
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

    /// Starts the program again after each crash. The harness says what its lines mean.
    fn execute(&self, modules: &[Module]) -> Result<Vec<Outcome>> {
        let (mut outcomes, mut compiled) = (Vec::<Outcome>::new(), Vec::new());
        while let Some(first) = modules.get(outcomes.len()) {
            let mut program = Command::new(self.target.join("debug/batch"));
            let output = program
                .arg(&first.name)
                .output()
                .context("cannot run the batch")?;
            let [lines, errors] =
                [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
            let (mut launch, mut device, started) = ("None", "", outcomes.len());
            let failure = |launch: &str, device: &str, how: &str| {
                let (description, launch) = (format!("On {device}:\n{how}"), Some(launch.into()));
                Some(Failure {
                    description,
                    stage: Stage::Launch,
                    launch,
                })
            };
            for (key, rest) in lines.lines().filter_map(|line| line.split_once(' ')) {
                match (key, outcomes.last_mut()) {
                    ("manifest", _) => {
                        compiled = serde_json::from_slice::<Manifest>(&fs::read(rest)?)?.kernels
                    }
                    ("case", _) => outcomes.push(Outcome::default()),
                    ("launch", _) => launch = rest,
                    ("on", _) => device = rest,
                    ("count", Some(outcome)) => outcome.launches.push(rest.into()),
                    ("wrong", Some(outcome)) => outcome.failure = failure(launch, device, rest),
                    _ => bail!("the batch printed `{key} {rest}`"),
                }
            }
            ensure!(
                outcomes.len() > started,
                "the batch did not start: {errors}"
            );
            if let Some(last) = outcomes.last_mut().filter(|_| !output.status.success()) {
                let how = format!(
                    "it crashed or hung, and ended with {}\n{errors}",
                    output.status
                );
                last.failure = failure(launch, device, &how);
            }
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
