use std::fs;
use std::path::Path;

use crate::fixture::*;

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");
/// The tests of `examples/groups` see to its code.
const RECIPES: &str = include_str!("../../../docs/recipes.md");

/// A page's blocks of one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// A kernel crate's build script and library that hold all the Rust of the other pages.
fn code_of_the_manual() -> [String; 2] {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let pages = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages
        .chain([root.join("README.md")])
        .map(|page| fs::read_to_string(page).unwrap());
    let pages: Vec<_> = pages
        .filter(|page| page != TUTORIAL && page != RECIPES)
        .collect();
    let (mut script, mut library) = (
        "fn main() { precast_build::compile(); }".to_owned(),
        String::new(),
    );
    for (index, block) in pages
        .iter()
        .flat_map(|page| blocks(page, "rust"))
        .enumerate()
    {
        if block.contains("precast_build") {
            script += &format!("fn _block{index}() {{\n{block}}}\n");
            continue;
        }
        let (kernels, launch) = block
            .split_once("// In the application:")
            .unwrap_or((block, ""));
        library += &format!(
            "pub mod block{index} {{
                use precast::prelude::*;
                pub mod kernels {{ use super::*;\n{kernels} }}
                pub fn launch(x: Vec<f32>, mut y: Vec<f32>) -> Result<(), precast::Error> {{ {launch} Ok(()) }}
            }}"
        );
    }
    [script, library]
}

fn run_in(folder: &Path, program: &str, args: &str) -> String {
    succeed(command(program, args).current_dir(folder))
}

/// Precast comes from its path, and not from a URL, so that it is built already.
#[test]
fn the_tutorial_works_in_an_empty_folder_and_the_manuals_code_builds() {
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

    let [kernels, main] = blocks(TUTORIAL, "rust").try_into().unwrap();
    fs::write(app.join("kernels/src/lib.rs"), kernels).unwrap();
    fs::write(app.join("src/main.rs"), main).unwrap();
    assert_eq!(
        [run_in(&app, cargo, "run --offline")],
        *blocks(TUTORIAL, "text")
    );

    let [script, library] = code_of_the_manual();
    fs::write(app.join("kernels/build.rs"), script).unwrap();
    fs::write(app.join("kernels/src/lib.rs"), library).unwrap();
    assert_has(
        &run_in(&app, BINARY, "list --offline -p kernels"),
        &["::saxpy", "::transpose"],
    );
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
    let oldest = precast::Device::cpu_variants().next().unwrap();
    let output = succeed(command(BINARY, "doctor").env("PRECAST_CPU", oldest));
    assert_has(
        &output,
        &[
            "\nLLVM 2",
            &format!("CPU variant: {oldest}, of {oldest}"),
            &format!("\n  cpu 0: {oldest}, "),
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
