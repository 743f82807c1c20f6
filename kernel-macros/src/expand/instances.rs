//! A kernel's declaration and entry, and the instances that it lists.

use super::linkage::{self, Linkage};
use super::{Expansion, local, optional_shape};
use crate::environment::Build;
use crate::kernel::Instance;
use precast_abi::FloatMode;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

const DEFAULT_SUB_GROUP: usize = 32;

impl Expansion<'_> {
    pub(super) fn instances(&self) -> TokenStream {
        let (support, mut items) = (&self.paths.support, self.declare_function());
        items.extend(self.instance_for_other_crates());
        let linkages = |prefix| {
            let instances = self.kernel.instances.iter().enumerate();
            instances.map(move |(index, instance)| self.linkage(prefix, index, instance))
        };
        match &self.environment.build {
            Build::Device { prefix } => {
                items.extend(self.entry());
                items.extend(linkages(prefix.as_str()).map(|own| own.export()));
            }
            Build::Host { prefix, layouts } => {
                let names = Vec::from_iter(
                    self.kernel
                        .params
                        .iter()
                        .map(|own| own.name.unraw().to_string()),
                );
                let partial_groups = self.kernel.partial_groups;
                items.extend(linkage::layouts_constant(layouts));
                items.extend(linkages(prefix).enumerate().map(|(index, own)| {
                    let (name, kernel) = (
                        static_name(index),
                        own.import(Some(&names), quote!(#partial_groups)),
                    );
                    quote!(static #name: #support::Kernel<'static> = #kernel;)
                }));
            }
            Build::Unbuilt { .. } => items.extend(linkages("").map(|own| own.evaluate())),
        }
        items
    }

    /// A function with the kernel's generics, so that options and types can mention them.
    fn declare_function(&self) -> TokenStream {
        let (kernel, support) = (self.kernel, &self.paths.support);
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
        // SAFETY: each description is a run.
        let params = self
            .paths
            .run(&Vec::from_iter(kernel.params.iter().map(|param| {
                let (name, described) =
                    (param.name.unraw().to_string(), self.paths.described(param));
                quote!(#support::describe::named(#name, #described))
            })));
        let names = self.generic_names();
        let entry = match self.environment.build {
            Build::Device { .. } => quote!(__precast_entry::<#(#names),*> as *const ()),
            _ => quote!(::core::ptr::null()),
        };
        let name = local("__precast_name");
        quote! {
            #[track_caller]
            const fn __precast_declare #generics (#name: &'static str) -> #support::abi::Declaration
            #where_clause
            {
                #support::abi::Declaration {
                    entry: #entry,
                    ..#support::declare::<#rank>(
                        #name,
                        #group,
                        #sub_group,
                        #support::abi::FloatMode::#float,
                        unsafe { #support::run::as_slice(const { &#params }) },
                    )
                }
            }
        }
    }

    fn entry(&self) -> TokenStream {
        let (support, rank) = (&self.paths.support, &self.kernel.rank);
        let generics = &self.kernel.function.signature.generics;
        let (where_clause, item, args) =
            (&generics.where_clause, local("item"), local("arguments"));
        let run_item = self.call_body(&item, &args);
        // SAFETY: only the compiler calls the entry, with a pointer for each declared parameter.
        quote! {
            unsafe extern "C" fn __precast_entry #generics (#args: *const *mut u8) #where_clause {
                unsafe {
                    let #item = #support::item::<#rank>();
                    #run_item
                }
            }
        }
    }

    fn linkage(&self, prefix: &str, index: usize, instance: &Instance) -> Linkage<'_> {
        let texts = Vec::from_iter(instance.iter().map(|argument| &*argument.text));
        let name = match texts[..] {
            [] => self.name(),
            _ => format!("{}<{}>", self.name(), texts.join(", ")),
        };
        let arguments = instance.iter().map(|argument| &argument.tokens);
        Linkage {
            paths: &self.paths,
            symbol: linkage::symbol(prefix, &self.name(), self.kernel.fingerprint, index),
            declaration: quote! {
                __precast_declare::<#(#arguments),*>(::core::concat!(::core::module_path!(), "::", #name))
            },
            name,
        }
    }
}

/// That of the `Kernel` of the listed instance with this index.
pub fn static_name(index: usize) -> Ident {
    format_ident!("__PRECAST_INSTANCE_{index}")
}
