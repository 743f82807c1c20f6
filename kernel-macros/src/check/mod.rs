//! Decides whether a function can be a kernel, and reports all the reasons why not.
//!
//! What needs types or the values of constants is left to rustc, through the expansion.

mod instances;
mod names;
mod params;
#[cfg(test)]
mod tests;

pub use names::{argument_type, camel_case};
pub use params::{bare, follows_generics, form, generic_type};

use crate::kernel::Kernel;
use crate::syntax::{Function, Options};
use precast_abi::FloatMode;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::{Error, LitStr, Result, ReturnType, Signature, Type};

pub fn kernel(options: TokenStream, function: Function) -> Result<Kernel> {
    // Attributes are left out, because `cfg_attr` may give each build different ones.
    let (signature, body) = (&function.signature, &function.body);
    let fingerprint = fingerprint(&quote!(#options #signature #body));
    let options: Options = syn::parse2(options)?;

    let mut errors = Errors::default();
    check_qualifiers(signature, &mut errors);
    let rank = errors.keep(params::rank(signature));
    let params = params::after_item(signature, &mut errors);
    let float = errors.keep(float_mode(options.float.as_ref()));
    let choices: Vec<_> = options.instances.into_iter().flatten().collect();
    let instances = instances::combine(&signature.generics, &choices, &mut errors);

    match (errors.0, rank, float) {
        (None, Some(rank), Some(float)) => Ok(Kernel {
            function,
            rank,
            params,
            group: options.group,
            sub_group: options.sub_group,
            partial_groups: options.partial_groups,
            float,
            instances,
            fingerprint,
        }),
        (error, ..) => Err(error.expect("a part is missing only after an error")),
    }
}

#[derive(Default)]
struct Errors(Option<Error>);

impl Errors {
    fn add(&mut self, place: impl ToTokens, message: impl Display) {
        self.keep::<()>(Err(Error::new_spanned(place, message)));
    }

    fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result
            .map_err(|error| match &mut self.0 {
                Some(earlier) => earlier.combine(error),
                None => self.0 = Some(error),
            })
            .ok()
    }
}

pub fn fingerprint(source: &TokenStream) -> u32 {
    let mut hasher = DefaultHasher::new();
    source.to_string().hash(&mut hasher);
    hasher.finish() as u32
}

fn check_qualifiers(signature: &Signature, errors: &mut Errors) {
    if let Some(token) = &signature.constness {
        errors.add(token, "a kernel can't be `const`");
    }
    if let Some(token) = &signature.asyncness {
        errors.add(token, "a kernel can't be `async`");
    }
    if let Some(abi) = &signature.abi {
        errors.add(abi, "a kernel can't be `extern`");
    }
    if let Some(dots) = &signature.variadic {
        errors.add(dots, "a kernel can't be variadic");
    }
    if let ReturnType::Type(_, ty) = &signature.output
        && !matches!(params::bare(ty), Type::Tuple(unit) if unit.elems.is_empty())
    {
        errors.add(ty, "a kernel returns nothing; write results to a `ViewMut`");
    }
}

fn float_mode(option: Option<&LitStr>) -> Result<FloatMode> {
    match option.map(LitStr::value).as_deref() {
        None | Some("strict") => Ok(FloatMode::Strict),
        Some("contract") => Ok(FloatMode::Contract),
        Some("fast") => Ok(FloatMode::Fast),
        Some(_) => Err(Error::new_spanned(
            option,
            r#"`float` is "strict", "contract" or "fast""#,
        )),
    }
}
