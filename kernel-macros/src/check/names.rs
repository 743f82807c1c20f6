//! The names of the types that the macros define.

use proc_macro2::Ident;
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;

/// That of the type parameter for the argument `name`. It hides nothing that `code` mentions.
pub fn argument_type(name: &Ident, code: impl ToTokens) -> Ident {
    let code = code.into_token_stream().to_string();
    let mut name = camel_case(&name.unraw().to_string()) + "Argument";
    let words = || code.split(|c: char| !c.is_alphanumeric() && c != '_');
    while words().any(|word| word == name) {
        name.push('_');
    }
    format_ident!("{name}")
}

/// Underscores that precede no letter stay, so that `sum_1` and `sum1` get different names.
pub fn camel_case(name: &str) -> String {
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
    use super::*;

    #[test]
    fn names_become_camel_case() {
        let names = ["chunk_sums", "sum1", "sum_1", "_private", "_2d"];
        let expected = ["ChunkSums", "Sum1", "Sum_1", "Private", "_2d"];
        assert_eq!(names.map(camel_case), expected);
    }

    #[test]
    fn an_argument_type_hides_no_other() {
        let name = format_ident!("_mode");
        assert_eq!(
            argument_type(&name, quote::quote!(ModeArguments)),
            "ModeArgument"
        );
        assert_eq!(
            argument_type(&name, quote::quote!((_mode: ModeArgument))),
            "ModeArgument_"
        );
    }
}
