//! The inputs and plain loops of the fourth set of programs.

use anyhow::Result;
use bytemuck::cast_slice_mut;
use glam::{Vec2, Vec3};
use kernels::programs4::*;
use precast::{View, ViewMut};
use rayon::prelude::*;

use super::{mostly_within, photograph};
use crate::array::{Array, Noise, unwritten};
use crate::check::Tolerance;
use crate::contest::{Case, Contest};
use crate::ispc::twin;
use crate::row::{Set, row};
use crate::suite::{par_fill, par_fill_2d};
use crate::timing::Times;

pub const SET: Set = Set {
    name: "programs4",
    twins: "",
    rows: || {
        vec![
            row("terrain_shadow", "192x256", terrain_shadow),
            row("julia_march", "128x192", julia_march),
            row("surface_nets", "64^3", surface_nets),
            row("curl_advect", "2^15x8", curl_advect),
            row("screen_occlusion", "192x320x12", screen_occlusion),
            row("tone_map", "360x640", tone_map),
            row("adpcm_encode", "1024x504", adpcm_encode),
            row("sph_density", "14^3x12", sph_density),
            row("crank_nicolson", "1024x32", crank_nicolson),
            row("pointwise_conv", "3136x96x128", pointwise_conv),
        ]
    },
};

/// Rolling hills, from 0 to 1.
fn hills([y, x]: [usize; 2]) -> f32 {
    let (y, x) = (y as f32, x as f32);
    0.5 + 0.35 * (0.06 * x).sin() * (0.045 * y + 0.01 * x).cos()
        + 0.15 * (0.17 * x - 0.13 * y).sin()
}

fn terrain_shadow(contest: &Contest) -> Result<Times> {
    use terrain_shadow::{shade, sunlight};
    let shape @ [h, w] = [192, 256];
    let heights = Array::from_fn(h * w, |i| 24.0 * hills([i / w, i % w]));
    let field = View::new(&heights[..], shape)?;
    contest.run(Case {
        output: unwritten(h * w),
        tolerance: mostly_within(1e-3),
        precast: &|device, out| shade(device, shape, field, ViewMut::new(out, shape)?),
        twin: twin!("programs4/terrain_shadow", h / 4)
            .input(&heights)
            .ints(shape),
        plain: &|out| par_fill_2d(out, w, |at| sunlight(field, at)),
    })
}

fn julia_march(contest: &Contest) -> Result<Times> {
    use julia_march::{depth, render};
    let (shape @ [h, w], iterations) = ([128, 192], 8);
    contest.run(Case {
        output: unwritten(h * w),
        tolerance: mostly_within(5e-3),
        precast: &|device, out| render(device, shape, iterations, ViewMut::new(out, shape)?),
        twin: twin!("programs4/julia_march", h / 4)
            .fast_math()
            .ints([iterations as usize, h, w]),
        plain: &|out| par_fill_2d(out, w, |pixel| depth(iterations, pixel, shape)),
    })
}

fn surface_nets(contest: &Contest) -> Result<Times> {
    use surface_nets::{place, vertex};
    let (side, pitch) = (64, 65);
    let values = Array::from_fn(pitch * pitch * pitch, |i| {
        let [x, y, z] = [i % pitch, i / pitch % pitch, i / pitch / pitch].map(|c| 0.15 * c as f32);
        x.sin() * y.cos() + y.sin() * z.cos() + z.sin() * x.cos() + 0.3
    });
    let (field, shape) = (View::new(&values[..], [pitch; 3])?, [side; 3]);
    contest.run(Case {
        output: unwritten::<f32>(3 * side * side * side),
        tolerance: Tolerance::Absolute(1e-4),
        precast: &|device, out| {
            place(
                device,
                shape,
                field,
                ViewMut::new(cast_slice_mut(out), shape)?,
            )
        },
        twin: twin!("programs4/surface_nets", side)
            .input(&values)
            .ints([side]),
        plain: &|out| {
            par_fill_2d(cast_slice_mut(out), side, |[row, x]| {
                vertex(field, [row / side, row % side, x]).unwrap_or(Vec3::ZERO)
            })
        },
    })
}

fn curl_advect(contest: &Contest) -> Result<Times> {
    use curl_advect::{advect, carried};
    let (count, steps, mut noise) = (1 << 15, 8, Noise::new());
    let points = Array::from_fn(count, |_| noise.point(-20.0..20.0).truncate());
    contest.run(Case {
        output: unwritten::<f32>(2 * count),
        tolerance: Tolerance::Absolute(1e-4),
        precast: &|device, out| {
            advect(
                device,
                count,
                &points[..],
                steps,
                cast_slice_mut::<_, Vec2>(out),
            )
        },
        twin: twin!("programs4/curl_advect", count / 16)
            .input(&points)
            .ints([steps as usize]),
        plain: &|out| par_fill(cast_slice_mut(out), |i| carried(points[i], steps)),
    })
}

fn screen_occlusion(contest: &Contest) -> Result<Times> {
    use screen_occlusion::{openness, shade};
    let (shape @ [h, w], count) = ([192, 320], 12);
    let depths = Array::from_fn(h * w, |i| 3.0 + hills([i / w, i % w]));
    let spiral = Array::from_fn(count, |i| {
        Vec2::from_angle(2.4 * i as f32) * (i as f32 + 0.5) / count as f32
    });
    let buffer = View::new(&depths[..], shape)?;
    contest.run(Case {
        output: unwritten(h * w),
        tolerance: mostly_within(1e-3),
        precast: &|device, out| {
            shade(
                device,
                shape,
                buffer,
                &spiral[..],
                ViewMut::new(out, shape)?,
            )
        },
        twin: twin!("programs4/screen_occlusion", h)
            .fast_math()
            .input(&depths)
            .input(&spiral)
            .ints([count, h, w]),
        plain: &|out| par_fill_2d(out, w, |pixel| openness(buffer, &spiral, pixel)),
    })
}

