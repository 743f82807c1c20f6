//! One kernel with many ways to panic.

use precast::prelude::*;

#[derive(Debug)]
struct Reading {
    _value: u32,
}

#[track_caller]
fn require_small(value: u32) {
    assert!(value < 5, "the caller is to blame");
}

/// Panics in the given way at an item whose value is 7. The tests find the lines by their arms.
#[kernel]
pub fn fail(it: Item<1>, way: u32, x: &[u32], mut y: ViewMut<u32>) {
    let [i] = it.global_id();
    let value = x[i];
    let small = (value < 5).then_some(value);
    match way {
        0 => assert!(value < 5),
        1 => assert!(value < 5, "too large"),
        2 => assert!(value < 5, "{value:>4} is too large for item {i}"),
        3 => assert_eq!(value, 1),
        4 => assert_ne!(value, 7, "unlucky {:?}", Reading { _value: value }),
        5 => y[i] = small.expect("a small value"),
        6 => y[i] = small.unwrap(),
        7 => y[i] = small.ok_or(Reading { _value: value }).unwrap(),
        8 => y[i] = x[..value as usize * 40].len() as u32,
        9 => y[i] = 100 / (7 - value),
        10 => y[i] = 100 % (7 - value),
        11 => y[i] = (i32::MIN / (6 - value as i32)) as u32,
        12 if value == 7 => panic!("{}", format!("allocated {value}") + &i.to_string()),
        13 if value == 7 => unreachable!("{}", x.iter().map(u32::to_string).collect::<String>()),
        14 => y[i] = small.unwrap_or_else(|| panic!("nothing for {}", value.to_string().len())),
        15 => [0; 1].copy_from_slice(&x[..value as usize]),
        16 => require_small(value),
        _ => {}
    }
}
