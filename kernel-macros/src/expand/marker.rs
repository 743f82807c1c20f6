//! The type that stands for an instance of a generic kernel, and how a launch finds its code.
//!
//! It can't share the kernel's name, which would clash in `mod sums; pub use sums::sums;`.

use super::Expansion;
use super::instances::static_name;
use crate::check::camel_case;
use crate::kernel::Form;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::sync::atomic::{AtomicUsize, Ordering};
use syn::{ConstParam, GenericParam, Ident, TypeParam, Visibility};

impl Expansion<'_> {
    pub(super) fn marker(&self) -> Option<TokenStream> {
        let (runtime, name) = (&self.paths.runtime, self.marker_name()?);
        let function = &self.kernel.function;
        let (visibility, generics) = (&function.visibility, &function.signature.generics);
        let parameters = generics.params.iter().filter_map(|generic| match generic {
            GenericParam::Lifetime(_) => None,
            GenericParam::Type(TypeParam { ident, .. }) => Some(quote!(#ident)),
            GenericParam::Const(ConstParam { ident, ty, .. }) => Some(quote!(const #ident: #ty)),
        });
        let types = generics.type_params().map(|ty| &ty.ident);
        let doc = format!(
            "Implements `Compiled` for the listed instances of the kernel `{}`.",
            self.name()
        );
        let implementations = self.kernel.instances.iter().map(|instance| {
            let arguments = instance.iter().map(|argument| &argument.tokens);
            // SAFETY: the launcher has the instance's image.
            quote!(unsafe impl #runtime::Compiled for #name<#(#arguments),*> {})
        });
        let caller = self.caller();
        Some(quote! {
            #[doc = #doc]
            #[derive(Debug)]
            #visibility struct #name<#(#parameters),*>(::core::marker::PhantomData<(#(#types,)*)>);
            #(#implementations)*
            #caller
        })
    }

    /// Whether other crates may add instances.
    fn is_open(&self) -> bool {
        let is_public = matches!(self.kernel.function.visibility, Visibility::Public(_));
        self.marker_name().is_some() && (is_public || self.kernel.instances.is_empty())
    }

    /// The launcher's predicate that the instance is listed, if it has to be.
    pub(super) fn compiled_bound(&self) -> Option<TokenStream> {
        let (runtime, marker) = (&self.paths.runtime, self.marker_type()?);
        (!self.is_open()).then(|| quote!(#marker: #runtime::Compiled,))
    }

    /// The `&Kernel` that is being launched. In a release build, no test is left of those for the listed instances.
    pub(super) fn instance(&self) -> TokenStream {
        let (support, name, first) = (&self.paths.support, self.name(), static_name(0));
        let (Some(marker), Some(own)) = (self.marker_name(), self.marker_type()) else {
            return quote!(&#first);
        };
        let listed = self.kernel.instances.iter().enumerate().map(|(index, instance)| {
            let (arguments, kernel) = (instance.iter().map(|own| &own.tokens), static_name(index));
            quote!(if #support::instances::is_same::<#own, #marker<#(#arguments),*>>() { &#kernel } else)
        });
        quote! {
            #(#listed)* {
                #support::instances::registered::<#own>(::core::concat!(::core::module_path!(), "::", #name))?
            }
        }
    }

    /// What `instantiate!` reads. It stands within the launcher, where the declaration is.
    pub(super) fn instance_for_other_crates(&self) -> Option<TokenStream> {
        let (support, marker) = (
            &self.paths.support,
            self.marker_type().filter(|_| self.is_open())?,
        );
        let (generics, _, where_clause) = self.kernel.function.signature.generics.split_for_impl();
        let (names, partial_groups) = (self.generic_names(), self.kernel.partial_groups);
        // SAFETY: it is the kernel's own declaration.
        Some(quote! {
            #[allow(non_local_definitions)]
            unsafe impl #generics #support::instances::Instance for #marker #where_clause {
                const DECLARATION: #support::abi::Declaration = __precast_declare::<#(#names),*>("");
                const PARTIAL_GROUPS: bool = #partial_groups;
            }
        })
    }

    /// A macro that calls the launcher for `instantiate!`. With the kernel's name, it goes wherever that is imported.
    fn caller(&self) -> Option<TokenStream> {
        // Exported macros share the crate's root.
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let (function, name) = (&self.kernel.function, &self.kernel.function.signature.ident);
        // That name is the attribute's.
        (self.is_open() && name != "kernel").then_some(())?;
        let unique = format_ident!("__precast_call_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let visibility = &function.visibility;
        let export = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export]));
        let arguments = self
            .kernel
            .params
            .iter()
            .filter_map(|param| match param.form {
                Form::Plain => Some(quote!($never)),
                _ => self.paths.bound(param).map(|_| quote!($placeholder)),
            });
        Some(quote! {
            #export
            #[doc(hidden)]
            #[allow(unused_macros, non_local_definitions)]
            macro_rules! #unique {
                ($launcher:expr, $probe:expr, $never:expr, $placeholder:expr) => {
                    $launcher($never, $probe, #(#arguments),*)
                };
            }
            #[doc(hidden)]
            #[allow(unused_imports)]
            #visibility use #unique as #name;
        })
    }

    pub(super) fn marker_type(&self) -> Option<TokenStream> {
        let (name, generics) = (self.marker_name()?, self.generic_names());
        Some(quote!(#name<#(#generics),*>))
    }

    fn marker_name(&self) -> Option<Ident> {
        let generic = !self.generic_names().is_empty();
        generic.then(|| format_ident!("{}Instance", camel_case(&self.name())))
    }
}
