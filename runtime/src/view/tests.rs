use super::*;
use crate::ErrorKind;
use std::panic::{UnwindSafe, catch_unwind};

const DATA: [i32; 6] = [1, 2, 3, 4, 5, 6];

fn grid() -> View<'static, i32, 2> {
    View::new(&DATA, [2, 3]).unwrap()
}

#[track_caller]
fn assert_out_of_bounds<T>(index: usize, length: usize, read: impl FnOnce() -> T + UnwindSafe) {
    let payload = catch_unwind(read).err().expect("there was no panic");
    let expected = format!("index out of bounds: the len is {length} but the index is {index}");
    assert_eq!(payload.downcast_ref(), Some(&expected));
}

#[test]
fn views_are_row_major() {
    let data: Vec<usize> = (0..24).collect();
    let view = View::new(&data, [2, 3, 4]).unwrap();
    assert_eq!((view.shape(), view.len()), ([2, 3, 4], 24));
    assert_eq!(
        [view[[0, 0, 3]], view[[0, 2, 0]], view[[1, 1, 1]]],
        [3, 8, 17]
    );
    // SAFETY: the index is within the shape.
    assert_eq!(unsafe { view.get_unchecked([1, 2, 3]) }, &23);
}

#[test]
fn each_axis_is_checked() {
    assert_eq!((grid().get([1, 2]), grid().get([0, 3])), (Some(&6), None));
    assert_out_of_bounds(3, 3, || grid()[[0, 3]]);
    assert_out_of_bounds(2, 2, || grid()[[2, 0]]);
    assert_out_of_bounds(2, 2, || grid().row(2));
}

#[test]
fn neighbours_panic_clamp_or_wrap_at_an_edge() {
    assert_eq!(grid().offset([1, 0], [-1, 2]), 3);
    assert_out_of_bounds(usize::MAX, 3, || grid().offset([1, 0], [0, -1]));
    assert_eq!(grid().clamped([1, 1], [5, -5]), 4);
    assert_eq!(grid().wrapped([1, 0], [1, -1]), 3);

    let empty = View::<i32, 2>::new(&[], [2, 0]).unwrap();
    assert_out_of_bounds(0, 0, || empty.clamped([0, 0], [0, 0]));
    assert_out_of_bounds(0, 0, || empty.wrapped([0, 0], [0, 0]));
    assert!(empty.is_empty() && empty.row(1).is_empty());
}

#[test]
fn rows_iterate_from_both_ends() {
    assert!(grid().row(0).iter().eq(&[1, 2, 3]));
    assert!(grid().row(1).iter().rev().eq(&[6, 5, 4]));
    let mut all = View::new(&DATA, 6).unwrap().iter();
    assert_eq!(
        (all.nth(1), all.next_back(), all.len()),
        (Some(&2), Some(&6), 3)
    );
    assert_eq!((all.nth(usize::MAX), all.next_back()), (None, None));
}

#[test]
fn writes_reach_the_data() {
    let mut data = [0; 6];
    let mut view = ViewMut::new(&mut data, [2, 3]).unwrap();
    view[[0, 1]] = 1;
    view.row_mut(1)[0] = view.row(0)[1] + 1;
    *view.get_mut([1, 1]).unwrap() = 3;
    // SAFETY: the index is within the shape.
    *unsafe { view.get_unchecked_mut([1, 2]) } = 4;
    assert_eq!(view.get_mut([2, 0]), None);
    assert_eq!(data, [0, 1, 0, 2, 3, 4]);
}

#[test]
fn a_shape_must_match_its_data_without_overflow() {
    let refusal = |length: usize, shape: [usize; 3]| {
        let error = View::new(&[(); usize::MAX][..length], shape).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
        error.to_string()
    };
    assert!(refusal(5, [1, 2, 3]).contains("has 6 elements, but the data has 5"));
    assert!(refusal(7, [1, 2, 3]).contains("has 6 elements, but the data has 7"));
    assert!(refusal(0, [1 << 32, 1 << 32, 1]).contains("too large"));
    assert!(refusal(0, [1 << 32, 1 << 32, 0]).contains("too large"));
    assert!(refusal(usize::MAX, [1, 1, usize::MAX]).contains("too large"));
}

#[test]
#[should_panic = "only a kernel can use a view's atomics"]
fn the_host_cannot_write_through_a_shared_view() {
    ViewMut::new(&mut [0_u32], 1).unwrap().atomic(0).store(1);
}
