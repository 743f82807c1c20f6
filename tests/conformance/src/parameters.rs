use precast::prelude::*;
use precast::{Args, Plain};

#[derive(Clone, Copy, Plain)]
pub struct Padded {
    pub small: u8,
    pub large: f64,
    pub letter: char,
    pub pair: (u16, Option<u32>),
    pub flags: [bool; 3],
    pub inner: Option<Step<i16>>,
}

#[derive(Clone, Copy, Plain)]
pub enum Step<T> {
    Stay,
    By(T),
    Flip { twice: bool },
}

impl Padded {
    pub fn score(&self) -> f64 {
        let inner = match self.inner {
            None => 1,
            Some(Step::Stay) => 2,
            Some(Step::By(step)) => i32::from(step),
            Some(Step::Flip { twice }) => 3 + i32::from(twice),
        };
        let flags = self
            .flags
            .iter()
            .fold(0, |all, &flag| 2 * all + u32::from(flag));
        let whole = u32::from(self.small)
            + self.letter as u32
            + u32::from(self.pair.0)
            + self.pair.1.unwrap_or(9);
        self.large + f64::from(inner) + f64::from(8 * whole + flags)
    }
}

#[kernel]
pub fn scores(it: Item<2>, base: Padded, all: View<Padded, 2>, mut y: ViewMut<f64, 2>) {
    let at = it.global_id();
    y[at] = base.score() + all[at].score();
}

#[derive(Clone, Copy, Args)]
pub struct Scaled<'a, T: bytemuck::Pod> {
    pub values: View<'a, T, 2>,
    pub step: Step<i16>,
}

#[derive(Args)]
pub struct Job<'a> {
    pub input: Scaled<'a, i32>,
    pub output: ViewMut<'a, i32, 2>,
    pub total: Sum<'a, i64>,
}

#[kernel]
pub fn run_job(it: Item<2>, mut job: Job) {
    let (at, Scaled { values, step }) = (it.global_id(), job.input);
    let value = match step {
        Step::Stay | Step::Flip { twice: true } => values[at],
        Step::By(step) => values[at] + i32::from(step),
        Step::Flip { twice: false } => -values[at],
    };
    job.output[at] = value;
    job.total.combine(value.into());
}

/// Writes through parts of a mutable view.
#[kernel]
pub fn number_rows(it: Item<2>, from: usize, mut a: ViewMut<u32, 3>) {
    let [plane, row] = it.global_id();
    let mut plane = a.row_mut(plane);
    let mut rest = plane.slice_mut(row..=row);
    let mut rest = rest.flat_mut();
    let mut rest = rest.slice_mut(from..);
    for k in 0..rest.len() {
        rest[k] = (10 * row + k) as u32;
    }
}
