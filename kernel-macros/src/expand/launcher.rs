//! The function that takes the kernel's place.

use super::forms::key;
use super::{Expansion, local};
use crate::check::argument_type;
use crate::environment::Build;
use crate::kernel::{Form, Param};
use crate::syntax::Function;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Ident, Signature, parse_quote};

impl Expansion<'_> {
    pub(super) fn launcher(&self) -> TokenStream {
        let runtime = &self.paths.runtime;
        let Function {
            attributes,
            visibility,
            signature,
            body,
        } = &self.kernel.function;
        let Signature {
            safety,
            ident,
            generics,
            ..
        } = signature;
        let predicates = generics.where_clause.iter().flat_map(|w| &w.predicates);
        let compiled = self.compiled_bound();
        // The launcher's types don't mention the body's lifetimes, but its predicates may.
        let lifetime_lint = generics
            .lifetimes()
            .next()
            .map(|_| quote!(unused_lifetimes));
        let (device, range, rank) = (local("device"), local("range"), &self.kernel.rank);

        let range_bound = match self.marker_type() {
            Some(marker) => quote!(#runtime::RangeOf<#marker, #rank>),
            None => quote!(::core::convert::Into<#runtime::NdRange<#rank>>),
        };
        let (mut all_generics, mut inferences) = (generics.clone(), Vec::new());
        let (mut names, mut types, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (index, param) in self.kernel.params.iter().enumerate() {
            let Param { name, ty, form } = param;
            types.push(match (form, self.paths.bound(param)) {
                (Form::Plain, _) => quote!(#ty),
                (_, None) => continue,
                // Rust infers only a type that has a name. In a generic kernel, that would be one more for a turbofish.
                (Form::Other, Some(bound)) if self.marker_type().is_none() => {
                    let named = argument_type(name, quote!(#all_generics #signature #body));
                    let key = key(ty);
                    all_generics.params.push(parse_quote!(#named: #bound));
                    inferences.push(quote!(#key: #runtime::Accepts<#named>,));
                    quote!(#named)
                }
                (_, Some(bound)) => quote!(impl #bound),
            });
            names.push(name);
            arguments.push(argument(index));
        }
        let plain_signature = self.kernel.function.plain_signature();
        let (device_argument, range_argument) =
            (local("__precast_device"), local("__precast_range"));
        let instances = self.instances();
        let launch = self.launch(&device_argument, &range_argument, &arguments);

        quote! {
            #(#attributes)*
            #[allow(clippy::too_many_arguments, #lifetime_lint)]
            #visibility #safety fn #ident #all_generics (
                #device: &#runtime::Device,
                #range: impl #range_bound,
                #(#names: #types),*
            ) -> ::core::result::Result<(), #runtime::Error>
            where
                #(#predicates,)*
                #(#inferences)*
                #compiled
            {
                let (#device_argument, #range_argument) = (#device, #range);
                #(#[allow(unused_mut)] let mut #arguments = #names;)*
                {
                    // An inline function costs no code until something calls it.
                    #[inline]
                    #plain_signature #body

                    #instances
                    #launch
                }
            }
        }
    }

    fn launch(&self, device: &Ident, range: &Ident, arguments: &[Ident]) -> TokenStream {
        let (runtime, support, rank) =
            (&self.paths.runtime, &self.paths.support, &self.kernel.rank);
        let instance = match &self.environment.build {
            Build::Device { .. } => {
                return quote! {
                    let _ = (#device, #range, #(#arguments),*);
                    #support::launch_inside_a_kernel()
                };
            }
            Build::Host { .. } => self.instance(),
            // The launcher is generic, so the constant is evaluated only when a launch is compiled.
            // Lowering the arguments would only repeat what rustc says about a wrong type.
            Build::Unbuilt { reason } => {
                let (body, generics) =
                    (&self.kernel.function.signature.ident, self.generic_names());
                return quote! {
                    let _ = (#body::<#(#generics),*>, #device, #range, #(#arguments),*);
                    const { #support::unbuilt(#reason) }
                };
            }
        };
        let (kernel, item, args) = (local("kernel"), local("item"), local("arguments"));

        let names = Vec::from_iter((0..self.kernel.params.len()).map(argument));
        let held = self
            .kernel
            .params
            .iter()
            .zip(&names)
            .map(|(param, argument)| {
                let name = param.name.unraw().to_string();
                let blame = |error: &Ident| quote!(#kernel.refuse_argument(#name, #error));
                self.paths.held(param, quote!(#argument), device, blame)
            });
        let lowered = names
            .iter()
            .map(|name| quote!(#support::hold::Held::lower(&#name)));
        let (lowered, run_item) = (
            self.paths.run(&Vec::from_iter(lowered)),
            self.call_body(&item, &args),
        );
        let convert = match self.marker_type() {
            Some(_) => quote!(#runtime::RangeOf::into_range),
            None => quote!(::core::convert::Into::into),
        };

        // SAFETY: the arguments are held until the launch returns, and each is taken as
        // the type that it was declared as, for just one call of the closure.
        quote! {
            let #kernel: &#support::Kernel<'_> = #instance;
            let #range: #runtime::NdRange<#rank> = #convert(#range);
            #(let #names = #held;)*
            let #args = &mut #lowered;
            unsafe { #kernel.launch(#device, &#range, #support::run::as_slice_mut(#args), |#item, #args| #run_item) }
        }
    }
}

/// The variable for a parameter's argument. The body has the kernel's name, which would hide a
/// parameter of the same name.
fn argument(index: usize) -> Ident {
    local(&format!("__precast_argument_{index}"))
}
