//! Mistakes with derives, reductions, arguments and instances. Each gets an error that names the remedy.

use crate::fixture::Workspace;

const PRELUDE: &str = "#![allow(unused)]
use precast::{Args, Plain, op, prelude::*};
#[derive(Clone, Copy)] pub struct Opaque(u8);
#[derive(Clone, Copy, Plain)] pub enum Coin { Heads, Tails(u8) }
#[derive(Args)] pub struct Pair<'a> { pub x: &'a [f32], pub y: ViewMut<'a, f32> }
#[kernel] pub fn total(_: Item<1>, _sum: Sum<f32>) {}
#[kernel] pub fn paired(_: Item<1>, _pair: Pair) {}
#[kernel] pub fn tossed(_: Item<1>, _coin: Coin) {}
#[derive(Clone, Copy, Plain)] pub struct ModeArgument(u8);
#[derive(Args)] pub struct Modal { pub mode: ModeArgument }
#[kernel] pub fn modal(_: Item<1>, mode: ModeArgument, _mode: Modal) {}
#[kernel] pub fn open<T: Copy>(_: Item<1>) {}
#[kernel(instances(T = [u8]))] fn closed<T>(_: Item<1>) {}
";

/// A line of a module of its own, and what its errors say.
const MISTAKES: &[[&str; 2]] = &[
    [
        "#[kernel] fn k(_: Item<1>, _: ViewMut<Coin>) {}",
        "a race could make an invalid value",
    ],
    [
        "#[kernel] fn k(_: Item<1>, _: ViewMut<bool>) {}",
        "use an integer for a `bool`",
    ],
    [
        "type Out<'a> = ViewMut<'a, Coin>; #[kernel] fn k(_: Item<1>, _: Out) {}",
        "derive `bytemuck::Pod`",
    ],
    [
        "#[derive(Args)] struct S<'a> { y: ViewMut<'a, Coin> }",
        "a race could make an invalid value",
    ],
    [
        "#[derive(Clone, Copy, Plain)] struct S { inner: Opaque }",
        "add `#[derive(Clone, Copy, precast::Plain)]`",
    ],
    [
        "#[derive(Clone, Copy, Plain)] enum E { A(Option<&'static u8>) }",
        "a field of a `precast::Args` struct",
    ],
    [
        "#[derive(Clone, Copy, Plain)] struct S<'a> { x: &'a [u8] }",
        "derive `precast::Args`",
    ],
    [
        "#[derive(Clone, Copy, Plain)] union U { x: u8 }",
        "a struct, or an enum",
    ],
    ["#[derive(Plain)] struct S(u8);", "#[derive(Copy)]"],
    [
        "#[derive(Args)] struct S { it: Item<1> }",
        "pass the item beside it",
    ],
    [
        "#[derive(Args)] struct S<'a> { #[local(4)] tile: ViewMut<'a, u8> }",
        "a parameter of the kernel itself",
    ],
    [
        "#[derive(Args)] struct S<'a> { y: &'a mut [u8] }",
        "take `ViewMut<u8>`",
    ],
    [
        "#[derive(Args)] struct S { inner: Opaque }",
        "derive `precast::Plain`",
    ],
    ["#[derive(Args)] struct S<'a>(&'a [u8]);", "named fields"],
    [
        "#[kernel] fn k(_: Item<1>, _: &[Opaque]) {}",
        "add `#[derive(Clone, Copy, precast::Plain)]`",
    ],
    [
        "#[kernel] fn k(_: Item<1>, _: Sum<[f32; 2]>) {}",
        "implement `precast::Operator<T>`",
    ],
    [
        "#[kernel] fn k(_: Item<1>, _: Reduce<f32, Opaque>) {}",
        "implement `precast::Operator<T>`",
    ],
    [
        "#[kernel] fn k(_: Item<1>, _: Sum<Coin>) {}",
        "derive `bytemuck::Pod`",
    ],
    [
        "#[kernel] fn k(_: Item<1>, _: &mut f32) {}",
        "a reduction such as `Sum<f32>`",
    ],
    [
        "fn f(d: &Device) { total(d, 1, 0.0f32); }",
        "consider mutably borrowing here",
    ],
    [
        "fn f(d: &Device) { total(d, 1, &mut 0.0f64); }",
        "a reduction as `&mut total`",
    ],
    [
        "fn f(d: &Device, b: &Buffer<f32>) { total(d, 1, b); }",
        "a mutable buffer of one element",
    ],
    [
        "fn f(d: &Device) { paired(d, 1, ([0.0f32], [0.0f32])); }",
        "also as `NameArgs`",
    ],
    [
        "fn f(d: &Device, b: &Buffer<f32>) { paired(d, 1, PairArgs { x: b, y: b }); }",
        "a `&mut Buffer`",
    ],
    ["fn f(d: &Device) { tossed(d, 1, 3u8); }", "Coin"],
    [
        "fn f(d: &Device) { closed::<i8>(d, 1); }",
        "add it to `#[kernel(instances(...))]`",
    ],
    ["precast::instantiate!(open);", "as in `library::map<Relu>`"],
    [
        "precast::instantiate!(open<String>);",
        "`String: Copy` is not satisfied",
    ],
    ["precast::instantiate!(open<u8, u8>);", "1 generic argument"],
    [
        "#[kernel(instances((T, U) = [(u8,)]))] fn k<T, U>(_: Item<1>) {}",
        "expected 2 values",
    ],
];

#[test]
fn each_mistake_is_blamed_on_its_line_with_a_remedy() {
    let workspace = Workspace::new("misused");
    workspace.program("", "0");
    let module =
        |(k, [line, _]): (usize, &[&str; 2])| format!("mod m{k} {{ use super::*; {line} }}\n");
    let modules = String::from_iter(MISTAKES.iter().enumerate().map(module));
    workspace.write("src/lib.rs", &format!("{PRELUDE}{modules}"));

    let log = workspace
        .cargo(&["build"])
        .failed_with("previous errors")
        .stderr;
    let line_of = |error: &str| {
        let (_, place) = error.split_once("--> src/lib.rs:")?;
        place.split(':').next()?.parse::<usize>().ok()
    };
    let errors = Vec::from_iter(
        log.split("\nerror")
            .filter_map(|error| Some((line_of(error)?, error))),
    );
    let first = PRELUDE.lines().count() + 1;
    assert!(errors.iter().all(|&(line, _)| line >= first), "{log}");
    for (line, [mistake, remedy]) in (first..).zip(MISTAKES) {
        let own = Vec::from_iter(errors.iter().filter(|own| own.0 == line).map(|own| own.1));
        let says_it = own.first().is_some_and(|error| error.contains(remedy));
        assert!(
            says_it,
            "no `{remedy}` for `{mistake}`:{}",
            own.join("\nerror")
        );
    }
}
