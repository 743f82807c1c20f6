//! The cores of whole programs, for which passes look by their shape.
//!
//! A word in capitals stands for a buffer that the statement has to itself. With small thresholds, a
//! guard fails for an index from 512 on, so many of these lie on both sides of that.

use super::{Generator, Table};
use crate::kernel::{Form, list};
use crate::tree::{Kind, Node};
use crate::types::Element;
use crate::types::Type::{Float, Signed, Unsigned};

/// Indices that are computed in 64 bits from narrower data.
const GATHERS: &Table<&str> = &[
    (2, "sum += @(REALS[$p] * $c.0) as usize#;"),
    (
        2,
        "sum += @((REALS[$p] * $wide.0) as usize).min($len - 1)#;",
    ),
    (
        1,
        "sum += @((REALS[$p] as f64 * 9.5).floor() as isize + 99).max(0) as usize % 900#;",
    ),
    (
        3,
        "{ let (x, y) = ((REALS[$p] * 0.$c) as usize % 99, KEYS[$p] as usize % $wide); sum += GRID[[y, x]] + GRID[[y + 1, x + 1]] - GRID[[y, x + 1]]; }",
    ),
    (
        2,
        "{ let (x, y) = (REALS[$p] as isize, REALS[$p + 1] as isize); sum += GRID.clamped([n, $p], [x, y]); }",
    ),
    (
        2,
        "sum += @(KEYS[$p] as usize * KEYS[$p + 1] as usize + n).min($len - 1)#;",
    ),
    (
        2,
        "sum += @(KEYS[$p] % $wide) as usize * n + (KEYS[$p + 1] as usize).min(a).min(600)#;",
    ),
    (
        2,
        "sum += @(KEYS[$p] as i32 as isize * $c - $p as isize).clamp(0, $len as isize - 1) as usize#;",
    ),
    (
        2,
        "sum += @(KEYS[$p] as usize & 2047) / (n + 1)# - @(KEYS[$p] as usize + a) / $wide % 700#;",
    ),
    (
        1,
        "sum += @(KEYS[$p] as usize).saturating_sub(b).max($p).min(700) >> 1#;",
    ),
    (
        2,
        "{ let x = KEYS[$p] as usize * n + a; if x < $len { sum += @x#; } sum += (x >> 3) as u8 as $T; }",
    ),
    (
        1,
        "{ let x = KEYS[$p] as usize % 600 + $p; sum += @if $bool { x } else { x / 2 + n }# + x as f32 as $T; }",
    ),
    (
        2,
        "{ let x = KEYS[$p] as usize % 520; for y in x..x + KEYS[$p + 1] as usize % 6 { sum = sum + sum + @y#; } }",
    ),
    (
        2,
        "{ let x = KEYS[$p] as usize % 140; for y in &KEYS[x..x + $count] { sum = sum + sum + *y as $T; } }",
    ),
    (
        2,
        "{ let mut x = KEYS[$p] as usize % $wide; for _ in 0..$count { sum = sum + sum + @x#; x = (x * $c + KEYS[x] as usize).min(a % 64 + 490); } }",
    ),
    (
        1,
        "{ let mut x = KEYS[$p] as usize % 530; while x > 0 { sum = sum + sum + @x#; x = (x - 1) / 3; } }",
    ),
    (
        1,
        "{ let mut x = KEYS[$p] as usize; for _ in 0..$count { if x < $len { sum += @x#; } x = x * $wide - a; } }",
    ),
];

/// Neighbouring items load neighbouring elements, or the same, more or less often.
const WINDOWS: &Table<&str> = &[
    (
        3,
        "{ let x = ($p as f32 * 0.$c * $c.0) as usize % 300; sum += @x# - @x + 1#; }",
    ),
    (
        2,
        "if $bool { sum += BYTES[(($p % 256) as f32 * 0.$c + n as f32) as usize] as $T; }",
    ),
    (
        2,
        "{ let x = ($p * (n + 1) * $wide >> 9) % 500; sum += @x# - @x + 1# + @x + 2#; }",
    ),
    (
        1,
        "sum += [-1, 0, 1].map(|x| @($p as isize % 9000 + x).rem_euclid(n as isize * 40 + 70) as usize#).iter().sum::<$T>();",
    ),
    (
        2,
        "sum += BYTES[($p as u32 % 600 * (n as u32 + 1) / 9) as usize] as $T;",
    ),
    (
        2,
        "sum += @($p + a % 64) % (n * $c + 9)# - GRID[[$p % 400 / 21, $p % 400 % 21]];",
    ),
    (1, "sum += @(400.0 - ($p % 400) as f32 * 0.$c) as usize#;"),
    (
        2,
        "sum += @($p as i32 - KEYS[n] as i32 % 9).clamp(0, $wide) as usize#;",
    ),
    (
        1,
        "sum += RECORDS[($p as f32 * 0.$c) as usize % $wide].iter().fold(0 as $T, |x, y| x + x + *y as $T);",
    ),
];

