//! Indices, and the counts that bound loops.
//!
//! An index need not be within bounds: the harness fits the buffers to it.

use super::scope::{Level, Use};
use super::template::Want;
use super::{Generator, Table, Theme, spend};
use crate::kernel::Floats;
use crate::tree::{Kind, Node};
use crate::types::Type;

/// What the proofs bound and the vectoriser finds a stride in.
const AFFINE: &Table<&str> = &[
    (8, "$index + $c"),
    (3, "$index + a"),
    (6, "$index + $index"),
    (4, "$index * $c"),
    (2, "$p * 3 + $c % 3"),
    (2, "$index * n + $index"),
    (1, "$index << 1 | 1"),
    (1, "$index - 1"),
    (1, "$index + $c - n"),
    (1, "$index + $wide - $index"),
    (3, "$len - 1 - $index"),
    (1, "a - $index"),
    (2, "if a > $c { $index + 1 } else { $p + n }"),
    (1, "if a > $c { $p * 2 } else { $len - 1 - $p }"),
    (1, "(($p as i32 * 3 * n as i32) as isize + $c) as usize"),
    (2, "($index as u32 * $c + a as u32) as usize"),
    (2, "($index as i32 + n as i32 - 1) as usize"),
    (1, "($index as u32 + $index as u32) as usize"),
    (1, "($index as i32 * -$c + a as i32 * 9) as usize"),
    (1, "($index as isize - $c).unsigned_abs()"),
    (1, "$p * 4 ^ $c % 4"),
    (1, "[$p + 1, $p * n][usize::from(a > $c)]"),
    (1, "($p as i32 * n as i32 * 4) as usize"),
];

/// What is affine away from the borders.
const BORDERED: &Table<&str> = &[
    (3, "($index + $c).min($len - 1)"),
    (1, "$index.min(a)"),
    (1, "$index.max(b) - b"),
    (3, "$index.saturating_sub($c)"),
    (1, "a.saturating_sub($index)"),
    (2, "($index as i32 - $c).clamp(0, $len as i32 - 1) as usize"),
    (1, "($index as isize + a as isize).max(0) as usize"),
    (1, "($index as i32 - n as i32).clamp(0, $wide) as usize"),
    (1, "($index as isize - $c).clamp(0, $wide) as u32 as usize"),
    (3, "($index + $c) % $len"),
    (2, "($index + $len - $c) % $len"),
    (1, "($index + a) % (b + 1)"),
    (1, "($index + $wide - 1) % $wide"),
    (2, "($index + $c) & ($wide - 1)"),
    (1, "($index + $c) & a"),
    (1, "($index - $c) & 127"),
    (1, "($index as i32 - $c).rem_euclid($len as i32) as usize"),
    (
        1,
        "(($index as i32 + $len as i32 - $c) % $len as i32) as usize",
    ),
    (1, "(($index as u32 + $c) % $len as u32) as usize"),
    (2, "if $p == 0 { $len - 1 } else { $p - 1 }"),
    (2, "if $p + $c < $len { $p + $c } else { 0 }"),
    (1, "if $p < a { $index } else { $p - a }"),
    (1, "$index.abs_diff(a)"),
    (
        2,
        "(($p as i32 + n as i32 - 2) / (a as i32 + 1) + 2) as usize",
    ),
    (2, "(($p as isize - n as isize) % 100 + 9) as usize"),
];

