//! The suite's rows, at sizes that fill a GPU. `narrow_4` is left out: nobody would give a GPU groups of four.

use std::ops::Range;

use anyhow::{Result, ensure};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use precast::{Buffer, Device, Error, Part, PartMut};
use precast_gpu_bench as kernels;

#[derive(Clone, Copy)]
pub enum Size {
    /// The main benchmark's, for a driver that runs on the CPU.
    Cpu,
    Gpu,
}

impl Size {
    fn pick(self, cpu: usize, gpu: usize) -> usize {
        match self {
            Self::Cpu => cpu,
            Self::Gpu => gpu,
        }
    }

    /// Of a map. Its arrays are larger than a GPU's cache.
    fn items(self) -> usize {
        self.pick(1 << 20, 1 << 25)
    }
}

pub struct Row {
    pub name: &'static str,
    /// The name of Precast's kernel, and the twin's.
    pub kernels: [&'static str; 2],
    /// How an instruction starts that its hot loop has equally often in each round of both, if it has such a loop.
    pub marker: Option<&'static str>,
    pub make: Box<dyn Fn(Size) -> Case>,
}

/// Arrays are words, so that one type holds any elements.
pub struct Case {
    pub inputs: Vec<Vec<u64>>,
    /// What it holds before the launch.
    pub output: Vec<u64>,
    pub check: Box<Check>,
    pub precast: Box<Launch>,
    pub twin: Twin,
}

/// It takes what was found, and what was expected.
type Check = dyn Fn(&[u64], &[u64]) -> Result<()>;

type Launch = dyn Fn(&Device, &[Buffer<u64>], &mut Buffer<u64>) -> Result<(), Error>;

/// It takes the output, the inputs, and then the numbers.
pub struct Twin {
    pub kernel: &'static str,
    /// The first dimension is the fastest.
    pub groups: [u32; 3],
    pub group: [u32; 3],
    /// The bits of each.
    pub numbers: Vec<u64>,
}

fn twin<const N: usize>(range: [usize; N], group: [usize; N], numbers: &[u64]) -> Twin {
    let along = |dimension| {
        range.get(dimension).map_or([1; 2], |extent: &usize| {
            [extent.div_ceil(group[dimension]), group[dimension]]
        })
    };
    let [groups, group] =
        [0, 1].map(|index| [0, 1, 2].map(|dimension| along(dimension)[index] as u32));
    Twin {
        kernel: "",
        groups,
        group,
        numbers: numbers.into(),
    }
}

fn bits(number: f32) -> u64 {
    number.to_bits().into()
}

fn words<T: Pod>(elements: impl Iterator<Item = T>) -> Vec<u64> {
    let elements = Vec::from_iter(elements);
    let mut words = vec![0; size_of_val(&elements[..]).div_ceil(size_of::<u64>())];
    cast_slice_mut(&mut words)[..elements.len()].copy_from_slice(&elements);
    words
}

fn noise(len: usize, range: Range<f64>) -> impl Iterator<Item = f64> {
    let mut random = fastrand::Rng::with_seed(range.end.to_bits());
    (0..len).map(move |_| range.start + random.f64() * (range.end - range.start))
}

fn singles(len: usize, range: Range<f64>) -> Vec<u64> {
    words(noise(len, range).map(|x| x as f32))
}

fn view<T: Pod, const N: usize>(
    buffer: &Buffer<u64>,
    shape: [usize; N],
) -> Result<Part<'_, T, N>, Error> {
    buffer.cast()?.reshape(shape)
}

/// The output has so many elements. Errors are relative, or absolute below 1, and a small `share` may be larger.
fn case<T: Pod + Into<f64>>(
    inputs: Vec<Vec<u64>>,
    len: usize,
    [error, share]: [f64; 2],
    twin: Twin,
    precast: impl Fn(&Device, &[Buffer<u64>], PartMut<T>) -> Result<(), Error> + 'static,
) -> Case {
    let check = move |found: &[u64], expected: &[u64]| {
        let pairs = cast_slice::<_, T>(found)
            .iter()
            .zip(cast_slice::<_, T>(expected));
        let is_close =
            |found: f64, expected: f64| (found - expected).abs() <= error * expected.abs().max(1.0);
        let wrong = pairs
            .filter(|&(&found, &expected)| !is_close(found.into(), expected.into()))
            .count();
        ensure!(
            wrong as f64 <= share * len as f64,
            "{wrong} of {len} elements are wrong"
        );
        Ok(())
    };
    Case {
        inputs,
        // As floats of either width, these are ordinary numbers.
        output: vec![0x4049_0fdb_4049_0fdb; len * size_of::<T>() / size_of::<u64>()],
        check: Box::new(check),
        precast: Box::new(move |device, inputs, output| {
            precast(device, inputs, output.cast_mut()?)
        }),
        twin,
    }
}