/// The lanes fall into a few sets, within each of which the addresses are consecutive or the same.
const PIECES: &Table<&str> = &[
    (
        3,
        "for x in ($p % 512..n * 40 + 300).step_by($wide) { sum = sum + sum + GRID[[x / 66, x % 66]]; }",
    ),
    (
        3,
        "for x in ($p..n * 40 + 300).step_by(130) { let y = n * $c + 1; sum = sum + sum + GRID[[x / y, x % y]] - @x / y# + @x % y + 1#; }",
    ),
    (
        2,
        "for x in 0..2 { let y = $p as u32 + x * 250 - a as u32 % 4; sum += GRID[[(y / 20 % 64) as usize, 0]] + @(y % 20) as usize#; }",
    ),
    (
        2,
        "for x in 0..2u8 { let y = $p as u8 + x * 100 + n as u8; sum += GRID[[(y / $wide) as usize, (y % $wide) as usize]]; }",
    ),
    (
        1,
        "for x in 0..n % 3 { let y = $p + x * 77; sum += BYTES[y / 33 * 40 + y % 33] as $T + BYTES[y / 33] as $T; }",
    ),
    (3, "sum += @if $p % (n + 2) > 0 { $p - 1 } else { $p }#;"),
    (2, "sum += @if KEYS[$p] % 3 == 0 { n } else { $p + $c }#;"),
    (
        2,
        "if $bool { sum += @(if KEYS[$p] % 2 == 0 { $p as i32 + 1 } else { $p as i32 + n as i32 }) as usize#; }",
    ),
    (
        3,
        "if KEYS[$p] % $wide > 4 { sum += BYTES[$p + $c] as $T; }",
    ),
    (
        2,
        "if $p < n * 9 { sum += BYTES[n * 9 - $p] as $T + BYTES[2 * $p] as $T; }",
    ),
    (
        2,
        "if $p >= $c && ($p + n) % 2 == 0 { let x = &RECORDS[$p - $c]; sum += FIELDS; }",
    ),
    (
        2,
        "sum += [-2, 1].map(|x| { let x = ($p as i32 + x).abs(); @(if x < $len as i32 { x } else { 2 * $len as i32 - 2 - x }) as usize# }).iter().sum::<$T>();",
    ),
    (
        2,
        "for (x, y) in KEYS[..n].iter().enumerate() { if $p >= x { sum = sum + sum + @$p - x# * *y as $T; } }",
    ),
    (
        1,
        "sum += KEYS[$p..].iter().zip(BYTES[..n].iter().rev()).map(|(x, y)| *x ^ *y as u32).sum::<u32>() as $T;",
    ),
    (
        1,
        "{ let x = [n, a % 9, 3, b % 5, n + 1]; sum += @x[KEYS[$p] as usize % 5]#; }",
    ),
];

/// A tree has at most 31 nodes. Its items go different ways, more or less often.
const WALKS: &Table<&str> = &[
    (
        3,
        "{ let (mut stack, mut depth) = ([0u32; 12], 1); while depth > 0 { depth -= 1; let x = stack[depth] as usize; sum = sum + sum + @x#; if x < 15 && (KEYS[x] as usize + $p / $c) % 5 != 0 { stack[depth] = 2 * x as u32 + 1; stack[depth + 1] = 2 * x as u32 + 2; depth += 2; } } }",
    ),
    (
        3,
        "{ let (mut stack, mut depth, mut x) = ([0; 10], n / 2, 0); loop { sum = sum + sum + @x#; if x < 15 && KEYS[x] as usize % $wide <= $p { let y = $p >> $c & 1; stack[depth] = 2 * x + 1 + y; depth += 1; x = 2 * x + 2 - y; } else if depth == n / 2 { break; } else { depth -= 1; x = stack[depth]; } } }",
    ),
    (
        1,
        "{ let (mut stack, mut depth) = ([0f32; 12], 1); while depth > 0 { depth -= 1; let x = stack[depth]; sum = sum + sum + @x as usize#; if x < 7.0 && REALS[x as usize] < $p as f32 { stack[depth] = x + x + 1.0; stack[depth + 1] = x + x + 2.0; depth += 2; } } }",
    ),
    (
        1,
        "{ let (mut stack, mut depth) = ([(0u8, 0u16); 9], 1u32); while depth > 0 { depth -= 1; let (level, x) = stack[depth as usize]; sum = sum + sum + @x as usize#; for y in 0..2 { if level < 4 && ($p + x as usize) % $wide != y { stack[depth as usize] = (level + 1, x * $c % 600 + y as u16); depth += 1; } } } }",
    ),
];

