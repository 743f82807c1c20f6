//! Each rule of the verifier, with a text that breaks it and a twin that does not.

use crate::compiler::analysis::Form::{self, *};
use crate::compiler::analysis::verify;
use crate::compiler::ir::{self, Function};

const FORMS: [Form; 8] = [
    Scalar,
    Regions,
    LoopClosed,
    Skeleton,
    Vector,
    Irreducible,
    Converged,
    Device,
];

/// A `|` ends a line.
fn verdict(text: &str, form: Form) -> Result<(), String> {
    verify(&ir::parse(&text.replace('|', "\n")).unwrap().1, form)
}

/// The text has one `{rejected / accepted}`. Returns the message for the first.
#[track_caller]
fn rejection(text: &str, form: Form) -> String {
    let [before, choices, after] = Vec::from_iter(text.split(['{', '}']))[..] else {
        panic!("`{text}` needs one pair of braces");
    };
    let (rejected, accepted) = choices.split_once('/').unwrap();
    let [rejected, accepted] = [rejected, accepted].map(|choice| [before, choice, after].concat());
    assert_eq!(verdict(&accepted, form), Ok(()), "{accepted}");
    verdict(&rejected, form).expect_err(&rejected)
}

#[test]
fn a_definition_dominates_its_uses() {
    let arms =
        "b0: | x: i64 = add 1, 1 | branch true, b1, b2 | b1: | y: i64 = add 1, 1 | jump b2 | b2:";
    for user in [
        "z: i64 = add {y / x}, 1 | return",
        "return {y / x}",
        "jump b3({y / x}) | b3(p: i64): | return",
    ] {
        let message = rejection(&format!("{arms} | {user}"), Scalar);
        assert_eq!(message, "v3 does not dominate its use in b2");
    }
    let unreached = "b0: | jump {b2 / b1} | b1: | x: i64 = add 1, 1 | jump b2 | b2: | return x";
    assert_eq!(
        rejection(unreached, Scalar),
        "v1 does not dominate its use in b1"
    );
}

#[test]
fn a_definition_comes_before_its_uses_in_a_block() {
    let (_, mut f) = ir::parse("b0:\n x: i64 = add 1, 1\n y: i64 = add x, 1\n return").unwrap();
    assert_eq!(verify(&f, Scalar), Ok(()));
    f[Function::ENTRY].body.reverse();
    assert_eq!(
        verify(&f, Scalar).unwrap_err(),
        "v1 does not dominate its use in b0"
    );
}

#[test]
fn a_branch_tests_one_boolean() {
    for condition in ["{1 / true}", "{true:<2 x i1> / true}"] {
        let text = format!("b0: | branch {condition}, b1, b1 | b1: | return");
        assert_eq!(
            rejection(&text, Vector),
            "the condition of b0 is not a boolean"
        );
    }
}

#[test]
fn an_edge_passes_what_its_target_takes() {
    for arguments in ["{ / (1)}", "({1, 2 / 1})", "({1:i32 / 1})"] {
        let text = format!("b0: | jump b1{arguments} | b1(p: i64): | return");
        assert_eq!(rejection(&text, Scalar), "b0 passes wrong values to b1");
    }
}

#[test]
fn only_an_irreducible_function_enters_a_loop_twice() {
    let text = "b0: | branch true, b1, {b2 / b1} | b1: | jump b2 | b2: | jump b1";
    for form in FORMS.into_iter().filter(|&form| form != Irreducible) {
        assert_eq!(rejection(text, form), "the loop at b2 has two entries");
    }
    assert_eq!(
        verdict(&text.replace("{b2 / b1}", "b2"), Irreducible),
        Ok(())
    );
}

#[test]
fn a_value_leaves_a_closed_loop_only_along_an_edge() {
    let text = "b0: | jump b1 | b1: | x: i64 = add 1, 1 | branch true, b1, b2(x) | b2(p: i64): | return {x / p}";
    assert_eq!(
        rejection(text, LoopClosed),
        "v1 leaves its loop for b2 without an edge"
    );
    assert_eq!(verdict(&text.replace("{x / p}", "x"), Regions), Ok(()));
}