const EXACT: [f64; 2] = [0.0; 2];
const SINGLE: [f64; 2] = [2e-4, 0.0];
const DOUBLE: [f64; 2] = [1e-11, 0.0];

/// The group of a twin whose kernel leaves it free.
const FREE: usize = 256;

fn saxpy(n: usize) -> Case {
    case(
        vec![singles(n, -1.0..1.0)],
        n,
        SINGLE,
        twin([n], [FREE], &[bits(0.7)]),
        move |device, x, y| kernels::saxpy(device, n, 0.7, x[0].cast()?, y),
    )
}

fn triad(size: Size) -> Case {
    let n = size.items();
    let inputs = [-1.0..1.0, -2.0..2.0].map(|range| words(noise(n, range)));
    case(
        inputs.into(),
        n,
        DOUBLE,
        twin([n], [FREE], &[0.7_f64.to_bits()]),
        move |device, x, a| kernels::triad(device, n, 0.7, x[0].cast()?, x[1].cast()?, a),
    )
}

fn index4d(size: Size) -> Case {
    let n = size.items();
    case(
        Vec::new(),
        n,
        EXACT,
        twin([n], [FREE], &[24, 40, 36]),
        move |device, _, out| kernels::index4d(device, n, 24, 40, 36, out),
    )
}

/// A map of one array to another, in which each of so many items has a `share` of each.
macro_rules! map {
    ($kernel:ident, $input:expr, $ty:ty, $tolerance:expr, $group:expr, $shares:expr) => {
        |size: Size| {
            let ([read, written], len): ([f64; 2], _) = ($shares, size.items());
            let items = (len as f64 / read) as usize;
            let input = words(noise(len, $input).map(|x| x as $ty));
            case(
                vec![input],
                (items as f64 * written) as usize,
                $tolerance,
                twin([items], [$group], &[]),
                move |device, x, out| kernels::$kernel(device, items, x[0].cast::<$ty>()?, out),
            )
        }
    };
}

fn histogram(size: Size) -> Case {
    let items = size.items() / 4;
    let bytes = words(noise(16 * items, 0.0..256.0).map(|x| x as u8));
    case(
        vec![bytes],
        256,
        EXACT,
        twin([items], [256], &[]),
        move |device, x, bins| kernels::histogram(device, items, x[0].cast()?, bins),
    )
}

macro_rules! stencil {
    ($kernel:ident, $excess:literal, $group:expr) => {
        |size: Size| {
            let inner = size.pick(128, 384) + $excess;
            let (side, twin) = (inner + 2, twin([inner; 3], $group, &[inner as u64 + 2]));
            case(
                vec![singles(side.pow(3), -1.0..1.0)],
                side.pow(3),
                SINGLE,
                twin,
                move |device, x, mut r| {
                    kernels::$kernel(
                        device,
                        [(); 3].map(|()| 1..side - 1),
                        view(&x[0], [side; 3])?,
                        r.reshape_mut([side; 3])?,
                    )
                },
            )
        }
    };
}

/// Of square matrices, with these extents on a CPU and on a GPU.
macro_rules! matrices {
    ($kernel:ident($($input:literal),*), $extents:expr, $group:expr) => {
        |size: Size| {
            let n = size.pick($extents[0], $extents[1]);
            let inputs = vec![$(singles(n * n, -1.0..1.0 + $input as f64 / 1e3)),*];
            case(inputs, n * n, SINGLE, twin([n, n], $group, &[n as u64]), move |device, x, mut out| {
                kernels::$kernel(device, [n, n], $(view(&x[$input], [n, n])?,)* out.reshape_mut([n, n])?)
            })
        }
    };
}

