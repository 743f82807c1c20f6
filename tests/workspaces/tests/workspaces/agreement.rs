//! A kernel and the host's code are one program, whatever a build script cannot know.
//!
//! Each program prints what its kernel finds for an expression, and what the host finds.

use crate::fixture::{Ran, Workspace};
use std::fs;
use std::process::Command;

/// The root package is the application, and its kernel crate is in `folder`.
fn application(workspace: &Workspace, folder: &str, tables: &str, expression: &str) {
    workspace.kernel_crate(folder, "$NAME-kernels", tables, expression);
    let on_host = format!("pub fn on_host() -> i32 {{ {expression} }}\npub fn run()");
    workspace.edit(&format!("{folder}/src/lib.rs"), "pub fn run()", &on_host);
    depend_on(workspace, &format!("path = '{folder}'"), "");
    workspace.print("(kernels::run(), kernels::on_host())");
}

/// `tables` continues the application's `[dependencies]`.
fn depend_on(workspace: &Workspace, source: &str, tables: &str) {
    let kernels = format!("kernels = {{ package = '$NAME-kernels', {source} }}");
    workspace.manifest(
        ".",
        "$NAME",
        &format!("[dependencies]\n{kernels}\n{tables}"),
    );
}

#[track_caller]
fn both_find(expected: i32, command: &mut Command) {
    let ran = Ran::of(command).succeeded();
    assert_eq!(ran.stdout, format!("({expected}, {expected})"));
    assert!(!ran.stderr.contains("Precast cannot"), "{}", ran.stderr);
}

/// Publishes `$NAME-helper` with `N` as 1, locks that, and then downloads a newer one with 2.
fn lock_an_older_helper(workspace: &Workspace) -> String {
    workspace.library("../helper", "$NAME-helper", "", "pub const N: i32 = 1;");
    let url = workspace.publish("helper");
    let tables = format!("helper = {{ package = '$NAME-helper', git = '{url}' }}");
    application(workspace, "kernels", &tables, "helper::N");
    workspace.cargo(&["fetch"]).succeeded();
    let locked = fs::read_to_string(workspace.path("Cargo.lock")).unwrap();
    workspace.edit("../helper/src/lib.rs", "1", "2");
    workspace.publish("helper");
    workspace
        .cargo(&["update", &format!("{}-helper", workspace.name)])
        .succeeded();
    workspace.write("Cargo.lock", &locked);
    url
}

#[test]
fn features_that_the_application_turns_on() {
    let workspace = Workspace::new("outside");
    let deep = r#"
        pub const SCALE: i32 = if cfg!(feature = "big") { 100 } else { 10 };
        #[cfg(feature = "float")] pub type Sample = f32;
        #[cfg(not(feature = "float"))] pub type Sample = i32;
    "#;
    let features = "[features]\nbig = []\nfloat = []\nidle = []";
    workspace.library("deep", "$NAME-deep", features, deep);
    let tables = "[dependencies]\n$NAME-deep = { path = '../deep' }";
    workspace.library("middle", "$NAME-middle", tables, "pub use $NAME_deep::*;");
    let tables = "middle = { package = '$NAME-middle', path = '../middle' }";
    let sum = "(1.5 as middle::Sample + 1.5 as middle::Sample) as i32 * middle::SCALE";
    application(&workspace, "kernels", tables, sum);
    let tables = "deep = { package = '$NAME-deep', path = 'deep' }";
    depend_on(&workspace, "path = 'kernels'", tables);

    let run = |features| workspace.command(&["run", "--features", features]);
    for (features, expected) in [
        ("deep/big", 200),
        ("deep/float", 30),
        ("deep/idle", 20),
        ("deep/big,deep/float", 300),
        ("deep/big", 200),
        ("", 20),
    ] {
        both_find(expected, &mut run(features));
    }
    workspace.assert_fresh();
    workspace.edit("deep/src/lib.rs", "100", "1000");
    both_find(2000, &mut run("deep/big"));
}

