//! Indices whose checks the split launch tries to prove. Each goes out of bounds for some input.

#![allow(
    clippy::manual_is_multiple_of,
    reason = "the spelling is what is tested"
)]

use crate::digest;

fn sum(x: &[u32], indices: impl Iterator<Item = usize>) -> u64 {
    digest(indices.map(|index| x[index].into()))
}

cases! {
    |i, x, a, b|

    shifted { x[i + a - b].into() }
    reversed { x[a - i].into() }
    strided { x[i * a + b].into() }
    interleaved { u64::from(x[3 * i] ^ x[3 * i + 2]) }
    divided { u64::from(x[i / a] + x[i % b]) }
    rounded { u64::from(x[(i + a) & !3] + x[i & 15]) }
    by_parity { if (i + a) % 2 == 0 { x[i + b].into() } else { x[i - 1].into() } }
    mirrored { x[(i as i32 - 2 + b as i32 % 2).unsigned_abs() as usize].into() }
    chosen { x[if i % (a + 2) > 0 { i - 1 } else { i + b }].into() }
    chosen_or_shared { x[if x[i] % 3 == 0 { a } else { i + b }].into() }
    in_segments { sum(x, (i % 99..120).step_by(50).map(|k| k / (a + 1) * b + k % (a + 1))) }
    behind_each_tap { digest(x[..a % 9].iter().enumerate().map(|(k, &tap)| if i >= k { (tap ^ x[i - k]).into() } else { 0 })) }
    rest_of_the_input { digest(x[i..].iter().zip(x[..a % 40].iter().rev()).map(|(p, q)| (p ^ q).into())) }
    bits_set { x[(i + a) | 20].into() }
    bits_cleared { x[((i + a) & !20) - b % 4].into() }
    bits_replaced { x[(i + b) & 0xffff_fff3 | 4].into() }
    halved { digest([(i as i32 / 2) as usize, (i + 1) / 4 * 3, i / 8 * a + i % 8].map(|at| x[at].into())) }
    shuffled_ids { digest([i ^ 5, i & !3 | (i + 3) & 3, i | 2, i / 2].map(|at| x[at].into())) }
    lined_up_or_not { u64::from(x[i ^ a]) + if x[i].is_multiple_of(4) { 0 } else { u64::from(x[i | b]) } }
    unsigned_32 { x[(i as u32 * 2 + a as u32 - b as u32) as usize].into() }
    signed_32 { x[(a as i32 - i as i32 * b as i32) as usize].into() }
    wrapped_byte { x[(i as u8 + a as u8) as usize].into() }
    clamped { u64::from(x[(i + 1).min(a)] + x[i.saturating_sub(b)]) }
    guarded { if i == 0 || i >= a { 0 } else { u64::from(x[i - 1] + x[i + 1]) } }
    id_as_float { (i as f32 + (i as isize - a as isize) as f32).to_bits().into() }
    window { sum(x, i..i + a % 8) }
    inclusive { sum(x, (0..=a % 70).map(|k| k + i)) }
    downwards { sum(x, (b % 8..a % 70).rev().map(|k| i + k)) }
    stepped { sum(x, (i..a % 200).step_by(b % 8 + 1)) }
    signed_window { sum(x, (-(b as i32 % 4)..a as i32 % 4).map(|k| (i as i32 + k) as usize)) }
    skipped { digest(x.iter().skip(i + a % 2).step_by(b % 200 + 1).take(4).map(|&value| value.into())) }
    sub_slice { digest(x[i..i + a % 8].iter().map(|&value| value.into())) }
    inclusive_window {
        let mut total = 0;
        for k in -(b as i32 % 4)..=a as i32 % 4 {
            total = 3 * total + u64::from(x[(i as i32 + k) as usize]);
        }
        total
    }
    zero_padded {
        let mut total = 0;
        for k in 0..a % 8 {
            if i + k < b {
                total += u64::from(x[i + k]);
            }
        }
        total
    }
}
