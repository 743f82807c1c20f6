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