#[test]
fn a_feature_without_which_a_dependency_does_not_build() {
    let workspace = Workspace::new("chosen");
    let choice = r#"#[cfg(feature = "seven")] const CHOICE: i32 = 7; pub const N: i32 = CHOICE;"#;
    workspace.library("choice", "$NAME-choice", "[features]\nseven = []", choice);
    let tables = "choice = { package = '$NAME-choice', path = '../choice' }";
    application(&workspace, "kernels", tables, "choice::N");
    let tables = "$NAME-choice = { path = 'choice', features = ['seven'] }";
    depend_on(&workspace, "path = 'kernels'", tables);
    both_find(7, &mut workspace.command(&["run"]));
}

#[test]
fn features_of_procedural_macros() {
    let workspace = Workspace::new("expanded");
    let source = r#"
        #[proc_macro]
        pub fn number(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            (1 + 10 * cfg!(feature = "more") as i32).to_string().parse().unwrap()
        }
    "#;
    let tables = "[lib]\nproc-macro = true\n[features]\nmore = []";
    workspace.library("macros", "$NAME-macros", tables, source);
    let tables = "macros = { package = '$NAME-macros', path = '../macros' }";
    application(&workspace, "kernels", tables, "macros::number!()");
    let tables = "$NAME-macros = { path = 'macros', features = ['more'] }";
    depend_on(&workspace, "path = 'kernels'", tables);
    both_find(11, &mut workspace.command(&["run"]));
    workspace.assert_fresh();
}

#[test]
fn cfgs_and_variables_that_the_build_script_prints() {
    let workspace = Workspace::new("printed");
    let expression = r#"cfg!(metric) as i32 + 10 * option_env!("UNIT").map_or(0, str::len) as i32
        + 100 * option_env!("OPT_LEVEL").is_some() as i32"#;
    application(&workspace, "kernels", "", expression);
    let script = r#"fn main() {
        println!("cargo::rustc-check-cfg=cfg(metric)");
        println!("cargo::rustc-cfg=metric");
        precast_build::compile();
        println!("cargo::rustc-env=UNIT=km");
    }"#;
    workspace.write("kernels/build.rs", script);
    both_find(21, &mut workspace.command(&["run"]));
    workspace.assert_fresh();

    workspace.edit("kernels/build.rs", "cargo::rustc-cfg=metric", "");
    workspace.edit(
        "kernels/src/lib.rs",
        r#"option_env!("UNIT")"#,
        r#"Some(env!("UNIT"))"#,
    );
    workspace.edit("kernels/build.rs", "km", "mile");
    both_find(40, &mut workspace.command(&["run"]));
}

#[test]
fn the_panic_strategy_and_what_the_profile_tells_build_scripts() {
    let workspace = Workspace::new("profiled");
    workspace.library(
        "level",
        "$NAME-level",
        "",
        r#"pub const IS_ONE: bool = cfg!(one);"#,
    );
    let script = r#"fn main() {
        println!("cargo::rustc-check-cfg=cfg(one)");
        if std::env::var("OPT_LEVEL").unwrap() == "1" { println!("cargo::rustc-cfg=one") }
    }"#;
    workspace.write("level/build.rs", script);
    let tables = "level = { package = '$NAME-level', path = '../level' }";
    let expression = r#"cfg!(panic = "unwind") as i32 + 10 * level::IS_ONE as i32"#;
    application(&workspace, "kernels", tables, expression);
    let profile = "[profile.dev.package]\n$NAME-level.opt-level = 1\n$NAME-kernels.opt-level = 1";
    depend_on(&workspace, "path = 'kernels'", profile);
    both_find(11, &mut workspace.command(&["run"]));
}

