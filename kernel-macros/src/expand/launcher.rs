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

        let (mut names, mut types, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (index, param) in self.kernel.params.iter().enumerate() {
            if let Some(ty) = self.launcher_type(param) {
                names.push(&param.name);
                types.push(ty);
                arguments.push(argument(index));
            }
        }
        let plain_signature = self.kernel.function.plain_signature();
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
                    #plain_signature #body

                    #instances
                    #launch
                }
            }
        }
    }

    /// What the launcher takes for a parameter, if anything.
    fn launcher_type(&self, Param { ty, form, .. }: &Param) -> Option<TokenStream> {
        let runtime = &self.runtime;
        Some(match form {
            Form::Value => quote!(#ty),
            Form::Slice { element } => quote!(impl #runtime::AsView<#element, 1>),
            Form::View { element, rank } => quote!(impl #runtime::AsView<#element, #rank>),
            Form::ViewMut { element, rank } => quote!(impl #runtime::AsViewMut<#element, #rank>),
            Form::Local {
                fixed_shape: Some(_),
                ..
            } => return None,
            Form::Local { rank, .. } => quote!(impl #runtime::PerAxis<#rank>),
        })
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

        let params = || self.kernel.params.iter().enumerate();
        let (bindings, lowered): (Vec<_>, Vec<_>) = params()
            .map(|(index, param)| self.lower(param, &argument(index), &kernel, device))
            .unzip();
        let lent = params().map(|(index, param)| {
            let ty = self.passed_type(param);
            self.as_declared(
                param,
                quote!(<#ty as #support::Param>::lend(&#args[#index])),
            )
        });
        let run_item = self.call_body([quote!(#item)].into_iter().chain(lent));

        // SAFETY: the bindings borrow the arguments until the launch returns, and each is lent as
        // the type that it was lowered from, for just one call of the closure.
        quote! {
            let #kernel: &#support::Kernel = #instance;
            let #range: #runtime::NdRange<#rank> = #range.into();
            #(#bindings)*
            unsafe { #kernel.launch(#device, &#range, &mut [#(#lowered),*], |#item, #args| #run_item) }
        }
    }

    /// The statements that borrow an argument for the launch, and the expression for its `Arg`.
    fn lower(
        &self,
        param: &Param,
        argument: &Ident,
        kernel: &Ident,
        device: &Ident,
    ) -> (TokenStream, TokenStream) {
        let (support, name) = (&self.support, param.name.unraw().to_string());
        let binding = match &param.form {
            Form::Value
            | Form::Local {
                fixed_shape: None, ..
            } => quote!(),
            Form::Slice { .. } | Form::View { .. } => quote! {
                let #argument = #kernel.view(#device, #name, &#argument)?;
            },
            Form::ViewMut { .. } => quote! {
                let mut #argument = #argument;
                let #argument = #kernel.view_mut(#device, #name, &mut #argument)?;
            },
            Form::Local {
                fixed_shape: Some(shape),
                rank,
                ..
            } => quote! {
                let #argument: [::core::primitive::usize; #rank] = const { #shape };
            },
        };
        let lowered = match param.form {
            Form::Local { .. } => quote!(#support::lower_local(#argument)),
            Form::Value => quote!(#support::Param::lower(&#argument)),
            _ => quote!(#argument.lower()),
        };
        (binding, lowered)
    }

    /// Turns an argument into the type that the body declares. A slice travels as a view.
    pub(super) fn as_declared(&self, param: &Param, argument: TokenStream) -> TokenStream {
        let support = &self.support;
        match param.form {
            Form::Slice { .. } => quote!(#support::slice(#argument)),
            _ => argument,
        }
    }
}

/// The variable for a parameter's argument. The body has the kernel's name, which would hide a
/// parameter of the same name.
fn argument(index: usize) -> Ident {
    local(&format!("__precast_argument_{index}"))
}
