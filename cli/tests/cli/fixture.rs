//! A program that uses a kernel crate, whose kernels use a plain library.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_cargo-precast");

const KERNELS: &str = include_str!("../fixture/kernels.rs");

static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    let root = write_workspace("cli-fixture", include_str!("../fixture/app.rs"), KERNELS);
    succeed(command_in(&root, env!("CARGO")).arg("build"));
    root
});

/// Returns its root. It outlasts the tests, so that Precast is compiled for it only once.
pub fn write_workspace(name: &str, main: &str, library: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let [runtime, compiler] = ["runtime", "build-support"].map(|name| checkout.join(name));
    let package = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    let dependencies = format!("[dependencies]\nprecast.path = {runtime:?}\n");
    let app = package("app") + &dependencies + "kernels.path = 'kernels'\n[workspace]";
    let kernels = format!(
        "{}{dependencies}
        bytemuck = '1'
        helpers.path = '../helpers'
        [build-dependencies]
        precast-build.path = {compiler:?}
        [features]
        extra = []",
        package("kernels")
    );
    for (path, text) in [
        ("Cargo.toml", &*app),
        ("src/main.rs", main),
        ("kernels/Cargo.toml", &kernels),
        ("kernels/build.rs", "fn main() { precast_build::compile() }"),
        ("kernels/src/lib.rs", library),
        ("helpers/Cargo.toml", &package("helpers")),
        ("helpers/src/lib.rs", include_str!("../fixture/helpers.rs")),
    ] {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    // Starting from these versions saves downloading others.
    fs::copy(checkout.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    root
}

pub fn path(name: &str) -> PathBuf {
    ROOT.join(name)
}

/// The program, from the root.
pub fn app() -> String {
    format!("target/debug/app{}", std::env::consts::EXE_SUFFIX)
}

/// The same path with this system's separator.
pub fn native(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// The number of the line in the kernel crate that holds `code`.
pub fn line_of(code: &str) -> u32 {
    let index = KERNELS.lines().position(|line| line.contains(code));
    index.unwrap() as u32 + 1
}

/// How output names the line that holds `code`.
pub fn position_of(code: &str) -> String {
    native(&format!("kernels/src/lib.rs:{}", line_of(code)))
}

/// `args` are separated by spaces.
pub fn command(program: &str, args: &str) -> Command {
    let mut command = command_in(&ROOT, program);
    command.args(args.split(' '));
    command
}

fn command_in(root: &Path, program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root).env("CARGO", env!("CARGO"));
    for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
        command.env(name, root.join("target"));
    }
    command.env_remove(precast_abi::manifest::KEEP_VARIABLE);
    command
}

/// Returns the standard output.
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", errors(&output));
    String::from_utf8(output.stdout).unwrap()
}

/// Returns the standard error.
pub fn fail(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{}", errors(&output));
    assert!(output.stdout.is_empty());
    errors(&output)
}

pub fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

pub fn precast(args: &str) -> String {
    succeed(&mut command(BINARY, args))
}

pub fn precast_error(args: &str) -> String {
    fail(&mut command(BINARY, args), 101)
}

pub fn messages(args: &str) -> Vec<Value> {
    let output = precast(&format!("{args} --message-format json"));
    let lines = output.lines();
    lines.map(|l| serde_json::from_str(l).unwrap()).collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
