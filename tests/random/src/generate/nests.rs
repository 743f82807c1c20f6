//! Kernels that are one nest of loops and nothing else, which the passes of `tiling` rearrange.
//!
//! A word in capitals stands for a buffer, but for `ITEM`, which counts all items, `HERE`, which is
//! the item's own index, and `ROUNDS`. A statement that does not add to `sum` is the whole kernel.

use super::buffers::subscript;
use super::{Generator, Table};
use crate::kernel::Form;
use crate::tree::{Kind, Node};
use crate::types::Element;
use crate::types::Type::{Float, Unsigned};

/// Each item walks along its own row.
const ROWS: &Table<&str> = &[
    (
        1,
        "{ let x = KEYS[ITEM] as usize % 300; let mut y = &LINE[x]; for k in x..x + KEYS[ITEM + 1] as usize % 200 { sum += *y; y = &LINE[k + 1]; } }",
    ),
    (
        1,
        "for x in &KEYS[ITEM * 40..][..ROUNDS] { sum += LINE[*x as usize % 512]; }",
    ),
    (
        3,
        "for k in 0..ROUNDS { sum = sum + sum - LEFT[[ITEM, k]]; }",
    ),
    (
        2,
        "for k in (0..ROUNDS).rev() { sum = sum + sum + BYTES[[ITEM, k]] as $T; OUT[[ITEM, k]] -= sum; }",
    ),
    (
        3,
        "for k in 0..ROUNDS { sum += LEFT[[ITEM, k]] * LINE[k]; }",
    ),
    (
        2,
        "sum += LEFT.row(ITEM).iter().zip(LINE).take(ROUNDS).map(|(x, y)| *x - *y).sum::<$T>();",
    ),
    (
        2,
        "for k in (0..ROUNDS).rev() { if LINE[k] > LINE[k + 1] { sum -= LEFT[[ITEM, k]]; } }",
    ),
    (
        2,
        "for k in (n..ROUNDS).step_by($c) { sum += LEFT[[ITEM, k]]; }",
    ),
    (
        2,
        "{ let mut k = 0; while k < ROUNDS { sum += LINE[ITEM * 40 + k]; k += $c; } }",
    ),
    (
        2,
        "for k in 0..ROUNDS as i32 { sum += LINE[(ITEM as i32 * n as i32 + k * $c + 1) as usize]; }",
    ),
    (
        2,
        "for k in ITEM * ROUNDS..(ITEM + 1) * ROUNDS + n % 2 { sum += LINE[k]; }",
    ),
    (
        1,
        "for k in ITEM as u32 * n as u32..=(ITEM as u32 + $c) * n as u32 { sum += LINE[k as usize]; }",
    ),
    (
        2,
        "{ let x = KEYS[ITEM] as usize % 300; for k in x..x + KEYS[ITEM + 1] as usize % 90 { sum += LINE[k]; } }",
    ),
    (
        1,
        "for k in 0..ROUNDS { sum += LINE[BYTES[[ITEM, k]] as usize]; }",
    ),
    (
        2,
        "sum += (0..ROUNDS).map(|k| BYTES[[ITEM, k]] as i8 as i32 * BYTES[[0, k]] as i8 as i32).sum::<i32>() as $T;",
    ),
    (
        1,
        "sum += (0..ROUNDS).map(|k| BYTES[[ITEM, k]].abs_diff(BYTES[[ITEM + 1, k]]) as u32).sum::<u32>() as $T;",
    ),
    (
        2,
        "{ let (mut x, mut y, mut z) = (a as u32, 1u32, false); for k in 0..ROUNDS { let v = BYTES[[ITEM, k]]; (x, y, z) = (x.min(v as u32 + 9), y * (v as u32 | 1), z | (v == 7)); } sum += (x ^ y ^ z as u32) as $T; }",
    ),
    (
        1,
        "{ let (mut x, mut y) = (0u32, 0u32); for k in 0..ROUNDS { y = x; x += BYTES[[ITEM, k]] as u32; } sum += (x - y) as $T; }",
    ),
    (
        2,
        "{ let mut x = n as f32; for k in 0..ROUNDS { let y = (BYTES[[ITEM, k]] % 8) as f32; if y > 2.0 { x += y; } else { x -= 1.0; } } sum += x as i32 as $T; }",
    ),
    (
        2,
        "sum += (0..ROUNDS).map(|k| REALS[[ITEM, k]]).fold(REALS[[0, 0]], f32::max).abs() as $T;",
    ),
    (
        2,
        "{ let x = (0..ROUNDS).map(|k| LEFT[[ITEM, k]]).sum::<$T>(); for k in 0..ROUNDS { OUT[[ITEM, k]] = LEFT[[ITEM, k]] - x; } }",
    ),
    (
        1,
        "{ let mut x = [0 as $T; 160]; for k in 0..ROUNDS { x[k] = LEFT[[ITEM, k]] + k as $T; } for k in 0..ROUNDS { sum += x[k + n % 2] * LINE[k]; } }",
    ),
    (
        1,
        "for k in 0..ROUNDS { OUT[[ITEM, k + 1]] = OUT[[ITEM, k]] + LEFT[[ITEM, k]]; }",
    ),
    (
        1,
        "for k in 0..ROUNDS { OUT[[ITEM, k]] += LEFT[[ITEM, k]] - OUT[[ITEM, n]]; }",
    ),
    (
        1,
        "TOTAL.atomic(n % 2).fetch_add((0..ROUNDS).map(|k| BYTES[[ITEM, k]] as u32).sum());",
    ),
    (
        3,
        "for y in 0..n { let (x, z) = (&LINE[ITEM * 40 + y * 16..][..16], &LINE[y * 16..][..16]); sum += LINE[y] * x.iter().zip(z).map(|(x, z)| *x * *z).sum::<$T>(); }",
    ),
    (
        2,
        "for y in 0..n { let (x, z) = (&KEYS[ITEM * 40 + y..][..32], &KEYS[y * 3..][..48]); let mut v = 0; for k in 0..16 { v += (x[2 * k] & 15) * z[k] + (x[2 * k] >> 4) * z[k + 16] + z[47]; } sum = sum + sum + v as $T; }",
    ),
    (
        2,
        "{ let mut x = n as f32; for y in 0..n { let v: f32 = KEYS[ITEM * 40 + y * 24..][..24].iter().map(|v| (v % 8) as f32).sum(); x += v * (KEYS[y] % 4) as f32; } sum += x as i32 as $T; }",
    ),
    (
        1,
        "{ let mut x = 0f32; for y in 0..n % 4 { x += (0..ROUNDS).map(|k| (BYTES[[ITEM + y, k]] % 8) as f32).sum::<f32>() * y as f32; } sum += x as i32 as $T; }",
    ),
    (
        2,
        "{ let mut x = [0 as $T; 161]; for k in 1..=ROUNDS { x[k] = x[k - 1] + x[k - 1] + LEFT[[ITEM, k]]; } for k in (n % 3..ROUNDS).rev() { x[k] -= x[k + 1]; } sum += x[n] - x[3]; }",
    ),
    (
        2,
        "for y in 0..n % 3 { let x = KEYS[ITEM + y] as usize % 200; let z = KEYS[x..x + KEYS[x] as usize % 50].iter().fold((0, !0), |z, v| (z.0 ^ v * v, (v + 3).min(z.1))); sum += (z.0 - z.1) as $T; }",
    ),
];

