//! Reads a dump of the compiler's own IR.

use std::collections::HashMap;

use precast_abi::manifest::Location;

use super::listing::Line;

/// A dump starts with a legend of files, and an instruction may end in `; FILE:LINE`.
pub fn lines(dump: &str) -> Vec<Line> {
    let legend = |line| str::strip_prefix(line, "file ")?.split_once(": ");
    let files: HashMap<_, _> = dump.lines().map_while(legend).collect();
    let location = |comment: &str| {
        let (file, line) = comment.split_once(':')?;
        Some(Location {
            file: files.get(file)?.to_string(),
            line: line.parse().ok()?,
        })
    };
    let parse = |line: &str| {
        if !line.starts_with(' ') {
            return Line::Label(line.into());
        }
        let (code, comment) = line.rsplit_once("  ; ").unwrap_or((line, ""));
        Line::Instruction(code.trim().into(), location(comment))
    };
    dump.lines().skip(files.len()).map(parse).collect()
}
