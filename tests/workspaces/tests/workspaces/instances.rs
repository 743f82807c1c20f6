//! Generic kernels of a library, which other crates instantiate.

use crate::fixture::{Ran, Workspace};

/// Only `widen` lists instances.
const LIBRARY: &str = r#"
    #![deny(warnings)]
    use precast::{Error, Operator, Plain, prelude::*};
    pub use hidden::shift as offset;

    pub trait Function { fn at(x: f32) -> f32; }
    pub struct Square;
    impl Function for Square { fn at(x: f32) -> f32 { x * x } }
    impl Function for u8 { fn at(x: f32) -> f32 { x as u8 as f32 } }

    #[kernel]
    pub fn map<F: Function>(it: Item<1>, x: &[f32], mut y: ViewMut<f32>) {
        y[it.global_id()] = F::at(x[it.global_linear_id()]);
    }

    pub fn mapped<F: Function>(device: &Device) -> Result<[f32; 2], Error> {
        let mut y = [0.0; 2];
        map::<F>(device, 2, &[-3.0, 2.5], &mut y).map(|()| y)
    }

    mod hidden {
        use precast::prelude::*;

        #[kernel(group = [N], partial_groups)]
        pub fn shift<const N: usize, const BY: i32>(
            it: Item<1>,
            mut y: ViewMut<i32>,
            #[local(N)] mut fixed: ViewMut<i32>,
            #[local] free: ViewMut<i32>,
        ) {
            fixed[it.local_id()] = BY;
            it.barrier();
            y[it.global_id()] = fixed[0] + (10 * fixed.len() + 100 * free.len()) as i32;
        }
    }

    #[derive(precast::Args)]
    pub struct Rows<'a, T> { pub values: &'a [T], pub first: usize }

    #[kernel]
    pub fn fold<T: Plain + Into<i64>, Op: Operator<i64>>(
        it: Item<1>,
        extra: T,
        rows: Rows<T>,
        mut total: Reduce<i64, Op>,
    ) {
        total.combine(rows.values[rows.first + it.global_linear_id()].into() + extra.into());
    }

    #[kernel(instances((T, U) = [(u8, u16), (u16, u32)]))]
    pub fn widen<T: Plain, U: bytemuck::Pod + From<T>>(_: Item<1>, x: T, mut y: ViewMut<U>) {
        y[0] = x.into();
    }
"#;

const FIRST: &str = r#"
    #![deny(warnings)]
    use library::map as each;
    use precast::op;

    pub struct Relu;
    impl library::Function for Relu { fn at(x: f32) -> f32 { x.max(0.0) } }

    #[derive(Clone, Copy, precast::Plain)]
    pub enum Coin { Heads, Tails(u8) }
    impl From<Coin> for i64 {
        fn from(coin: Coin) -> i64 { if let Coin::Tails(n) = coin { n.into() } else { 1000 } }
    }

    precast::instantiate!(library::map<Relu>, each<library::Square>, library::offset<4, -1>);
    precast::instantiate!(library::fold<Coin, op::Add>, ::library::fold::<i32, op::Max>,);
    macro_rules! for_type { ($ty:ty) => { precast::instantiate!(library::widen<$ty, u64>); } }
    for_type!(u8);
    for_type!(u32);
"#;

/// The program names nothing of it.
const SECOND: &str = "precast::instantiate!(library::map<library::Square>, library::map<u8>);";

const PROGRAM: &str = r#"
    use first::{Coin, Relu};
    use library::*;
    use precast::{Device, op};
    use second as _;

    fn main() -> Result<(), precast::Error> {
        let d = &Device::cpu();
        println!("{:?}", [mapped::<Relu>(d)?, mapped::<Square>(d)?, mapped::<u8>(d)?]);

        let (mut y, mut sum, mut most) = ([0; 5], 0, 0);
        offset::<4, -1>(d, 5, &mut y, 3)?;
        let values = &[Coin::Tails(9), Coin::Heads, Coin::Tails(20)];
        fold::<_, op::Add>(d, 2, Coin::Tails(1), Rows { values, first: 1 }, &mut sum)?;
        let values = &d.upload(&[9, -5, -7], 3)?;
        fold::<_, op::Max>(d, 2, 1, RowsArgs { values, first: 1 }, &mut most)?;
        println!("{y:?} {sum} {most}");

        let (mut short, mut word, mut long) = ([0u16], [0u32], [0u64; 2]);
        widen(d, 1, 1u8, &mut short)?;
        widen(d, 1, 2u16, &mut word)?;
        widen(d, 1, 3u8, &mut long[..1])?;
        widen(d, 1, 4u32, &mut long[1..])?;
        println!("{short:?} {word:?} {long:?}");

        let error = widen(d, 1, 5u8, &mut word).unwrap_err();
        println!("{:?}: {error}", error.kind());
        Ok(())
    }
"#;

const OUTPUT: &str = "\
[[0.0, 2.5], [9.0, 6.25], [0.0, 2.0]]
[339, 339, 339, 339, 339] 1022 -4
[1] [2] [3, 4]
InvalidLaunch: no crate has compiled the kernel `opened_library::widen<u8, u32>`; add \
`precast::instantiate!(opened_library::widen<u8, u32>);` to a kernel crate that this program uses, \
with the paths by which that crate knows them
";

#[test]
fn a_launch_finds_the_instances_of_any_crate() {
    let workspace = Workspace::new("opened");
    let mut tables = String::from("[dependencies]\nprecast = { git = \"$PRECAST\" }\n");
    let library = "library = { package = '$NAME-library', path = '../library' }";
    for (name, dependency, source) in [
        ("library", "bytemuck = '1'", LIBRARY),
        ("first", library, FIRST),
        ("second", library, SECOND),
    ] {
        workspace.kernel_crate(name, &format!("$NAME-{name}"), dependency, "0");
        workspace.write(&format!("{name}/src/lib.rs"), source);
        tables += &format!("{name} = {{ package = '$NAME-{name}', path = '{name}' }}\n");
    }
    workspace.manifest(".", "$NAME", &tables);
    workspace.write("src/main.rs", PROGRAM);
    assert_eq!(workspace.run(), OUTPUT);

    // Nothing refers to the instances, so an optimiser that sees the whole program might drop them.
    // In this profile, the compiler is built already.
    let mut optimised = workspace.command(&["run"]);
    optimised.envs([
        ("CARGO_PROFILE_DEV_LTO", "true"),
        ("CARGO_PROFILE_DEV_OPT_LEVEL", "2"),
    ]);
    assert_eq!(Ran::of(&mut optimised).succeeded().stdout, OUTPUT);
}