#[test]
fn patches_that_an_alias_or_an_unseen_file_brings_in() {
    let workspace = Workspace::new("aliased");
    let url = lock_an_older_helper(&workspace);
    for (folder, value) in [("third", 3), ("fourth", 4)] {
        let source = format!("pub const N: i32 = {value};");
        workspace.library(&format!("../{folder}"), "$NAME-helper", "", &source);
    }
    let path = workspace.beside("third");
    let patch = format!("patch.'{url}'.$NAME-helper.path = {path:?}");
    workspace.write("local.toml", &patch);
    workspace.write(
        ".cargo/config.toml",
        "[alias]\nlocal = 'run --config local.toml'",
    );
    both_find(3, &mut workspace.command(&["local"]));

    // The lock file stays the same, so the build script does not run.
    workspace.write("other.toml", &patch.replace("third", "fourth"));
    both_find(
        4,
        &mut workspace.command(&["run", "--config", "other.toml"]),
    );
    workspace.edit("../fourth/src/lib.rs", "4", "5");
    both_find(
        5,
        &mut workspace.command(&["run", "--config", "other.toml"]),
    );
    both_find(3, &mut workspace.command(&["local"]));
}

/// The inner Cargo, which is offline, would take the newest commit that is downloaded.
#[test]
fn an_installed_program_whose_lock_file_is_not_found() {
    let workspace = Workspace::in_folder("unfound", "program");
    lock_an_older_helper(&workspace);
    let url = workspace.publish("program");
    let root = workspace.beside("root");
    let mut install = workspace.command(&["install", "--debug", "--locked", "--git", &url]);
    install.args(["unfound", "--root"]).arg(&root);
    Ran::of(install.current_dir(workspace.beside(""))).succeeded();
    both_find(1, &mut Command::new(root.join("bin/unfound")));
}

#[test]
fn a_difference_that_cannot_be_removed_is_named() {
    let workspace = Workspace::new("overridden");
    for (folder, value) in [("helper", 1), ("../other", 2)] {
        let source = format!("pub const N: i32 = {value};");
        workspace.library(folder, "$NAME-helper", "", &source);
    }
    let tables = "helper = { package = '$NAME-helper', path = '../helper' }";
    application(&workspace, "kernels", tables, "helper::N");
    both_find(1, &mut workspace.command(&["run"]));

    // No patch can replace a dependency on a path.
    let ran = workspace.cargo(&["build", "--config", "paths = ['../other']"]);
    ran.failed_with("the host build has `overridden-helper` from")
        .failed_with("select it with a [patch]");
}

#[test]
#[ignore = "needs Cargo 1.97"]
fn a_lock_file_in_another_place_is_followed_and_left_alone() {
    let workspace = Workspace::new("relocked");
    lock_an_older_helper(&workspace);
    let (usual, moved) = (
        workspace.path("Cargo.lock"),
        workspace.path("locks/Cargo.lock"),
    );
    let before = fs::read_to_string(&usual).unwrap();
    workspace.write("locks/Cargo.lock", &before);
    fs::remove_file(usual).unwrap();
    workspace.write(
        ".cargo/config.toml",
        "resolver.lockfile-path = 'locks/Cargo.lock'",
    );
    let files = workspace.files();
    both_find(1, &mut workspace.command(&["run", "--locked"]));
    assert_eq!(fs::read_to_string(moved).unwrap(), before);
    assert_eq!(workspace.files(), files);
}

#[test]
fn dependencies_that_are_also_linked_libraries() {
    let workspace = Workspace::new("linked");
    let mut tables = String::new();
    for (name, kinds) in [
        ("a", "'lib', 'dylib'"),
        ("b", "'cdylib', 'rlib', 'staticlib'"),
    ] {
        let (manifest, source) = (
            format!("[lib]\ncrate-type = [{kinds}]"),
            "pub fn get() -> i32 { 4 }",
        );
        workspace.library(name, &format!("$NAME-{name}"), &manifest, source);
        tables += &format!("{name} = {{ package = '$NAME-{name}', path = '../{name}' }}\n");
    }
    application(&workspace, "kernels", &tables, "a::get() + b::get()");
    both_find(8, &mut workspace.command(&["run"]));
    workspace.assert_fresh();
    workspace.edit("a/src/lib.rs", "4", "5");
    both_find(9, &mut workspace.command(&["run"]));
}