/// Both ids become floats, which decide when a loop ends.
const IMAGES: &Table<&str> = &[
    (
        2,
        "{ let (mut x, mut y, mut steps) = (0f32, 0f32, 0); while steps < n + 3 && x * x + y * y < 4.0 { (x, y) = (x * x - y * y + i as f32 * 0.02 - 1.5, 2.0 * x * y + j as f32 * 0.1); steps += 1; } sum += steps as $T; }",
    ),
    (
        2,
        "{ let (mut far, mut steps) = (0.5f32, 0); let (x, y) = loop { let (x, y) = (far * i as f32 * 0.1, far * j as f32 + 0.$c); if x + y > $wide.0 || steps == n { break (x, y); } far += y.min(2.0); steps += 1; }; sum += (x - y) as $T + y as $T; }",
    ),
    (
        2,
        "{ let mut x = i as f32 * 0.$c + j as f32; for _ in 0..n + 2 { let y = KEYS[(x as usize).min(599)]; if y % 4 == 0 { break; } x += (y % $wide) as f32; } sum += x as $T; }",
    ),
    (
        2,
        "{ let mut row = [0u32; 24]; for x in 0..n + 9 { row[x] = (j * x + a) as u32; } let (mut x, mut y) = (i as f32 + j as f32 * 0.5, 0); while x > 1.0 && y < n { sum = sum + sum + row[y + n] as $T; x *= 0.$c; y += 1; } }",
    ),
];

/// Neighbouring rows have work in common.
const STENCILS: &Table<&str> = &[
    (
        2,
        "{ let row = |y| GRID[[y, i]] + GRID[[y, i + 1]] * GRID[[y, i + 2]]; sum += row(j) - row(j + 1) + row(j + 2); }",
    ),
    (
        1,
        "{ let row = |y: usize| GRID[[y, i]] * GRID[[y, i + $c]]; sum += row(j) + row(j + 1) - row(j + 2) + row(j + 3) - row(j + 4); }",
    ),
];

/// The offsets come from a table, or from dividing a counter.
const NEIGHBOURS: &Table<&str> = &[
    (
        2,
        "for (y, x) in [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, 1), (-1, 1), (1, -1), (0, -$c), (2, 0), (0, 2)] { if let Some(z) = GRID.get([n.wrapping_add_signed(y), ($p).wrapping_add_signed(x)]) { sum = sum + sum - *z; } }",
    ),
    (
        1,
        "for x in &[[0, 3], [1, 3], [2, 2], [3, 1], [3, 0], [3, -1], [2, -2], [1, -3], [0, -3], [-1, -3], [-2, -2], [-3, $c]] { sum = sum + sum + GRID.clamped([n, $p], *x); }",
    ),
    (
        1,
        "{ let x: [$T; 12] = std::array::from_fn(|y| GRID[[n + y / 4, $p * 4 + y % 4]]); sum += x[n % 12] - x[KEYS[$p] as usize % 12]; }",
    ),
    (
        1,
        "{ let x = [n, 1, a % 7, 0, 9, 2, n + 1, 3, 5, $c]; for y in x.iter().rev() { sum = sum + sum + @$p + y#; } }",
    ),
];

/// rustc moves these pairs as one integer.
const PAIRS: &Table<&str> = &[
    (
        2,
        "{ let (x, y) = (0..n + 1).map(|x| KEYS[$p + x] as i32 - 500).zip(0u32..).min_by_key(|x| x.0 * x.0).unwrap(); sum += (x ^ y as i32) as $T; }",
    ),
    (
        1,
        "{ let x = (0..$count).map(|x| [KEYS[$p + x] as u32, x as u32 + !0]).reduce(|x, y| if x[0] < y[0] { x } else { [y[0], x[1] + y[1]] }); sum += x.map_or(7, |x| x[0] - x[1]) as $T; }",
    ),
    (
        1,
        "{ let mut x = a as u32 as u64; for y in 0..$count { let z = KEYS[$p + y] as u64; if z % 3 < x >> 62 || z % 2 == 0 { x = (z & 0xffff) + (z * z << 32); } } sum += (x >> (32 + $c) ^ x as u16 as u64 ^ x / 3) as $T; }",
    ),
];