/// Each item has a stretch of the output, which may or may not follow the one before.
const STRETCHES: &Table<&str> = &[
    (
        3,
        "for k in ITEM * ROUNDS..(ITEM + 1) * ROUNDS { FLAT[k] += LINE[k] * k as $T; }",
    ),
    (
        2,
        "for k in ITEM * n..((ITEM + 1) * n).min(LINE.len()) { FLAT[k] = LINE[k] + $literal; }",
    ),
    (
        2,
        "for k in 0..n { FLAT[ITEM * (n + a % 2) + k] = LINE[ITEM * n + k + $c]; }",
    ),
    (
        2,
        "for k in 0..ROUNDS { OUT[[ITEM, k]] -= LEFT[[ITEM, k]]; }",
    ),
    (
        1,
        "for k in 0..n as u32 { let x = (ITEM as u32 * n as u32 + k) as usize; if LINE[x] > $literal { FLAT[x] = LINE[x]; } }",
    ),
    (
        1,
        "for (k, x) in LINE[ITEM * n..][..n].iter().enumerate() { FLAT[2 * (ITEM * n + k)] = *x; FLAT[2 * (ITEM * n + k) + 1] += *x; }",
    ),
    (
        1,
        "for k in 0..n { FLAT[ITEM * n + k] = LINE[ITEM * n + k] * LINE[ITEM]; }",
    ),
];