#[test]
fn features_of_a_dependency_that_is_only_a_shared_library() {
    let workspace = Workspace::new("shared");
    let tables = "[lib]\ncrate-type = ['dylib']\n[features]\nmore = []";
    let source = r#"pub fn get() -> i32 { 1 + cfg!(feature = "more") as i32 }"#;
    workspace.library("only", "$NAME-only", tables, source);
    let tables = "only = { package = '$NAME-only', path = '../only' }";
    application(&workspace, "kernels", tables, "only::get()");
    let tables = "$NAME-only = { path = 'only', features = ['more'] }";
    depend_on(&workspace, "path = 'kernels'", tables);
    both_find(2, &mut workspace.command(&["run"]));
}

#[test]
fn a_file_that_the_build_script_writes_afterwards() {
    let workspace = Workspace::new("late");
    application(
        &workspace,
        "kernels",
        "",
        r#"include!(concat!(env!("OUT_DIR"), "/n.rs"))"#,
    );
    let script = r#"fn main() {
        let path = std::env::var("OUT_DIR").unwrap() + "/n.rs";
        std::fs::write(&path, "1").unwrap();
        precast_build::compile();
        std::fs::write(&path, "2").unwrap();
    }"#;
    workspace.write("kernels/build.rs", script);
    both_find(2, &mut workspace.command(&["run"]));
}

/// Cargo does not run the build script again there.
#[test]
fn a_target_folder_that_has_moved() {
    let workspace = Workspace::new("moved");
    let source = r#"pub const N: i32 = 1 + cfg!(feature = "more") as i32;"#;
    workspace.library("deep", "$NAME-deep", "[features]\nmore = []", source);
    let tables = "deep = { package = '$NAME-deep', path = '../deep' }";
    application(&workspace, "kernels", tables, "deep::N");
    depend_on(&workspace, "path = 'kernels'", &tables.replace("../", ""));
    both_find(1, &mut workspace.command(&["run"]));

    let (old, new) = (
        workspace.target_dir(),
        workspace.target_dir().with_extension("moved"),
    );
    fs::rename(&old, &new).unwrap();
    let mut run = workspace.command(&["run", "--features", "deep/more"]);
    let ran = Ran::of(run.env("CARGO_TARGET_DIR", &new));
    let is_left_alone = !old.exists();
    fs::rename(&new, &old).unwrap();
    assert_eq!((&*ran.succeeded().stdout, is_left_alone), ("(2, 2)", true));
}

#[test]
fn remapped_paths_stay_out_of_the_line_tables() {
    let workspace = Workspace::new("remapped");
    workspace.program("", "it.global_id()[0] as i32");
    let folder = fs::canonicalize(workspace.path("")).unwrap();
    let remap = format!("--remap-path-prefix={}=/hidden", folder.display());
    let mut build = workspace.command(&["rustc", "--lib", "--", &remap]);
    Ran::of(build.env("CARGO_PROFILE_DEV_DEBUG", "true")).succeeded();
    let rlib = fs::read(workspace.target_dir().join("debug/libremapped.rlib")).unwrap();
    let archive = object::read::archive::ArchiveFile::parse(&*rlib).unwrap();
    let members = archive.members().map(Result::unwrap);
    let of_kernel =
        members.filter(|member| String::from_utf8_lossy(member.name()).contains("evaluate"));
    let text = String::from_iter(
        of_kernel.map(|member| String::from_utf8_lossy(member.data(&*rlib).unwrap())),
    );
    assert!(text.contains("/hidden") && !text.contains(folder.to_str().unwrap()));
}

#[test]
fn settings_that_only_the_outer_cargo_should_heed() {
    let workspace = Workspace::new("configured");
    workspace.library(
        "young",
        "$NAME-young",
        "rust-version = '1.999'",
        "pub const N: i32 = 6;",
    );
    let tables = "young = { package = '$NAME-young', path = '../young' }";
    application(&workspace, "kernels", tables, "young::N");
    let config = "
        term = { verbose = true, color = 'always', progress = { when = 'always', width = 80 } }
        build = { jobs = 1, dep-info-basedir = '.', incremental = true }
        net.offline = false
    ";
    workspace.write(".cargo/config.toml", config);
    both_find(6, &mut workspace.command(&["run", "--ignore-rust-version"]));
}
