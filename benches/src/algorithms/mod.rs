//! `precast-algorithms`, reductions and the forms of arguments, beside plain Rust. Outside the score.

mod arguments;
mod sorts;
mod streams;

use std::cell::RefCell;

use anyhow::{Context, Result};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use precast::{Buffer, Error};

use crate::array::Array;
use crate::check::Tolerance;
use crate::contest::{Contest, PRECAST, verify};
use crate::row::{Row, Set, row};
use crate::timing::{Entrant, Times};
use crate::workloads::interfaces::BUFFERS;

pub const SET: Set = Set {
    name: "algorithms",
    rows,
    twins: "",
};

/// A workload of so many elements.
type Workload = fn(&Contest, usize) -> Result<Times>;

fn rows() -> Vec<Row> {
    let mut rows = of_sizes(&[10, 13, 16, 20, 24]);
    rows.extend(arguments::rows());
    rows
}

fn of_sizes(powers: &[u32]) -> Vec<Row> {
    let workloads = sorts::WORKLOADS.iter().chain(streams::WORKLOADS);
    let sized = |&(name, run): &(&'static str, Workload)| {
        powers.iter().map(move |&power| {
            row(name, format!("2^{power}"), move |contest| {
                run(contest, 1 << power)
            })
        })
    };
    workloads.flat_map(sized).collect()
}

/// A team, a name, and a way to compute the output.
type Rival<'a, T> = (&'static str, &'static str, &'a dyn Fn(&mut [T]));

struct Case<'a, T> {
    /// What every contestant finds in the output before its checked run.
    start: &'a [T],
    slices: &'a dyn Fn(&mut [T]) -> Result<(), Error>,
    buffers: &'a dyn Fn(&mut Buffer<T>) -> Result<(), Error>,
    /// The first gives the result whose bits all must reach.
    rivals: &'a [Rival<'a, T>],
    /// It runs before each check.
    rewind: &'a dyn Fn(),
}

impl<T: Pod> Case<'_, T> {
    fn run(self, contest: &Contest) -> Result<Times> {
        let buffer = RefCell::new(contest.device.upload(self.start, self.start.len())?);
        let mut entrants = vec![Entrant::solo(PRECAST, |out| {
            Ok((self.slices)(cast_slice_mut(out))?)
        })];
        entrants.extend(self.rivals.iter().map(|&(team, name, run)| Entrant {
            name: name.to_owned(),
            ..Entrant::solo(team, move |out| {
                run(cast_slice_mut(out));
                Ok(())
            })
        }));
        let read_back = Entrant::solo(BUFFERS, |out| {
            (self.buffers)(&mut buffer.borrow_mut())?;
            buffer
                .borrow()
                .read_into(cast_slice_mut(out))
                .context("can't read the buffer")
        });
        let mut expected = Array::from_slice(self.start);
        (self.rewind)();
        self.rivals[0].2(&mut expected);
        let mut output = Array::<u8>::from_slice(cast_slice(self.start));
        for entrant in entrants.iter().chain([&read_back]) {
            (self.rewind)();
            output.copy_from_slice(cast_slice(self.start));
            let plain = |out: &mut [u8]| out.copy_from_slice(cast_slice(&expected));
            verify(
                std::slice::from_ref(entrant),
                &mut output,
                &plain,
                Tolerance::Exact,
            )?;
        }
        entrants.push(Entrant::solo(BUFFERS, |_| {
            Ok((self.buffers)(&mut buffer.borrow_mut())?)
        }));
        contest.time(&entrants, &mut output)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_contestant_agrees_with_plain_rust() {
        let rows = super::of_sizes(&[10, 16]).into_iter();
        crate::row::assert_all_pass(rows.chain(super::arguments::rows()));
    }
}
