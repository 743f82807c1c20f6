//! Expressions. None shows a NaN's payload or the sign of a zero from `min` or `max`, which may vary.

use super::scope::{Level, Use};
use super::template::Want;
use super::{Generator, Table, spend};
use crate::tree::{Kind, Node};
use crate::types::Type;

const ANY_NUMBER: &Table<&str> = &[
    (8, "$same + $same"),
    (5, "$same - $same"),
    (4, "$same * $same"),
    (3, "$same * $literal"),
    (5, "if $bool { $same } else { $same }"),
    (8, "$number as $T"),
    (2, "$float as $T"),
    (1, "u8::from($bool) as $T"),
    (2, "$index as $T"),
];

const INTEGERS: &Table<&str> = &[
    (8, "$same ^ $same"),
    (4, "$same & $same"),
    (3, "$same | $same"),
    (1, "!$same"),
    (4, "$same >> $shift"),
    (3, "$same << $shift"),
    (2, "$same.wrapping_shl($int as u32)"),
    (2, "$same.wrapping_shr($int as u32)"),
    (2, "$same.rotate_left($shift)"),
    (1, "$same.rotate_right($int as u32)"),
    (3, "$same.min($same)"),
    (3, "$same.max($same)"),
    (1, "$same.clamp($c, 100)"),
    (3, "$same / $divisor"),
    (3, "$same % $divisor"),
    (1, "$same.wrapping_div($same | 1)"),
    (1, "$same.wrapping_rem($same | 1)"),
    (2, "$same.wrapping_div(a as $T | 1)"),
    (1, "$same.checked_rem(b as $T).unwrap_or($same)"),
    (1, "$same.checked_div($same).unwrap_or($literal)"),
    (1, "if $bool { $same / $same } else { $same }"),
    (1, "$same.rem_euclid($divisor)"),
    (1, "$same.div_euclid($divisor)"),
    (2, "$same.saturating_add($same)"),
    (2, "$same.saturating_sub($same)"),
    (1, "$same.saturating_mul($same)"),
    (1, "$same.checked_add($same).unwrap_or($same)"),
    (1, "$same.checked_mul($same).unwrap_or($literal)"),
    (1, "$same.abs_diff($same) as $T"),
    (1, "$same.midpoint($same)"),
    (1, "$same.wrapping_neg()"),
    (1, "$same.count_ones() as $T"),
    (1, "$same.leading_zeros() as $T"),
    (1, "$same.trailing_zeros() as $T"),
    (1, "$same.swap_bytes()"),
    (1, "$same.reverse_bits()"),
    (1, "$same.cmp(&$same) as $T"),
    (1, "$same.to_le_bytes()[$c % size_of::<$T>()] as $T"),
    (
        1,
        "(($same as i128 * $same as i128) >> $T::BITS.min(64)) as $T",
    ),
    (
        1,
        "(($same as u64 * $same as u64) >> $T::BITS.min(32)) as $T",
    ),
    (
        1,
        "Some($float).filter(|x| !x.is_nan()).map_or(0, |x| x.to_bits()) as $T",
    ),
    (1, "(&[3 as $T, 1, 4, 15, 9, 2, 6, 53])[$int as usize % 8]"),
    (
        1,
        "(&[&[3 as $T, 1, 4][..], &[15], &[9, 2]])[$int as usize % 3].iter().fold(0, |x, y| x * 3 + y)",
    ),
    (
        1,
        "[\"one\", \"three\", \"eleven\"][$int as usize % 3].as_bytes()[$c % 3] as $T",
    ),
];

const SIGNED: &Table<&str> = &[
    (2, "$same.wrapping_abs()"),
    (1, "$same.signum()"),
    (1, "$same.saturating_neg()"),
];

const FLOATS: &Table<&str> = &[
    (3, "$same / $same"),
    (2, "$same / $divisor"),
    (2, "-$same"),
    (3, "$same.abs()"),
    (2, "$same.abs().sqrt()"),
    (2, "$same.mul_add($same, $same)"),
    (3, "$same.min($same) + 0.0"),
    (3, "$same.max($same) + 0.0"),
    (1, "$same.clamp(-$c.0, $wide.5)"),
    (2, "$same.floor()"),
    (1, "$same.ceil()"),
    (1, "$same.trunc()"),
    (1, "$same.round()"),
    (1, "$same.round_ties_even()"),
    (1, "$same.fract()"),
    (1, "$same.signum()"),
    (1, "$same.copysign($int as i8 as $T)"),
    (1, "$same % $divisor"),
    (3, "$int as $T"),
];

const LOGIC: &Table<&str> = &[
    (3, "$bool && $bool"),
    (3, "$bool || $bool"),
    (1, "$bool ^ $bool"),
    (1, "$bool & $bool"),
    (1, "!$bool"),
    (1, "if $bool { $bool } else { $bool }"),
];

/// These and the next have the type of their operands.
const COMPARISONS: &Table<&str> = &[
    (4, "$same < $same"),
    (2, "$same >= $same"),
    (1, "$same == $same"),
    (1, "$same != $same"),
    (3, "$same > $c as $T"),
    (1, "$same <= $literal"),
];

const TESTS_OF_INTEGERS: &Table<&str> = &[
    (6, "$same & $c == 0"),
    (3, "$same % 3 != 0"),
    (1, "$same.overflowing_add($same).1"),
    (1, "$same.overflowing_sub($same).1"),
    (1, "$same.overflowing_mul($same).1"),
];

