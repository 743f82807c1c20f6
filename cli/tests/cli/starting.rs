use std::fs;
use std::path::Path;

use crate::fixture::*;

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

/// The tutorial's blocks of one language.
fn blocks(language: &str) -> Vec<&'static str> {
    let blocks = TUTORIAL.split("```").skip(1).step_by(2);
    blocks
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

fn run_in(folder: &Path, program: &str, args: &str) -> String {
    succeed(command(program, args).current_dir(folder))
}

/// Precast comes from its path, and not from a URL, so that it is built already.
#[test]
fn the_tutorial_works_in_an_empty_folder() {
    let (cargo, parent) = (
        env!("CARGO"),
        tempfile::TempDir::with_prefix("tutorial à ").unwrap(),
    );
    let app = parent.path().join("blur");
    run_in(parent.path(), cargo, "new blur");
    fs::copy(path("Cargo.lock"), app.join("Cargo.lock")).unwrap();
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("runtime");
    succeed(
        command(cargo, "add precast --offline --path")
            .arg(runtime)
            .current_dir(&app),
    );
    run_in(&app, BINARY, "new kernels");
    run_in(&app, cargo, "add --offline --path kernels");
    assert_has(&run_in(&app, BINARY, "list --offline"), &["kernels::saxpy"]);

    let [kernels, main] = blocks("rust").try_into().unwrap();
    fs::write(app.join("kernels/src/lib.rs"), kernels).unwrap();
    fs::write(app.join("src/main.rs"), main).unwrap();
    assert_eq!([run_in(&app, cargo, "run --offline")], *blocks("text"));
}

#[test]
fn a_new_crate_joins_the_workspace_and_takes_its_precast() {
    let root = tempfile::tempdir().unwrap();
    let write = |file, text: &str| fs::write(root.path().join(file), text).unwrap();
    let read = |file| fs::read_to_string(root.path().join(file)).unwrap();
    let source = r#"{ git = "file:///nowhere/precast", branch = "next/a+b" }"#;
    write("lib.rs", "");
    write(
        "Cargo.toml",
        &format!(
            "package.name = 'app'\nlib.path = 'lib.rs'\ndependencies.precast = {source}\n[workspace]"
        ),
    );
    run_in(root.path(), BINARY, "new parts/fast --name fast-kernels");
    assert_has(&read("Cargo.toml"), &["parts/fast"]);
    let lines = [
        r#"name = "fast-kernels""#,
        &format!("precast = {source}"),
        &format!("[build-dependencies]\nprecast-build = {source}"),
    ];
    assert_has(&read("parts/fast/Cargo.toml"), &lines);

    write("parts/fast/src/lib.rs", "// mine");
    let error = fail(command(BINARY, "new parts/fast").current_dir(&root), 101);
    assert_has(&error, &["already exists"]);
    assert_eq!(read("parts/fast/src/lib.rs"), "// mine");
}

#[test]
fn the_doctor_says_what_is_there_and_what_is_wrong() {
    let output = succeed(command(BINARY, "doctor").env("PRECAST_CPU", "x86-64"));
    assert_has(
        &output,
        &[
            "\nLLVM 2",
            "CPU variant: x86-64, of x86-64",
            "\n  cpu 0: x86-64, ",
        ],
    );
    for (variable, cause) in [
        ("PRECAST_LLVM", "cannot load LLVM from /none"),
        ("PRECAST_CPU", "`/none` is unknown"),
    ] {
        assert_has(
            &fail(command(BINARY, "doctor").env(variable, "/none"), 101),
            &[cause],
        );
    }
}