fn tone_map(contest: &Contest) -> Result<Times> {
    use tone_map::{colour, develop};
    let (shape @ [h, w], mut noise) = ([360, 640], Noise::new());
    let pixels = Array::from_fn(h * w, |i| {
        let levels = [0, 1, 2].map(|c| photograph([i / w, i % w], c, &mut noise));
        Vec3::from_array(levels.map(|level| (f32::from(level) / 24.0 - 8.0).exp2()))
    });
    let radiance = View::new(&pixels[..], shape)?;
    contest.run(Case {
        output: unwritten::<u8>(4 * h * w),
        tolerance: Tolerance::ExactExcept(2e-3),
        precast: &|device, out| {
            develop(
                device,
                shape,
                radiance,
                ViewMut::new(cast_slice_mut(out), shape)?,
            )
        },
        twin: twin!("programs4/tone_map", h)
            .fast_math()
            .input(&pixels)
            .ints(shape),
        plain: &|out| par_fill_2d(cast_slice_mut(out), w, |pixel| colour(radiance, pixel)),
    })
}

fn adpcm_encode(contest: &Contest) -> Result<Times> {
    use adpcm_encode::{STEPS, encode, encode_block};
    let (shape @ [blocks, length], mut noise) = ([1024, 504], Noise::new());
    let sound = Array::from_fn(blocks * length, |i| {
        let (time, loudness) = (i as f32, 9000.0 * (1.1 + (2e-4 * i as f32).sin()));
        (loudness * ((0.05 * time).sin() + 0.4 * (0.31 * time).sin() + noise.float(-0.1..0.1)))
            as i16
    });
    let samples = View::new(&sound[..], shape)?;
    contest.run(Case {
        output: unwritten::<u8>(blocks * length / 2),
        tolerance: Tolerance::Exact,
        precast: &|device, out| {
            encode(
                device,
                blocks,
                samples,
                ViewMut::new(out, [blocks, length / 2])?,
            )
        },
        twin: twin!("programs4/adpcm_encode", blocks / 16)
            .input(&sound)
            .input(&STEPS)
            .ints([length]),
        plain: &|out| {
            let rows = out.par_chunks_mut(length / 2).enumerate();
            rows.for_each(|(block, codes)| {
                encode_block(samples.row(block), |k, byte| codes[k] = byte)
            });
        },
    })
}

fn sph_density(contest: &Contest) -> Result<Times> {
    use sph_density::{density, smooth};
    let (side, mut noise) = (16, Noise::new());
    let count = 12 * (side - 2) * (side - 2) * (side - 2);
    let cell_of =
        |point: &Vec3| (point.z as usize * side + point.y as usize) * side + point.x as usize;
    let mut positions = Array::from_fn(count, |_| noise.point(1.0..side as f64 - 1.001));
    positions.sort_by_key(cell_of);
    let starts = Array::from_fn(side * side * side + 1, |cell| {
        positions.partition_point(|point| cell_of(point) < cell) as u32
    });
    contest.run(Case {
        output: unwritten(count),
        tolerance: Tolerance::Relative(1e-4),
        precast: &|device, out| smooth(device, count, &positions[..], &starts[..], side, out),
        twin: twin!("programs4/sph_density", side)
            .fast_math()
            .input(&positions)
            .input(&starts)
            .ints([side]),
        plain: &|out| par_fill(out, |i| density(&positions, &starts, side, positions[i])),
    })
}

fn crank_nicolson(contest: &Contest) -> Result<Times> {
    use crank_nicolson::{Put, price, price_all};
    let (count, steps, mut noise) = (1024, 32, Noise::new());
    let puts = Array::from_fn(count, |_| Put {
        spot: noise.float(80.0..120.0),
        strike: noise.float(80.0..120.0),
        years: noise.float(0.25..2.0),
        volatility: noise.float(0.15..0.45),
    });
    contest.run(Case {
        output: unwritten(count),
        tolerance: Tolerance::Mixed(1e-3),
        precast: &|device, out| price_all(device, count, &puts[..], steps, out),
        twin: twin!("programs4/crank_nicolson", count / 16)
            .input(&puts)
            .ints([steps as usize]),
        plain: &|out| par_fill(out, |i| price(puts[i], steps)),
    })
}

fn pointwise_conv(contest: &Contest) -> Result<Times> {
    use pointwise_conv::{level, mix};
    let (shape @ [pixels, outputs], inputs, mut noise) = ([3136, 128], 96, Noise::new());
    let levels = noise.bits::<u8>(pixels * inputs);
    let taps = noise.bits::<i8>(outputs * inputs);
    let biases = noise.within::<i32>(outputs, 0.0..100_000.0);
    let multipliers = noise.within::<i32>(outputs, 30.0..90.0);
    let input = View::new(&levels[..], [pixels, inputs])?;
    let weights = View::new(&taps[..], [outputs, inputs])?;
    contest.run(Case {
        output: unwritten(pixels * outputs),
        tolerance: Tolerance::Exact,
        precast: &|device, out| {
            mix(
                device,
                shape,
                input,
                weights,
                &biases[..],
                &multipliers[..],
                ViewMut::new(out, shape)?,
            )
        },
        twin: twin!("programs4/pointwise_conv", pixels / 16)
            .input(&levels)
            .input(&taps)
            .input(&biases)
            .input(&multipliers)
            .ints([inputs, outputs]),
        plain: &|out| {
            par_fill_2d(out, outputs, |[pixel, channel]| {
                level(
                    input.row(pixel),
                    weights.row(channel),
                    biases[channel],
                    multipliers[channel],
                )
            })
        },
    })
}
