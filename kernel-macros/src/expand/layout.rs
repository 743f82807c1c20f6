//! Takes the type of plain data apart by its spelling.
//!
//! No trait can: one that all `Pod` types have would overlap with those for `bool`, arrays, tuples and `Option`.

use super::{Paths, local};
use crate::check::{bare, generic_type};
use crate::kernel::text_of;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{GenericArgument, Type};

pub enum Spelling<'a> {
    Bool,
    Char,
    Array(&'a Type),
    Option(&'a Type),
    Tuple(Vec<&'a Type>),
    /// It must be `Plain` itself.
    Named,
}

impl<'a> Spelling<'a> {
    pub fn of(ty: &'a Type) -> Self {
        match (bare(ty), generic_type(ty)) {
            (Type::Path(path), _) if path.path.is_ident("bool") => Self::Bool,
            (Type::Path(path), _) if path.path.is_ident("char") => Self::Char,
            (Type::Array(array), _) => Self::Array(&array.elem),
            (Type::Tuple(tuple), _) => Self::Tuple(tuple.elems.iter().collect()),
            (_, Some((name, arguments))) if name == "Option" => match arguments[..] {
                // That one is `Pod`, and what it holds is not.
                [GenericArgument::Type(inner)] if !text_of(inner).contains("NonZero") => {
                    Self::Option(inner)
                }
                _ => Self::Named,
            },
            _ => Self::Named,
        }
    }

    /// The types within `ty` that must be `Plain`.
    pub fn leaves(ty: &'a Type) -> Vec<&'a Type> {
        match Self::of(ty) {
            Self::Bool | Self::Char => Vec::new(),
            Self::Array(inner) | Self::Option(inner) => Self::leaves(inner),
            Self::Tuple(members) => members.into_iter().flat_map(Self::leaves).collect(),
            Self::Named => vec![ty],
        }
    }
}

/// A constant expression for the `Layout` of a type. One that `is_field` tells types of one size apart too.
pub fn layout(paths: &Paths, ty: &Type, is_field: bool) -> TokenStream {
    let (support, inner) = (&paths.support, |ty| layout(paths, ty, is_field));
    let made = match Spelling::of(ty) {
        Spelling::Bool => quote!(#support::layout::BOOL),
        Spelling::Char => quote!(#support::layout::CHAR),
        Spelling::Array(element) => {
            let element = inner(element);
            quote!(#element.array())
        }
        Spelling::Option(value) => {
            let value = inner(value);
            quote!(#value.option())
        }
        Spelling::Tuple(members) => {
            let names =
                Vec::from_iter((0..members.len()).map(|k| local(&format!("__precast_member_{k}"))));
            let (layouts, sample) = (members.into_iter().map(inner), local("__precast_sample"));
            let indices = (0..names.len()).map(syn::Index::from);
            // SAFETY: each member is given, and lies within the sample.
            quote!({
                #(let #names = #layouts;)*
                let #sample = (#(#names.sample,)*);
                unsafe { #support::layout::Layout::new("tuple", #sample) #(.field("", &#sample, &#sample.#indices, &#names))* }
            })
        }
        Spelling::Named if is_field => {
            let text = text_of(ty.to_token_stream());
            quote!({
                use #support::layout::NoPrimitive as _;
                #support::layout::plain::<#ty>().with(#text, 0).with(#support::layout::Primitive::<#ty>::NAME, 0)
            })
        }
        Spelling::Named => return quote!(#support::layout::plain::<#ty>()),
    };
    quote!(::core::convert::identity::<#support::layout::Layout<#ty>>(#made))
}
