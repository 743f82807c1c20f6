//! A kernel that has passed the checks.

use crate::syntax::Function;
use precast_abi::FloatMode;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Expr, GenericArgument, Ident, Type};

pub struct Kernel {
    pub function: Function,
    /// The `N` of `Item<N>`.
    pub rank: GenericArgument,
    /// The parameters after the item.
    pub params: Vec<Param>,
    pub group: Option<Expr>,
    pub sub_group: Option<Expr>,
    /// Whether it may be launched with padding even if it has local memory.
    pub partial_groups: bool,
    pub float: FloatMode,
    /// Those that it lists. A kernel without type or const parameters has one, with no arguments.
    pub instances: Vec<Instance>,
    /// A hash of the source, which tells apart kernels that one macro call defines.
    pub fingerprint: u32,
}

pub struct Param {
    /// The parameter's name, or a made-up one for a pattern.
    pub name: Ident,
    pub ty: Type,
    pub form: Form,
}

/// How a parameter's type is written, which decides what the launcher takes.
pub enum Form {
    /// A value, by its spelling. The launcher takes this very type.
    Plain,
    /// Only its type can tell whether it is a value, a struct of parameters, a reduction or a view.
    Other,
    Slice {
        element: Type,
    },
    View {
        element: Type,
        rank: TokenStream,
    },
    ViewMut {
        element: Type,
        rank: TokenStream,
    },
    /// A `ViewMut` with `#[local]`.
    Local {
        element: Type,
        rank: TokenStream,
        /// An array of the extents, unless the launcher takes them.
        fixed_shape: Option<TokenStream>,
    },
}

/// One argument for each type and const parameter, in their order.
pub type Instance = Vec<Argument>;

#[derive(Clone)]
pub struct Argument {
    pub tokens: TokenStream,
    /// How messages show it.
    pub text: String,
}

/// How messages and names show some code. Printed tokens are spaced out.
pub fn text_of(code: impl ToTokens) -> String {
    let text = code.into_token_stream().to_string();
    (text
        .replace(" < ", "<")
        .replace(" >", ">")
        .replace(" :: ", "::"))
    .replace(" ,", ",")
}
