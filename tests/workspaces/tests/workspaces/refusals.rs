//! Kernels that may not be built, and what the build says about them.

use crate::fixture::Workspace;

/// A kernel's name, the `u32` that its helper computes from `n`, the cause and the remedy.
const OFFENCES: [[&str; 4]; 15] = [
    [
        "allocates",
        "Vec::from_iter(0..n)[7]",
        ALLOCATES,
        "a fixed-size array",
    ],
    [
        "boxes",
        "*std::hint::black_box(Box::new(n))",
        ALLOCATES,
        "a fixed-size array",
    ],
    [
        "formats",
        r#"format!("{n}").len() as u32"#,
        ALLOCATES,
        "a fixed-size array",
    ],
    [
        "spells",
        "n.to_string().as_bytes()[0].into()",
        ALLOCATES,
        "a fixed-size array",
    ],
    [
        "prints",
        r#"println!("{n}"); n"#,
        "does input or output",
        "`precast::println!`",
    ],
    [
        "reads",
        r#"n + u32::from(std::fs::exists("x").is_ok())"#,
        "does input or output",
        "let the host",
    ],
    [
        "recurses",
        "fn fib(n: u32) -> u32 { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } } fib(n)",
        "is recursive",
        "as a loop",
    ],
    [
        "counts",
        "static mut COUNT: u32 = 0; unsafe { COUNT += n; COUNT }",
        "COUNT`, a static that can change",
        "as an argument",
    ],
    [
        "remembers",
        "thread_local!(static LAST: std::cell::Cell<u32> = const { std::cell::Cell::new(0) }); LAST.replace(n)",
        "LAST`, a thread-local",
        "as an argument",
    ],
    [
        "delays",
        "static LATE: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| 3); *LATE + n",
        "LATE`, a static that can change",
        "make it a `const`",
    ],
    [
        "links",
        r#"unsafe extern "C" { safe fn rand() -> u32; } rand() + n"#,
        "calls `rand`",
        "its own crate and its dependencies",
    ],
    [
        "dispatches",
        "[u32::isqrt, u32::ilog2, u32::count_ones][n as usize % 3](n)",
        "uses a function pointer",
        "`match` on an enum",
    ],
    [
        "assembles",
        r#"unsafe { std::arch::asm!("nop") }; n"#,
        "uses inline assembly",
        "in Rust",
    ],
    [
        "hoards",
        "let mut all = [n; 1 << 25]; all[n as usize] = 1; all[n as usize / 2]",
        "the limit is 67108864",
        "as a `ViewMut`",
    ],
    [
        "views",
        "let mut a = [n; 4]; let v = ViewMut::new(&mut a, 4).unwrap(); let r = &v[0]; v.atomic(0).store(1); *r",
        "a view that it has made itself",
        "only on the kernel's parameters",
    ],
];

const ALLOCATES: &str = "allocates or frees memory";

/// Bodies of kernels that hold a reference into the `ViewMut` `y` or the local memory `tile`.
const HELD_REFERENCES: [&str; 12] = [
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
    "let views = [y.view(), tile.view()]; let r = &views[i % 2][0]; it.barrier(); assert!(*r > 0);",
    "let s = str::from_utf8(bytemuck::bytes_of(&tile[0])).unwrap(); it.barrier(); y[i] = s.as_bytes()[i].into();",
];

/// Bodies of kernels that take a slice of one of those.
const SLICES: [&str; 5] = [
    "tile[i] = y.view().as_slice()[i];",
    "y[i] = tile.slice(1..).as_slice().iter().sum();",
    "let views = [View::new(x, x.len()).unwrap(), y.flat()]; tile[i] = views[i % 2].as_slice()[0];",
    "fn first(view: View<u32>) -> u32 { view.as_slice()[0] } tile[i] = first(y.slice(i..));",
    "if let Ok(bytes) = y.cast::<u8>().map_err(std::mem::forget) { tile[i] = bytes[i].into(); }",
];

/// What the build script says about each kernel, without what Cargo puts before each line.
fn reports(workspace: &Workspace) -> Vec<String> {
    let log = workspace.cargo(&["build"]).failed_with("kernel `").stderr;
    assert!(!log.contains("__precast"), "{log}");
    let lines = log.lines().filter_map(|line| line.split_once("@0.1.0:"));
    let lines = lines.map(|(_, text)| text.strip_prefix(' ').unwrap_or(text));
    let text = Vec::from_iter(lines).join("\n");
    text.split("\n\n").map(String::from).collect()
}

