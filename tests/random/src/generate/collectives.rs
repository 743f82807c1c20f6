//! The collectives of groups and sub-groups.

use super::scope::{Level, Use};
use super::{Generator, Table};
use crate::tree::{Kind, Node};

/// Each with the level of its result. `$_` is an index that all items agree on.
const OF_GROUPS: &Table<(&str, Level)> = &[
    (4, ("it.group_sum($same)", Level::Group)),
    (1, ("it.group_min($same) + 0 as $T", Level::Group)),
    (1, ("it.group_max($same) + 0 as $T", Level::Group)),
    (
        1,
        (
            "it.group_reduce(($int as u16, $int as u8), (0, 0), |x, y| (x.0 ^ y.0, x.1.max(y.1))).0 as $T",
            Level::Group,
        ),
    ),
    (
        2,
        (
            "it.group_scan($same, 0 as $T, |x, y| x + y) + 0 as $T",
            Level::Item,
        ),
    ),
    (
        1,
        (
            "it.group_scan_exclusive($same, 0 as $T, |x, y| x + y) + 0 as $T",
            Level::Item,
        ),
    ),
    (
        1,
        (
            "it.group_scan(($int as u32 | 1, $int as u32), (1, 0), |x, y| (x.0 * y.0, x.1 * y.0 + y.1)).1 as $T",
            Level::Item,
        ),
    ),
    (4, ("it.group_broadcast($same, $_)", Level::Item)),
];

const OF_SUB_GROUPS: &Table<(&str, Level)> = &[
    (3, ("it.sub_group().shuffle($same, $index)", Level::Item)),
    (
        1,
        (
            "it.sub_group().shuffle($same, $int as usize & 31)",
            Level::Item,
        ),
    ),
    (
        1,
        ("it.sub_group().shuffle(($bool, $same), $_).1", Level::Item),
    ),
    (2, ("it.sub_group().shuffle_up($same, $count)", Level::Item)),
    (
        2,
        ("it.sub_group().shuffle_down($same, $count)", Level::Item),
    ),
    (
        2,
        ("it.sub_group().shuffle_xor($same, $count)", Level::Item),
    ),
    (
        2,
        (
            "(it.sub_group().ballot($bool) % 251) as $T",
            Level::SubGroup,
        ),
    ),
    (
        1,
        ("u8::from(it.sub_group().any($bool)) as $T", Level::SubGroup),
    ),
    (
        1,
        ("u8::from(it.sub_group().all($bool)) as $T", Level::SubGroup),
    ),
    (2, ("it.sub_group().sum($same)", Level::SubGroup)),
    (1, ("it.sub_group().max($same) + 0 as $T", Level::SubGroup)),
    (
        1,
        (
            "it.sub_group().scan_exclusive($same, 0 as $T, |x, y| x + y) + 0 as $T",
            Level::Item,
        ),
    ),
    (
        1,
        (
            "it.sub_group().scan(($int as u8 | 1, $int as u8), (1, 0), |x, y| (x.0 * y.0, x.1 * y.0 + y.1)).1 as $T",
            Level::Item,
        ),
    ),
];

impl Generator {
    pub fn group_collective(&mut self) -> Option<Node> {
        self.collective(Level::Group, OF_GROUPS)
    }

    pub fn sub_group_collective(&mut self) -> Option<Node> {
        self.collective(Level::SubGroup, OF_SUB_GROUPS)
    }

    fn collective(&mut self, among: Level, table: &Table<(&str, Level)>) -> Option<Node> {
        self.may_meet(among)?;
        let ((template, level), ty) = (self.favourite(table), self.number());
        let want = self.want(ty);
        let source = self.index(want.at_level(Level::Group));
        let value = self.fill(Kind::Value(ty), template, want, [source]);
        self.work += 20 * 4usize.pow(self.scope.loops);
        let name = self.declare(ty, level, Use::Plain);
        Some(Node::statement(format!("let {name} = $;"), [value]))
    }
}
