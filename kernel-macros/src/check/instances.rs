//! Matches `instances(...)` with the kernel's generic parameters.

use super::Errors;
use crate::kernel::{Argument, Instance, text_of};
use crate::syntax::Choices;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, GenericParam, Generics, Ident, Result, Token, Type};

/// A type or const parameter, and whether it is the latter.
type Generic<'a> = (&'a Ident, bool);

/// Arguments, each with the position of its parameter.
type Row = Vec<(usize, Argument)>;

/// Every combination of the choices, in which the last parameter varies fastest. A generic kernel without any has no instance.
pub fn combine(generics: &Generics, choices: &[Choices], errors: &mut Errors) -> Vec<Instance> {
    let all = Vec::from_iter(generics.params.iter().filter_map(|own| match own {
        GenericParam::Lifetime(_) => None,
        GenericParam::Type(ty) => Some((&ty.ident, false)),
        GenericParam::Const(constant) => Some((&constant.ident, true)),
    }));
    if choices.is_empty() && !all.is_empty() {
        return Vec::new();
    }
    let (mut is_given, mut lists) = (vec![false; all.len()], Vec::new());
    for choice in choices {
        let mut position_of = |name: &Ident| {
            let message = match all.iter().position(|(own, _)| *own == name) {
                Some(position) if !std::mem::replace(&mut is_given[position], true) => {
                    return Ok(position);
                }
                Some(_) => format!("`{name}` is given twice"),
                None => format!("the kernel has no type or const parameter `{name}`"),
            };
            Err(Error::new_spanned(name, message))
        };
        let positions = choice
            .parameters
            .iter()
            .map(&mut position_of)
            .collect::<Result<Vec<_>>>();
        lists.extend(errors.keep(positions.and_then(|positions| rows(choice, &positions, &all))));
    }
    for ((name, _), _) in all.iter().zip(is_given).filter(|(_, is_given)| !is_given) {
        let message = format!(
            "kernels are compiled ahead of time, so list the values of `{name}` too: `instances({name} = [...])`"
        );
        errors.add(name, message);
    }
    lists.sort_by_key(|rows| rows[0].iter().map(|(position, _)| *position).min());
    let extend = |starts: Vec<Row>, rows: &Vec<Row>| {
        let longer = starts
            .iter()
            .flat_map(|start| rows.iter().map(|row| [&start[..], row].concat()));
        longer.collect()
    };
    let in_order = |mut row: Row| {
        row.sort_by_key(|(position, _)| *position);
        row.into_iter().map(|(_, argument)| argument).collect()
    };
    lists
        .iter()
        .fold(vec![Row::new()], extend)
        .into_iter()
        .map(in_order)
        .collect()
}

/// There is at least one.
fn rows(choice: &Choices, positions: &[usize], all: &[Generic]) -> Result<Vec<Row>> {
    let row = |input: ParseStream| {
        let mut row = Row::new();
        for (count, &position) in positions.iter().enumerate() {
            if count > 0 && (input.parse::<Token![,]>().is_err() || input.is_empty()) {
                return Err(input.error(format!("expected {} values", positions.len())));
            }
            row.push((position, argument(input, all[position].1)?));
        }
        Ok(row)
    };
    let list = |input: ParseStream| {
        let mut rows: Vec<Row> = Vec::new();
        while !input.is_empty() {
            let (span, new) = match choice.is_tuple {
                true => {
                    let tuple;
                    let span = syn::parenthesized!(tuple in input).span.join();
                    let new = row(&tuple)?;
                    tuple.parse::<Option<Token![,]>>()?;
                    (span, new)
                }
                false => (input.span(), row(input)?),
            };
            let text =
                |row: &Row| Vec::from_iter(row.iter().map(|(_, own)| &own.text[..])).join(", ");
            if rows.iter().any(|earlier| text(earlier) == text(&new)) {
                return Err(Error::new(
                    span,
                    format!("`{}` is listed twice", text(&new)),
                ));
            }
            rows.push(new);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(rows)
    };
    match list.parse2(choice.values.clone())? {
        rows if rows.is_empty() => {
            let name = &choice.parameters[0];
            Err(Error::new_spanned(
                name,
                format!("`{name}` needs at least one value"),
            ))
        }
        rows => Ok(rows),
    }
}

fn argument(input: ParseStream, is_const: bool) -> Result<Argument> {
    let written = match is_const {
        true => input.parse::<Expr>()?.into_token_stream(),
        false => input.parse::<Type>()?.into_token_stream(),
    };
    let text = text_of(&written);
    let tokens = if is_const {
        quote!({ #written })
    } else {
        written
    };
    Ok(Argument { tokens, text })
}