fn black_scholes(size: Size) -> Case {
    let n = size.items() / 4;
    let inputs = [5.0..30.0, 1.0..100.0, 0.25..10.0].map(|range| singles(n, range));
    case(
        inputs.into(),
        n,
        SINGLE,
        twin([n], [FREE], &[bits(0.02), bits(0.3)]),
        move |device, x, call| {
            kernels::black_scholes(
                device,
                n,
                x[0].cast()?,
                x[1].cast()?,
                x[2].cast()?,
                0.02,
                0.3,
                call,
            )
        },
    )
}

/// One rounding can change a count altogether.
fn mandelbrot(size: Size) -> Case {
    let n = size.pick(512, 4096);
    let step = 3.0 / n as f32;
    case(
        Vec::new(),
        n * n,
        [0.0, 0.005],
        twin([n, n], [32, 8], &[bits(step), 256]),
        move |device, _, mut out| {
            kernels::mandelbrot(device, [n, n], step, 256, out.reshape_mut([n, n])?)
        },
    )
}

fn nbody(size: Size) -> Case {
    let n = size.pick(2048, 1 << 16);
    let bodies = [singles(3 * n, -1.0..1.0), singles(n, 0.0..2.0 / n as f64)].concat();
    case(
        vec![bodies],
        3 * n,
        SINGLE,
        twin([n], [FREE], &[n as u64]),
        move |device, x, mut out| {
            kernels::nbody(device, n, view(&x[0], [4, n])?, out.reshape_mut([3, n])?)
        },
    )
}

/// A row has 1 + 60u³ entries, for a uniform u, within a band around the diagonal.
fn spmv(size: Size) -> Case {
    const BAND: usize = 4096;
    let (n, mut random) = (size.pick(1 << 16, 1 << 21), fastrand::Rng::with_seed(1));
    let (mut starts, mut columns) = (vec![0], Vec::new());
    for row in 0..n {
        let (first, start) = (
            row.saturating_sub(BAND / 2).min(n - BAND) as u32,
            columns.len(),
        );
        let len = 1 + (60.0 * random.f64().powi(3)) as usize;
        columns.extend((0..len).map(|_| first + random.u32(..BAND as u32)));
        columns[start..].sort_unstable();
        starts.push(columns.len() as u32);
    }
    let (values, x) = (singles(columns.len(), -1.0..1.0), singles(n, -2.0..2.0));
    let inputs = vec![
        words(starts.into_iter()),
        words(columns.into_iter()),
        values,
        x,
    ];
    case(
        inputs,
        n,
        SINGLE,
        twin([n], [FREE], &[]),
        move |device, x, y| {
            kernels::spmv(
                device,
                n,
                x[0].cast()?,
                x[1].cast()?,
                x[2].cast()?,
                x[3].cast()?,
                y,
            )
        },
    )
}

/// The gas has a positive density and pressure.
macro_rules! dgsem {
    ($kernel:ident, $group:expr) => {
        |size: Size| {
            let shape = [
                size.pick(1 << 10, 1 << 16),
                kernels::euler::VARIABLES,
                kernels::NODES,
            ];
            let len = shape.iter().product();
            let gas = noise(len, 0.0..1.0)
                .enumerate()
                .map(|(i, x)| x + [1.0, -0.5, -0.5, -0.5, 2.0][i / shape[2] % shape[1]]);
            let mut range = $group;
            range[0] *= shape[0];
            let twin = twin(range, $group, &[]);
            range.reverse();
            case(
                vec![words(gas), words(noise(16, -1.0..1.0))],
                len,
                DOUBLE,
                twin,
                move |device, x, mut du| {
                    kernels::$kernel(
                        device,
                        range,
                        view(&x[0], shape)?,
                        x[1].cast()?,
                        du.reshape_mut(shape)?,
                    )
                },
            )
        }
    };
}

fn row(name: &'static str, make: impl Fn(Size) -> Case + 'static) -> Row {
    row_of(name, [name; 2], make)
}

