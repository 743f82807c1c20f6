use crate::fixture::*;

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "it names variants of x86-64")]
fn costs_are_shown_with_their_lines_in_any_crate() {
    let report = precast("report look_up --variant x86-64-v3");
    let expected = [
        "kernels::look_up (x86-64-v3, ",
        "checks left in the hot body: 1 of 3",
        "body: 8 lanes, ",
        &native("helpers/src/lib.rs:2: 1 gather (about "),
        "% of the work), 1 check (about ",
        "\n      | table[key as usize]\n      = try: let neighbouring items",
    ];
    assert_has(&report, &expected);
    assert!(!report.contains("scale"));
}

#[test]
fn each_instance_shows_its_regions_and_what_it_keeps() {
    let report = precast("report mirror");
    let own = position_of("let own");
    let kept = [4, 8].map(|bytes| format!("{own}: {bytes} bytes\n      | let own = x[i];"));
    assert_has(&report, &["region 1 (", &kept[0], &kept[1]]);
}

#[test]
fn a_scalar_kernel_behind_a_feature_says_why() {
    let report = precast("report hoard -p kernels --features extra");
    assert_has(&report, &["body: scalar, as each item keeps 262144 bytes"]);
}

#[test]
fn json_describes_the_variant_that_would_run() {
    let reports = messages("report scale");
    let variant = &reports[0]["kernel"]["variants"][0];
    assert_eq!(variant["name"], precast::Device::cpu().variant().unwrap());
    assert_eq!(variant["vectorised"], true);
}

#[test]
fn the_fold_of_a_reduction_is_listed_but_reported_only_by_name() {
    let run = |command| precast(&format!("{command} -p kernels --features extra"));
    assert_has(&run("list"), &["count<3> ", "count<3>::fold_total "]);
    for text in ["report", "report count", "show count"].map(run) {
        assert!(
            text.contains("count<3> (") && !text.contains("fold_total"),
            "{text}"
        );
    }
    assert_has(
        &run("report count::fold_total"),
        &["count<3>::fold_total ("],
    );
}
