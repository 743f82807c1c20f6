//! `instantiate!`, which compiles instances of other crates' generic kernels.

use crate::check::fingerprint;
use crate::environment::{Build, Environment};
use crate::expand::linkage::{self, Linkage};
use crate::expand::{Paths, local};
use crate::kernel::text_of;
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Error, Path, PathArguments, Result, Token};

pub fn expand(input: TokenStream, environment: &Environment) -> Result<TokenStream> {
    let (paths, fingerprint) = (Paths::new(&environment.runtime), fingerprint(&input));
    let instances = Punctuated::<Path, Token![,]>::parse_terminated.parse2(input)?;
    let each = instances.into_iter().enumerate().map(|(index, instance)| {
        let (support, found) = (&paths.support, found(&paths, &instance)?);
        let linkage = |prefix| Linkage {
            paths: &paths,
            name: text_of(&instance),
            symbol: linkage::symbol(prefix, "instantiate", fingerprint, index),
            declaration: quote!(__PRECAST_FOUND.declaration),
        };
        let items = match &environment.build {
            Build::Device { prefix } => linkage(prefix).export(),
            Build::Unbuilt { .. } => linkage("").evaluate(),
            Build::Host { prefix, layouts } => {
                let layouts = linkage::layouts_constant(layouts);
                let kernel = linkage(prefix).import(None, quote!(__PRECAST_FOUND.partial_groups));
                quote! {
                    #layouts
                    #support::instances::submit!(#support::instances::Registered(__PRECAST_FOUND.marker, #kernel));
                }
            }
        };
        Ok(quote! {
            const _: () = {
                #[allow(unused_unsafe)]
                const __PRECAST_FOUND: #support::instances::Found = #found;
                #items
            };
        })
    });
    each.collect()
}

/// Has the macro that shares the kernel's name write a call of its launcher, from which Rust infers the instance.
fn found(paths: &Paths, instance: &Path) -> Result<TokenStream> {
    let (mut launcher, mut caller) = (instance.clone(), instance.clone());
    let (Some(last), Some(bare)) = (launcher.segments.last_mut(), caller.segments.last_mut())
    else {
        unreachable!("a path has a segment")
    };
    let PathArguments::AngleBracketed(arguments) = &mut last.arguments else {
        let message = "expected a generic kernel with its arguments, as in `library::map<Relu>`";
        return Err(Error::new_spanned(instance, message));
    };
    arguments.colon2_token = Some(Default::default());
    bare.arguments = PathArguments::None;
    let (instances, probe) = (&paths.support, local("probe"));
    let (instances, name) = (
        quote!(#instances::instances),
        text_of(instance).replace("$crate::", ""),
    );
    // SAFETY: the closure is never called.
    Ok(quote! {
        #instances::found(#name, &|#probe| unsafe {
            #caller!(#launcher, #probe, #instances::never(), #instances::Placeholder)
        })
    })
}
