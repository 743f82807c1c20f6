//! Kernels are compiled again exactly when something that they come from changes.

mod cache;

use crate::fixture::{Ran, Workspace};

#[test]
fn edits_reach_the_kernels() {
    let workspace = Workspace::new("edits");
    workspace.program(
        "helper = { package = '$NAME-helper', path = 'helper' }",
        "helper::get() + 1",
    );
    let helper = "pub fn get() -> i32 { if cfg!(feature = \"big\") { 500 } else { 10 } }";
    workspace.library(
        "helper",
        "$NAME-helper",
        "[features]\nbig = []\ndefault = []",
        helper,
    );
    assert_eq!(workspace.run(), "11");
    workspace.assert_fresh();

    workspace.edit("src/lib.rs", "+ 1", "+ 2");
    assert_eq!(workspace.run(), "12");
    workspace.edit("helper/src/lib.rs", "10", "20");
    assert_eq!(workspace.run(), "22");
    workspace.edit("helper/Cargo.toml", "default = []", "default = ['big']");
    assert_eq!(workspace.run(), "502");

    workspace.print("-$NAME::run()");
    let ran = workspace.cargo(&["run", "--verbose"]).succeeded();
    assert_eq!(ran.stdout, "-502");
    assert!(!ran.stderr.contains("build-script-build"), "{}", ran.stderr);
}

#[test]
fn variables_reach_the_kernels() {
    let workspace = Workspace::new("variables");
    let kernel = r#"helper::GENERATED + env!("BY_MACRO").len() as i32"#;
    workspace.program(
        "helper = { package = '$NAME-helper', path = 'helper' }",
        kernel,
    );
    let helper = r#"pub const GENERATED: i32 = include!(concat!(env!("OUT_DIR"), "/n.rs"));"#;
    workspace.library("helper", "$NAME-helper", "", helper);
    let script = r#"fn main() {
        println!("cargo::rerun-if-env-changed=BY_SCRIPT");
        let get = |name| std::env::var(name).unwrap();
        std::fs::write(get("OUT_DIR") + "/n.rs", get("BY_SCRIPT")).unwrap();
    }"#;
    workspace.write("helper/build.rs", script);

    for (by_script, by_macro, expected) in
        [("10", "a", "11"), ("10", "ab", "12"), ("20", "ab", "22")]
    {
        let mut run = workspace.command(&["run"]);
        run.env("BY_SCRIPT", by_script).env("BY_MACRO", by_macro);
        assert_eq!(Ran::of(&mut run).succeeded().stdout, expected);
    }
}

/// The kernel crate comes from git, so only the application's lock file knows the versions, and
/// neither the crate's folder nor the target folder leads to it.
#[test]
fn kernels_follow_the_lock_file_of_the_application() {
    let workspace = Workspace::new("locked");
    workspace.library("../helper", "$NAME-helper", "", "pub fn get() -> i32 { 1 }");
    let helper = workspace.publish("helper");
    let tables = format!(
        "helper = {{ package = '$NAME-helper', git = '{helper}' }}
        sibling = {{ package = '$NAME-sibling', path = 'sibling' }}"
    );
    workspace.kernel_crate(
        "../kernels",
        "$NAME-kernels",
        &tables,
        "helper::get() + sibling::TEN",
    );
    workspace.library(
        "../kernels/sibling",
        "$NAME-sibling",
        "",
        "pub const TEN: i32 = 10;",
    );
    let kernels = workspace.publish("kernels");
    let tables =
        format!("[dependencies]\nkernels = {{ package = '$NAME-kernels', git = '{kernels}' }}");
    workspace.manifest(".", "$NAME", &tables);
    workspace.print("kernels::run()");
    workspace.cargo(&["fetch"]).succeeded();
    let old_lock = std::fs::read_to_string(workspace.path("Cargo.lock")).unwrap();
    assert_eq!(workspace.run(), "11");
    workspace.assert_fresh();

    workspace.edit("../helper/src/lib.rs", "1", "2");
    workspace.publish("helper");
    workspace.cargo(&["update", "locked-helper"]).succeeded();
    assert_eq!(workspace.run(), "12");

    workspace.write("Cargo.lock", &old_lock);
    let mut from_elsewhere = workspace.command(&["run", "--manifest-path", "workspace/Cargo.toml"]);
    from_elsewhere.current_dir(workspace.beside(""));
    assert_eq!(Ran::of(&mut from_elsewhere).succeeded().stdout, "11");
}
