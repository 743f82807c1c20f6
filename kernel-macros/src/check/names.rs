//! The names of the types that the macros define.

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
    use super::camel_case;

    #[test]
    fn names_become_camel_case() {
        let names = ["chunk_sums", "sum1", "sum_1", "_private", "_2d"];
        let expected = ["ChunkSums", "Sum1", "Sum_1", "Private", "_2d"];
        assert_eq!(names.map(camel_case), expected);
    }
}
