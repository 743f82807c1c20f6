//! Builds a program for macOS and Windows, and looks at it. `tests/cross/run` has the tools.

mod objects;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use cargo_metadata::Message;
use object::{Architecture, BinaryFormat};

use crate::fixture::{BINARY, assert_has, succeed, write_workspace};

const KERNELS: &str = include_str!("../../fixture/portable.rs");
const APP: &str = r#"fn main() { println!("{}", kernels::check()) }"#;

static ROOT: LazyLock<PathBuf> = LazyLock::new(|| write_workspace("cross-fixture", APP, KERNELS));

/// `args` are separated by spaces.
fn command(program: &str, args: &str) -> Command {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cross/run"));
    command.current_dir(&*ROOT).arg(program);
    command.args(args.split(' '));
    command
}

fn list_of(binary: &Path) -> String {
    succeed(command(BINARY, "list --message-format json --binary").arg(binary))
}

/// The number of the line that `scale` does its work in.
fn line_of_scaling() -> usize {
    1 + KERNELS
        .lines()
        .position(|l| l.contains("*= factor"))
        .unwrap()
}

struct Built {
    /// The options that select this build.
    options: String,
    program: PathBuf,
    /// With the objects and their archive.
    folder: PathBuf,
}

impl Built {
    fn new(target: &str) -> Self {
        let options = format!("--target {target} --config profile.dev.package.kernels.debug=1");
        let args = format!("build --workspace --all-targets --message-format json {options}");
        let (mut program, mut folder) = (None, None);
        for message in Message::parse_stream(succeed(&mut command("cargo", &args)).as_bytes()) {
            match message.unwrap() {
                Message::CompilerArtifact(built) if !built.profile.test => {
                    program = program.or(built.executable);
                }
                Message::BuildScriptExecuted(run) => {
                    let mut variables = run.env.iter();
                    let manifest = variables.find(|(name, _)| name == "PRECAST_MANIFEST");
                    folder =
                        folder.or(manifest.map(|(_, path)| Path::new(path).with_file_name("")));
                }
                _ => {}
            }
        }
        Self {
            options,
            program: program.unwrap().into(),
            folder: folder.unwrap(),
        }
    }

    fn run(&self, program: &str, args: &str) -> String {
        succeed(&mut command(program, &format!("{args} {}", self.options)))
    }

    /// What one of LLVM's tools prints for the object of `scale`.
    fn dump(&self, tool: &str, args: &str, variant: &str) -> String {
        let mut files = fs::read_dir(&self.folder).unwrap().flatten();
        let is_it =
            |name: &str| name.starts_with("scale") && name.ends_with(&format!("{variant}.o"));
        let object = files.find(|file| file.file_name().to_str().is_some_and(is_it));
        succeed(command(tool, args).arg(object.unwrap().path()))
    }

    /// The linker has found every kernel that is launched, and has dropped the other.
    fn check_program(&self) {
        let all = self.run(BINARY, "list --message-format json");
        let (unused, used): (Vec<_>, Vec<_>) = all.lines().partition(|l| l.contains("::unused"));
        assert_eq!((unused.len(), used.len()), (1, 4));
        assert_eq!(Vec::from_iter(list_of(&self.program).lines()), used);
    }

    fn check_assembly(&self, multiplication: &str) {
        let text = self.run(BINARY, "show scale");
        let source = format!("; kernels/src/lib.rs:{}  x[i] *=", line_of_scaling());
        assert_has(&text, &[&source, multiplication, "LBB"]);
        let mut unindented = text.lines().skip(1).filter(|line| !line.starts_with(' '));
        assert!(unindented.all(|line| line.contains("LBB")), "{text}");
        let mut code = text.lines().filter_map(|line| line.strip_prefix("    "));
        assert!(
            code.all(|line| line.starts_with(char::is_lowercase)),
            "{text}"
        );
    }
}

#[test]
#[ignore = "`tests/macos` runs it"]
fn macos() {
    let targets = [
        ("aarch64", Architecture::Aarch64, "neon"),
        ("x86_64", Architecture::X86_64, "x86-64"),
    ];
    let [arm, intel] = targets.map(|(name, architecture, variant)| {
        let built = Built::new(&format!("{name}-apple-darwin"));
        objects::check(&built.folder, BinaryFormat::MachO, architecture);
        built.check_program();
        // Without Apple's libraries, the linker leaves all that it misses to the loader.
        let left = succeed(command("llvm-nm", "--undefined-only").arg(&built.program));
        assert_has(&left, &["_fmod\n"]);
        assert!(
            !left.contains("precast") && !left.contains("___pow"),
            "{left}"
        );
        let code = built.dump("llvm-objdump", "--disassemble --line-numbers", variant);
        assert_has(&code, &[&format!("src/lib.rs:{}\n", line_of_scaling())]);
        built
    });
    arm.check_assembly("fmul");

    let (parts, universal) = ([&arm.program, &intel.program], ROOT.join("universal"));
    fs::write(&universal, join(parts.map(|path| fs::read(path).unwrap()))).unwrap();
    let listed = list_of(&universal);
    let apart = parts.map(|part| list_of(part)).concat();
    assert_eq!(listed.len(), apart.len());
    assert_has(&listed, &Vec::from_iter(apart.lines()));
}

/// A universal program, as `lipo` makes it.
fn join(programs: [Vec<u8>; 2]) -> Vec<u8> {
    let (mut header, mut offset) = (vec![object::macho::FAT_MAGIC, 2], 8 + 2 * 20);
    for program in &programs {
        let word = |at: usize| u32::from_le_bytes(*program[at..].first_chunk().unwrap());
        let (processor, model, len) = (word(4), word(8), program.len() as u32);
        header.extend([processor, model, offset, len, 0]);
        offset += len;
    }
    let header = header.into_iter().flat_map(u32::to_be_bytes);
    header.chain(programs.concat()).collect()
}

#[test]
#[ignore = "`tests/windows` runs it"]
fn windows() {
    let built = Built::new("x86_64-pc-windows-msvc");
    objects::check(&built.folder, BinaryFormat::Coff, Architecture::X86_64);
    built.check_program();
    let (line, rows) = (
        line_of_scaling(),
        built.dump("llvm-readobj", "--codeview", "x86-64"),
    );
    assert_has(&rows, &[&format!("LineNumberStart: {line}\n")]);
    built.check_assembly("mulps");

    assert_has(&built.run("cargo", "run"), &[&format!("lib.rs:{line}:6")]);
    assert_has(&built.run("cargo", "test --workspace --lib"), &["1 passed"]);
}