/// All rows go through the same operands.
const PRODUCTS: &Table<&str> = &[
    (
        3,
        "for k in 0..ROUNDS { sum += LEFT[[j, k]] * RIGHT[[k, i]]; }",
    ),
    (
        3,
        "for k in 0..ROUNDS { sum += LEFT[[j, k]] * RIGHT[[i, k]]; }",
    ),
    (
        2,
        "for k in 0..ROUNDS { sum = sum + sum + LEFT[[j, k]] * (BYTES[[i, k]] >> 1) as $T - RIGHT[[k, 2 * i]]; }",
    ),
    (
        1,
        "for y in 0..n % 4 { for k in 0..ROUNDS { if LINE[k] > LINE[y] { sum += LEFT[[j + y, k]] - RIGHT[[k + y, i]]; } } sum += sum; }",
    ),
    (
        1,
        "{ let mut x = [0 as $T; 4]; for k in 0..ROUNDS { for y in 0..4 { x[y] += LEFT[[2 * j + y / 2, k]] * RIGHT[[k, 2 * i + y % 2]]; } } sum += x[0] - x[1] + x[2] * x[3]; }",
    ),
    (
        1,
        "{ let mut x = 0 as $T; for k in 0..ROUNDS { x += RIGHT[[k, i]]; sum += LEFT[[j, k]] * x + RIGHT[[k, i]]; } }",
    ),
    (
        3,
        "sum += (0..ROUNDS).map(|k| (BYTES[[j, k]] as i32 - $wide) * BYTES[[i + 1, k]] as i8 as i32).sum::<i32>() as $T;",
    ),
    (
        2,
        "{ let mut x = n as i32; for k in 0..ROUNDS { for y in 0..3 { x += KEYS[j + k + y] as i16 as i32 * (KEYS[(k + y) * 7 + i] * 97) as i16 as i32; } } sum += x as $T; }",
    ),
];

