//! `#[derive(Plain)]`.

use crate::expand::layout::layout;
use crate::expand::{Paths, local};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Error, Fields, Result, parse_quote};

pub fn expand(input: &DeriveInput, paths: &Paths) -> Result<TokenStream> {
    let (Paths { runtime, support }, name) = (paths, &input.ident);
    if let Some(lifetime) = input.generics.lifetimes().next() {
        let message = "a `Plain` type borrows nothing; derive `precast::Args` for a struct of slices and views";
        return Err(Error::new_spanned(lifetime, message));
    }
    let reprs = input.attrs.iter().filter(|own| own.path().is_ident("repr"));
    let repr: TokenStream = reprs
        .flat_map(|own| own.meta.require_list().map(|list| list.tokens.clone()))
        .collect();
    let variants = match &input.data {
        Data::Struct(data) => vec![variant(paths, quote!(Self), &data.fields, false)],
        Data::Enum(data) if !data.variants.is_empty() => {
            let is_integer = |word: &TokenTree| word.to_string().starts_with(['i', 'u']);
            let tag = repr
                .clone()
                .into_iter()
                .find(is_integer)
                .map_or(quote!(isize), TokenStream::from);
            let each = data.variants.iter().map(|own| {
                let name = &own.ident;
                let described = variant(paths, quote!(Self::#name), &own.fields, true);
                match &own.discriminant {
                    Some((_, number)) => quote!(#described.with("=", ::core::convert::identity::<#tag>(#number) as i128)),
                    None => described,
                }
            });
            each.collect()
        }
        _ => {
            return Err(Error::new_spanned(
                name,
                "a `Plain` type is a struct, or an enum with at least one variant",
            ));
        }
    };
    let (first, others, repr) = (&variants[0], &variants[1..], repr.to_string());

    let mut generics = input.generics.clone();
    generics
        .type_params_mut()
        .for_each(|own| own.bounds.push(parse_quote!(#runtime::Plain)));
    let (generics, arguments, where_clause) = generics.split_for_impl();
    let ty = quote!(#name #arguments);
    // SAFETY: the layout has every field, and a launch passes the value as that describes it.
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #generics #runtime::Plain for #ty #where_clause {
            #[allow(unused_imports, unreachable_patterns)]
            const LAYOUT: #support::layout::Layout<Self> = #first #(.or(&#others))* .with(#repr, 0);
        }

        #[automatically_derived]
        unsafe impl #generics #support::Param for #ty #where_clause {
            type Params = #support::abi::Param;
            const PARAMS: Self::Params = #support::describe::value(&<Self as #runtime::Plain>::LAYOUT);
            type Borrowed<'precast> = Self;

            #[inline(always)]
            unsafe fn take<const PRECAST_RANK: usize>(_: #runtime::Item<PRECAST_RANK>, args: &mut #support::Arguments<'_>) -> Self {
                unsafe { args.value() }
            }
        }

        #[automatically_derived]
        unsafe impl #generics #runtime::Argument<fn(#ty)> for #ty #where_clause {
            type Held<'precast> = #support::hold::Value<'precast, Self>;

            #[inline(always)]
            fn hold(&mut self, _: &#runtime::Device) -> ::core::result::Result<Self::Held<'_>, #runtime::Error> {
                ::core::result::Result::Ok(#support::hold::value(self))
            }
        }

        #[automatically_derived]
        impl #generics #runtime::Accepts<#ty> for fn(#ty) #where_clause {}
    })
}

/// The layout of a struct, or of an enum as far as one variant shows it.
fn variant(paths: &Paths, path: TokenStream, fields: &Fields, is_enum: bool) -> TokenStream {
    let (support, sample, text) = (&paths.support, local("__precast_sample"), path.to_string());
    let members = Vec::from_iter(fields.members());
    let each = |stem: &str| {
        Vec::from_iter((0..members.len()).map(|k| local(&format!("__precast_{stem}_{k}"))))
    };
    let (layouts, places) = (each("layout"), each("place"));
    let made = fields.iter().map(|field| layout(paths, &field.ty, true));
    let names = members
        .iter()
        .map(|member| member.to_token_stream().to_string());
    // A packed struct's fields allow no references.
    let find_places = match is_enum {
        true => quote! {
            let (#(#places,)*) = match &#sample {
                #path { #(#members: #places),* } => (#(#places,)*),
                _ => ::core::unreachable!(),
            };
        },
        false => quote!(#(let #places = &raw const #sample.#members;)*),
    };
    quote!(::core::convert::identity({
        #(let #layouts = #made;)*
        let #sample = #path { #(#members: #layouts.sample),* };
        #find_places
        unsafe { #support::layout::Layout::new(#text, #sample) #(.field(#names, &#sample, #places, &#layouts))* }
    }))
}
