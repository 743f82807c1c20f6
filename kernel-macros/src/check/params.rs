//! Sorts a kernel's parameters by the form of their types.

use super::Errors;
use crate::expand::layout::Spelling;
use crate::kernel::{Form, Param};
use crate::syntax::is_local;
use proc_macro2::Span;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Error, Expr, FnArg, GenericArgument, Generics, Ident, Lifetime, Meta, Pat,
    PathArguments, Result, Signature, Token, Type, TypeReference,
};

const LOCAL_IS_A_VIEW: &str = "`#[local]` memory is a `ViewMut<T>` or `ViewMut<T, N>`";

/// The `N` of the first parameter, an `Item<N>`.
pub fn rank(signature: &Signature) -> Result<GenericArgument> {
    const MESSAGE: &str = "a kernel's first parameter is its item, as in `it: Item<1>`";
    let Some(first) = signature.inputs.first() else {
        return Err(Error::new(signature.paren_token.span.join(), MESSAGE));
    };
    if let FnArg::Typed(first) = first
        && let Some((name, arguments)) = generic_type(&first.ty)
        && let [rank] = arguments[..]
        && name == "Item"
    {
        return match local_attribute(&first.attrs)? {
            Some(attribute) => Err(Error::new_spanned(attribute, LOCAL_IS_A_VIEW)),
            None => Ok(rank.clone()),
        };
    }
    Err(Error::new_spanned(first, MESSAGE))
}

pub fn after_item(signature: &Signature, errors: &mut Errors) -> Vec<Param> {
    let inputs = signature.inputs.iter().enumerate().skip(1);
    inputs
        .filter_map(|(position, input)| errors.keep(param(position, input, &signature.generics)))
        .collect()
}

fn param(position: usize, input: &FnArg, generics: &Generics) -> Result<Param> {
    let FnArg::Typed(input) = input else {
        return Err(Error::new_spanned(input, "a kernel can't take `self`"));
    };
    let form = match local_attribute(&input.attrs)? {
        Some(attribute) => local(attribute, &input.ty, generics)?,
        None => form(&input.ty, generics)?,
    };
    let name = match &*input.pat {
        Pat::Ident(binding) => binding.ident.clone(),
        _ => format_ident!("argument_{position}", span = Span::mixed_site()),
    };
    Ok(Param {
        name,
        ty: (*input.ty).clone(),
        form,
    })
}

/// Checks a parameter's attributes, and finds its `#[local]`.
fn local_attribute(attributes: &[Attribute]) -> Result<Option<&Attribute>> {
    let mut local = None;
    for attribute in attributes {
        let message = if is_local(attribute) && local.replace(attribute).is_some() {
            "`#[local]` is given twice"
        } else if attribute.path().is_ident("cfg") {
            "`#[cfg]` can't remove a kernel's parameter; put it on the whole kernel"
        } else {
            continue;
        };
        return Err(Error::new_spanned(attribute, message));
    }
    Ok(local)
}