/// The fields of an element, or the elements of a row, are all treated alike, or nearly.
const FIELDS: &Table<&str> = &[
    (
        3,
        "{ let (x, y) = (PIXELS[HERE], IMAGE[HERE]); IMAGE[HERE] = core::array::from_fn(|k| x[k] * n as $T + y[k]); }",
    ),
    (
        2,
        "{ let mut x = [0 as $T; WIDTH]; for y in 0..n { for k in 0..WIDTH { x[k] += RECORDS[ITEM + y][k] * LINE[y]; } } IMAGE[HERE] = x; }",
    ),
    (
        2,
        "for k in 0..WIDTH { FLAT[ITEM * WIDTH + k] -= LINE[ITEM * WIDTH + k + $c]; }",
    ),
    (
        1,
        "{ let x = IMAGE[HERE]; IMAGE[HERE] = core::array::from_fn(|k| x[(k + 1) % WIDTH] + x[k]); }",
    ),
    (1, "IMAGE[HERE] = PIXELS[HERE].map(|x| x + LINE[ITEM]);"),
    (
        1,
        "{ let x = PIXELS[HERE]; IMAGE[HERE] = core::array::from_fn(|k| x[k] + k as $T); }",
    ),
    (
        2,
        "if KEYS[ITEM] % 3 == 0 { IMAGE[HERE] = PIXELS[HERE]; PLANE[HERE] = LINE[ITEM]; } else { PLANE[HERE] -= LINE[ITEM + 1]; IMAGE[HERE] = PIXELS[HERE].map(|x| x + PLANE[HERE]); }",
    ),
    (
        2,
        "match KEYS[ITEM] % 4 { 0 => { OUT[[ITEM, 0]] = LINE[ITEM]; OUT[[ITEM, n]] = LINE[0]; } 1 => { OUT[[ITEM, n]] = LINE[1]; OUT[[ITEM, 0]] += LINE[ITEM + 2]; } _ => { OUT[[ITEM, 0]] = LINE[2]; OUT[[ITEM, n]] -= LINE[ITEM]; } }",
    ),
    (3, "PLANE[HERE] = PLANE[HERE] * n as $T + $literal;"),
];

const ROUNDS: &Table<&str> = &[
    (2, "n"),
    (3, "(n * $c + a % 5)"),
    (3, "(n * n + a % 7)"),
    (1, "$wide"),
    (1, "(n + 60)"),
];

impl Generator {
    /// Also returns whether it adds to `sum`.
    pub fn nest(&mut self) -> (Node, bool) {
        let is_image = u32::from(self.kernel.rank > 1 && !self.kernel.starts_anywhere);
        let table = self.weighted(&[
            (5, ROWS),
            (2, STRETCHES),
            (6 * is_image, PRODUCTS),
            (3, FIELDS),
        ]);
        let template = loop {
            let template = self.weighted(table);
            if !(self.is_exact() && template.contains("REALS")) {
                break template;
            }
        };
        let ids = Vec::from_iter((0..self.kernel.rank).map(|axis| self.own_id(axis)));
        let item = match &ids[..] {
            [id] => id,
            _ => "it.global_linear_id()",
        };
        let (width, own) = (self.one_of(&[2, 3, 3, 4, 5]), Element::Number(self.usual));
        let (record, rank) = (Element::Array(self.usual, width), ids.len());
        let mut text = template
            .replace("ITEM", item)
            .replace("ROUNDS", self.weighted(ROUNDS))
            .replace("WIDTH", &width.to_string())
            .replace("HERE", &subscript(ids));
        for (word, form, element, rank) in [
            ("LEFT", Form::View, own.clone(), 2),
            ("RIGHT", Form::View, own.clone(), 2),
            ("LINE", Form::Slice, own.clone(), 1),
            ("KEYS", Form::Slice, Element::Number(Unsigned(32)), 1),
            ("BYTES", Form::View, Element::Number(Unsigned(8)), 2),
            ("REALS", Form::View, Element::Number(Float(32)), 2),
            ("RECORDS", Form::Slice, record.clone(), 1),
            ("PIXELS", Form::View, record.clone(), rank),
            ("IMAGE", Form::ViewMut, record, rank),
            ("PLANE", Form::ViewMut, own.clone(), rank),
            ("OUT", Form::ViewMut, own.clone(), 2),
            ("FLAT", Form::ViewMut, own, 1),
            ("TOTAL", Form::ViewMut, Element::Number(Unsigned(32)), 1),
        ] {
            if text.contains(word) {
                text = text.replace(word, &self.buffers.add(form, element, rank).name);
            }
        }
        self.work += 200;
        let node = self.fill(Kind::Statement, &text, self.want(self.usual), []);
        (
            node,
            ["sum += ", "sum -= ", "sum = "]
                .iter()
                .any(|use_| text.contains(use_)),
        )
    }
}
