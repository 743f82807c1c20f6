//! The code for each form of parameter, which a kernel and a struct of parameters share.

use super::layout::layout;
use super::{Paths, local, optional_shape};
use crate::kernel::{Form, Param};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

impl Paths {
    /// A run of `abi::Param`s.
    pub fn described(&self, Param { ty, form, .. }: &Param) -> TokenStream {
        let support = &self.support;
        let view = |element: &Type, rank: TokenStream| {
            let layout = layout(self, element, false);
            quote!(#support::describe::view::<#element, #rank>(&#layout))
        };
        match form {
            Form::Plain => {
                let layout = layout(self, ty, false);
                quote!(#support::describe::value::<#ty>(&#layout))
            }
            Form::Slice { element } => view(element, quote!(1)),
            Form::View { element, rank } => view(element, rank.clone()),
            Form::ViewMut { element, rank } => {
                quote!(#support::describe::view_mut::<#element, #rank>())
            }
            Form::Local {
                element,
                rank,
                fixed_shape,
            } => {
                let shape = optional_shape(fixed_shape.as_ref(), rank);
                quote!(#support::describe::local::<#element, #rank>(#shape))
            }
            Form::Other => quote_spanned!(at(ty)=> <#ty as #support::Param>::PARAMS),
        }
    }

    /// An item's value, for an `unsafe` block. Its type is spelled out, so that an alias named `View` cannot make the
    /// body take an argument for something else.
    pub fn taken(&self, Param { ty, form, .. }: &Param, item: &Ident, args: &Ident) -> TokenStream {
        let support = &self.support;
        match form {
            Form::Plain => quote!(#args.value::<#ty>()),
            Form::Slice { element } => quote!(#args.slice::<#element>()),
            Form::View { element, rank } => quote!(#args.view::<#element, #rank>()),
            Form::ViewMut { element, rank } | Form::Local { element, rank, .. } => {
                quote!(#args.view_mut::<#element, #rank>())
            }
            Form::Other => quote!(<#ty as #support::Param>::take(#item, #args)),
        }
    }

    /// What an argument must implement, unless it has the parameter's own type or there is none.
    pub fn bound(&self, Param { ty, form, .. }: &Param) -> Option<TokenStream> {
        let runtime = &self.runtime;
        Some(match form {
            Form::Plain
            | Form::Local {
                fixed_shape: Some(_),
                ..
            } => return None,
            Form::Slice { element } => quote!(#runtime::AsView<#element, 1>),
            Form::View { element, rank } => quote!(#runtime::AsView<#element, #rank>),
            Form::ViewMut { element, rank } => quote!(#runtime::AsViewMut<#element, #rank>),
            Form::Local { rank, .. } => quote!(#runtime::PerAxis<#rank>),
            Form::Other => {
                let key = key(ty);
                quote!(#runtime::Argument<#key>)
            }
        })
    }

    /// Borrows the argument at this `place` for a launch, and leaves the function with what `blame` makes of an error.
    pub fn held(
        &self,
        param: &Param,
        place: TokenStream,
        device: &Ident,
        blame: impl FnOnce(&Ident) -> TokenStream,
    ) -> TokenStream {
        let (support, error) = (&self.support, local("__precast_error"));
        let attempt = match &param.form {
            Form::Plain => return quote!(#support::hold::value(&#place)),
            Form::Local {
                fixed_shape: None, ..
            } => return quote!(#support::hold::local(#place)),
            Form::Local {
                fixed_shape: Some(shape),
                rank,
                ..
            } => {
                return quote!(#support::hold::local::<#rank>(const { #shape }));
            }
            Form::Slice { .. } | Form::View { .. } => {
                quote!(#support::hold::view(&#place, #device))
            }
            Form::ViewMut { .. } => quote!(#support::hold::view_mut(&mut #place, #device)),
            Form::Other => {
                let bound = self.bound(param);
                quote!(<_ as #bound>::hold(&mut #place, #device))
            }
        };
        let blamed = blame(&error);
        quote!(#attempt.map_err(|#error| #blamed)?)
    }

    /// A run of these values.
    pub fn run(&self, members: &[TokenStream]) -> TokenStream {
        let support = &self.support;
        balanced(members, &|a, b| quote!(#support::run::Pair(#a, #b)))
    }

    /// A run of these types.
    pub fn run_type(&self, members: &[TokenStream]) -> TokenStream {
        let support = &self.support;
        balanced(members, &|a, b| quote!(#support::run::Pair<#a, #b>))
    }
}

/// Makes rustc blame the type for an error in generated code.
fn at(ty: &Type) -> Span {
    Span::call_site().located_at(ty.span())
}

/// A list would reach rustc's limit on recursion.
fn balanced(
    members: &[TokenStream],
    pair: &dyn Fn(TokenStream, TokenStream) -> TokenStream,
) -> TokenStream {
    match members {
        [] => quote!(()),
        [only] => only.clone(),
        _ => {
            let (first, second) = members.split_at(members.len() / 2);
            pair(balanced(first, pair), balanced(second, pair))
        }
    }
}

/// `fn(T)`, in which the lifetimes of `T` can be anything. A bound has no other way to leave them out.
pub fn key(ty: impl ToTokens) -> TokenStream {
    let ty = with_lifetimes(ty.into_token_stream(), "_");
    quote!(fn(#ty))
}

/// Renames all lifetimes but `'static`.
pub fn with_lifetimes(tokens: TokenStream, name: &str) -> TokenStream {
    let mut follows_quote = false;
    let rename = |token: TokenTree| {
        let is_quote = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match (token, std::mem::replace(&mut follows_quote, is_quote)) {
            (TokenTree::Ident(old), true) if old != "static" => Ident::new(name, old.span()).into(),
            (TokenTree::Group(old), _) => {
                let mut new = Group::new(old.delimiter(), with_lifetimes(old.stream(), name));
                new.set_span(old.span());
                new.into()
            }
            (token, _) => token,
        }
    };
    tokens.into_iter().map(rename).collect()
}