#[test]
fn operands_have_the_types_of_their_operation() {
    let of_items = [
        "x: i64 = add 1, {1:i32 / 1}",
        "x: {i32 / i64} = add 1, 1",
        "x: i64 = add { / 1, 1}",
        "x: i64 = freeze {1:i32 / 1}",
        "x: i64 = zext 1:i32 {, 1:i32 / }",
        "x: i1 = icmp eq 1, {1:i32 / 1}",
        "x: {i64 / i1} = icmp eq 1, 1",
        "x: {i64 / i1} = llvm.uadd.with.overflow 1, 1",
        "x: i64 = select {1 / true}, 1, 2",
        "x: i64 = select true, {1:i32 / 1}, 2",
        "x: i64 = select true, 1, {2:i32 / 2}",
        "x: ptr = ptr_add arg(0), {4:i32 / 4}",
        "x: {i64 / ptr} = ptr_add arg(0), 4",
        "x: {i64 = ptr_add 0 / ptr = ptr_add arg(0)}, 4",
        "x: i64 = load(align 8) {0 / arg(0)}",
        "store(align 8) {0 / arg(0)}, 1",
        "store(align 8) arg(0) { / , 1}",
        "check(site 0) {1 / true}",
        "check(site 0) true, {1:i32 / 1}",
        "x: i64 = atomic(add) {0 / arg(0)}, 1",
        "print {0 / table(0)}, 1",
        "census(site 0) {0 / private(0)}",
        "barrier(site 0) {1 / }",
        "fence {1 / }",
        "side_effect {1 / }",
    ];
    let of_tiles = [
        "x: <2 x i1> = icmp eq {1, 1 / 1:<2 x i64>, 1:<2 x i64>}",
        "x: <2 x i64> = select true:<{4 / 2} x i1>, 1:<2 x i64>, 2:<2 x i64>",
        "x: float = call(sinf) 1.0:{<2 x float> / float}",
        "x: <2 x i64> = load(align 8) 0:<{4 / 2} x ptr>",
        "x: <2 x i64> = load(align 8) arg(0), true:<{4 / 2} x i1>",
        "store(align 8) arg(0), 1:<2 x i64>, true:<{4 / 2} x i1>",
        "stream {0 / arg(0)}, 1:<2 x i64>",
        "zero {0 / arg(0)}, 8",
        "end_streaming {1 / }",
        "scheduling_barrier {1 / }",
        "x: <2 x i64> = splat {1:i32 / 1}",
        "x: <2 x i64> = vector 1 { / , 2}",
        "x: <2 x i64> = vector 1, {2:i32 / 2}",
        "x: {i32 / i64} = extract 1:<2 x i64>, 0",
        "x: i64 = extract 1:<2 x i64>, {0:i32 / 0}",
        "x: <2 x i64> = shuffle([0, {4 / 3}]) 1:<2 x i64>, 2:<2 x i64>",
        "x: <2 x i64> = shuffle([0, 1]) 1:<2 x i64>, 2:<{4 / 2} x i64>",
    ];
    for (form, instructions) in [(Scalar, &of_items[..]), (Vector, &of_tiles)] {
        for instruction in instructions {
            let message = rejection(&format!("b0: | {instruction} | return"), form);
            let complaint = message.split_once(' ').unwrap().1;
            assert_eq!(
                complaint, "has operands of the wrong types",
                "{instruction}"
            );
        }
    }
}

/// Asserts that only the `allowed` forms take a block, and that the others blame the `culprit`.
#[track_caller]
fn assert_only_in(allowed: &[Form], block: &str, culprit: &str) {
    for form in FORMS {
        let expected = match allowed.contains(&form) {
            true => Ok(()),
            false => Err(format!("{culprit} has no place in the form {form:?}")),
        };
        assert_eq!(
            verdict(&format!("b0: | {block}"), form),
            expected,
            "{block} in {form:?}"
        );
    }
}

fn all_but(excluded: &[Form]) -> Vec<Form> {
    Vec::from_iter(FORMS.into_iter().filter(|form| !excluded.contains(form)))
}

#[test]
fn each_form_has_its_leaves_and_types() {
    let of_an_item = all_but(&[Skeleton, Vector, Irreducible]);
    let of_a_group = [Scalar, Regions, LoopClosed, Converged];
    for (operand, allowed) in [
        ("arg(0)", &FORMS[..]),
        ("1:i16", &FORMS),
        ("1:i24", &all_but(&[Device])),
        ("1:i128", &all_but(&[Device])),
        ("1:<2 x i64>", &[Vector, Irreducible]),
        ("carried(0)", &[Regions, LoopClosed]),
        ("given(ticket)", &[Scalar, Converged, Device]),
        ("group_id(0)", &all_but(&[Vector, Irreducible])),
        ("extent(0)", &all_but(&[Device])),
        ("field(0, 0)", &all_but(&[Device])),
        ("global_id(0)", &of_an_item),
        ("local_id(0)", &of_an_item),
        ("lane", &of_an_item),
        ("local_linear_id", &of_a_group),
        ("leader", &of_a_group),
    ] {
        assert_only_in(allowed, &format!("return {operand}"), operand);
    }
}

#[test]
fn each_form_has_its_instructions() {
    let of_an_item = all_but(&[Skeleton, Vector, Irreducible]);
    let of_a_tile = [Vector, Irreducible];
    for (instruction, culprit, allowed) in [
        ("fence", "v0", &FORMS[..]),
        ("check(site 0) true", "v1", &[Scalar, Regions, LoopClosed]),
        ("barrier(site 0)", "v0", &[Scalar, Converged, Device]),
        ("census(site 0) private(0)", "v1", &[Scalar]),
        ("sub_group(op barrier, width 8, site 0)", "v0", &of_an_item),
        ("region(0)", "v0", &[Skeleton]),
        ("print table(0), 1", "v2", &all_but(&[Device])),
        (
            "x: i1 = llvm.uadd.with.overflow 1, 1",
            "v1",
            &all_but(&[Device]),
        ),
        ("x: i24 = trunc 1", "v1", &all_but(&[Device])),
        ("x: <2 x i64> = splat 1", "v1", &of_a_tile),
        ("stream arg(0), 1", "v2", &of_a_tile),
        ("end_streaming", "v0", &of_a_tile),
        ("scheduling_barrier", "v0", &of_a_tile),
        ("zero arg(0), 8", "v2", &of_a_tile),
    ] {
        assert_only_in(allowed, &format!("{instruction} | return"), culprit);
    }
}
