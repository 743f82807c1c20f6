use std::env;
use std::path::Path;

use crate::fixture::*;

#[test]
fn it_runs_as_a_subcommand_of_cargo() {
    let mut folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap()));
    folders.insert(0, Path::new(BINARY).with_file_name(""));
    let search_path = env::join_paths(folders).unwrap();
    let mut cargo = command(env!("CARGO"), "precast list");
    assert_eq!(succeed(cargo.env("PATH", search_path)), precast("list"));
}

#[test]
fn a_manifest_path_stands_for_the_current_folder() {
    let mut elsewhere = command(BINARY, "list --manifest-path ../Cargo.toml");
    let listed = succeed(elsewhere.current_dir(path("helpers")));
    assert_eq!(listed, precast("list"));
}

#[test]
fn failures_name_their_cause() {
    for (args, cause) in [
        ("list -p nowhere", "`nowhere` did not match any packages"),
        ("list --profile odd", "profile `odd` is not defined"),
        ("report -p helpers", "this build has no kernels"),
        ("list --binary Cargo.toml", "not a program or library"),
        ("list --binary absent", "cannot read absent"),
    ] {
        assert_has(&precast_error(args), &[cause]);
    }
    let mut without_cargo = command(BINARY, "list");
    let error = fail(without_cargo.env("CARGO", "no-cargo"), 101);
    assert_has(&error, &["cannot run `no-cargo`"]);
}

#[test]
fn wrong_usage_is_refused() {
    for (args, cause) in [
        ("show scale --variant arm", "x86-64-v3"),
        ("list --binary app --release", "cannot be used with"),
    ] {
        assert_has(&fail(&mut command(BINARY, args), 2), &[cause]);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut list = command(BINARY, &format!("list --binary {}", app()));
    let output = list.stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*errors(&output)), (Some(0), ""));
}
