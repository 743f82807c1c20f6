//! The attribute's input, parsed but not checked.

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, FnArg, Ident, LitStr, Result, Signature, Token, Visibility};

pub struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    /// Left as tokens: rustc reports its syntax errors better, and knows newer syntax.
    pub body: TokenStream,
}

impl Function {
    /// The signature without the `#[local]` attributes, which rustc doesn't know.
    pub fn plain_signature(&self) -> Signature {
        let mut signature = self.signature.clone();
        for input in &mut signature.inputs {
            if let FnArg::Typed(input) = input {
                input.attrs.retain(|attribute| !is_local(attribute));
            }
        }
        signature
    }
}

pub fn is_local(attribute: &Attribute) -> bool {
    attribute.path().is_ident("local")
}

impl Parse for Function {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        let signature = input.parse().map_err(|error| {
            Error::new(error.span(), format!("a kernel is a function: {error}"))
        })?;
        Ok(Self {
            attributes,
            visibility,
            signature,
            body: input.parse()?,
        })
    }
}

#[derive(Default)]
pub struct Options {
    pub group: Option<Expr>,
    pub sub_group: Option<Expr>,
    pub partial_groups: bool,
    pub float: Option<LitStr>,
    pub instances: Option<Punctuated<Choices, Token![,]>>,
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut options = Self::default();
        while !input.is_empty() {
            let name: Ident = input.parse()?;
            let repeated = match name.to_string().as_str() {
                "group" => options.group.replace(assigned(input)?).is_some(),
                "sub_group" => options.sub_group.replace(assigned(input)?).is_some(),
                "partial_groups" => std::mem::replace(&mut options.partial_groups, true),
                "float" => options.float.replace(assigned(input)?).is_some(),
                "instances" => {
                    let list;
                    syn::parenthesized!(list in input);
                    let choices = Punctuated::parse_terminated(&list)?;
                    options.instances.replace(choices).is_some()
                }
                _ => {
                    let message = format!(
                        "unknown option `{name}`; the options are \
                         `group`, `sub_group`, `partial_groups`, `instances` and `float`"
                    );
                    return Err(Error::new(name.span(), message));
                }
            };
            if repeated {
                return Err(Error::new(name.span(), format!("`{name}` is given twice")));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(options)
    }
}

fn assigned<T: Parse>(input: ParseStream) -> Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

/// `T = [f32, f64]`, or `(T, U) = [(u8, f32), (f32, f64)]`.
pub struct Choices {
    /// At least one.
    pub parameters: Vec<Ident>,
    pub is_tuple: bool,
    /// Types or expressions, as the parameter's kind decides.
    pub values: TokenStream,
}

impl Parse for Choices {
    fn parse(input: ParseStream) -> Result<Self> {
        let is_tuple = input.peek(syn::token::Paren);
        let parameters = if is_tuple {
            let names;
            syn::parenthesized!(names in input);
            Vec::from_iter(Punctuated::<Ident, Token![,]>::parse_separated_nonempty(
                &names,
            )?)
        } else {
            vec![input.parse()?]
        };
        input.parse::<Token![=]>()?;
        let values;
        syn::bracketed!(values in input);
        Ok(Self {
            parameters,
            is_tuple,
            values: values.parse()?,
        })
    }
}
