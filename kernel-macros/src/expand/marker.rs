//! The type that says which instances of a generic kernel were compiled.
//!
//! It can't share the kernel's name, which would clash in `mod sums; pub use sums::sums;`.

use super::Expansion;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{ConstParam, GenericParam, Ident, TypeParam};

impl Expansion<'_> {
    pub(super) fn marker(&self) -> Option<TokenStream> {
        let (runtime, name) = (&self.runtime, self.marker_name()?);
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
        let instances = self.kernel.instances.iter().enumerate();
        let implementations = instances.map(|(index, instance)| {
            let arguments = instance.iter().map(|argument| &argument.tokens);
            // SAFETY: the launcher lists the instances' images in this order.
            quote! {
                unsafe impl #runtime::Compiled for #name<#(#arguments),*> {
                    const INDEX: usize = #index;
                }
            }
        });
        Some(quote! {
            #[doc = #doc]
            #[derive(Debug)]
            #visibility struct #name<#(#parameters),*>(::core::marker::PhantomData<(#(#types,)*)>);
            #(#implementations)*
        })
    }

    /// The launcher's predicate that the instance is listed.
    pub(super) fn compiled_bound(&self) -> Option<TokenStream> {
        let (runtime, marker) = (&self.runtime, self.marker_type()?);
        Some(quote!(#marker: #runtime::Compiled))
    }

    /// The position, among the kernel's instances, of the one that is being launched.
    pub(super) fn instance_index(&self) -> TokenStream {
        let runtime = &self.runtime;
        match self.marker_type() {
            Some(marker) => quote!(<#marker as #runtime::Compiled>::INDEX),
            None => quote!(0),
        }
    }

    fn marker_type(&self) -> Option<TokenStream> {
        let (name, generics) = (self.marker_name()?, self.generic_names());
        Some(quote!(#name<#(#generics),*>))
    }

    fn marker_name(&self) -> Option<Ident> {
        let generic = !self.generic_names().is_empty();
        generic.then(|| format_ident!("{}Instance", camel_case(&self.name())))
    }
}

/// Underscores that precede no letter stay, so that `sum_1` and `sum1` get different names.
fn camel_case(name: &str) -> String {
    let mut camel = String::new();
    for (position, word) in name.split('_').enumerate() {
        let mut characters = word.chars();
        match characters.next() {
            Some(first) if first.is_lowercase() => {
                camel.extend(first.to_uppercase().chain(characters));
            }
            _ if position == 0 => camel.push_str(word),
            _ => camel.extend(["_", word]),
        }
    }
    camel
}

#[cfg(test)]
mod tests {
    use super::camel_case;

    #[test]
    fn names_become_camel_case() {
        let names = ["chunk_sums", "sum1", "sum_1", "_private", "_2d"];
        let expected = ["ChunkSums", "Sum1", "Sum_1", "Private", "_2d"];
        assert_eq!(names.map(camel_case), expected);
    }
}
