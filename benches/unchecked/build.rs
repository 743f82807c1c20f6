//! Copies kernels from `../kernels`, and turns each `a[i]` into `get_unchecked`.
//!
//! Rewriting their source keeps the two forms the same in all else, and the originals natural.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use quote::{format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, ExprAssign, ExprBinary, ExprIndex, Item, parse_quote};

/// The modules, and the kernels to take from each.
const SAMPLE: &[(&str, &[&str])] = &[
    ("streaming", &["saxpy", "triad"]),
    ("stencils", &["stencil7"]),
    ("indexing", &["narrow_4x16"]),
    (
        "matrices",
        &[
            "transpose_naive",
            "transpose_tiled",
            "matmul_naive",
            "matmul_tiled",
            "spmv",
        ],
    ),
    ("reductions", &["reduce_tree", "scan_tree"]),
    ("sharing", &["private_barrier"]),
    ("math", &["black_scholes", "nbody"]),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut modules = quote!();
    for (module, kernels) in SAMPLE {
        let path = format!("../kernels/src/{module}.rs");
        println!("cargo::rerun-if-changed={path}");
        let mut file = syn::parse_file(&fs::read_to_string(path)?)?;
        file.items.retain(|item| !is_other_kernel(item, kernels));
        Uncheck.visit_file_mut(&mut file);
        let module = format_ident!("{module}");
        modules.extend(quote!(mod #module { #file } pub use #module::*;));
    }
    let generated = Path::new(&env::var("OUT_DIR")?).join("unchecked.rs");
    fs::write(generated, modules.to_string())?;
    precast_build::compile();
    Ok(())
}

fn is_other_kernel(item: &Item, wanted: &[&str]) -> bool {
    let Item::Fn(function) = item else {
        return false;
    };
    let is_kernel = function.attrs.iter().any(|a| a.path().is_ident("kernel"));
    is_kernel && !wanted.iter().any(|name| function.sig.ident == name)
}

struct Uncheck;

impl VisitMut for Uncheck {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Assign(ExprAssign { left, .. })
            | Expr::Binary(ExprBinary {
                left,
                op: BinOp::AddAssign(_),
                ..
            }) => {
                uncheck(left, "get_unchecked_mut");
            }
            _ => uncheck(expression, "get_unchecked"),
        }
        visit_mut::visit_expr_mut(self, expression);
    }
}

fn uncheck(place: &mut Expr, method: &str) {
    // Only variables: an index into `shape()` is checked at build time.
    if let Expr::Index(ExprIndex { expr, index, .. }) = place
        && matches!(**expr, Expr::Path(_))
    {
        let method = format_ident!("{method}");
        *place = parse_quote!((*unsafe { #expr.#method(#index) }));
    }
}
