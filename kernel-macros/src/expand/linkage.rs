//! The items through which one instance of a kernel meets the compiler's output.

use super::Paths;
use proc_macro2::TokenStream;
use quote::quote;

pub struct Linkage<'a> {
    pub paths: &'a Paths,
    /// With its generic arguments.
    pub name: String,
    pub symbol: TokenStream,
    /// A constant expression.
    pub declaration: TokenStream,
}

/// `prefix.module.name.line.column.fingerprint.index`, the same in both builds. The position
/// tells apart kernels of one name in different functions.
pub fn symbol(prefix: &str, name: &str, fingerprint: u32, index: usize) -> TokenStream {
    let suffix = format!("{fingerprint:08x}.{index}");
    quote! {
        ::core::concat!(
            #prefix, ".", ::core::module_path!(), ".", #name, ".",
            ::core::line!(), ".", ::core::column!(), ".", #suffix
        )
    }
}

impl Linkage<'_> {
    /// The device build exports the declaration.
    pub fn export(&self) -> TokenStream {
        let (support, symbol, declaration) = (&self.paths.support, &self.symbol, &self.declaration);
        quote! {
            const _: () = {
                #[unsafe(export_name = #symbol)]
                static __PRECAST_DECLARATION: #support::abi::Declaration = #declaration;
            };
        }
    }

    /// The host build links to the image, once it has checked that the image fits. This is an expression for a `Kernel`,
    /// which reads `__PRECAST_LAYOUTS`. A difference is blamed on one of the `params`, if they are known.
    pub fn import(&self, params: Option<&[String]>, partial_groups: TokenStream) -> TokenStream {
        let (support, symbol, declaration) = (&self.paths.support, &self.symbol, &self.declaration);
        let (kernel, table) = (&self.name, quote!(__PRECAST_LAYOUTS, #symbol));
        let missing = format!(
            "the kernel `{kernel}` was not compiled: kernels must be in the crate's library \
             target, and not under `cfg(test)`"
        );
        let check = |agrees: TokenStream, difference: String| {
            let changed = format!(
                "{difference} than it was compiled with; it must not depend on `precast_device`, \
                 `test`, `debug_assertions` or `target_feature`, which differ for kernels"
            );
            quote!(::core::assert!(#agrees, "{}", #changed);)
        };
        let param = |name: Option<&String>| {
            let (which, subject) = match name {
                Some(name) => (quote!(Some(#name)), format!("the parameter `{name}`")),
                None => (quote!(None), "a parameter".into()),
            };
            check(
                quote!(#support::params_agree(#table, &__PRECAST_DECLARATION, ::core::option::Option::#which)),
                format!(
                    "{subject} of the kernel `{kernel}` has another size, alignment, rank, shape or field"
                ),
            )
        };
        let params: TokenStream = params.map_or(param(None), |names| {
            names.iter().map(Some).map(param).collect()
        });
        let options = check(
            quote!(#support::options_agree(#table, &__PRECAST_DECLARATION)),
            format!(
                "the kernel `{kernel}` has another rank, `group`, `sub_group` or number of fields"
            ),
        );
        // SAFETY: the assertions show that the image was compiled from a declaration like this.
        quote! {{
            const __PRECAST_DECLARATION: #support::abi::Declaration = #declaration;
            const _: () = {
                ::core::assert!(#support::abi::layouts::find(#table, 0).is_some(), "{}", #missing);
                #params
                #options
            };
            unsafe extern "C" {
                #[link_name = #symbol]
                static __PRECAST_IMAGE: #support::abi::Image;
            }
            unsafe { #support::Kernel::new(&__PRECAST_DECLARATION, &raw const __PRECAST_IMAGE, #partial_groups) }
        }}
    }

    /// Without code there is nothing to link, but rustc must still report bad options and bounds.
    pub fn evaluate(&self) -> TokenStream {
        let (support, declaration) = (&self.paths.support, &self.declaration);
        quote!(const _: #support::abi::Declaration = #declaration;)
    }
}

pub fn layouts_constant(path: &str) -> TokenStream {
    quote!(
        #[allow(dead_code)]
        const __PRECAST_LAYOUTS: &[u8] = ::core::include_bytes!(#path);
    )
}
