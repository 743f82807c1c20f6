//! Kernels get the dependencies and features that the host code gets.

use crate::fixture::{Ran, Workspace, checkout};
use std::process::Command;

#[test]
fn features_reach_the_kernels() {
    let workspace = Workspace::new("featured");
    let tables = "
        extra = { package = '$NAME-extra', path = 'extra', optional = true }
        [features]
        with-extra = ['dep:extra']
        big = ['extra?/big']
    ";
    let kernel = r#"{
        #[cfg(feature = "with-extra")]
        let value = extra::VALUE;
        #[cfg(not(feature = "with-extra"))]
        let value = 1;
        value
    }"#;
    workspace.program(tables, kernel);
    let extra = r#"pub const VALUE: i32 = if cfg!(feature = "big") { 30 } else { 2 };"#;
    workspace.library("extra", "$NAME-extra", "[features]\nbig = []", extra);
    for (features, expected) in [("big", "1"), ("with-extra", "2"), ("with-extra,big", "30")] {
        let ran = workspace
            .cargo(&["run", "--features", features])
            .succeeded();
        assert_eq!(ran.stdout, expected);
    }
}

#[test]
fn patches_reach_the_kernels() {
    let workspace = Workspace::new("patched");
    let tables = "
        $NAME-by-manifest = '0.1'
        $NAME-by-config = '0.1'
        $NAME-by-flag = '0.1'
        [patch.crates-io]
        $NAME-by-manifest = { path = '../manifest' }
    ";
    workspace.program(
        tables,
        "$NAME_by_manifest::N + $NAME_by_config::N + $NAME_by_flag::N",
    );
    let config = "patch.crates-io.$NAME-by-config.path = '../config'";
    workspace.write(".cargo/config.toml", config);
    for (way, value) in [("manifest", 1), ("config", 20), ("flag", 300)] {
        let source = format!("pub const N: i32 = {value};");
        workspace.library(
            &format!("../{way}"),
            &format!("$NAME-by-{way}"),
            "",
            &source,
        );
    }
    let flag = "patch.crates-io.patched-by-flag.path = '../flag'";
    workspace.cargo(&["fetch", "--config", flag]).succeeded();
    let ran = workspace.cargo(&["run", "--config", flag]).succeeded();
    assert_eq!(ran.stdout, "321");
}

/// Both have a kernel called `evaluate`, and the runtime comes from a path through a patch.
#[test]
fn a_kernel_crate_may_call_another() {
    let workspace = Workspace::new("nested");
    let mut tables = String::from("base = { package = '$NAME-base', path = 'base' }\n");
    tables += "[patch.'$PRECAST']\n";
    for (package, folder) in [("precast", "runtime"), ("precast-build", "build-support")] {
        tables += &format!("{package} = {{ path = {:?} }}\n", checkout().join(folder));
    }
    workspace.program(&tables, "base::double(4)");
    workspace.kernel_crate("base", "$NAME-base", "", "double(3)");
    let helper = "pub fn double(x: i32) -> i32 { 2 * x }\npub fn run()";
    workspace.edit("base/src/lib.rs", "pub fn run()", helper);
    workspace.print("($NAME::run(), base::run())");
    assert_eq!(workspace.run(), "(8, 6)");
    workspace.assert_fresh();
}

#[test]
fn a_vendored_kernel_crate_builds_with_an_empty_cargo_home() {
    let workspace = Workspace::new("vendored");
    let tables = "sibling = { package = '$NAME-sibling', path = '../sibling' }";
    workspace.kernel_crate(
        "../upstream/kernels",
        "$NAME-kernels",
        tables,
        "sibling::TEN",
    );
    workspace.library(
        "../upstream/sibling",
        "$NAME-sibling",
        "",
        "pub const TEN: i32 = 10;",
    );
    let url = workspace.publish("upstream");
    let tables = format!("[workspace]\n[dependencies]\n$NAME-kernels = {{ git = '{url}' }}");
    workspace.manifest(".", "$NAME", &tables);
    workspace.print("$NAME_kernels::run()");
    let config = workspace.cargo(&["vendor"]).succeeded().stdout;
    workspace.write(".cargo/config.toml", &config);

    let mut run = workspace.command(&["run", "--frozen"]);
    run.env("CARGO_HOME", workspace.beside("home"));
    run.env("CARGO_TARGET_DIR", workspace.beside("target"));
    assert_eq!(Ran::of(&mut run).succeeded().stdout, "10");
}

/// `cargo install` ignores the lock file, and so must the kernels.
#[test]
fn an_installed_program_gets_the_newest_versions() {
    let workspace = Workspace::new("installed");
    workspace.library("../helper", "$NAME-helper", "", "pub const N: i32 = 1;");
    let url = workspace.publish("helper");
    workspace.program(
        &format!("$NAME-helper = {{ git = '{url}' }}"),
        "$NAME_helper::N",
    );
    workspace.cargo(&["fetch"]).succeeded();
    workspace.edit("../helper/src/lib.rs", "1", "2");
    workspace.publish("helper");

    let mut install = workspace.command(&["install", "--debug", "--path", ".", "--root"]);
    Ran::of(install.arg(workspace.beside("root"))).succeeded();
    let mut program = Command::new(workspace.beside("root/bin/installed"));
    assert_eq!(Ran::of(&mut program).succeeded().stdout, "2");
}
