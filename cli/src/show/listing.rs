//! Code with its source lines in between.

use precast_abi::manifest::Location;

use crate::sources::{SourceLine, Sources};

#[derive(Debug, PartialEq)]
pub enum Line {
    Label(String),
    Instruction(String, Option<Location>),
}

/// A source line stands before each run of instructions that came from it.
pub fn with_source(lines: &[Line], sources: &Sources) -> String {
    let (mut out, mut current) = (String::new(), None);
    for line in lines {
        match line {
            Line::Label(label) => {
                // A block may be reached from anywhere, so it names its line again.
                current = None;
                out += &format!("{label}\n");
            }
            Line::Instruction(code, location) => {
                if let Some(location) = location.as_ref().filter(|&new| Some(new) != current) {
                    let SourceLine { position, text } = sources.line(location);
                    out += format!("  ; {position}  {text}").trim_end();
                    out.push('\n');
                    current = Some(location);
                }
                out += &format!("    {code}\n");
            }
        }
    }
    out
}
