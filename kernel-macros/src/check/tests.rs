use crate::kernel::{Form, Kernel, text_of};
use precast_abi::FloatMode;

fn check(options: &str, function: &str) -> syn::Result<Kernel> {
    super::kernel(options.parse().unwrap(), syn::parse_str(function)?)
}

fn errors(options: &str, function: &str) -> Vec<String> {
    let errors = check(options, function).err().expect("it was accepted");
    errors.into_iter().map(|error| error.to_string()).collect()
}

#[track_caller]
fn assert_refused(options: &str, function: &str, reason: &str) {
    let errors = errors(options, function);
    assert!(
        matches!(&errors[..], [only] if only.contains(reason)),
        "{options} {function}: {errors:?}"
    );
}

#[test]
fn parameters_are_sorted_by_form() {
    let function = "fn k<'a>(it: p::Item<2>, a: f32, [b, c]: [u8; 2], x: &'a [u8], \
                    v: View<'a, u8, 2>, mut y: p::ViewMut<u8>, camera: View, \
                    #[local] p: ViewMut<u8>, #[local(K, 2 * K)] mut q: ViewMut<u8, 2>) {}";
    let describe = |form: &Form| match form {
        Form::Plain => "value".to_string(),
        Form::Other => "other".to_string(),
        Form::Slice { element } => format!("slice {}", text_of(element)),
        Form::View { element, rank } => format!("read {} {rank}", text_of(element)),
        Form::ViewMut { element, rank } => format!("write {} {rank}", text_of(element)),
        Form::Local { fixed_shape, .. } => format!("local {}", quote::quote!(#fixed_shape)),
    };
    let params = check("", function).unwrap().params.into_iter();
    let params = params.map(|param| format!("{}: {}", param.name, describe(&param.form)));
    let expected = [
        "a: value",
        "argument_2: value",
        "x: slice u8",
        "v: read u8 2",
        "y: write u8 1",
        "camera: other",
        "p: local ",
        "q: local [K , 2 * K]",
    ];
    assert_eq!(params.collect::<Vec<_>>(), expected);
}

#[test]
fn instances_are_every_combination_in_the_order_of_the_generics() {
    let options = r#"instances(K = [4, 8,], T = [f32, u8]), float = "fast","#;
    let kernel = check(options, "fn k<'a, T, const K: usize>(it: Item<1>) {}").unwrap();
    let texts = kernel.instances.iter().map(|instance| {
        let arguments = instance.iter().map(|argument| argument.text.as_str());
        arguments.collect::<Vec<_>>().join(" ")
    });
    assert_eq!(
        texts.collect::<Vec<_>>(),
        ["f32 4", "f32 8", "u8 4", "u8 8"]
    );
    assert_eq!(kernel.float, FloatMode::Fast);
}

#[test]
fn instances_may_be_listed_as_tuples_or_not_at_all() {
    let function = "fn k<T, U, const K: usize>(it: Item<1>) {}";
    let kernel = check(
        "instances(U = [u8], (K, T) = [(4, f32), (8, [f64; 2],)])",
        function,
    );
    let texts = kernel
        .unwrap()
        .instances
        .into_iter()
        .flatten()
        .map(|own| own.text);
    assert_eq!(
        Vec::from_iter(texts),
        ["f32", "u8", "4", "[f64 ; 2]", "u8", "8"]
    );
    assert!(check("", function).unwrap().instances.is_empty());
    assert_refused(
        "instances((T, U) = [(u8, u8)])",
        function,
        "instances(K = [...])",
    );
    assert_refused(
        "instances((T, U, K) = [(u8, u8)])",
        function,
        "expected 3 values",
    );
}

#[test]
fn the_fingerprint_follows_the_code_but_not_the_attributes() {
    let fingerprint = |function| check("", function).unwrap().fingerprint;
    let plain = fingerprint("fn k(it: Item<1>) { one() }");
    assert_eq!(plain, fingerprint("#[cold] fn k(it: Item<1>) { one() }"));
    assert_ne!(plain, fingerprint("fn k(it: Item<1>) { two() }"));
}

#[test]
fn bad_signatures_are_refused() {
    for (function, reason) in [
        ("struct K;", "a kernel is a function"),
        ("fn k() {}", "first parameter is its item"),
        ("fn k(x: View<f32>) {}", "first parameter is its item"),
        ("fn k(&self) {}", "first parameter is its item"),
        ("const fn k(it: Item<1>) {}", "`const`"),
        ("async fn k(it: Item<1>) {}", "`async`"),
        ("extern fn k(it: Item<1>) {}", "`extern`"),
        ("fn k(it: Item<1>) -> f32 {}", "returns nothing"),
    ] {
        assert_refused("", function, reason);
    }
}

#[test]
fn bad_parameters_are_refused() {
    for (param, reason) in [
        ("y: &mut [f32]", "take `ViewMut<f32>`"),
        ("y: &mut ViewMut<f32>", "take a `ViewMut` by value"),
        ("x: &[f32; 3]", "no reference but a slice"),
        ("x: &'static [f32]", "`'static`"),
        ("x: View<'static, f32>", "`'static`"),
        ("x: View<f32, 1, 2>", "expected `View<T>`"),
        ("x: impl Pod", "`impl Trait`"),
        ("#[local(4)] t: View<f32>", "is a `ViewMut<T>`"),
        ("#[local(4)] t: &mut [f32]", "is a `ViewMut<T>`"),
        ("#[local(4, 4)] t: ViewMut<f32>", "a shape of rank 2"),
        ("#[local()] t: ViewMut<f32>", "expected a shape"),
        ("#[local = 4] t: ViewMut<f32>", "expected a shape"),
        ("#[local] #[local(4)] t: ViewMut<f32>", "given twice"),
        ("#[cfg(test)] a: f32", "`#[cfg]`"),
    ] {
        assert_refused("", &format!("fn k(it: Item<1>, {param}) {{}}"), reason);
    }
}

#[test]
fn bad_options_are_refused() {
    for (options, reason) in [
        ("groups = [4]", "unknown option `groups`"),
        ("group = [4], group = [8]", "`group` is given twice"),
        ("partial_groups, partial_groups", "given twice"),
        (r#"instances(T = [u8]), float = "loose""#, "\"contract\""),
        ("instances(T = [])", "at least one value"),
        ("instances(T = [u8, u8])", "`u8` is listed twice"),
        ("instances(T = [u8], T = [i8])", "`T` is given twice"),
        (
            "instances(T = [u8], U = [i8])",
            "no type or const parameter `U`",
        ),
    ] {
        assert_refused(options, "fn k<T>(it: Item<1>) {}", reason);
    }
}

#[test]
fn all_errors_are_reported_together() {
    let function = "async fn k<T>(it: Item<1>, y: &mut [T], z: &u8) -> u8 {}";
    assert_eq!(errors(r#"float = "loose""#, function).len(), 5);
}
