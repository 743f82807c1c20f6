use crate::common::*;
use precast_compiler_tests::tiles::*;

#[test]
fn an_output_past_the_caches_may_have_rows_at_uneven_distances() {
    let (shape @ [rows, width], value) = ([2048, 4096], 7);
    let pair = [vec![value; 2 * width], vec![0]].concat();
    for device in cpu_devices() {
        let mut y = vec![0; rows / 2 * pair.len()];
        fill_uneven_rows(&device, shape, value, &mut y).unwrap();
        assert!(y.chunks(pair.len()).all(|written| written == pair));
    }
}

#[test]
fn the_atomic_additions_of_one_item_round_in_their_order() {
    for device in devices() {
        let mut y = [1.0; 5];
        add_atomically(&device, y.len(), &[1e9, -1e9], &mut y).unwrap();
        assert_eq!(y, [0.0; 5]);
    }
}
