//! Writes the code for a kernel.
//!
//! All of it lies inside the launcher, except for the marker type and the macro of a generic kernel:
//!
//! ```text
//! fn saxpy(device, range, arguments) -> Result<(), Error> {
//!     fn saxpy(it, parameters) { the body }
//!     const fn __precast_declare(name) -> Declaration { the options and parameters }
//!     for each instance: a static that exports its declaration, or links to its image
//!     the launch
//! }
//! ```

pub mod forms;
mod instances;
mod launcher;
pub mod layout;
pub mod linkage;
mod marker;

use crate::environment::Environment;
use crate::kernel::Kernel;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{GenericParam, Ident};

pub fn kernel(kernel: &Kernel, environment: &Environment) -> TokenStream {
    let expansion = Expansion {
        kernel,
        environment,
        paths: Paths::new(&environment.runtime),
    };
    let mut output = expansion.launcher();
    output.extend(expansion.marker());
    output
}

struct Expansion<'a> {
    kernel: &'a Kernel,
    environment: &'a Environment,
    paths: Paths,
}

pub struct Paths {
    /// That of the `precast` crate.
    pub runtime: TokenStream,
    /// That of its hidden module for generated code.
    pub support: TokenStream,
}

impl Paths {
    pub fn new(runtime: &Ident) -> Self {
        Self {
            runtime: quote!(::#runtime),
            support: quote!(::#runtime::__macro_support),
        }
    }
}

impl Expansion<'_> {
    fn name(&self) -> String {
        self.kernel.function.signature.ident.unraw().to_string()
    }

    /// The names of the type and const parameters.
    fn generic_names(&self) -> Vec<&Ident> {
        let parameters = self.kernel.function.signature.generics.params.iter();
        let names = parameters.filter_map(|parameter| match parameter {
            GenericParam::Lifetime(_) => None,
            GenericParam::Type(ty) => Some(&ty.ident),
            GenericParam::Const(constant) => Some(&constant.ident),
        });
        names.collect()
    }

    /// A call of the body on a launch's `args`, for an `unsafe` block.
    fn call_body(&self, item: &Ident, args: &Ident) -> TokenStream {
        let (body, generics) = (&self.kernel.function.signature.ident, self.generic_names());
        let (support, params) = (&self.paths.support, self.kernel.params.iter());
        let taken = params.map(|param| self.paths.taken(param, item, args));
        quote!({
            #[allow(unused_variables)]
            let #args = &mut #support::Arguments::new(#args);
            #body::<#(#generics),*>(#item, #(#taken),*)
        })
    }
}

/// An expression for an `Option` of a shape, in which a wrong rank is a plain mismatch of types.
fn optional_shape(shape: Option<impl ToTokens>, rank: impl ToTokens) -> TokenStream {
    let name = local("__precast_shape");
    match shape {
        Some(shape) => quote!({
            let #name: [::core::primitive::usize; #rank] = #shape;
            ::core::option::Option::Some(#name)
        }),
        None => quote!(::core::option::Option::None),
    }
}

/// A variable that can't clash with the user's.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
