//! The function that takes the kernel's place.

use super::{Expansion, local};
use crate::environment::Build;
use crate::kernel::{Form, Param};
use crate::syntax::Function;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Ident, Signature};

impl Expansion<'_> {
    pub(super) fn launcher(&self) -> TokenStream {
        let runtime = &self.runtime;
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

        let params = &self.kernel.params;
        let names: Vec<_> = params.iter().map(|param| &param.name).collect();
        let types = params.iter().map(|param| self.launcher_type(param));
        // The body has the kernel's name, which would hide a parameter of the same name.
        let arguments: Vec<_> = (0..params.len())
            .map(|index| local(&format!("__precast_argument_{index}")))
            .collect();
        let (device_argument, range_argument) =
            (local("__precast_device"), local("__precast_range"));
        let instances = self.instances();
        let launch = self.launch(&device_argument, &range_argument, &arguments);

        quote! {
            #(#attributes)*
            #[allow(clippy::too_many_arguments, #lifetime_lint)]
            #visibility #safety fn #ident #generics (
                #device: &#runtime::Device,
                #range: impl ::core::convert::Into<#runtime::NdRange<#rank>>,
                #(#names: #types),*
            ) -> ::core::result::Result<(), #runtime::Error>
            where
                #(#predicates,)*
                #compiled
            {
                let (#device_argument, #range_argument) = (#device, #range);
                #(let #arguments = #names;)*
                {
                    // An inline function costs no code until something calls it.
                    #[inline]
                    #signature #body

                    #instances
                    #launch
                }
            }
        }
    }

    fn launcher_type(&self, Param { ty, form, .. }: &Param) -> TokenStream {
        let runtime = &self.runtime;
        match form {
            Form::Value => quote!(#ty),
            Form::Slice { element } => quote!(impl #runtime::AsView<#element, 1>),
            Form::View { element, rank } => quote!(impl #runtime::AsView<#element, #rank>),
            Form::ViewMut { element, rank } => quote!(impl #runtime::AsViewMut<#element, #rank>),
        }
    }

    fn launch(&self, device: &Ident, range: &Ident, arguments: &[Ident]) -> TokenStream {
        let (runtime, support, rank) = (&self.runtime, &self.support, &self.kernel.rank);
        let instance = match &self.environment.build {
            Build::Device { .. } => {
                return quote! {
                    let _ = (#device, #range, #(#arguments),*);
                    #support::launch_inside_a_kernel()
                };
            }
            Build::Host { .. } => {
                let index = self.instance_index();
                quote!(&__PRECAST_INSTANCES[#index])
            }
            // The launcher is generic, so this is evaluated only when a launch is compiled.
            Build::Unbuilt { reason } => quote!(const { #support::unbuilt(#reason) }),
        };
        let (kernel, item, result) = (local("kernel"), local("item"), local("result"));

        let params = || self.kernel.params.iter().zip(arguments);
        let bindings = params().map(|(param, argument)| {
            let name = param.name.unraw().to_string();
            match param.form {
                Form::Value => quote!(let mut #argument = #argument;),
                Form::Slice { .. } | Form::View { .. } => quote! {
                    let mut #argument = #kernel.view(#device, #name, &#argument)?;
                },
                Form::ViewMut { .. } => quote! {
                    let mut #argument = #argument;
                    let mut #argument = #kernel.view_mut(#device, #name, &mut #argument)?;
                },
            }
        });
        let lent = params().map(|(param, argument)| {
            self.as_declared(param, quote!(#support::Param::lend(&mut #argument)))
        });
        let run_item = self.call_body([quote!(#item)].into_iter().chain(lent));

        quote! {
            let #kernel: &#support::Kernel = #instance;
            let #range: #runtime::NdRange<#rank> = #range.into();
            #(#bindings)*
            if let ::core::option::Option::Some(#result) =
                #kernel.run_source(#device, &#range, |#item| #run_item)
            {
                return #result;
            }
            unsafe { #kernel.launch(#device, &#range, &[#(#support::Param::lower(&#arguments)),*]) }
        }
    }

    /// Turns an argument into the type that the body declares. A slice travels as a view.
    pub(super) fn as_declared(&self, param: &Param, argument: TokenStream) -> TokenStream {
        let support = &self.support;
        match param.form {
            Form::Slice { .. } => quote!(unsafe { #support::slice(#argument) }),
            _ => argument,
        }
    }
}
