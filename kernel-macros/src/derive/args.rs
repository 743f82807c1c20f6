//! `#[derive(Args)]`. Such a struct is declared to the compiler, and passed to it, as its fields.

use crate::check::{argument_type, follows_generics, form, generic_type};
use crate::expand::forms::{key, with_lifetimes};
use crate::expand::layout::Spelling;
use crate::expand::{Paths, local};
use crate::kernel::{Form, Param};
use crate::syntax::is_local;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{
    Data, DeriveInput, Error, Field, Fields, GenericArgument, GenericParam, Generics, Result, Type,
    parse_quote,
};

struct Bundle<'a> {
    input: &'a DeriveInput,
    paths: &'a Paths,
    fields: Vec<&'a Field>,
    params: Vec<Param>,
    /// The struct's, with the bounds that its fields need.
    generics: Generics,
    ty: TokenStream,
}

pub fn expand(input: &DeriveInput, paths: &Paths) -> Result<TokenStream> {
    let Data::Struct(syn::DataStruct {
        fields: Fields::Named(fields),
        ..
    }) = &input.data
    else {
        return Err(Error::new_spanned(
            &input.ident,
            "`Args` is for a struct with named fields",
        ));
    };
    let param = |field| param(field, &input.generics);
    let params = fields.named.iter().map(param).collect::<Result<Vec<_>>>()?;
    let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let bundle = Bundle {
        generics: bounded(&input.generics, &params, paths),
        ty: quote!(#name #arguments),
        fields: fields.named.iter().collect(),
        input,
        paths,
        params,
    };
    let own_types = Vec::from_iter(bundle.fields.iter().map(|Field { ty, .. }| quote!(#ty)));
    let mut output = bundle.param();
    output.extend(bundle.argument(&bundle.generics, &bundle.ty, &own_types));
    output.extend(bundle.companion());
    Ok(output)
}

fn param(field: &Field, generics: &Generics) -> Result<Param> {
    if let Some(attribute) = field.attrs.iter().find(|own| is_local(own)) {
        let message =
            "an `Args` struct can't hold local memory; make that a parameter of the kernel itself";
        return Err(Error::new_spanned(attribute, message));
    }
    if is_item(&field.ty) {
        let message = "an `Args` struct can't hold the `Item`; pass the item beside it to the methods that need one";
        return Err(Error::new_spanned(&field.ty, message));
    }
    Ok(Param {
        name: field.ident.clone().expect("it is named"),
        form: form(&field.ty, generics)?,
        ty: field.ty.clone(),
    })
}

/// A type of the user's may have that name too, but hardly with a number for its argument.
fn is_item(ty: &Type) -> bool {
    generic_type(ty).is_some_and(|(name, arguments)| {
        name == "Item" && matches!(arguments[..], [GenericArgument::Const(_)])
    })
}

fn bounded(generics: &Generics, params: &[Param], Paths { runtime, support }: &Paths) -> Generics {
    let mut bounded = generics.clone();
    bounded
        .type_params_mut()
        .for_each(|own| own.bounds.push(parse_quote!('static)));
    let is_generic = |ty: &&Type| follows_generics(ty, generics);
    for Param { ty, form, .. } in params {
        let (types, bound) = match form {
            Form::Plain => (Spelling::leaves(ty), quote!(#runtime::Plain)),
            Form::Slice { element } | Form::View { element, .. } => {
                (Spelling::leaves(element), quote!(#runtime::Plain))
            }
            Form::ViewMut { element, .. } => (
                Spelling::leaves(element),
                quote!(#support::describe::Writable),
            ),
            Form::Local { .. } | Form::Other => continue,
        };
        for ty in types.into_iter().filter(is_generic) {
            bounded
                .make_where_clause()
                .predicates
                .push(parse_quote!(#ty: #bound));
        }
    }
    bounded
}

impl Bundle<'_> {
    fn names(&self) -> Vec<&Ident> {
        self.params.iter().map(|param| &param.name).collect()
    }

    fn param(&self) -> TokenStream {
        let (Paths { runtime, support }, ty, count) = (self.paths, &self.ty, self.params.len());
        let (generics, _, where_clause) = self.generics.split_for_impl();
        let types = self.paths.run_type(&Vec::from_iter(self.params.iter().map(
            |Param { ty, form, .. }| match form {
                Form::Other => quote!(<#ty as #support::Param>::Params),
                _ => quote!(#support::abi::Param),
            },
        )));
        let described = self
            .paths
            .run(&Vec::from_iter(self.params.iter().map(|param| {
                let (name, described) =
                    (param.name.unraw().to_string(), self.paths.described(param));
                quote!(#support::describe::field(#name, #count, #described))
            })));
        let (item, args, borrowed) = (
            local("item"),
            local("arguments"),
            with_lifetimes(ty.clone(), "precast"),
        );
        let (name, names) = (&self.input.ident, self.names());
        let taken = self
            .params
            .iter()
            .map(|param| self.paths.taken(param, &item, &args));
        // SAFETY: it takes its fields in the order in which it describes them.
        quote! {
            #[automatically_derived]
            #[allow(unused_variables, unused_unsafe)]
            unsafe impl #generics #support::Param for #ty #where_clause {
                type Params = #types;
                const PARAMS: Self::Params = unsafe { #described };
                type Borrowed<'precast> = #borrowed;

                #[inline(always)]
                unsafe fn take<'precast, const PRECAST_RANK: usize>(
                    #item: #runtime::Item<PRECAST_RANK>,
                    #args: &mut #support::Arguments<'precast>,
                ) -> Self::Borrowed<'precast> {
                    unsafe { #name { #(#names: #taken),* } }
                }
            }
        }
    }

    /// Lets launchers take `argument`, whose fields have these `types`.
    fn argument(
        &self,
        generics: &Generics,
        argument: &TokenStream,
        types: &[TokenStream],
    ) -> TokenStream {
        let (Paths { runtime, support }, key, device) =
            (self.paths, key(&self.ty), local("device"));
        let (generics, _, where_clause) = generics.split_for_impl();
        let held_type = |(param, ty): (&Param, &TokenStream)| match &param.form {
            Form::Slice { element } => {
                quote!(#runtime::Lent<'precast, #runtime::Part<'precast, #element>>)
            }
            Form::View { element, rank } => {
                quote!(#runtime::Lent<'precast, #runtime::Part<'precast, #element, #rank>>)
            }
            Form::ViewMut { element, rank } => {
                quote!(#runtime::Lent<'precast, #runtime::PartMut<'precast, #element, #rank>>)
            }
            Form::Plain | Form::Local { .. } => quote!(#support::hold::Value<'precast, #ty>),
            Form::Other => {
                let bound = self.paths.bound(param);
                quote!(<#ty as #bound>::Held<'precast>)
            }
        };
        let held_types = self.paths.run_type(&Vec::from_iter(
            self.params.iter().zip(types).map(held_type),
        ));
        let held = self
            .paths
            .run(&Vec::from_iter(self.params.iter().map(|param| {
                let (name, text) = (&param.name, param.name.unraw().to_string());
                let blame = |error: &Ident| quote!(#support::hold::blame(#error, "field", #text));
                self.paths.held(param, quote!(self.#name), &device, blame)
            })));
        // SAFETY: it holds the fields in the order in which `Param` describes them.
        quote! {
            #[automatically_derived]
            unsafe impl #generics #runtime::Argument<#key> for #argument #where_clause {
                type Held<'precast> = #held_types where Self: 'precast;

                #[inline(always)]
                #[allow(unused_variables)]
                fn hold(&mut self, #device: &#runtime::Device) -> ::core::result::Result<Self::Held<'_>, #runtime::Error> {
                    ::core::result::Result::Ok(#held)
                }
            }

            #[automatically_derived]
            impl #generics #runtime::Accepts<#argument> for #key #where_clause {}
        }
    }

    /// The struct whose fields take whatever a launcher would.
    fn companion(&self) -> TokenStream {
        let DeriveInput { vis, ident, .. } = self.input;
        let (name, names) = (format_ident!("{ident}Args"), self.names());
        let (input, mut stand_ins) = (self.input, Vec::new());
        for name in &names {
            stand_ins.push(argument_type(name, quote!(#input #(#stand_ins)*)));
        }
        let mut generics = self.generics.clone();
        let kept = std::mem::take(&mut generics.params).into_iter();
        generics
            .params
            .extend(kept.filter(|own| !matches!(own, GenericParam::Lifetime(_))));
        let types = Vec::from_iter(self.params.iter().zip(&stand_ins).map(|(param, stand_in)| {
            let Some(bound) = self.paths.bound(param) else {
                let ty = &param.ty;
                return quote!(#ty);
            };
            generics.params.push(parse_quote!(#stand_in: #bound));
            quote!(#stand_in)
        }));
        let argument = self.argument(&generics, &quote!(#name<#(#types),*>), &types);
        let doc = format!(
            "What a launcher takes for a [`{ident}`] whose fields are buffers, or anything else that it would take for them."
        );
        let field_docs = names
            .iter()
            .map(|name| format!("Stands for `{ident}::{name}`."));
        let visibilities = self.fields.iter().map(|field| &field.vis);
        quote! {
            #[doc = #doc]
            #[derive(Clone, Copy, Debug)]
            #vis struct #name<#(#stand_ins),*> {
                #(#[doc = #field_docs] #visibilities #names: #stand_ins),*
            }

            #argument
        }
    }
}
