//! Natural kernels, on one thread, beside references that do the same work. Outside the score.

mod atomics;
mod control_flow;
mod indices;
mod inner_loops;
mod interior;
mod invariants;
mod math;
mod matmul;
mod row_reuse;
mod short_rows;
mod strided_loops;
mod uniformity;

use anyhow::Result;
use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::array::{Array, Element, Noise};
use crate::check::Tolerance;
use crate::contest::{Contest, PRECAST, REFERENCE};
use crate::row::{Row, Set, row};
use crate::timing::Times;
use crate::widest::widest;

pub const SET: Set = Set {
    name: "cliffs",
    rows,
    twins: "",
};

/// Its name, and its cases with theirs.
type Cause = (&'static str, &'static [(&'static str, Workload)]);
type Workload = fn(&Contest, &mut Noise) -> Result<Times>;

/// A row's label has its cause in place of a size, so that `--matching` picks by either.
fn rows() -> Vec<Row> {
    let causes = [
        uniformity::CAUSE,
        interior::CAUSE,
        invariants::CAUSE,
        strided_loops::CAUSE,
        inner_loops::CAUSE,
        indices::CAUSE,
        control_flow::CAUSE,
        short_rows::CAUSE,
        atomics::CAUSE,
        math::CAUSE,
        row_reuse::CAUSE,
        matmul::CAUSE,
    ];
    let rows_of = |(cause, cases): Cause| {
        cases.iter().map(move |&(name, run)| {
            row(name, cause, move |contest| run(contest, &mut Noise::new()))
        })
    };
    causes.into_iter().flat_map(rows_of).collect()
}

/// One side of a case, which writes to the output that it is given.
trait Side<T>: Fn(&mut [T]) -> Result<(), precast::Error> {}
impl<T, F: Fn(&mut [T]) -> Result<(), precast::Error>> Side<T> for F {}

/// Times two sides that must turn the output `start` into the same bits.
fn exact<T: Pod>(
    contest: &Contest,
    start: &[T],
    natural: impl Side<T>,
    reference: impl Side<T>,
) -> Result<Times> {
    contest.race_forms(
        Array::<u8>::from_slice(cast_slice(start)),
        Tolerance::Exact,
        (REFERENCE, &|out| reference(cast_slice_mut(out))),
        (PRECAST, &|out| natural(cast_slice_mut(out))),
    )
}

/// The same where each value may be off by a [`Tolerance::Mixed`].
fn within<T: Element>(
    contest: &Contest,
    error: f64,
    start: &[T],
    natural: impl Side<T>,
    reference: impl Side<T>,
) -> Result<Times> {
    contest.race_forms(
        Array::from_slice(start),
        Tolerance::Mixed(error),
        (REFERENCE, &reference),
        (PRECAST, &natural),
    )
}

/// Makes a side of a plain loop.
fn host<T>(run: impl Fn(&mut [T])) -> impl Side<T> {
    move |out: &mut [T]| {
        widest(&run, out);
        Ok(())
    }
}

fn zeros<T: Pod>(len: usize) -> Array<T> {
    Array::from_fn(len, |_| T::zeroed())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_kernel_agrees_with_its_reference() {
        crate::row::assert_all_pass(super::rows());
    }
}
