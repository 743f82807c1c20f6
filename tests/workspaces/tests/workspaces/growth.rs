//! Call trees that grow when they are inlined.

use crate::fixture::Workspace;

/// A kernel crate in which `tree::level_0` makes two to the power of `depth` calls.
fn with_tree(workspace: &Workspace, depth: usize, expression: &str) {
    workspace.program("", expression);
    workspace.edit("src/lib.rs", "use precast", "mod tree; use precast");
    let level = |n: usize| {
        let next = format!("level_{}", n + 1);
        format!("pub fn level_{n}(x: i32) -> i32 {{ {next}({next}(x)) }}\n")
    };
    let last = format!(
        "fn level_{depth}(x: i32) -> i32 {{ x + 1 }}
        pub fn is_wide<T>() -> bool {{ size_of::<T>() > 4 }}"
    );
    let levels: String = (0..depth).map(level).collect();
    workspace.write("src/tree.rs", &(levels + &last));
}

#[test]
fn a_tree_of_calls_that_explodes_is_refused() {
    let workspace = Workspace::new("explodes");
    with_tree(&workspace, 40, "tree::level_0(it.global_id()[0] as i32)");
    workspace
        .cargo(&["build"])
        .failed_with("kernel `explodes::evaluate` has at least ")
        .failed_with(" instructions once its calls are inlined; the limit is 500000")
        .failed_with("called from src/tree.rs:11:43, in `level_10`")
        .failed_with("called from src/tree.rs:1:41, in `level_0`")
        .failed_with("--> src/lib.rs:5:35, in `evaluate`")
        .failed_with("make repeated calls from one place in a loop");
}

/// Generic libraries are full of both.
#[test]
fn dead_calls_and_unoptimised_bulk_do_not_count() {
    let workspace = Workspace::new("bulk");
    let expression = "if tree::is_wide::<i32>() { tree::level_0(0) } else { tree::level_30(5) }";
    with_tree(&workspace, 40, expression);
    let bulky = "{ [x; 4].iter().copied().max().unwrap_or(x).wrapping_add(1) }";
    workspace.edit("src/tree.rs", "{ x + 1 }", bulky);
    assert_eq!(workspace.run(), (5 + (1 << 10)).to_string());
}

#[test]
fn a_long_chain_of_calls_is_inlined() {
    let workspace = Workspace::new("chain");
    with_tree(&workspace, 300, "tree::level_0(it.global_id()[0] as i32)");
    for level in 1..=300 {
        let inner = format!("(level_{level}(x))");
        workspace.edit("src/tree.rs", &inner, "(x ^ 1) + 2");
    }
    assert_eq!(workspace.run(), (99 + 1 + 2 * 300).to_string());
}