fn row_of(
    name: &'static str,
    kernels: [&'static str; 2],
    make: impl Fn(Size) -> Case + 'static,
) -> Row {
    let named = move |size| {
        let mut case = make(size);
        case.twin.kernel = kernels[1];
        case
    };
    Row {
        name,
        kernels,
        marker: None,
        make: Box::new(named),
    }
}

fn looping(marker: &'static str, row: Row) -> Row {
    Row {
        marker: Some(marker),
        ..row
    }
}

pub fn all() -> Vec<Row> {
    const TRANSPOSE: [usize; 2] = [1024, 8192];
    const MATMUL: [usize; 2] = [512, 2048];
    vec![
        row_of("small_saxpy", ["saxpy"; 2], |_| saxpy(1 << 16)),
        row("saxpy", |size| saxpy(2 * size.items())),
        row("triad", triad),
        row("stencil7", stencil!(stencil7, 0, [64, 1, 1])),
        row("stencil7_free", stencil!(stencil7_free, 0, [128, 2, 1])),
        row_of(
            "stencil7_padded",
            ["stencil7", "stencil7_padded"],
            stencil!(stencil7, 2, [64, 1, 1]),
        ),
        row("index4d", index4d),
        row("narrow_4x16", matrices!(narrow_4x16(0), TRANSPOSE, [4, 16])),
        row(
            "transpose_naive",
            matrices!(transpose_naive(0), TRANSPOSE, [8, 32]),
        ),
        row(
            "transpose_tiled",
            matrices!(transpose_tiled(0), TRANSPOSE, [32, 32]),
        ),
        looping(
            "FFMA",
            row(
                "matmul_naive",
                matrices!(matmul_naive(0, 1), MATMUL, [32, 8]),
            ),
        ),
        looping(
            "FFMA",
            row(
                "matmul_tiled",
                matrices!(matmul_tiled(0, 1), MATMUL, [16, 16]),
            ),
        ),
        row(
            "reduce_tree",
            map!(reduce_tree, -1.0..1.0, f64, DOUBLE, 256, [1.0, 1.0 / 256.0]),
        ),
        row(
            "reduce_builtin",
            map!(
                reduce_builtin,
                -1.0..1.0,
                f64,
                DOUBLE,
                256,
                [1.0, 1.0 / 256.0]
            ),
        ),
        row(
            "scan_tree",
            map!(scan_tree, -1e3..1e3, i32, EXACT, 256, [1.0; 2]),
        ),
        row(
            "scan_builtin",
            map!(scan_builtin, -1e3..1e3, i32, EXACT, 256, [1.0; 2]),
        ),
        row_of(
            "shuffle_reduce8",
            ["shuffle_reduce8", "shuffle_reduce_eighths"],
            map!(
                shuffle_reduce8,
                -1.0..1.0,
                f32,
                SINGLE,
                256,
                [1.0, 1.0 / 8.0]
            ),
        ),
        row(
            "shuffle_reduce32",
            map!(
                shuffle_reduce32,
                -1.0..1.0,
                f32,
                SINGLE,
                256,
                [1.0, 1.0 / 32.0]
            ),
        ),
        row(
            "private_barrier",
            map!(private_barrier, -1.0..1.0, f32, SINGLE, 64, [8.0; 2]),
        ),
        row("histogram", histogram),
        row(
            "exp_f64",
            map!(exp_f64, -10.0..10.0, f64, DOUBLE, FREE, [1.0; 2]),
        ),
        row(
            "sin_f64",
            map!(sin_f64, -10.0..10.0, f64, DOUBLE, FREE, [1.0; 2]),
        ),
        row("black_scholes", black_scholes),
        looping("FSETP", row("mandelbrot", mandelbrot)),
        looping("MUFU", row("nbody", nbody)),
        looping("FFMA", row("spmv", spmv)),
        row("dgsem_weak", dgsem!(dgsem_weak, [64])),
        row("dgsem_weak_cube", dgsem!(dgsem_weak_cube, [4, 4, 4])),
        row("dgsem_fluxdiff", dgsem!(dgsem_fluxdiff, [64])),
        row(
            "dgsem_fluxdiff_cube",
            dgsem!(dgsem_fluxdiff_cube, [4, 4, 4]),
        ),
    ]
}
