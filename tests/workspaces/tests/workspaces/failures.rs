//! Builds that must fail, and what they say.

use crate::fixture::Workspace;
use std::fs;

#[test]
fn a_type_error_is_reported_once() {
    let workspace = Workspace::new("mistyped");
    workspace.program("", "true");
    let log = workspace
        .cargo(&["build"])
        .failed_with("src/lib.rs:5")
        .stderr;
    assert_eq!(log.matches("mismatched types").count(), 1, "{log}");
    assert!(!log.contains("build script"), "{log}");

    workspace.edit("src/lib.rs", "true", "5");
    assert_eq!(workspace.run(), "5");
    workspace.assert_fresh();
}

#[test]
fn an_error_in_the_device_build_alone_is_reported() {
    let workspace = Workspace::new("lopsided");
    workspace.program("", "host_only()");
    let helper = "#[cfg(not(precast_device))] fn host_only() -> i32 { 1 }\npub fn run()";
    workspace.edit("src/lib.rs", "pub fn run()", helper);
    let ran = workspace.cargo(&["build"]);
    ran.failed_with("cannot find function `host_only`")
        .failed_with("precast-errors.log");
}

#[test]
fn a_feature_that_changes_a_layout_on_the_host_alone_fails_the_build() {
    let workspace = Workspace::new("layouts");
    let types = r#"
        #[cfg(feature = "wide")]
        pub type Real = f64;
        #[cfg(not(feature = "wide"))]
        pub type Real = f32;
    "#;
    workspace.library("types", "$NAME-types", "[features]\nwide = []", types);
    let tables = "types = { package = '$NAME-types', path = '../types' }";
    workspace.kernel_crate("kernels", "$NAME-kernels", tables, "factor as i32");
    workspace.edit(
        "kernels/src/lib.rs",
        "mut out: V",
        "factor: types::Real, mut out: V",
    );
    workspace.edit("kernels/src/lib.rs", "&mut out", "7.0, &mut out");
    let tables = "
        [dependencies]
        $NAME-kernels = { path = 'kernels' }
        $NAME-types = { path = 'types' }
    ";
    workspace.manifest(".", "$NAME", tables);
    workspace.print("$NAME_kernels::run()");
    assert_eq!(workspace.run(), "7");

    let ran = workspace.cargo(&["build", "--features", "layouts-types/wide"]);
    ran.failed_with("`factor`").failed_with("feature");
}

#[test]
fn a_missing_build_script_is_named() {
    let workspace = Workspace::new("scriptless");
    workspace.program("", "0");
    fs::remove_file(workspace.path("build.rs")).unwrap();
    workspace
        .cargo(&["build"])
        .failed_with("precast_build::compile()");
}

#[test]
fn a_package_that_cannot_have_kernels_is_told_why() {
    let workspace = Workspace::new("unfit");
    workspace.program("", "0");
    let fails_with = |text| workspace.cargo(&["build"]).failed_with(text);

    workspace.edit(
        "build.rs",
        "compile()",
        "Build::new().host_only(\"imgae\").compile()",
    );
    fails_with("`host_only(\"imgae\")`: that is not a key");
    workspace.edit("build.rs", "imgae", "precast");
    fails_with("is the runtime");
    workspace.edit("build.rs", ".host_only(\"precast\")", "");

    fs::remove_file(workspace.path("src/lib.rs")).unwrap();
    fails_with("has no library target");
    workspace.edit("Cargo.toml", "[dependencies]", "[dev-dependencies]");
    fails_with("must depend on `precast`");
}

/// Other targets and releases are not installed, so the script pretends.
#[test]
fn other_targets_and_versions_are_refused() {
    let workspace = Workspace::new("foreign");
    workspace.program("", "0");
    for (variable, value, message) in [
        ("CARGO_CFG_TARGET_ARCH", "aarch64", "x86-64 Linux only"),
        (
            "DEP_PRECAST_0_1_VERSION",
            "0.1.99",
            "`precast` is version 0.1.99",
        ),
    ] {
        let pretend = format!("unsafe {{ std::env::set_var({variable:?}, {value:?}) }};");
        workspace.write(
            "build.rs",
            &format!("fn main() {{ {pretend} precast_build::compile(); }}"),
        );
        workspace.cargo(&["build"]).failed_with(message);
    }
}