/// Conditions on where an item is.
const BORDERS: &Table<&str> = &[
    (4, "$index < a"),
    (2, "$index >= b"),
    (3, "$index < $len"),
    (3, "$p + $c < $len"),
    (1, "$p + 1 != $len"),
    (1, "$p == $len - 1"),
    (2, "$p >= $c"),
    (2, "$p == 0"),
    (1, "$p != a"),
    (2, "$p > 0 && $p < $len - $c"),
    (2, "$index <= $index"),
    (1, "$index == $index"),
    (1, "$index < $wide"),
    (2, "$p % ($c + 1) == 0"),
    (1, "($p as i32 - $c) < a as i32"),
    (1, "($index as u32) < b as u32"),
    (1, "($p as isize - a as isize) >= 0"),
    (1, "($p as u8) < $wide"),
    (1, "(a..a + $wide).contains(&$index)"),
];

impl Generator {
    pub fn value(&mut self, want: Want) -> Node {
        let ty = want.ty;
        if ty == Type::Bool {
            return self.condition(want);
        }
        if self.is_exact() && ty.is_float() {
            return self.exact_float(want);
        }
        if self.is_exact() && want.depth > 0 && self.chance(35) {
            return self.value_from(&[(1, "($float * 64.0) as i32 as $T")], want);
        }
        if want.depth == 0 || self.chance(15) {
            return self.leaf(want);
        }
        let table = match self.rng.u8(..100) {
            0..1 if !want.in_index && spend(&mut self.loads_left) => return self.reduction(want),
            0..7 if spend(&mut self.loads_left) => return self.guarded_load(want),
            0..48 => ANY_NUMBER,
            48..53 if ty.is_signed() => SIGNED,
            48..54 if ty.is_float() => return self.float_function(want),
            _ if ty.is_float() => FLOATS,
            _ => INTEGERS,
        };
        self.value_from(table, want)
    }

    fn condition(&mut self, want: Want) -> Node {
        if let Some(known) = self.variable(|v| v.ty == Type::Bool && v.level <= want.level)
            && self.chance(40)
        {
            return Node::new(Kind::Value(Type::Bool), known.name, []);
        }
        if want.depth > 1 && self.chance(25) {
            return self.value_from(LOGIC, want);
        }
        let (ty, length) = (self.number(), self.some_length());
        let table = match self.favourite(&[(3, BORDERS), (3, COMPARISONS), (3, TESTS_OF_INTEGERS)])
        {
            table if table == TESTS_OF_INTEGERS && ty.is_float() => COMPARISONS,
            table => table,
        };
        let (template, axis) = (self.favourite(table), self.one_of(&[0, 0, 0, 1, 2]));
        let operands = Want {
            ty,
            axis,
            length: &length,
            depth: want.depth.min(1),
            ..want
        };
        self.fill(Kind::Value(Type::Bool), template, operands, [])
    }

    fn leaf(&mut self, want: Want) -> Node {
        let found = match self.rng.u8(..100) {
            0..50 if spend(&mut self.loads_left) => Some(self.load(want)),
            0..80 => self.read_variable(want),
            80..88 => Some(self.literal(want.ty)),
            _ => None,
        };
        if let Some(node) = found {
            return self.converted(node, want.ty);
        }
        let id = self.one_of(self.kernel.ids());
        let own = if want.level == Level::Item { id } else { "a" };
        let source = self.one_of(&["$p", own, own, "b"]);
        self.fill(Kind::Value(want.ty), &format!("{source} as $T"), want, [])
    }

    pub fn converted(&mut self, value: Node, ty: Type) -> Node {
        match value.kind == Kind::Value(ty) {
            true => value,
            false => self.fill(Kind::Value(ty), "$_ as $T", self.want(ty), [value]),
        }
    }

    /// Of any type of number.
    fn read_variable(&mut self, want: Want) -> Option<Node> {
        let variable = self.variable(|v| v.level <= want.level && v.ty != Type::Bool)?;
        let kind = Kind::Value(variable.ty);
        Some(match variable.usage {
            Use::Array(_) if want.in_index => Node::new(kind, variable.name + "[0]", []),
            Use::Array(length) => {
                let index = self.index_below(length, want);
                Node::new(kind, variable.name + "[$]", [index])
            }
            _ => Node::new(kind, variable.name, []),
        })
    }

    pub fn literal(&mut self, ty: Type) -> Node {
        let text = match (ty, self.rng.u8(..8)) {
            (Type::Float(_), 0) => format!(
                "{ty}::{}",
                self.one_of(&["INFINITY", "NAN", "MIN_POSITIVE", "MAX"])
            ),
            (Type::Float(_), _) => format!("{:?}{ty}", f32::from(self.rng.i8(-40..80)) / 10.0),
            (_, 0) => format!("{ty}::{}", self.one_of(&["MIN", "MAX"])),
            (_, 1 | 2) => format!("{:#x}{ty}", self.rng.u128(..) >> (129 - ty.bits())),
            _ => format!(
                "{}{ty}",
                self.rng.i8(if ty.is_signed() { -9 } else { 0 }..20)
            ),
        };
        Node::new(Kind::Value(ty), text, [])
    }

    pub fn divisor(&mut self, ty: Type) -> String {
        let sign = if ty.is_signed() && self.chance(25) {
            "-"
        } else {
            ""
        };
        format!(
            "{sign}{}{ty}",
            self.one_of(&[2, 3, 4, 5, 7, 10, 16, 63, 64, 127])
        )
    }
}
