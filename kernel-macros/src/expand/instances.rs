//! The items through which a kernel's instances meet the compiler's output.

use super::{Expansion, local, optional};
use crate::environment::Build;
use crate::kernel::{Form, Instance, Param};
use precast_abi::FloatMode;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

const DEFAULT_SUB_GROUP: usize = 32;

impl Expansion<'_> {
    pub(super) fn instances(&self) -> TokenStream {
        let mut items = self.declare_function();
        items.extend(match &self.environment.build {
            Build::Device { prefix } => self.exports(prefix),
            Build::Host { prefix, layouts } => self.imports(prefix, layouts),
            Build::Unbuilt { .. } => self.evaluations(),
        });
        items
    }

    /// A function with the kernel's generics, so that options and types can mention them.
    fn declare_function(&self) -> TokenStream {
        let (kernel, support) = (self.kernel, &self.support);
        let generics = &kernel.function.signature.generics;
        let (where_clause, rank) = (&generics.where_clause, &kernel.rank);
        let group = optional(kernel.group.as_ref());
        let sub_group = match &kernel.sub_group {
            Some(width) => quote!(#width),
            None => quote!(#DEFAULT_SUB_GROUP),
        };
        let float = match kernel.float {
            FloatMode::Strict => quote!(Strict),
            FloatMode::Contract => quote!(Contract),
            FloatMode::Fast => quote!(Fast),
        };
        let params = kernel.params.iter().map(|param| {
            let (ty, name) = (self.passed_type(param), param.name.unraw().to_string());
            match &param.form {
                Form::Local {
                    element,
                    rank,
                    fixed_shape,
                } => {
                    let shape = optional(fixed_shape.as_ref());
                    quote!(#support::describe_local::<#element, #rank>(#name, #shape))
                }
                _ => quote!(#support::describe::<#ty>(#name)),
            }
        });
        let name = local("__precast_name");
        quote! {
            const fn __precast_declare #generics (#name: &'static str) -> #support::abi::Declaration
            #where_clause
            {
                #support::declare::<#rank>(
                    #name,
                    #group,
                    #sub_group,
                    #support::abi::FloatMode::#float,
                    const { &[#(#params),*] },
                )
            }
        }
    }

    /// The device build exports a declaration for each instance.
    fn exports(&self, prefix: &str) -> TokenStream {
        let support = &self.support;
        let generics = &self.kernel.function.signature.generics;
        let where_clause = &generics.where_clause;
        let pointers: Vec<_> = (0..self.kernel.params.len())
            .map(|index| local(&format!("__precast_pointer_{index}")))
            .collect();
        let params = self.kernel.params.iter().zip(&pointers).enumerate();
        let raised = params.map(|(index, (param, pointer))| {
            let ty = self.passed_type(param);
            self.as_declared(
                param,
                quote!(<#ty as #support::Param>::raise(#pointer, #index)),
            )
        });
        let run_item = self.call_body([quote!(#support::item())].into_iter().chain(raised));

        let statics = self.numbered().map(|(index, instance)| {
            let (symbol, declaration) = (self.symbol(prefix, index), self.declaration(instance));
            let arguments = instance.iter().map(|argument| &argument.tokens);
            quote! {
                const _: () = {
                    #[unsafe(export_name = #symbol)]
                    static __PRECAST_DECLARATION: #support::abi::Declaration =
                        #support::abi::Declaration {
                            entry: __precast_entry::<#(#arguments),*> as *const (),
                            ..#declaration
                        };
                };
            }
        });
        quote! {
            unsafe extern "C" fn __precast_entry #generics (#(#pointers: *mut u8),*) #where_clause {
                unsafe { #run_item }
            }
            #(#statics)*
        }
    }

    /// The host build links to each instance's image, once it has checked that the image fits.
    fn imports(&self, prefix: &str, layouts: &str) -> TokenStream {
        let support = &self.support;
        let count = self.kernel.instances.len();
        let kernels = self.numbered().map(|(index, instance)| {
            let (symbol, declaration) = (self.symbol(prefix, index), self.declaration(instance));
            let assertions = self.layout_assertions(&symbol, instance);
            quote! {{
                const __PRECAST_DECLARATION: #support::abi::Declaration = #declaration;
                const _: () = { #assertions };
                unsafe extern "C" {
                    #[link_name = #symbol]
                    static __PRECAST_IMAGE: #support::abi::Image;
                }
                unsafe { #support::Kernel::new(&__PRECAST_DECLARATION, &raw const __PRECAST_IMAGE) }
            }}
        });
        quote! {
            const __PRECAST_LAYOUTS: &[u8] = ::core::include_bytes!(#layouts);
            static __PRECAST_INSTANCES: [#support::Kernel; #count] = [#(#kernels),*];
        }
    }

    fn layout_assertions(&self, symbol: &TokenStream, instance: &Instance) -> TokenStream {
        let (support, kernel) = (&self.support, self.instance_name(instance));
        let missing = format!(
            "the kernel `{kernel}` was not compiled: kernels must be in the crate's library \
             target, and not under `cfg(test)`"
        );
        let params = self.kernel.params.iter().enumerate().map(|(index, param)| {
            let changed = format!(
                "the parameter `{}` of the kernel `{kernel}` has another size or alignment than \
                 it was compiled with; another crate probably turned on a feature that changes \
                 its type, so ask for that feature in this crate's Cargo.toml too",
                param.name.unraw()
            );
            quote! {
                ::core::assert!(
                    #support::layout_agrees(__PRECAST_LAYOUTS, #symbol, &__PRECAST_DECLARATION, #index),
                    "{}",
                    #changed,
                );
            }
        });
        quote! {
            ::core::assert!(
                #support::abi::layouts::has_kernel(__PRECAST_LAYOUTS, #symbol),
                "{}",
                #missing,
            );
            #(#params)*
        }
    }

    /// Without code there is nothing to link, but rustc must still report bad options and bounds.
    fn evaluations(&self) -> TokenStream {
        let support = &self.support;
        let instances = self.kernel.instances.iter();
        let declarations = instances.map(|instance| self.declaration(instance));
        quote!(#(const _: #support::abi::Declaration = #declarations;)*)
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &Instance)> {
        self.kernel.instances.iter().enumerate()
    }

    /// The type in which an argument passes between the host and the kernel.
    pub(super) fn passed_type(&self, Param { ty, form, .. }: &Param) -> TokenStream {
        let runtime = &self.runtime;
        match form {
            Form::Slice { element } => quote!(#runtime::View<'_, #element, 1>),
            _ => quote!(#ty),
        }
    }

    fn declaration(&self, instance: &Instance) -> TokenStream {
        let name = self.instance_name(instance);
        let arguments = instance.iter().map(|argument| &argument.tokens);
        quote! {
            __precast_declare::<#(#arguments),*>(::core::concat!(::core::module_path!(), "::", #name))
        }
    }

    fn instance_name(&self, instance: &Instance) -> String {
        let arguments: Vec<_> = instance.iter().map(|argument| &*argument.text).collect();
        match arguments[..] {
            [] => self.name(),
            _ => format!("{}<{}>", self.name(), arguments.join(", ")),
        }
    }

    /// `prefix.module.name.line.column.fingerprint.index`, the same in both builds. The position
    /// tells apart kernels of one name in different functions.
    fn symbol(&self, prefix: &str, index: usize) -> TokenStream {
        let name = self.name();
        let suffix = format!("{:08x}.{index}", self.kernel.fingerprint);
        quote! {
            ::core::concat!(
                #prefix, ".", ::core::module_path!(), ".", #name, ".",
                ::core::line!(), ".", ::core::column!(), ".", #suffix
            )
        }
    }
}
