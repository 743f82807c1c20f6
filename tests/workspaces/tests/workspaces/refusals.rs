//! Kernels that may not be built, and what the build says about them.

use crate::fixture::Workspace;

/// A kernel's name, the `u32` that its helper computes from `n`, and the complaint.
const OFFENCES: [(&str, &str, &str); 7] = [
    (
        "allocates",
        "Vec::from_iter(0..n)[7]",
        "allocates or frees memory",
    ),
    ("prints", r#"println!("{n}"); n"#, "does input or output"),
    (
        "recurses",
        "fn fib(n: u32) -> u32 { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } } fib(n)",
        "is recursive",
    ),
    (
        "counts",
        "static mut COUNT: u32 = 0; unsafe { COUNT += n; COUNT }",
        "COUNT`, a static that can change",
    ),
    (
        "links",
        r#"unsafe extern "C" { safe fn rand() -> u32; } rand() + n"#,
        "calls `rand`",
    ),
    (
        "dispatches",
        "[u32::isqrt, u32::ilog2, u32::count_ones][n as usize % 3](n)",
        "uses a function pointer",
    ),
    (
        "assembles",
        r#"unsafe { std::arch::asm!("nop") }; n"#,
        "uses inline assembly",
    ),
];

/// Kernels that the macro or rustc refuses, each on one line, and what is said at that line.
const MISTAKES: [(&str, &str); 10] = [
    (
        "#[kernel] pub fn value(_: Item<1>, _v: NotPod) {}",
        "NotPod",
    ),
    (
        "#[kernel] pub fn slice(_: Item<1>, _v: &[bool]) {}",
        "a kernel can't take",
    ),
    (
        "#[kernel] pub fn view(_: Item<1>, _v: ViewMut<NotPod>) {}",
        "a kernel can't take",
    ),
    (
        "#[kernel] pub fn exclusive(_: Item<1>, _v: &mut [f32]) {}",
        "ViewMut",
    ),
    (
        "#[kernel(group = [1, 2])] pub fn rank(_: Item<1>) {}",
        "size",
    ),
    (
        "#[kernel(group = [0])] pub fn empty(_: Item<1>) {}",
        "group",
    ),
    (
        "#[kernel(group = [64, 65])] pub fn crowded(_: Item<2>) {}",
        "4096 items",
    ),
    (
        "#[kernel] pub fn roomy(_: Item<1>, #[local(4097, 1024)] _v: ViewMut<f32, 2>) {}",
        "limit of 16 MiB",
    ),
    (
        "#[kernel(sub_group = 3)] pub fn width(_: Item<1>) {}",
        "power of two",
    ),
    ("#[kernel] pub fn seven(_: Item<7>) {}", "1 to 6"),
];

/// Bodies of kernels that hold a reference into the `ViewMut` `y` or the local memory `tile`.
const HELD_REFERENCES: [&str; 10] = [
    "let r = &y[i]; it.barrier(); tile[i] = *r;",
    "let r = &mut tile[i]; it.barrier(); *r = 1;",
    "let r = &mut y[i]; *r = it.group_sum(1);",
    "let r = &mut y[i]; *r = it.sub_group().shuffle(x[i], 0);",
    "if let Some(r) = tile.get(i) { it.barrier(); y[i] = *r; }",
    "for r in tile.iter() { it.barrier(); y[i] += *r; }",
    "let mut r = &x[0]; for k in 0..i { y[i] += *r; r = &tile[k]; it.barrier(); }",
    "fn late(it: Item<1>, r: &mut u32) { it.barrier(); *r += 1 } late(it, &mut y[i]);",
    "let both = [&tile[0], &tile[1]]; it.barrier(); y[i] = *both[i % 2];",
    "let most = tile.iter().max().unwrap(); it.barrier(); y[i] = *most;",
];

#[test]
fn a_refusal_gives_the_kernel_the_call_chain_and_the_line() {
    let workspace = Workspace::new("refused");
    workspace.program("", "0");
    let mut library = String::from("pub fn run() -> u32 { 0 }\n");
    for (name, body, _) in OFFENCES {
        library += &format!("pub mod {name};\n");
        let source = format!(
            "use precast::prelude::*;
            fn helper(n: u32) -> u32 {{ {body} }}
            fn middle(n: u32) -> u32 {{ helper(n) + 1 }}
            #[kernel]
            pub fn {name}(it: Item<1>, mut y: ViewMut<u32>) {{
                y[it.global_id()] = middle(y[it.global_id()]);
            }}"
        );
        workspace.write(&format!("src/{name}.rs"), &source);
    }
    workspace.write("src/lib.rs", &library);

    let log = workspace.cargo(&["build"]).failed_with("kernel `").stderr;
    assert!(!log.contains("__precast"), "{log}");
    for (name, _, complaint) in OFFENCES {
        let start = format!("refused::{name}::{name}`");
        let mut reports = log.split("kernel `");
        let report = reports.find(|report| report.starts_with(&start));
        let report = report.unwrap_or_else(|| panic!("`{name}` is not refused:\n{log}"));
        assert!(report.contains(complaint), "{report}");
        for (line, function) in [(2, "helper"), (3, "middle"), (6, name)] {
            let (place, function) = (format!("src/{name}.rs:{line}:"), format!("`{function}`"));
            let is_frame = |text: &str| text.contains(&place) && text.ends_with(&function);
            assert!(report.lines().any(is_frame), "no {place} in: {report}");
        }
    }
}

#[test]
fn a_reference_that_is_held_across_a_barrier_is_refused() {
    let workspace = Workspace::new("held");
    workspace.program("", "0");
    let mut library = String::from("#![allow(unused)] use precast::prelude::*;");
    let params = "it: Item<1>, x: &[u32], mut y: ViewMut<u32>, #[local(8)] mut tile: ViewMut<u32>";
    for (index, body) in HELD_REFERENCES.iter().enumerate() {
        library += &format!(
            "\n#[kernel] pub fn k{index}({params}) {{ let [i] = it.global_id(); {body} }}"
        );
    }
    workspace.write("src/lib.rs", &library);

    let log = workspace.cargo(&["build"]).failed_with("kernel `").stderr;
    for (index, body) in HELD_REFERENCES.iter().enumerate() {
        let start = format!("held::k{index}`");
        let mut reports = log.split("kernel `");
        let report = reports.find(|report| report.starts_with(&start));
        let report = report.unwrap_or_else(|| panic!("`{body}` is not refused:\n{log}"));
        assert!(report.contains("bind the value first"), "{report}");
        let barrier = format!("collective at src/lib.rs:{}:", index + 2);
        assert!(report.contains(&barrier), "no `{barrier}` in: {report}");
    }
}

#[test]
fn a_wrong_signature_is_reported_at_its_line() {
    let workspace = Workspace::new("signatures");
    workspace.program("", "0");
    for (kernel, complaint) in MISTAKES {
        let prelude = "use precast::prelude::*; #[derive(Clone, Copy)] pub struct NotPod;";
        workspace.write("src/lib.rs", &format!("{prelude}\n{kernel}"));
        let ran = workspace.cargo(&["build", "--message-format=short"]);
        let log = ran.failed_with("src/lib.rs:2:").stderr;
        assert!(log.contains(complaint), "no `{complaint}` in:\n{log}");
    }
}
