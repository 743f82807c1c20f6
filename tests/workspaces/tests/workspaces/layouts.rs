//! Types and constants that depend on `precast_device`, and so differ between the two builds.

use crate::fixture::Workspace;

/// The device build has the first of each pair, and the host build the second if `$feature` is on.
const TYPES: &str = r#"
    #![allow(unexpected_cfgs)]
    use precast::{Args, Plain};
    macro_rules! either {
        ($feature:literal: $($device:item $host:item)*) => {$(
            #[cfg(any(precast_device, not(feature = $feature)))] $device
            #[cfg(all(not(precast_device), feature = $feature))] $host
        )*};
    }
    either! { "unlike":
        pub type Real = f32; pub type Real = f64;
        pub type Word = [u8; 4]; pub type Word = u32;
        pub const SIDE: usize = 64; pub const SIDE: usize = 8;
        pub const RANK: usize = 2; pub const RANK: usize = 1;
        pub type Byte = u8; pub type Byte = i8;
        #[derive(Clone, Copy, Plain)] #[repr(C)] pub struct Swapped { a: u8, b: bool }
        #[derive(Clone, Copy, Plain)] #[repr(C)] pub struct Swapped { b: bool, a: u8 }
        #[derive(Clone, Copy, Plain)] #[repr(C)] pub struct Renamed { x: f32, y: f32 }
        #[derive(Clone, Copy, Plain)] #[repr(C)] pub struct Renamed { y: f32, x: f32 }
        #[derive(Clone, Copy, Plain)] pub struct Reordered(u8, u16);
        #[derive(Clone, Copy, Plain)] #[repr(C)] pub struct Reordered(u8, u16);
        #[derive(Clone, Copy, Plain)] pub enum Variants { A(u8), B(u8) }
        #[derive(Clone, Copy, Plain)] pub enum Variants { B(u8), A(u8) }
        #[derive(Clone, Copy, Plain)] pub enum More { A, B }
        #[derive(Clone, Copy, Plain)] pub enum More { A, B, C }
        #[derive(Clone, Copy, Plain)] pub enum Numbered { A = 1, B }
        #[derive(Clone, Copy, Plain)] pub enum Numbered { A = 2, B }
        #[derive(Clone, Copy, Args)] pub struct Slices<'a> { x: &'a [f32], y: &'a [f32] }
        #[derive(Clone, Copy, Args)] pub struct Slices<'a> { y: &'a [f32], x: &'a [f32] }
        #[derive(Args)] pub struct Written<'a> { x: precast::ViewMut<'a, f32> }
        #[derive(Args)] pub struct Written<'a> { x: precast::View<'a, f32> }
    }
    #[derive(Clone, Copy, Plain)] pub struct Aliased { byte: Byte }
    #[derive(Clone, Copy, Plain)] pub struct Nested { inner: (u8, [Option<Variants>; 2]) }
    #[derive(Clone, Copy, Args)] pub struct Holder<'a> { all: &'a [Swapped] }
    either! { "alike":
        pub type Flag = bool; pub type Flag = u8;
        pub const FLAG: Flag = true; pub const FLAG: Flag = 7;
        pub type Index = u32; pub type Index = f32;
    }
"#;

/// Each is the parameter of one more kernel.
const DERIVED: [&str; 12] = [
    "Swapped",
    "&[Renamed]",
    "View<Reordered, 2>",
    "Aliased",
    "Variants",
    "&[More]",
    "Option<Numbered>",
    "Nested",
    "Slices",
    "Written",
    "Holder",
    "Sum<Real>",
];

const KERNELS: &str = "
    use precast::prelude::*;
    use types::*;

    #[kernel] pub fn size(_: Item<1>, _value: Real) {}
    #[kernel] pub fn alignment(_: Item<1>, _words: &[Word]) {}
    #[kernel] pub fn view_rank(_: Item<1>, _grid: ViewMut<u8, RANK>) {}
    #[kernel] pub fn local(_: Item<1>, #[local(SIDE)] _tile: ViewMut<u8>) {}
    #[kernel] pub fn rank(_: Item<RANK>) {}
    #[kernel(group = [SIDE])] pub fn group(_: Item<1>) {}
    #[kernel(sub_group = SIDE)] pub fn width(_: Item<1>) {}

    #[kernel] pub fn open<T: precast::Plain>(_: Item<1>, _value: T) {}
    precast::instantiate!(open<Swapped>);

    #[kernel]
    fn flagged(_: Item<1>, flag: Flag, mut out: ViewMut<u8>) { out[0] = [4, 5][flag as usize]; }
    #[kernel]
    fn indexed(_: Item<1>, at: &[Index], mut out: ViewMut<u8>) { out[at[0] as usize] += 1; }

    pub fn run() -> String {
        let (device, mut out) = (Device::cpu(), [0; 2]);
        let flagged = flagged(&device, 1, FLAG, &mut out);
        let indexed = indexed(&device, 1, &[1 as Index], &mut out);
        format!(\"{flagged:?} {indexed:?} {out:?}\")
    }
";

#[test]
fn a_difference_between_the_builds_fails_the_build_or_is_harmless() {
    let workspace = Workspace::new("layouts");
    let tables =
        "[features]\nalike = []\nunlike = []\n[dependencies]\nprecast = { git = \"$PRECAST\" }";
    workspace.library("types", "$NAME-types", tables, TYPES);
    let tables = "types = { package = '$NAME-types', path = '../types' }";
    workspace.kernel_crate("kernels", "$NAME-kernels", tables, "0");
    let kernel = |(k, ty)| format!("#[kernel] pub fn k{k}(_: Item<1>, _x: {ty}) {{}}\n");
    let more = String::from_iter(DERIVED.into_iter().enumerate().map(kernel));
    workspace.write("kernels/src/lib.rs", &format!("{KERNELS}{more}"));
    let tables = "
        [dependencies]
        $NAME-kernels = { path = 'kernels' }
        $NAME-types = { path = 'types' }
    ";
    workspace.manifest(".", "$NAME", tables);
    workspace.print("$NAME_kernels::run()");
    assert_eq!(workspace.run(), r#""Ok(()) Ok(()) [5, 1]""#);

    let ran = workspace.cargo(&["build", "--features", "layouts-types/unlike"]);
    let log = ran.failed_with("due to 20 previous errors").stderr;
    let derived = Vec::from_iter((0..DERIVED.len()).map(|k| format!("`_x` of the kernel `k{k}`")));
    for subject in derived.iter().map(String::as_str).chain([
        "a parameter of the kernel `open<Swapped>`",
        "`_value` of the kernel `size`",
        "`_words` of the kernel `alignment`",
        "`_grid` of the kernel `view_rank`",
        "`_tile` of the kernel `local`",
        "the kernel `rank`",
        "the kernel `group`",
        "the kernel `width`",
    ]) {
        let cause = format!("{subject} has another");
        let is_it = |line: &str| line.contains(&cause) && line.contains("must not depend on");
        assert!(log.lines().any(is_it), "no `{cause}` in:\n{log}");
    }

    let ran = workspace.cargo(&["run", "--features", "layouts-types/alike"]);
    let outcome = ran.succeeded().stdout;
    let bits = format!("the index is {}", 1f32.to_bits());
    for part in ["not a value of the type", &bits, "[0, 0]"] {
        assert!(outcome.contains(part), "no `{part}` in: {outcome}");
    }
}