/// What repeats, wraps or jumps.
const IRREGULAR: &Table<&str> = &[
    (4, "$index / 2"),
    (2, "$index / ($c + 1)"),
    (4, "$index % 3"),
    (2, "$index % ($c + 1)"),
    (2, "$index / (n + 1)"),
    (2, "$index % (a + 1)"),
    (2, "$p / $wide * ($wide + $c) + $p % $wide"),
    (1, "$p / (a + 1) + $p % (a + 1)"),
    (1, "$p % $wide * $c + $p / $wide"),
    (1, "($p as u32 % $wide + $p as u32 / $wide) as usize"),
    (1, "($p as u32 % (b as u32 | 1)) as usize"),
    (1, "(($index as i32 - $c) / 2 + 4) as usize"),
    (1, "(($index as i32 - n as i32) % $wide + $wide) as usize"),
    (1, "(($index as i32 - 3 >> 1) + 2) as usize"),
    (2, "$index >> ($c % 4)"),
    (2, "$index ^ $c"),
    (1, "$index | $c"),
    (2, "$index & !($c | 1)"),
    (2, "$index & !(1 << n % 6)"),
    (1, "$index & !($c << 2)"),
    (1, "$index & $wide - 1"),
    (1, "$index.div_ceil($c + 1)"),
    (2, "($index + a) as u8 as usize"),
    (1, "($index as u8 * 37) as usize"),
    (1, "($index as i8 as isize + 128) as usize"),
    (1, "(($index as u16 - $c) >> 8) as usize"),
    (1, "(($index as u32 * 0x9e37_79b9) >> 26) as usize"),
    (1, "$p * $p % $len"),
    (1, "if $bool { $index } else { $index }"),
    (2, "($index as f32 * 0.$wide) as usize"),
    (1, "($index as f64 / 4.0 - $c.5).floor() as usize"),
    (1, "(($p as isize - a as isize) as f32 * 0.5) as usize"),
];

/// What keeps neighbouring items at constant distances, or may turn out to.
const PATTERNED: &Table<&str> = &[
    (3, "$p / 4 * ($c + 4) + $p % 4"),
    (2, "$p / 8 * (n + 8) + $p % 8"),
    (2, "$p / 2 * $c + $index % 2"),
    (1, "($p + $c) / 2"),
    (1, "$p % 4 * $wide + $p / 4"),
    (2, "($p as u32 >> 1) as usize + $c"),
    (1, "($p as i32 * $c >> 2) as usize"),
    (1, "($p * $c & !3) + ($p & 1)"),
    (1, "($p as u8 ^ $c) as usize * 2"),
    (1, "$len - 1 - $p / 2"),
    (3, "$p ^ 1 << n"),
    (2, "$p % (1 << n)"),
    (2, "$p * 2 - ($p & (1 << n) - 1)"),
];

/// What depends on data.
const GATHERS: &Table<&str> = &[
    (3, "$int as u32 as usize % $len"),
    (3, "$int as u8 as usize"),
    (3, "($int & 31) as usize"),
    (2, "($int as usize & 15) + $c"),
    (2, "$p + ($int & 3) as usize"),
    (1, "($int as usize).min($len - 1)"),
    (2, "$float.clamp(0.0, $wide.0) as usize"),
    (1, "($float as usize).min($len - 1)"),
    (1, "($int as i32).clamp(0, $wide) as usize"),
    (1, "($float as i32).clamp(0, $wide) as usize"),
];

/// Each is bounded by its own text, so that no shrinking makes a loop long.
const COUNTS: &Table<&str> = &[
    (5, "n"),
    (2, "$c as usize"),
    (1, "9usize"),
    (1, "a.min(12)"),
    (1, "$len.min($c + 5)"),
    (3, "$index % ($c + 1)"),
    (1, "$index.min(n)"),
    (4, "($int & 7) as usize"),
];

/// Ways to take the start off an id that may be huge.
const FROM_THE_START: &Table<&str> = &[
    (3, "(i - s)"),
    (2, "((i as u32 - s as u32) as usize)"),
    (2, "((i as i32 - s as i32) as usize)"),
    (1, "((i as u32 as usize) - (s as u32 as usize))"),
    (1, "((i as i32 as isize - s as i32 as isize) as usize)"),
    (1, "((i / 32 - s / 32) * 32 + i % 32)"),
    (1, "((i as u32 / 48 % 4 * 48 + i as u32 % 48) as usize)"),
    (1, "(i % (b + 1) % 512)"),
    (1, "((i as f32 - s as f32).abs().min(300.0) as usize)"),
    (1, "(i & 255)"),
    (1, "it.global_linear_id()"),
];