#[track_caller]
fn report_on<'a>(reports: &'a [String], kernel: &str) -> &'a str {
    let start = format!("kernel `refused_kernels::{kernel}");
    let own = reports.iter().filter(|report| report.starts_with(&start));
    match Vec::from_iter(own)[..] {
        [only] => only,
        _ => panic!("`{kernel}` is not refused once:\n{}", reports.join("\n\n")),
    }
}

/// It has two instances, a tab and an accent.
const GENERIC: &str = "use precast::prelude::*;
fn helper(n: usize) -> usize {
\tlet é = n; tools::total(é)
}
#[kernel(instances(K = [1, 2]))]
pub fn sums<const K: usize>(it: Item<1>, mut y: ViewMut<usize>) {
    y[it.global_id()] = helper(y[K]);
}";

const GENERIC_REPORT: &str = "\
kernel `refused_kernels::generic::sums<1>` calls `look`, whose code is not available at build time
 --> tools/src/lib.rs:2:41, in `total`
  |
2 | pub fn total(n: usize) -> usize { 'é'; look(n) }
  |                                        ^^^^
  = note: called from kernels/src/generic.rs:3:14, in `helper`
 --> kernels/src/generic.rs:7:25, in `sums<1>`
  |
7 |     y[it.global_id()] = helper(y[K]);
  |                         ^^^^^^ the kernel calls it here
  = help: a kernel can call Rust code from `core`, its own crate and its dependencies";

#[test]
fn a_refusal_gives_the_kernel_the_source_the_cause_and_the_remedy() {
    let workspace = Workspace::new("refused");
    workspace.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['kernels']\nresolver = '3'",
    );
    let tools = "unsafe extern \"C\" { safe fn look(n: usize) -> usize; }\n\
                 pub fn total(n: usize) -> usize { 'é'; look(n) }";
    workspace.library("tools", "$NAME-tools", "", tools);
    let tables = "bytemuck = '1'\ntools = { package = '$NAME-tools', path = '../tools' }";
    workspace.kernel_crate("kernels", "$NAME-kernels", tables, "0");
    workspace.write("kernels/src/generic.rs", GENERIC);

    let mut library = String::from("#![allow(unused)] use precast::prelude::*; mod generic;");
    let params = "it: Item<1>, x: &[u32], mut y: ViewMut<u32>, #[local(8)] mut tile: ViewMut<u32>";
    for (index, body) in HELD_REFERENCES.iter().chain(&SLICES).enumerate() {
        library += &format!(
            "\n#[kernel] pub fn k{index}({params}) {{ let [i] = it.global_id(); {body} }}"
        );
    }
    for [name, body, ..] in OFFENCES {
        library += &format!("\npub mod {name};");
        let source = format!(
            "use precast::prelude::*;
            fn helper(n: u32) -> u32 {{ {body} }}
            fn middle(n: u32) -> u32 {{ helper(n) + 1 }}
            #[kernel]
            pub fn {name}(it: Item<1>, mut y: ViewMut<u32>) {{
                y[it.global_id()] = middle(y[it.global_id()]);
            }}"
        );
        workspace.write(&format!("kernels/src/{name}.rs"), &source);
    }
    workspace.write("kernels/src/lib.rs", &library);

    let reports = reports(&workspace);
    assert_eq!(report_on(&reports, "generic::sums"), GENERIC_REPORT);
    for [name, body, cause, remedy] in OFFENCES {
        let report = report_on(&reports, &format!("{name}::{name}`"));
        let has_line = |parts: &[&str]| {
            let is_it = |line: &str| parts.iter().all(|part| line.contains(part));
            assert!(report.lines().any(is_it), "no {parts:?} in:\n{report}");
        };
        has_line(&["kernel `", cause]);
        has_line(&["2 | ", body]);
        has_line(&["= help: ", remedy]);
        for (line, function) in [(2, "helper"), (3, "middle"), (6, name)] {
            let place = format!(" kernels/src/{name}.rs:{line}:");
            has_line(&[&place, &format!("`{function}`")]);
        }
    }
    for (index, body) in HELD_REFERENCES.iter().enumerate() {
        let report = report_on(&reports, &format!("k{index}`"));
        let place = format!("--> kernels/src/lib.rs:{}:", index + 2);
        assert!(report.matches(&place).count() >= 2, "{report}");
        for part in [body, "is made here", "still in use", "bind the value first"] {
            assert!(report.contains(part), "no `{part}` in:\n{report}");
        }
    }
    for (index, body) in (HELD_REFERENCES.len()..).zip(SLICES) {
        let report = report_on(&reports, &format!("k{index}`"));
        for part in [
            body,
            "on a part of a `ViewMut`",
            "index it or call `iter()`",
        ] {
            assert!(report.contains(part), "no `{part}` in:\n{report}");
        }
    }
}
