//! Types and constants that depend on `precast_device`, and so differ between the two builds.

use crate::fixture::Workspace;

/// The device build has the first of each pair, and the host build the second if `$feature` is on.
const TYPES: &str = r#"
    #![allow(unexpected_cfgs)]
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
    }
    either! { "alike":
        pub type Flag = bool; pub type Flag = u8;
        pub const FLAG: Flag = true; pub const FLAG: Flag = 7;
        pub type Index = u32; pub type Index = f32;
    }
"#;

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
    let features = "[features]\nalike = []\nunlike = []";
    workspace.library("types", "$NAME-types", features, TYPES);
    let tables = "types = { package = '$NAME-types', path = '../types' }";
    workspace.kernel_crate("kernels", "$NAME-kernels", tables, "0");
    workspace.write("kernels/src/lib.rs", KERNELS);
    let tables = "
        [dependencies]
        $NAME-kernels = { path = 'kernels' }
        $NAME-types = { path = 'types' }
    ";
    workspace.manifest(".", "$NAME", tables);
    workspace.print("$NAME_kernels::run()");
    assert_eq!(workspace.run(), r#""Ok(()) Ok(()) [5, 1]""#);

    let ran = workspace.cargo(&["build", "--features", "layouts-types/unlike"]);
    let log = ran.failed_with("due to 7 previous errors").stderr;
    for subject in [
        "`_value` of the kernel `size`",
        "`_words` of the kernel `alignment`",
        "`_grid` of the kernel `view_rank`",
        "`_tile` of the kernel `local`",
        "the kernel `rank`",
        "the kernel `group`",
        "the kernel `width`",
    ] {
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