impl Generator {
    /// An id, a counter or another small `usize`, as source that needs no parentheses.
    pub fn position(&mut self, want: Want) -> String {
        let is_small = |usage| matches!(usage, Use::Index | Use::Counter);
        if let Some(known) = self.variable(|v| is_small(v.usage) && v.level <= want.level)
            && self.chance(45)
        {
            return known.name;
        }
        let ids = self.kernel.ids();
        let natural = ids
            .len()
            .checked_sub(want.axis + 1)
            .filter(|_| self.chance(93));
        let axis = natural.unwrap_or_else(|| self.rng.usize(..ids.len()));
        let (has_groups, is_near) = (self.cooperates, !self.kernel.starts_anywhere);
        let asks_for_group = self.chance(match self.theme {
            _ if has_groups => 40,
            Theme::Light if axis + 1 < ids.len() => 15,
            _ => 4,
        });
        match want.level {
            Level::Item if asks_for_group => self.id_in_group(axis),
            Level::SubGroup if self.chance(70) => self.id_of_sub_group(),
            Level::Group | Level::SubGroup if asks_for_group => self.id_of_group(axis),
            Level::Group | Level::SubGroup => self.one_of(&["n", "n", "1usize", "(a % 8)"]).into(),
            Level::Item if want.axis >= ids.len() && self.chance(80) => "(n % 4)".into(),
            Level::Item if axis + 1 == ids.len() && !is_near => {
                self.favourite(FROM_THE_START).into()
            }
            Level::Item if want.axis == 0 && self.chance(6) => "it.global_linear_id()".into(),
            Level::Item => ids[axis].into(),
        }
    }

    pub fn index(&mut self, want: Want) -> Node {
        let want = want.of(Type::Usize);
        if matches!(self.kernel.floats, Floats::Inexact(_)) && want.axis == 0 && self.chance(30) {
            return self.index_on_a_knife_edge(want);
        }
        let is_free = want.level != Level::Item;
        if want.depth == 0 || self.chance(25) || !is_free && !spend(&mut self.odd_indices_left) {
            return self.fill(Kind::Value(Type::Usize), "$p", want, []);
        }
        let table = self.favourite(&[
            (10, AFFINE),
            (6, BORDERED),
            (4, IRREGULAR),
            (3, PATTERNED),
            (2, GATHERS),
        ]);
        self.value_from(
            table,
            Want {
                in_index: true,
                ..want
            },
        )
    }

    /// An index into an axis of a buffer.
    pub fn index_along(&mut self, axis: usize, length: &str, want: Want) -> Node {
        let depth = if want.in_index || axis > 0 && self.chance(60) {
            0
        } else {
            self.one_of(&[1, 1, 1, 2])
        };
        self.index(Want {
            axis,
            length,
            depth,
            ..want
        })
    }

    /// An index into something of a fixed length, which it seldom passes.
    pub fn index_below(&mut self, length: usize, want: Want) -> Node {
        let (constant, last) = (self.rng.usize(..length), length - 1);
        let template = self.favourite(&[
            (8, format!("{constant}usize")),
            (12, format!("$index % {length}")),
            (6, format!("$index.min({last})")),
            (6, format!("$int as usize % {length}")),
            (3, format!("n % {length}")),
            (1, "$count".into()),
        ]);
        let want = Want {
            in_index: true,
            depth: 1,
            ..want
        };
        self.fill(Kind::Value(Type::Usize), &template, want, [])
    }

    pub fn count(&mut self, want: Want) -> Node {
        let (template, length) = (self.favourite(COUNTS), self.some_length());
        self.fill(
            Kind::Fixed,
            template,
            Want {
                length: &length,
                depth: 1,
                ..want
            },
            [],
        )
    }
}
