//! Packages, builds that repeat, and the choice of variants.

use crate::fixture::{BUILD_SCRIPT, Ran, Workspace, checkout, kernel_library};
use std::fs;
use std::process::Command;

const PACKAGES: [&str; 7] = [
    "precast",
    "precast-abi",
    "precast-build",
    "precast-macros",
    "precast-math",
    "precast-toolchain",
    "pocl-sys",
];

/// The packages stand in for those of a registry, through a patch.
#[test]
fn packages_build_read_only_under_an_awkward_path() {
    let workspace = Workspace::in_folder("packaged", "my café");
    let mut package = Command::new(env!("CARGO"));
    package.args([
        "package",
        "--no-verify",
        "--allow-dirty",
        "--offline",
        "--exclude-lockfile",
        "--target-dir",
    ]);
    package
        .arg(workspace.beside("out"))
        .args(PACKAGES.map(|name| format!("--package={name}")));
    Ran::of(package.current_dir(checkout())).succeeded();

    let version = env!("CARGO_PKG_VERSION");
    let tables = format!(
        "[dependencies]\nprecast = '{version}'\n[build-dependencies]\nprecast-build = '{version}'"
    );
    workspace.library(
        "../kernels",
        "$NAME-kernels",
        &tables,
        &kernel_library("6 * 7"),
    );
    workspace.write("../kernels/build.rs", BUILD_SCRIPT);
    let mut package = workspace.command(&[
        "package",
        "--no-verify",
        "--offline",
        "--exclude-lockfile",
        "--target-dir=../out",
    ]);
    Ran::of(package.current_dir(workspace.beside("kernels"))).succeeded();

    let mut tables = String::from("[dependencies]\n$NAME-kernels = '0.1'\n[patch.crates-io]\n");
    let sources = workspace.path("sources à lire");
    fs::create_dir(&sources).unwrap();
    // With the archives' fixed dates, Cargo would take an earlier run's build for that of these files.
    for (name, version) in PACKAGES
        .map(|name| (name, version))
        .into_iter()
        .chain([("packaged-kernels", "0.1.0")])
    {
        let archive = workspace.beside(&format!("out/package/{name}-{version}.crate"));
        Ran::of(
            Command::new("tar")
                .args(["--touch", "-xf"])
                .arg(archive)
                .current_dir(&sources),
        )
        .succeeded();
        tables += &format!("{name}.path = 'sources à lire/{name}-{version}'\n");
    }
    workspace.manifest(".", "$NAME", &tables);
    workspace.print("$NAME_kernels::run()");

    let set_mode =
        |mode| Ran::of(Command::new("chmod").args(["-R", mode]).arg(&sources)).succeeded();
    let before = workspace.files();
    set_mode("a-w");
    let ran = workspace.cargo(&["run", "--offline"]);
    set_mode("u+w");
    assert_eq!(ran.succeeded().stdout, "42");
    assert_eq!(workspace.files(), before);
}

#[test]
fn two_versions_of_a_kernel_crate_link_into_one_program() {
    let workspace = Workspace::new("versions");
    let mut tables = String::from("[dependencies]\n");
    for (key, minor) in [("old", 1), ("new", 2)] {
        workspace.kernel_crate(key, "$NAME-kernels", "", &minor.to_string());
        workspace.edit(
            &format!("{key}/Cargo.toml"),
            "0.1.0",
            &format!("0.{minor}.0"),
        );
        tables += &format!("{key} = {{ package = '$NAME-kernels', path = '{key}' }}\n");
    }
    workspace.manifest(".", "$NAME", &tables);
    workspace.print("(old::run(), new::run())");
    assert_eq!(workspace.run(), "(1, 2)");
}

#[test]
fn a_build_repeats_bit_for_bit_in_another_folder_on_any_number_of_threads() {
    let [first, second] = [("one", "-j1"), ("an other", "-j3")].map(|(folder, jobs)| {
        let workspace = Workspace::in_folder("repeated", folder);
        workspace.program("", "it.group_sum((it.global_id()[0] as f32).sin() as i32)");
        workspace
            .cargo(&["clean", "--package=repeated"])
            .succeeded();
        workspace
            .cargo(&[
                "build",
                jobs,
                "--config=profile.dev.package.repeated.strip=true",
            ])
            .succeeded();
        fs::read(workspace.target_dir().join("debug/repeated")).unwrap()
    });
    assert!(first == second);
}

#[test]
fn a_build_script_chooses_the_variants() {
    let workspace = Workspace::new("variants");
    workspace.program("", "7");
    let choose = |names: &str| {
        let script =
            format!("fn main() {{ precast_build::Build::new().variants({names}).compile() }}");
        workspace.write("build.rs", &script);
    };
    choose(r#"["x86-64", "neon"]"#);
    workspace
        .print(r#"($NAME::run(), include_str!(env!("PRECAST_MANIFEST")).contains("x86-64-v"))"#);
    assert_eq!(workspace.run(), "(7, false)");

    choose(r#"["x86-64-v3"]"#);
    let mut run = workspace.command(&["run"]);
    Ran::of(
        run.env("PRECAST_CPU", "x86-64")
            .env_remove("RUST_BACKTRACE"),
    )
    .failed_with("has left only newer ones");

    choose(r#"["avx2"]"#);
    workspace
        .cargo(&["build"])
        .failed_with("names `avx2`, but the variants are x86-64, ");
}
