//! Kernels that the macro or rustc refuses. Each gets one error, which points at the mistake.

use crate::fixture::Workspace;

/// What follows `#[kernel`, the text that the error points at, and what it says.
type Mistake = [&'static str; 3];

const TYPES: [Mistake; 9] = [
    [
        "] fn k(_: Item<1>, _v: NotPod) {}",
        "NotPod",
        "derive `precast::Plain`",
    ],
    [
        "] fn k(_: Item<1>, _v: Vec<f32>) {}",
        "Vec",
        "a kernel can't take `Vec<f32>`",
    ],
    [
        "] fn k(_: Item<1>, _v: ViewMut<bool>) {}",
        "bool",
        "use an integer for a `bool`",
    ],
    [
        "] fn k(_: Item<1>, _v: ViewMut<NotPod>) {}",
        "NotPod",
        "elements of type `NotPod`",
    ],
    [
        "] fn k(_: Item<1>, #[local] _v: ViewMut<char>) {}",
        "char",
        "elements of type `char`",
    ],
    [
        "] fn k(_: Item<1>, _v: &mut [f32]) {}",
        "&mut",
        "take `ViewMut<f32>`",
    ],
    [
        "] fn k(_: Item<1>, _v: &'static [f32]) {}",
        "'static",
        "for one launch",
    ],
    [
        "(group = [1, 2])] fn k(_: Item<1>) {}",
        "[1, 2]",
        "an array with a size of 1",
    ],
    [
        "(instances(T = [u8, i8]))] fn k<T: Copy>(_: Item<1>) { let _: u8 = true; }",
        "true",
        "expected `u8`, found `bool`",
    ],
];

/// rustc evaluates constants only where it has found no wrong type.
const CONSTANTS: [Mistake; 5] = [
    ["(group = [0])] fn k(_: Item<1>) {}", "#", "1 to 4096 items"],
    [
        "(group = [64, 65])] fn k(_: Item<2>) {}",
        "#",
        "1 to 4096 items",
    ],
    [
        "] fn k(_: Item<1>, #[local(4097, 1024)] _v: ViewMut<f32, 2>) {}",
        "#",
        "limit of 16 MiB",
    ],
    ["(sub_group = 3)] fn k(_: Item<1>) {}", "#", "power of two"],
    ["] fn k(_: Item<7>) {}", "#", "1 to 6"],
];

#[test]
fn a_wrong_signature_is_reported_once_and_at_its_place() {
    let workspace = Workspace::new("signatures");
    workspace.program("", "0");
    for mistakes in [&TYPES[..], &CONSTANTS] {
        let line = |(k, [rest, ..]): (usize, &Mistake)| {
            format!("#[kernel{}", rest.replace("fn k", &format!("pub fn k{k}")))
        };
        let lines: Vec<String> = mistakes.iter().enumerate().map(line).collect();
        let prelude = "use precast::prelude::*; #[derive(Clone, Copy)] pub struct NotPod;";
        workspace.write("src/lib.rs", &format!("{prelude}\n{}", lines.join("\n")));

        let count = format!("due to {} previous errors", mistakes.len());
        let log = workspace.cargo(&["build"]).failed_with(&count).stderr;
        assert!(!log.contains("__precast"), "{log}");
        for (index, [_, culprit, complaint]) in mistakes.iter().enumerate() {
            let column = lines[index].find(culprit).unwrap() + 1;
            let place = format!("--> src/lib.rs:{}:{column}\n", index + 2);
            let is_it = |error: &str| error.contains(&place) && error.contains(complaint);
            let mut errors = log.split("\nerror");
            assert!(errors.any(is_it), "no `{complaint}` {place}in:\n{log}");
        }
    }
}

/// The launcher would lend `f32`s, and the body would take each for a hundred.
#[test]
fn an_alias_cannot_pass_for_a_view() {
    let workspace = Workspace::new("alias");
    workspace.program("", "x[0][99] as i32");
    let alias = "type View<'a, T> = precast::View<'a, [T; 100]>;\n#[kernel]";
    workspace.edit("src/lib.rs", "#[kernel]", alias);
    workspace.edit("src/lib.rs", "mut out: V", "x: View<f32>, mut out: V");
    workspace.edit("src/lib.rs", "&mut out", "&[0.0], &mut out");
    workspace.cargo(&["build"]).failed_with("mismatched types");
}

/// The checked device runs the body on the host, where it could put such an argument in a static.
#[test]
fn no_spelling_lets_a_kernel_keep_an_argument() {
    const PRELUDE: &str = "use precast::prelude::*;
        pub type Out<'a> = ViewMut<'a, u32>;
        pub type Kept = Out<'static>;
        pub trait Lasting: 'static {}
        impl Lasting for &'static u8 {}
        #[kernel] pub fn fine<'a: 'b, 'b>(_: Item<1>, _x: &'a [u32], _y: Out<'b>) {}";
    const KEEPERS: [&str; 7] = [
        "<'a: 'static>(_: Item<1>, _x: &'a [u32])",
        "<'a>(_: Item<1>, _x: View<'a, u32>) where 'a: 'static",
        "<'a: 'b, 'b: 'static>(_: Item<1>, _x: ViewMut<'a, u32>)",
        "<'a: 'static>(_: Item<1>, #[local(4)] _x: ViewMut<'a, u32>)",
        "<'a>(_: Item<1>, _x: &'a [u32]) where &'a u8: Lasting",
        "<'a: 'static>(_: Item<1>, _x: Out<'a>)",
        "(_: Item<1>, _x: Kept)",
    ];
    let workspace = Workspace::new("lifetimes");
    workspace.program("", "0");
    let kernel = |(k, signature)| format!("\n#[kernel] pub fn k{k}{signature} {{}}");
    let kernels: String = KEEPERS.into_iter().enumerate().map(kernel).collect();
    workspace.write("src/lib.rs", &format!("{PRELUDE}{kernels}"));

    let log = workspace.cargo(&["build"]).failed_with("`'static`").stderr;
    let is_blamed = |line| log.contains(&format!("--> src/lib.rs:{line}:"));
    let fine = PRELUDE.lines().count();
    assert!(!is_blamed(fine), "{log}");
    for (index, signature) in KEEPERS.iter().enumerate() {
        assert!(is_blamed(fine + 1 + index), "{signature} passed:\n{log}");
    }
}
