//! Operations that a GPU's own instructions need not get right to the last bit.

use precast::prelude::*;

macro_rules! floats {
    ($($kernel:ident, $results:ident: $float:ty),*) => {$(
        pub fn $results([a, b, c]: [$float; 3]) -> [$float; 6] {
            [a / b, a.sqrt(), a.mul_add(b, c), -a, a.abs(), a.copysign(b)]
        }

        #[kernel]
        pub fn $kernel(it: Item<1>, x: &[[$float; 3]], mut y: ViewMut<[$float; 6]>) {
            let [i] = it.global_id();
            y[i] = $results(x[i]);
        }
    )*};
}

floats!(singles, of_singles: f32, doubles, of_doubles: f64);

pub fn of_integers([a, b]: [u64; 2]) -> [u32; 15] {
    let (short, byte) = (a as u16, a as u8);
    [
        a.count_ones(),
        a.leading_zeros(),
        a.trailing_zeros(),
        (a as u32).leading_zeros(),
        (a as u32).trailing_zeros(),
        short.leading_zeros(),
        short.trailing_zeros(),
        byte.count_ones(),
        byte.trailing_zeros(),
        (a as i32).wrapping_rem(b as i32 | 1) as u32,
        (a as i64).wrapping_rem(b as i64 | 1) as u32,
        (a as f32).to_bits(),
        // Each of these rounds on its way there and back.
        a as u32 as f32 as i32 as u32,
        a as i64 as f32 as i64 as u32,
        (f64::from(a as i32) as f32 as f64)
            .to_bits()
            .rotate_right(20) as u32,
    ]
}

#[kernel]
pub fn integers(it: Item<1>, x: &[[u64; 2]], mut y: ViewMut<[u32; 15]>) {
    let [i] = it.global_id();
    y[i] = of_integers(x[i]);
}

/// It reads words that are not aligned, and the bytes of words that other items update atomically.
#[kernel(group = [64])]
pub fn mixed_widths(
    it: Item<1>,
    bytes: &[[u8; 4]],
    mut y: ViewMut<u32>,
    #[local(64)] mut words: ViewMut<u32>,
) {
    let [i] = it.local_id();
    bytemuck::cast_mut::<_, [u8; 4]>(&mut words[i])[i % 4] = 1;
    it.barrier();
    words.atomic(i ^ 1).fetch_add(u32::from_le_bytes(bytes[i]));
    it.barrier();
    y[i] = words[i];
}
