//! Parts of views, which a kernel cuts, and parts of buffers, on which it is launched.

use super::buffers::subscript;
use super::{Generator, Table};
use crate::kernel::{Buffer, Form, Passing};
use crate::tree::Node;

/// Ways to the element `@` of a first axis: a range, and the index within that.
const RANGES: &Table<[&str; 2]> = &[
    (3, ["@..", "0"]),
    (2, ["..=@", "@"]),
    (2, ["@..@ + 1", "0"]),
    (2, ["@ / 4 * 4..", "@ % 4"]),
    (1, ["..", "@"]),
];

impl Generator {
    /// The element of a view whose index is in the variable `x`, as a place that is reached through parts.
    pub fn place_in_parts(&mut self, buffer: &Buffer, is_written: bool) -> String {
        let mut axes = match buffer.rank {
            1 => vec!["x".to_owned()],
            rank => Vec::from_iter((0..rank).map(|axis| format!("x[{axis}]"))),
        };
        let (mut place, ending) = (buffer.name.clone(), if is_written { "_mut" } else { "" });
        for _ in 0..self.rng.usize(1..=buffer.rank.min(3) + 1) {
            let first = format!("({})", axes[0]);
            match (self.rng.u8(..8), axes.len()) {
                (0..4, 2..) => place += &format!(".row{ending}({})", axes.remove(0)),
                (4, 2) => {
                    place += &format!(".slice{ending}({first}..={first}).flat{ending}()");
                    axes.remove(0);
                }
                _ => {
                    let [range, index] =
                        self.weighted(RANGES).map(|text| text.replace('@', &first));
                    place += &format!(".slice{ending}({range})");
                    axes[0] = index;
                }
            }
        }
        if buffer.form == Form::View && axes.len() == 1 && self.chance(50) {
            place += ".as_slice()";
        }
        format!("{place}[{}]", subscript(axes))
    }

    /// Adds up a few elements of a part of an input.
    pub fn fold_part(&mut self) -> Option<Node> {
        let input = Some(self.input()).filter(|input| input.form == Form::View)?;
        let (_, field) = self.one_of(&input.element.fields());
        let rows = ".row($index)".repeat(self.rng.usize(..input.rank));
        let elements = self.one_of(&[
            ".slice(..$count).iter()",
            ".slice(..$count).as_slice().iter()",
            ".slice($index..).iter().take($count)",
            ".slice($index..).as_slice()[..$count].iter().rev()",
            ".slice($p..$p + $c).as_slice().iter()",
        ]);
        self.work += 12 * 4usize.pow(self.scope.loops);
        let template = format!(
            "for &x in {}{rows}.flat(){elements} {{ sum = sum + sum + x{field} as $T; }}",
            input.name
        );
        Some(self.statement_from(&template, self.want(self.usual).at_depth(1), []))
    }

    /// Makes a parameter larger than what the body sees of it, and a part of a buffer, or neither.
    pub fn choose_passing(&mut self, buffer: &mut Buffer) -> Passing {
        let cut = match buffer.form {
            Form::Value | Form::Local(_) => return Passing::default(),
            // Only with one lifetime are two reductions of one type, between which an item can choose.
            Form::Total(_) => Some(format!("let mut {0} = {0};", buffer.name)),
            _ => (self.cuts && self.chance(50)).then(|| self.enlarge(buffer)),
        };
        let offset = (self.cuts && self.chance(40)).then(|| self.one_of(&[1, 1, 2, 3, 5, 17]));
        Passing { offset, cut }
    }

    /// Returns the statement that cuts it back. All items cut alike, so their cells stay their own.
    fn enlarge(&mut self, buffer: &mut Buffer) -> String {
        let ending = if matches!(buffer.form, Form::Slice | Form::View) {
            ""
        } else {
            "_mut"
        };
        let by = self.one_of(&["1", "1", "2", "n % 3", "a % 4"]);
        let mut cut = match (self.rng.u8(..5), buffer.rank) {
            (0 | 1, ..6) => {
                buffer.rank += 1;
                format!("row{ending}({by})")
            }
            (2, 1) => {
                buffer.rank += 1;
                format!("flat{ending}()")
            }
            _ => format!("slice{ending}({by}..)"),
        };
        if buffer.form == Form::Slice {
            (buffer.form, cut) = (Form::View, cut + ".as_slice()");
        }
        format!("let mut {0} = {0}.{cut};", buffer.name)
    }
}
