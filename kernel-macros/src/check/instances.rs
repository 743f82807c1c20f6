//! Matches `instances(...)` with the kernel's generic parameters.

use super::Errors;
use crate::kernel::{Argument, Instance};
use crate::syntax::Choices;
use quote::{ToTokens, quote};
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, GenericParam, Generics, Ident, Result, Token, Type};

/// Every combination of the choices. The last parameter varies fastest.
pub fn combine(generics: &Generics, choices: &[Choices], errors: &mut Errors) -> Vec<Instance> {
    let mut unused: Vec<&Choices> = choices.iter().collect();
    let mut instances = vec![Instance::new()];
    for parameter in &generics.params {
        let (name, parse): (_, fn(&Choices) -> _) = match parameter {
            GenericParam::Lifetime(_) => continue,
            GenericParam::Type(ty) => (&ty.ident, types),
            GenericParam::Const(constant) => (&constant.ident, constants),
        };
        let Some(found) = unused.iter().position(|list| list.parameter == *name) else {
            let message = format!(
                "kernels are compiled ahead of time, so list the values of `{name}`: \
                 `#[kernel(instances({name} = [...]))]`"
            );
            errors.add(name, message);
            continue;
        };
        let arguments = errors.keep(parse(unused.remove(found))).unwrap_or_default();
        instances = extend(&instances, &arguments);
    }
    for Choices { parameter, .. } in unused {
        if declares(generics, parameter) {
            errors.add(parameter, format!("`{parameter}` is given twice"));
        } else {
            let message = format!("the kernel has no type or const parameter `{parameter}`");
            errors.add(parameter, message);
        }
    }
    instances
}

fn declares(generics: &Generics, name: &Ident) -> bool {
    generics.type_params().any(|ty| ty.ident == *name)
        || generics.const_params().any(|value| value.ident == *name)
}

fn extend(instances: &[Instance], arguments: &[Argument]) -> Vec<Instance> {
    let mut longer = Vec::new();
    for instance in instances {
        for argument in arguments {
            longer.push(instance.iter().chain([argument]).cloned().collect());
        }
    }
    longer
}

fn types(choices: &Choices) -> Result<Vec<Argument>> {
    arguments::<Type>(choices)
}

fn constants(choices: &Choices) -> Result<Vec<Argument>> {
    let braced = |Argument { tokens, text }| Argument {
        tokens: quote!({ #tokens }),
        text,
    };
    Ok(arguments::<Expr>(choices)?
        .into_iter()
        .map(braced)
        .collect())
}

fn arguments<T: Parse + ToTokens>(choices: &Choices) -> Result<Vec<Argument>> {
    let values = Punctuated::<T, Token![,]>::parse_terminated.parse2(choices.values.clone())?;
    if values.is_empty() {
        let message = format!("`{}` needs at least one value", choices.parameter);
        return Err(Error::new_spanned(&choices.parameter, message));
    }
    let mut arguments: Vec<Argument> = Vec::new();
    for value in values {
        let tokens = value.into_token_stream();
        // Printed tokens are spaced out, and this goes into the instance's name.
        let text = tokens
            .to_string()
            .replace(" < ", "<")
            .replace(" >", ">")
            .replace(" :: ", "::");
        if arguments.iter().any(|earlier| earlier.text == text) {
            return Err(Error::new_spanned(
                tokens,
                format!("`{text}` is listed twice"),
            ));
        }
        arguments.push(Argument { tokens, text });
    }
    Ok(arguments)
}
