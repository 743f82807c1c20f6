//! The items through which a kernel's instances meet the compiler's output.

use super::{Expansion, local, optional_shape};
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
        let group = optional_shape(kernel.group.as_ref(), rank);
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
            let (ty, name) = (&param.ty, param.name.unraw().to_string());
            let kind = quote!(#support::abi::ParamKind);
            match &param.form {
                Form::Local {
                    element,
                    rank,
                    fixed_shape,
                } => {
                    let shape = optional_shape(fixed_shape.as_ref(), rank);
                    quote!(#support::describe_local::<#element, #rank>(#name, #shape))
                }
                Form::Slice { element } => {
                    quote!(#support::describe_view::<#element, 1>(#name, #kind::Read))
                }
                Form::View { element, rank } => {
                    quote!(#support::describe_view::<#element, #rank>(#name, #kind::Read))
                }
                Form::ViewMut { element, rank } => {
                    quote!(#support::describe_view::<#element, #rank>(#name, #kind::Write))
                }
                Form::Value => quote!(#support::describe::<#ty>(#name)),
            }
        });
        let name = local("__precast_name");
        quote! {
            #[track_caller]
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
        // SAFETY: only the compiler calls the entry, with a pointer for each declared parameter.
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
        let (count, partial_groups) = (self.kernel.instances.len(), self.kernel.partial_groups);
        let kernels = self.numbered().map(|(index, instance)| {
            let (symbol, declaration) = (self.symbol(prefix, index), self.declaration(instance));
            let assertions = self.layout_assertions(&symbol, instance);
            // SAFETY: the assertions show that the image was compiled from a declaration like this.
            quote! {{
                const __PRECAST_DECLARATION: #support::abi::Declaration = #declaration;
                const _: () = { #assertions };
                unsafe extern "C" {
                    #[link_name = #symbol]
                    static __PRECAST_IMAGE: #support::abi::Image;
                }
                unsafe {
                    #support::Kernel::new(&__PRECAST_DECLARATION, &raw const __PRECAST_IMAGE, #partial_groups)
                }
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
        let options = format!("the kernel `{kernel}` has another rank, `group` or `sub_group`");
        let params = self.kernel.params.iter().map(|param| {
            let name = param.name.unraw();
            format!(
                "the parameter `{name}` of the kernel `{kernel}` has another size, alignment, \
                 rank or shape"
            )
        });
        let slots = [options].into_iter().chain(params).enumerate();
        let slots = slots.map(|(slot, difference)| {
            let changed = format!(
                "{difference} than it was compiled with; it must not depend on `precast_device`, \
                 `test`, `debug_assertions` or `target_feature`, which differ for kernels"
            );
            quote! {
                ::core::assert!(
                    #support::layout_agrees(__PRECAST_LAYOUTS, #symbol, &__PRECAST_DECLARATION, #slot),
                    "{}",
                    #changed,
                );
            }
        });
        quote! {
            ::core::assert!(
                #support::abi::layouts::find(__PRECAST_LAYOUTS, #symbol, 0).is_some(),
                "{}",
                #missing,
            );
            #(#slots)*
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

    /// The type in which an argument passes between the host and the kernel. It is spelled out,
    /// so that an alias named `View` cannot make the body take an argument for something else.
    pub(super) fn passed_type(&self, Param { ty, form, .. }: &Param) -> TokenStream {
        let runtime = &self.runtime;
        match form {
            Form::Slice { element } => quote!(#runtime::View<'_, #element, 1>),
            Form::View { element, rank } => quote!(#runtime::View<'_, #element, #rank>),
            Form::ViewMut { element, rank } | Form::Local { element, rank, .. } => {
                quote!(#runtime::ViewMut<'_, #element, #rank>)
            }
            Form::Value => quote!(#ty),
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
