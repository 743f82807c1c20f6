//! Branches and loops, uniform and divergent, inside one another.

use crate::digest;

trait Step {
    fn step(&self, value: u32) -> u32;
}

struct Offset(u32);

impl Step for Offset {
    fn step(&self, value: u32) -> u32 {
        value ^ self.0
    }
}

fn twice(step: &dyn Step, then: &dyn Fn(u32) -> u32, last: fn(u32) -> u32, value: u32) -> u32 {
    last(then(step.step(step.step(value) >> 1)))
}

cases! {
    |i, x, a, b|

    labelled_exits {
        let (mut sum, mut last, mut rounds) = (x[i], 0, 0);
        'rows: for row in 0..x[i] % 7 {
            rounds += 1;
            for column in 0..a as u32 % 9 {
                last = row * 16 + column;
                sum = sum.rotate_left(3) + column;
                match sum % 11 {
                    0 => break 'rows,
                    1 | 2 => continue 'rows,
                    3 => break,
                    4 if b > 2 => continue,
                    5 => return last.into(),
                    _ => sum ^= row,
                }
            }
            sum += 1000;
        }
        digest([sum, last, rounds].map(u64::from))
    }

    uniform_and_divergent_branches_alternate {
        let mut picked = 3;
        if x[i] & 1 == 0 {
            if a > 3 {
                picked = x[0];
                if x[i] & 2 == 0 {
                    picked = if b > 1 { x[x.len() - 1] } else { 9 };
                }
            }
        } else if b == 0 {
            while picked < x[i] % 100 {
                picked += if a & 1 == 0 { x[0] % 5 + 1 } else { 7 };
            }
        }
        picked.into()
    }

    many_arms {
        let value = x[i];
        u64::from(match value % 23 {
            0 => value / 3,
            1 | 9 => x[i / 2],
            2..=4 => (0..value % 5).sum(),
            5 => return 77,
            6 if a > 2 => !value,
            7 => 12,
            8 => 99,
            10 => 4,
            11 => value.count_ones(),
            20.. => b as u32,
            _ => 0,
        })
    }

    /// Jump threading makes a loop with several entries of this.
    state_machine {
        let (mut state, mut value, mut steps) = (x[i] % 3, x[i], 0);
        while steps < 20 {
            (state, value) = match state {
                0 => (1 + value % 2, value / 2 + 7),
                1 => (if value % 5 == 0 { 3 } else { 2 }, value * 3),
                2 => (value % 2, value ^ steps),
                _ => break,
            };
            steps += 1;
        }
        digest([state, value, steps].map(u64::from))
    }

    counted_loops {
        let end = x[i] as usize % 6;
        digest([
            digest((0..=end).map(|k| k as u64)),
            digest((end..a % 16).rev().map(|k| k as u64)),
            digest((0..a % 16).step_by(end + 1).map(|k| k as u64)),
            digest((250 + end as u8..=255).map(u64::from)),
        ])
    }

    /// Either side of the `zip` may end first, during the skip or during a step.
    skipping_a_zip {
        let pairs = || x.iter().zip((a..x[i] as usize % 40).filter(|_| true));
        let value = |(&x, k): (&u32, usize)| u64::from(x) + k as u64;
        digest([
            digest(pairs().skip(i % 9).step_by(37).map(value)),
            digest(pairs().step_by(b + 1).map(value)),
            pairs().nth(i).map_or(0, value),
            // This makes vectors pay on every variant.
            digest((0..a).map(|k| digest((0..b).map(|j| (i ^ j ^ k) as u64)))),
        ])
    }

    /// Several ways out may open in the same round, and a long step may miss its bound.
    loops_that_only_count {
        let (mut up, mut down, mut leaps) = (i % 7, x[i] as usize % 12, a);
        let way = loop {
            if leaps == b * 4 {
                break 1;
            }
            leaps += 3;
            if up >= a {
                break 2;
            }
            up += 1;
            if down == 0 {
                break 3;
            }
            down -= 1;
        };
        digest([way, up, down, leaps].map(|count| count as u64))
    }

    /// The lanes that are off have addresses far outside `x`.
    records_under_a_mask {
        let at = if x[i].is_multiple_of(3) { x[i] as usize % x.len() } else { x[i] as usize };
        let Some(&[p, q, r, s]) = x.get(at..).and_then(|rest| rest.first_chunk()) else {
            return 0;
        };
        let [red, green, blue, _] = *bytemuck::cast_ref::<u32, [u8; 4]>(&x[at / 2]);
        digest([s, p, r, q].map(u64::from)) ^ digest([blue, red, green].map(u64::from))
    }

    neighbours_of_a_gathered_index {
        let at = (x[i] % x.len() as u32) as usize;
        if at == 0 || at + 1 == x.len() {
            return 0;
        }
        digest([x[at + 1], x[at - 1], x[at]].map(u64::from))
    }

    /// Vectors of small floats convert in one way, and those with a large one in another.
    floats_as_indices {
        let scale = if i % 50 == a { 1e7 } else { 1e-3 };
        let (single, double) = (x[i] as i32 as f32 * scale, f64::from(x[i] as i32) * f64::from(scale));
        let byte = (x[i] as i32 >> 22).clamp(0, 255) as u8;
        digest([single as u64, single as i64 as u64, double as u64, double as i64 as u64, byte.into()])
    }

    calls_that_resolve {
        twice(&Offset(a as u32), &|value| value + x[0], u32::swap_bytes, x[i]).into()
    }
}
