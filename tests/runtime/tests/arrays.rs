use fastrand::Rng;
use ndarray::{
    Array, Array1, Array3, ArrayD, ArrayViewMut3, ArrayViewMutD, Axis, ShapeBuilder, Slice, Zip, s,
};
use precast::{AsView, AsViewMut, Device, ErrorKind};
use precast_runtime_tests::fitting::*;

const SIDE: usize = 8;

type Layout = fn(&mut Array3<u32>) -> ArrayViewMut3<u32>;

/// Views of 4 × 4 × 4 elements.
const LAYOUTS: [Layout; 5] = [
    |array| {
        array
            .view_mut()
            .into_shape_with_order([32, 4, 4])
            .unwrap()
            .slice_move(s![3..7, .., ..])
    },
    |array| {
        array
            .view_mut()
            .into_shape_with_order([32, 4, 4])
            .unwrap()
            .slice_move(s![..4, .., ..])
            .reversed_axes()
    },
    |array| array.slice_mut(s![1..5, 2..6, 3..7]),
    |array| array.slice_mut(s![..;2, ..;-2, 1..5;-1]),
    |array| array.slice_mut(s![..4, 4.., ..;2]).permuted_axes([1, 2, 0]),
];

fn numbered() -> Array3<u32> {
    Array::from_iter(0..SIDE.pow(3) as u32)
        .into_shape_with_order([SIDE; 3])
        .unwrap()
}

#[test]
fn views_of_any_layout_give_the_right_result_and_touch_nothing_else() {
    for device in [Device::checked(), Device::from_env().unwrap()] {
        for (input, output) in LAYOUTS
            .iter()
            .flat_map(|a| LAYOUTS.iter().map(move |b| (a, b)))
        {
            let (mut x, mut y, mut expected) = (numbered(), numbered(), numbered());
            let x = input(&mut x);
            add_with_position(&device, [4; 3], x.view(), output(&mut y)).unwrap();
            Zip::indexed(output(&mut expected))
                .and(&x)
                .for_each(|(k, j, i), y, x| {
                    *y += 1000 * x + (100 * k + 10 * j + i) as u32;
                });
            assert_eq!(y, expected);
        }
    }
}

#[test]
fn arrays_are_taken_by_reference() {
    let (device, one) = (Device::cpu(), Array1::ones(1));
    let mut y = Array3::zeros([1, 2, 3].f()).into_shared();
    let sharer = y.clone();
    add_with_position(
        &device,
        [1, 2, 3],
        one.broadcast([1, 2, 3]).unwrap(),
        &mut y,
    )
    .unwrap();
    add_with_position(&device, [1, 2, 3], &*sharer, &mut *y).unwrap();
    assert_eq!(Vec::from_iter(y), [1000, 1002, 1004, 1020, 1022, 1024]);
    assert_eq!(sharer.sum(), 0);

    let (starts, mut steps) = (
        Array1::from_vec(vec![1, 0, 6, 0, 27]),
        ArrayD::zeros(vec![3]),
    );
    count_steps(&device, 3, starts.slice(s![..;2]), &mut steps).unwrap();
    assert_eq!(steps.as_slice().unwrap(), [0, 8, 111]);
}

#[test]
fn arrays_that_cannot_be_lent_say_why() {
    let (device, one) = (Device::cpu(), Array1::ones(1));
    let error = count_steps(&device, 1, &ArrayD::ones(vec![1, 1]), &mut [0]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
    assert!(
        error.to_string().contains("has rank 2, and the view 1"),
        "{error}"
    );
    let error = count_steps(&device, 1, one.broadcast(1 << 60).unwrap(), &mut [0]).unwrap_err();
    assert!(
        error.to_string().contains("no memory for a dense copy"),
        "{error}"
    );
}

/// Stepped, reversed, cut and permuted at random, and now and then empty.
fn random_view<T>(array: &mut ArrayD<T>, seed: u64) -> ArrayViewMutD<'_, T> {
    let (mut rng, mut view) = (Rng::with_seed(seed), array.view_mut());
    for axis in (0..view.ndim()).map(Axis) {
        let len = view.len_of(axis);
        let range = match rng.u8(..40) {
            0 => 0..0,
            1..12 => rng.usize(..=len / 2)..rng.usize(len / 2 + 1..=len),
            _ => 0..len,
        };
        let step = rng.choice([1, 1, 1, 1, -1, -1, 2, 2, -2, 3]).unwrap();
        view.slice_axis_inplace(axis, Slice::from(range).step_by(step));
    }
    let mut order = Vec::from_iter(0..view.ndim());
    if rng.bool() {
        rng.shuffle(&mut order);
    }
    view.permuted_axes(order)
}

/// Lends a view with elements of `BYTES` bytes as a launcher does, and compares with `ndarray`'s own iterators.
fn lend_at_random<const BYTES: usize, const N: usize>(seed: u64) {
    let (mut rng, device) = (Rng::with_seed(!seed), Device::cpu());
    // At low ranks, an axis may be longer than the tiles of a transposed copy.
    let shape = [(); N].map(|()| rng.usize(1..=[200, 140, 24, 9, 5, 4][N - 1]));
    let mut element = || {
        let mut bytes = [0; BYTES];
        rng.fill(&mut bytes);
        bytes
    };
    let mut array = ArrayD::from_shape_simple_fn(&shape[..], &mut element);
    let mut expected = array.clone();
    let mut view = random_view(&mut array, seed);
    let case = format!(
        "seed {seed}: {:?} by {:?} of {BYTES} bytes",
        view.shape(),
        view.strides()
    );

    let (mut thin, axis) = (view.view(), Axis(seed as usize % N));
    if !thin.is_empty() {
        thin.collapse_axis(axis, 0);
    }
    for read in [view.view(), thin.broadcast(view.shape()).unwrap()] {
        let lent = AsView::<_, N>::lend(&read, &device).unwrap();
        assert_eq!(lent.part().shape(), read.shape(), "{case}");
        assert!(lent.part().to_vec().unwrap().iter().eq(&read), "{case}");
    }

    let before = Vec::from_iter(view.iter().copied());
    let after = Vec::from_iter(before.iter().map(|_| element()));
    let mut lent = AsViewMut::<_, N>::lend_mut(&mut view, &device).unwrap();
    assert!(lent.part().to_vec().unwrap() == before, "{case}");
    lent.part_mut().copy_from(&after).unwrap();
    drop(lent);
    for (place, new) in random_view(&mut expected, seed).into_iter().zip(after) {
        *place = new;
    }
    assert!(array == expected, "{case}");
}

#[test]
fn random_views_are_read_in_order_and_written_back_in_place() {
    fn at_each_rank<const BYTES: usize>() {
        for seed in 1000 * BYTES as u64..1000 * BYTES as u64 + 60 {
            lend_at_random::<BYTES, 1>(seed);
            lend_at_random::<BYTES, 2>(seed);
            lend_at_random::<BYTES, 3>(seed);
            lend_at_random::<BYTES, 6>(seed);
        }
    }
    // Other sizes with copies of their own come about where neighbours are joined.
    at_each_rank::<0>();
    at_each_rank::<1>();
    at_each_rank::<4>();
    at_each_rank::<7>();
    at_each_rank::<8>();
}
