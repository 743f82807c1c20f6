use crate::fixture::*;

const BUILD: &str = "-p kernels --features precast/opencl,precast/cuda";

#[test]
fn spirv_and_ptx_can_be_shown() {
    for (device, multiply, check) in [
        ("opencl", "OpFMul", "OpAtomic"),
        ("cuda", "mul.rn.f32", "atom."),
    ] {
        let [interior, edge] = ["interior", "edge"].map(|body| {
            let text = precast(&format!(
                "show scale --variant {device} --body {body} {BUILD}"
            ));
            assert_has(
                &text,
                &[
                    &format!("; kernels::scale ({device}, {body}, asm)\n"),
                    multiply,
                ],
            );
            text
        });
        // A panic is reported with an atomic.
        assert_eq!(
            [interior, edge].map(|text| text.contains(check)),
            [false, true]
        );
    }
}

#[test]
fn lists_and_reports_cover_devices() {
    let table = precast(&format!("list {BUILD}"));
    assert_has(&table, &["     opencl       cuda\n"]);
    let report = precast(&format!("report look_up --variant cuda {BUILD}"));
    assert_has(
        &report,
        &[
            "kernels::look_up (cuda, ",
            "checks left in the hot body: 1\n",
        ],
    );
}

#[test]
fn a_build_without_the_feature_says_which_it_needs() {
    let error = precast_error("show scale --variant opencl");
    assert_has(&error, &["add `--features precast/opencl`"]);
}
