//! Lends numpy's arrays to a launcher. `smoothing.pyi` says what Python's side may pass.

use std::ops::Range;
use std::sync::LazyLock;

use numpy::ndarray::{Dimension, Ix1, Ix2};
use numpy::{Element, PyArray, PyUntypedArray, prelude::*};
use precast::{Device, Error, ErrorKind, View};
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

/// A GPU device takes long to start, so all calls share one.
static DEVICE: LazyLock<Result<Device, Error>> = LazyLock::new(Device::from_env);

pyo3::create_exception!(
    smoothing,
    KernelError,
    PyRuntimeError,
    "An item of a kernel failed."
);

#[pymodule]
mod smoothing {
    #[pymodule_export]
    use super::{KernelError, device, smooth};
}

/// The name of the device, which PRECAST_DEVICE chooses at the first call.
#[pyfunction]
fn device() -> PyResult<String> {
    Ok(DEVICE.clone().map_err(exception)?.name().into())
}

/// Sets `out[i]` to the mean of `values[neighbours[:, i]]`, and returns the greatest change.
#[pyfunction]
fn smooth(
    py: Python<'_>,
    values: &Bound<'_, PyUntypedArray>,
    neighbours: &Bound<'_, PyUntypedArray>,
    out: &Bound<'_, PyUntypedArray>,
) -> PyResult<f32> {
    let values = dense::<f32, Ix1>("values", values)?;
    let neighbours = dense::<u32, Ix2>("neighbours", neighbours)?;
    let out = dense::<f32, Ix1>("out", out)?;
    let shape @ [count, n] = [neighbours.shape()[0], neighbours.shape()[1]];
    if count == 0 || values.len() != n || out.len() != n {
        return Err(PyValueError::new_err(format!(
            "the shapes must be [n], [k, n] and [n] with k > 0, not {:?}, {shape:?} and {:?}",
            values.shape(),
            out.shape()
        )));
    }
    // The borrows below miss arrays that reach the same memory through different owners.
    if overlap(bytes(values), bytes(out)) || overlap(bytes(neighbours), bytes(out)) {
        return Err(PyValueError::new_err(
            "`out` shares memory with an input; pass another array",
        ));
    }

    let (values, neighbours) = (values.try_readonly()?, neighbours.try_readonly()?);
    let mut out = out.try_readwrite()?;
    let (values, neighbours) = (values.as_slice()?, neighbours.as_slice()?);
    let out = out.as_slice_mut()?;
    py.detach(|| {
        let (neighbours, mut change) = (View::new(neighbours, shape)?, 0.0);
        crate::average(&DEVICE.clone()?, n, values, neighbours, out, &mut change)?;
        // The maximum of no points is minus infinity.
        Ok(change.max(0.0))
    })
    .map_err(exception)
}

/// Refuses what would need a copy. `as_slice` alone would take Fortran's order for C's.
fn dense<'a, 'py, T: Element, D: Dimension>(
    name: &str,
    array: &'a Bound<'py, PyUntypedArray>,
) -> PyResult<&'a Bound<'py, PyArray<T, D>>> {
    let typed = array.cast().map_err(|_| {
        let (rank, dtype) = (D::NDIM.unwrap_or_default(), T::get_dtype(array.py()));
        PyTypeError::new_err(format!(
            "`{name}` must be a {rank}-D array of {dtype}, not a {}-D array of {}",
            array.ndim(),
            array.dtype()
        ))
    })?;
    if !array.is_c_contiguous() || !array.is_aligned() {
        return Err(PyValueError::new_err(format!(
            "`{name}` must be C-contiguous and aligned, as `{name}.copy()` is"
        )));
    }
    Ok(typed)
}

fn bytes<T: Element, D>(array: &Bound<'_, PyArray<T, D>>) -> Range<usize> {
    let start = array.data().addr();
    start..start + array.len() * size_of::<T>()
}

fn overlap(a: Range<usize>, b: Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Panic | ErrorKind::Divergence | ErrorKind::Race => KernelError::new_err(message),
        ErrorKind::InvalidLaunch => PyValueError::new_err(message),
        ErrorKind::Device => PyRuntimeError::new_err(message),
    }
}