const LOOKUPS: &Table<&str> = &[
    (
        1,
        "{ let (mut one, mut other) = ([n as u32; 6], [1u32; 6]); let (mut x, mut y) = (&mut one, &mut other); for z in 0..$count { y[z % 6] += x[KEYS[$p + z] as usize % 6]; if KEYS[$p] % 4 != 0 { std::mem::swap(&mut x, &mut y); } } sum += (x[n % 6] - y[$p % 6]) as $T; }",
    ),
    (
        1,
        "{ let mut x = [u16::MAX; 4]; for y in 0..$count { let (y, mut z) = (KEYS[$p + y] as u16, 3); while z > 0 && x[z - 1] > y { x[z] = x[z - 1]; z -= 1; } x[z] = y; } sum += (x[0] ^ x[1] - x[2] + x[3]) as $T; }",
    ),
    (
        1,
        "{ let x = TABLE; sum += x[x[KEYS[$p] as usize % x.len()] as usize % 128 / $wide] as $T; }",
    ),
    (
        3,
        "{ let x = TABLE; sum += x[KEYS[$p] as usize % x.len()] as $T; }",
    ),
    (
        1,
        "{ let x = TABLE; sum += x[(KEYS[$p] as usize).min(x.len() - 1 + n / 11)] as $T; }",
    ),
    (
        2,
        "{ let x = TABLE; if let Some(y) = x.get(KEYS[$p] as usize % $wide) { sum += *y as $T; } }",
    ),
    (
        2,
        "{ let mut x = *TABLE; x[n % x.len()] = a as u8 as _; sum += x[($p * $c + KEYS[$p] as usize) % x.len()] as $T; }",
    ),
    (
        3,
        "{ let mut x = *TABLE; for y in 0..$count { x[KEYS[$p + y] as usize % x.len()] += (y + 1) as u8 as ELEMENT; } sum += x[$p % x.len()] as $T; }",
    ),
];

/// `FIELDS` adds up some fields of the record `x`, which has `WIDTH` of them.
const RECORDS: &Table<&str> = &[
    (4, "{ let x = &RECORDS[$p]; sum += FIELDS; }"),
    (2, "if $bool { let x = &RECORDS[$p + $c]; sum += FIELDS; }"),
    (
        2,
        "{ let x = &RECORDS[KEYS[$p] as usize % 200]; sum += FIELDS; }",
    ),
    (
        2,
        "if $bool { let x = &RECORDS[(REALS[$p] as usize).min($wide)]; sum += FIELDS; }",
    ),
    (
        2,
        "sum += RECORDS[($p + $c) / WIDTH][($p + $c) % WIDTH] as $T;",
    ),
    (
        1,
        "{ let x = $p as u8 + $c; sum += RECORDS[(x / WIDTH) as usize][(x % WIDTH) as usize] as $T; }",
    ),
    (
        1,
        "for x in 0..n { sum = sum + sum + GRID[[$p / ($c + 7) + x, $p % ($c + 7)]]; }",
    ),
];

/// What fits 16 bits or nearly does, and floats that are never NaN.
const FILTERS: &Table<&str> = &[
    (
        2,
        "{ let [x, y, z] = [0, 1, 2].map(|x| BYTES[$p + x] as i32); sum += (((x - y) * $wide + (z - x) * $c + 8 >> 3).abs() - y).clamp(0, 255) as u8 as $T; }",
    ),
    (
        2,
        "{ let [x, y, z] = [0, 1, 2].map(|x| BYTES[$p + x] as u32); sum += (((x * $wide + y * 129 + z) / $c).max(y * z) >> 1 ^ if x * y < z * 200 { x + y } else { z * 3 }) as u16 as $T; }",
    ),
    (
        1,
        "{ let mut x = $wide.0f32; for y in 0..$count { x = x.min(REALS[$p + y].abs()); } sum += x as $T; }",
    ),
    (
        1,
        "sum += ($wide.0 / REALS[$p].sqrt()).max($p as f32 + 0.5) as $T;",
    ),
];