fn local(attribute: &Attribute, ty: &Type, generics: &Generics) -> Result<Form> {
    let Ok(Form::ViewMut { element, rank }) = form(ty, generics) else {
        return Err(Error::new_spanned(ty, LOCAL_IS_A_VIEW));
    };
    let fixed_shape = match &attribute.meta {
        Meta::Path(_) => None,
        Meta::List(list) if !list.tokens.is_empty() => {
            let extents = list.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)?;
            // A rank that is not a literal is left to rustc.
            if let Ok(rank) = rank.to_string().parse::<usize>()
                && rank != extents.len()
            {
                let message = format!(
                    "the view has rank {rank}, but `#[local]` gives a shape of rank {}",
                    extents.len()
                );
                return Err(Error::new_spanned(attribute, message));
            }
            Some(quote_spanned!(list.delimiter.span().join()=> [#extents]))
        }
        _ => {
            let message = "expected a shape, as in `#[local(16, 16)]`, \
                           or a bare `#[local]` to give the shape at launch";
            return Err(Error::new_spanned(attribute, message));
        }
    };
    Ok(Form::Local {
        element,
        rank,
        fixed_shape,
    })
}

pub fn form(ty: &Type, generics: &Generics) -> Result<Form> {
    match bare(ty) {
        Type::Reference(reference) => slice(reference),
        Type::ImplTrait(_) => Err(Error::new_spanned(
            ty,
            "a kernel can't take `impl Trait`; name the type parameter and list its `instances`",
        )),
        _ => match generic_type(ty) {
            Some((name, arguments)) if name == "View" || name == "ViewMut" => {
                view(name, &arguments)
            }
            _ if is_plain(ty, generics) => Ok(Form::Plain),
            _ => Ok(Form::Other),
        },
    }
}

fn is_plain(ty: &Type, generics: &Generics) -> bool {
    const NUMBERS: &str = "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64";
    let is_number = |name| matches!(bare(ty), Type::Path(path) if path.path.is_ident(name));
    NUMBERS.split(' ').any(is_number)
        || follows_generics(ty, generics)
        || !matches!(Spelling::of(ty), Spelling::Named)
}

/// Whether it is a type parameter, or an associated type.
pub fn follows_generics(ty: &Type, generics: &Generics) -> bool {
    let Type::Path(path) = bare(ty) else {
        return false;
    };
    let first = &path.path.segments[0].ident;
    path.qself.is_some() || generics.type_params().any(|own| own.ident == *first)
}

fn slice(reference: &TypeReference) -> Result<Form> {
    reference.lifetime.iter().try_for_each(check_lifetime)?;
    let message = match (bare(&reference.elem), reference.mutability) {
        (Type::Slice(slice), None) => {
            let element = (*slice.elem).clone();
            return Ok(Form::Slice { element });
        }
        (Type::Slice(slice), Some(_)) => format!(
            "all items share a kernel's arguments, so none can be `&mut`; take `ViewMut<{}>`",
            slice.elem.to_token_stream()
        ),
        (_, Some(_)) => "all items share a kernel's arguments, so none can be `&mut`; \
                         take a `ViewMut` by value, or a reduction such as `Sum<f32>`"
            .into(),
        (_, None) => "a kernel takes no reference but a slice; take this by value".into(),
    };
    Err(Error::new_spanned(reference, message))
}

fn view(name: &Ident, mut arguments: &[&GenericArgument]) -> Result<Form> {
    if let [GenericArgument::Lifetime(lifetime), rest @ ..] = arguments {
        check_lifetime(lifetime)?;
        arguments = rest;
    }
    let (element, rank) = match arguments {
        [GenericArgument::Type(element)] => (element.clone(), quote!(1)),
        [GenericArgument::Type(element), rank] => (element.clone(), quote!(#rank)),
        _ => {
            let message = format!("expected `{name}<T>` or `{name}<T, N>`");
            return Err(Error::new_spanned(name, message));
        }
    };
    Ok(if name == "View" {
        Form::View { element, rank }
    } else {
        Form::ViewMut { element, rank }
    })
}

/// A plain message for the plain spelling. The launcher's types refuse all others.
fn check_lifetime(lifetime: &Lifetime) -> Result<()> {
    if lifetime.ident == "static" {
        let message = "a kernel borrows its arguments for one launch, so they can't be `'static`";
        return Err(Error::new_spanned(lifetime, message));
    }
    Ok(())
}

/// The type without parentheses, or the invisible ones that `macro_rules!` adds.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The name and arguments of a type written as `path::Name<arguments>`.
pub fn generic_type(ty: &Type) -> Option<(&Ident, Vec<&GenericArgument>)> {
    let Type::Path(path) = bare(ty) else {
        return None;
    };
    let last = path.path.segments.last()?;
    match &last.arguments {
        PathArguments::AngleBracketed(list) => Some((&last.ident, list.args.iter().collect())),
        _ => None,
    }
}
