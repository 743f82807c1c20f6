//! What a form of arguments costs, beside a reference that is a launch too.

use std::cell::RefCell;
use std::hint::black_box;

use anyhow::Result;
use kernels::arguments::{Terms, TermsArgs, affine, affine_of, halve};
use ndarray::{ArrayView2, SliceInfoElem, s};
use precast::{View, ViewMut};

use super::Case;
use crate::array::Noise;
use crate::check::Tolerance;
use crate::contest::{Contest, PRECAST, REFERENCE};
use crate::row::{Row, row};
use crate::timing::Times;

const FEW: usize = 16;
const SIDE: usize = 1024;

pub fn rows() -> Vec<Row> {
    vec![
        row("launch on", "parts", |contest| launch(contest, false)),
        row("launch on", "Args", |contest| launch(contest, true)),
        row("ndarray", "columns", |contest| {
            strided(contest, s![..SIDE, 7..SIDE + 7].as_ref(), false)
        }),
        row("ndarray", "every other", |contest| {
            strided(contest, s![..;2, ..;2].as_ref(), false)
        }),
        row("ndarray", "reversed", |contest| {
            strided(contest, s![..SIDE;-1, ..SIDE;-1].as_ref(), false)
        }),
        row("ndarray", "transposed", |contest| {
            strided(contest, s![..SIDE, ..SIDE].as_ref(), true)
        }),
    ]
}

/// The reference has whole slices and no struct.
fn launch(contest: &Contest, is_bundled: bool) -> Result<Times> {
    let (device, both) = (&contest.device, Noise::new().unit(2 * FEW));
    let ((x, offsets), view) = (both.split_at(FEW), View::new(&both, [2, FEW])?);
    let (buffer, scale) = (device.upload(&both, [2, FEW])?, 2.0);
    let whole = [device.upload(x, FEW)?, device.upload(offsets, FEW)?];
    Case {
        start: &[0.0; FEW],
        slices: &|y| match is_bundled {
            true => affine_of(device, FEW, Terms { scale, x, offsets }, y),
            false => affine(device, FEW, scale, view.row(0), view.row(black_box(1)), y),
        },
        buffers: &|y| match is_bundled {
            true => affine_of(
                device,
                FEW,
                TermsArgs {
                    scale,
                    x: &whole[0],
                    offsets: &whole[1],
                },
                y,
            ),
            false => affine(
                device,
                FEW,
                scale,
                buffer.row(0),
                buffer.row(black_box(1)),
                y.slice_mut(..FEW),
            ),
        },
        rivals: &[(REFERENCE, "whole", &|y| {
            affine(device, FEW, scale, x, offsets, y).expect("the lengths fit")
        })],
        rewind: &|| {},
    }
    .run(contest)
}

/// The reference copies as many dense elements, and launches on the copy.
fn strided(contest: &Contest, cut: &[SliceInfoElem], transposes: bool) -> Result<Times> {
    let (device, all, shape) = (
        &contest.device,
        Noise::new().unit(4 * SIDE * SIDE),
        [SIDE; 2],
    );
    let x = ArrayView2::from_shape([2 * SIDE; 2], &all)?
        .into_dyn()
        .slice_move(cut)
        .into_dimensionality()?;
    let x: ArrayView2<f32> = if transposes { x.reversed_axes() } else { x };
    let dense = Vec::from_iter(x.iter().copied());
    let copy = RefCell::new(dense.clone());
    let reference = |y: &mut [f32]| {
        copy.borrow_mut().copy_from_slice(&dense);
        halve(
            device,
            shape,
            View::new(&copy.borrow(), shape)?,
            ViewMut::new(y, shape)?,
        )
    };
    contest.race_forms(
        Noise::new().unit(dense.len()),
        Tolerance::Exact,
        (REFERENCE, &reference),
        (PRECAST, &|y| {
            halve(device, shape, x, ViewMut::new(y, shape)?)
        }),
    )
}
