//! Arrays that belong to one item, and constant tables.

use crate::digest;

#[derive(Clone, Copy, Default)]
struct Mixed {
    byte: u8,
    triple: [u8; 3],
    short: u16,
    wide: u64,
}

static WORDS: [&str; 4] = ["", "one", "zwölf", "seventeen"];
const NESTED: &[&[(u8, Option<u32>)]] = &[&[(1, None)], &[(2, Some(20)), (3, Some(30))], &[]];

fn scattered_sum<const N: usize>(seed: u32) -> u64 {
    let mut table = [1u32; N];
    for k in 0..8 {
        table[(seed as usize).wrapping_mul(k) % N] += seed;
    }
    u64::from(table[seed as usize % N] + table[0] + table[N - 1])
}

cases! {
    |i, x, a, b|

    uniform_and_varying_indices {
        let mut table = [0u32; 13];
        for k in 0..a % 20 {
            table[k % 13] += x[i] >> k;
            if x[i] >> k & 1 == 1 {
                table[(x[i] as usize + k) % 13] ^= table[b % 13] + 1;
            }
        }
        digest(table.map(u64::from))
    }

    mixed_sizes {
        let (mut table, value) = ([Mixed::default(); 5], x[i]);
        table[value as usize % 5] = Mixed {
            byte: value as u8,
            triple: [1, 2, (value >> 8) as u8],
            short: (value >> 16) as u16,
            wide: u64::from(value) << 20,
        };
        table.swap(a % 5, i % 5);
        table[b % 5].triple[i % 3] += 9;
        let Mixed { byte, triple, short, wide } = table[(value >> 3) as usize % 5];
        digest([byte.into(), digest(triple.map(u64::from)), short.into(), wide])
    }

    either_of_two_arrays {
        let (mut left, mut right) = ([1u32; 6], [2u32; 9]);
        let chosen: &mut [u32] = if x[i] & 4 == 0 { &mut left } else { &mut right };
        chosen[i % chosen.len()] = x[i];
        let read: &[u32] = [&left[..], &right, x][x[i] as usize % 3];
        u64::from(read[a % read.len()] + left[b % 6] + right[i % 9])
    }

    over_32_kib { scattered_sum::<9000>(x[i]) }

    over_256_kib { scattered_sum::<70000>(x[i]) }

    block_operations {
        let (mut table, count) = ([7u32; 40], (x[i] as usize % 9).min(x.len() - i));
        table[3..3 + count].copy_from_slice(&x[i..i + count]);
        table.copy_within(2..2 + count, x[i] as usize % 7);
        table[10..10 + a % 20].fill(i as u32);
        table[..count].reverse();
        digest(table.map(u64::from))
    }

    /// The toolchain has these instances of slice methods in crates other than `core`.
    unaligned_bytes {
        let mut bytes = [0u8; 20];
        bytes[i % 13..][..4].copy_from_slice(&x[i].to_le_bytes());
        bytes.copy_within(2..=5, b);
        bytes[8] += u8::from(bytes.starts_with(&[0; 3][..i % 4]));
        u64::from_le_bytes(bytes[a..a + 8].try_into().unwrap())
    }

    short_sort {
        let mut table: [u16; 9] = std::array::from_fn(|k| (x[i] >> k) as u16);
        table[..i % 10].sort_unstable();
        digest(table.map(u64::from))
    }

    search_and_compare {
        let sorted: [u32; 9] = std::array::from_fn(|k| k as u32 * (x[i] % 4 + 1));
        let (Ok(at) | Err(at)) = sorted.binary_search(&(i as u32 % 30));
        let bytes = x[i].to_le_bytes().map(|byte| byte & 1);
        digest([
            at as u64,
            (sorted[..i % 4] == [0, 1, 2][..a % 4]).into(),
            (bytes == [1, 0, 1, 0]).into(),
            bytes[..i % 5].cmp(&[1, 0, 1]) as u64,
        ])
    }

    constant_tables {
        let (word, row) = (WORDS[x[i] as usize % 4], NESTED[i % 3]);
        let entry = row.get(a % 2).map_or(0, |&(key, value)| value.unwrap_or(key.into()));
        digest([digest(word.chars().map(u64::from)), (word == "one").into(), entry.into()])
    }
}