/// Three ways meet in one block, and one of them leaves `sum` as it was. The loads keep them branches.
const FORKS: &Table<&str> = &[
    (
        1,
        "{ let mut x = sum; for y in 0..$count { if KEYS[$p + y] % 3 == 0 { continue; } sum += @y#; if KEYS[$p + y] % 5 < 2 { x -= @y + 1# * sum; } } sum -= x; }",
    ),
    (
        1,
        "if n > $c { if KEYS[$p] % 4 == 0 { sum += @$p#; } else { sum -= @$p + 1# * sum; } } else { assert!(KEYS[$p + 1] != 77); }",
    ),
    (
        1,
        "if n > $c { assert!(KEYS[$p + 1] != 77); } else if KEYS[$p] % 4 == 0 { sum += @$p#; } else { sum -= @$p + 1# * sum; }",
    ),
    (
        1,
        "if $bool { if KEYS[$p] % 4 == 0 { sum += @$p#; } else if $bool { sum -= @$p + 1# * sum; } } else { assert!(KEYS[$p + 1] != 77); }",
    ),
];

impl Generator {
    pub fn workload(&mut self) -> Option<Node> {
        let is_image = u32::from(self.kernel.rank > 1 && !self.kernel.starts_anywhere);
        let table = self.weighted(&[
            (9, GATHERS),
            (4, WINDOWS),
            (7, PIECES),
            (3, WALKS),
            (6 * is_image, IMAGES),
            (3 * is_image, STENCILS),
            (3, NEIGHBOURS),
            (2, PAIRS),
            (5, LOOKUPS),
            (4, RECORDS),
            (2, FILTERS),
            (2, FORKS),
        ]);
        let template = self.weighted(table);
        let may_round = template.contains("f32") || template.contains("REALS");
        (!(may_round && self.is_exact())).then_some(())?;
        self.work += 40 * 4usize.pow(self.scope.loops);
        let template = self.with_own_buffers(template);
        Some(self.with_an_input(Kind::Statement, &template, self.want(self.usual)))
    }

    fn with_own_buffers(&mut self, template: &str) -> String {
        let short = self.one_of(&[Unsigned(8), Signed(16), Unsigned(32), Float(32)]);
        let short = if self.is_exact() { Signed(16) } else { short };
        let width = self.one_of(&[2, 3, 3, 4, 4, 6, 8]);
        let first = self.rng.usize(..width);
        let fields = (0..width).filter(|&field| field == first || self.chance(40));
        let fields = Vec::from_iter(fields.map(|field| format!("x[{field}] as $T")));
        let length = self.one_of(&[2, 3, 5, 8, 9, 16, 17, 32, 33, 64]);
        let table = match template.contains("TABLE") && self.chance(40) {
            true => {
                (self.buffers)
                    .add(Form::Value, Element::Array(short, length), 0)
                    .name
            }
            false => format!(
                "[{}]",
                list((0..length).map(|at| format!("{}{short}", at * 37 % 101)))
            ),
        };
        let mut text = template
            .replace("TABLE", &format!("&{table}"))
            .replace("ELEMENT", &short.to_string())
            .replace("FIELDS", &fields.join(" - "))
            .replace("WIDTH", &width.to_string());
        for (word, element, rank) in [
            ("KEYS", Element::Number(Unsigned(32)), 1),
            ("REALS", Element::Number(Float(32)), 1),
            ("BYTES", Element::Number(Unsigned(8)), 1),
            ("GRID", Element::Number(self.usual), 2),
            ("RECORDS", Element::Array(short, width), 1),
        ] {
            if text.contains(word) {
                let form = if rank == 1 { Form::Slice } else { Form::View };
                text = text.replace(word, &self.buffers.add(form, element, rank).name);
            }
        }
        text
    }

    /// A guard may stand before the first effect that cannot be repeated, and not after it.
    pub fn workloads(&mut self) -> Vec<Node> {
        let mut body = Vec::new();
        for _ in 0..self.one_of(&[1, 1, 1, 2]) {
            match self.rng.u8(..12) {
                0 | 1 => body.extend(self.store()),
                2 => body.extend(self.update_atomically()),
                3..9 if self.cooperates => body.extend(self.cooperate()),
                _ => {}
            }
            body.extend(std::iter::repeat_with(|| self.workload()).flatten().next());
        }
        body.extend(self.use_variables(1));
        body.push(self.store_sum());
        body
    }
}
