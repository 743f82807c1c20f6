//! Reads one function out of LLVM's assembly.

use std::collections::HashMap;
use std::path::PathBuf;

use precast_abi::manifest::Location;

use super::listing::Line;

/// The instructions and jump targets of the function whose name ends in `ending`.
pub fn function(module: &str, ending: &str) -> Option<Vec<Line>> {
    let files: HashMap<_, _> = module.lines().filter_map(file_directive).collect();
    let label_end = format!("{ending}\":");
    let mut rest = module.lines().map(str::trim);
    rest.find(|line| line.ends_with(&label_end))?;

    let (mut lines, mut location) = (Vec::new(), None);
    for line in rest.take_while(|line| !is_label(line, "Lfunc_end")) {
        let (word, operands) = line.split_once('\t').unwrap_or((line, ""));
        if word == ".loc" {
            location = locate(operands.split_whitespace(), &files);
        } else if word == ".cv_loc" {
            // CodeView's directive names the function first.
            location = locate(operands.split_whitespace().skip(1), &files);
        } else if is_label(word, "LBB") {
            lines.push(Line::Label(word.into()));
        } else if word.starts_with(char::is_lowercase) && !word.ends_with(':') {
            let code = format!("{word:<15} {operands}").trim_end().into();
            lines.push(Line::Instruction(code, location.clone()));
        }
    }
    Some(lines)
}

/// Mach-O's have no dot before them.
fn is_label(line: &str, start: &str) -> bool {
    line.trim_start_matches('.').starts_with(start)
}

/// `.file NUMBER "FOLDER" "NAME"`, where the folder is optional, or the same with `.cv_file`.
fn file_directive(line: &str) -> Option<(&str, PathBuf)> {
    let mut directives = [".file", ".cv_file"].into_iter();
    let operands = directives.find_map(|directive| line.trim().strip_prefix(directive))?;
    let (number, mut rest) = operands.trim().split_once(' ')?;
    let mut path = PathBuf::new();
    while let Some((part, after)) = string(rest) {
        path.push(part);
        rest = after;
    }
    Some((number, path))
}

/// The quoted string that `text` starts with, and what follows. Bytes beyond ASCII are in octal.
fn string(text: &str) -> Option<(String, &str)> {
    let (mut bytes, mut rest) = (Vec::new(), text.trim_start().strip_prefix('"')?);
    loop {
        let (byte, len) = match rest.as_bytes() {
            [b'"', ..] => return Some((String::from_utf8_lossy(&bytes).into(), &rest[1..])),
            [b'\\', b'0'..=b'7', ..] => (u8::from_str_radix(rest.get(1..4)?, 8).ok()?, 4),
            [b'\\', byte, ..] => (*byte, 2),
            other => (*other.first()?, 1),
        };
        bytes.push(byte);
        rest = rest.get(len..)?;
    }
}

/// `FILE LINE COLUMN ...`. Line 0 marks an instruction that belongs to no single line.
fn locate<'a>(
    mut words: impl Iterator<Item = &'a str>,
    files: &HashMap<&str, PathBuf>,
) -> Option<Location> {
    Some(Location {
        file: files.get(words.next()?)?.display().to_string(),
        line: words.next()?.parse().ok().filter(|&line| line != 0)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_keeps_its_own_code_and_finds_files_declared_in_another() {
        let module = [
            "\"k.x86-64.edge\":",
            r#"	.file	1 "/caf\303\251 \"a\"" "lib.rs""#,
            "\tud2",
            ".Lfunc_end0:",
            "\"k.x86-64.interior\":",
            "\t.cfi_startproc",
            ".LBB1_1:",
            "\t.loc\t1 7 0 prologue_end",
            ".Ltmp0:",
            "\tjne\t.LBB1_1",
            "\t.loc\t1 0 0 is_stmt 0",
            "\tretq",
            ".Lfunc_end1:",
            "\tint3",
        ]
        .join("\n");
        let file = "/café \"a\"/lib.rs".into();
        let expected = [
            Line::Label(".LBB1_1:".into()),
            Line::Instruction(
                "jne             .LBB1_1".into(),
                Some(Location { file, line: 7 }),
            ),
            Line::Instruction("retq".into(), None),
        ];
        assert_eq!(function(&module, ".x86-64.interior").unwrap(), expected);
        assert_eq!(function(&module, ".x86-64-v3.interior"), None);
    }
}
