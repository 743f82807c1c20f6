use crate::fixture::*;

#[test]
fn a_package_lists_the_instances_of_its_dependencies() {
    let kernels = messages("list");
    let names: Vec<_> = kernels.iter().map(|kernel| &kernel["name"]).collect();
    let expected = ["look_up", "mirror<u32>", "mirror<u64>", "scale"];
    assert_eq!(names, expected.map(|k| format!("kernels::{k}")).each_ref());

    let variants = kernels[3]["variants"].as_array().unwrap();
    let sizes: Vec<_> = variants
        .iter()
        .map(|v| v["code_bytes"].to_string())
        .collect();
    let table = precast("list");
    let row = table.lines().find_map(|l| l.strip_prefix("kernels::scale"));
    assert_eq!(row.unwrap().split_whitespace().collect::<Vec<_>>(), sizes);
}

#[test]
#[cfg_attr(windows, ignore = "its programs have no symbols to strip")]
fn a_stripped_program_lists_its_kernels() {
    succeed(&mut command("strip", "-o stripped target/debug/app"));
    assert_eq!(messages("list --binary stripped"), messages("list"));
}

#[test]
fn a_library_lists_all_its_kernels() {
    let built = succeed(&mut command(env!("CARGO"), "build --message-format json"));
    let mut strings = built.split('"');
    let library = strings.find(|s| s.contains("libkernels") && s.ends_with(".rlib"));
    let listed = succeed(command(BINARY, "list --binary").arg(library.unwrap()));
    assert_eq!(listed, precast("list"));
}

#[test]
fn a_program_without_kernels_says_so() {
    let error = fail(command(BINARY, "list --binary").arg(BINARY), 101);
    assert_has(&error, &["has no kernels"]);
}
