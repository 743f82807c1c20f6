//! Compares each recipe with a plain loop, and the page with the code.

use groups::recipes::cells::{self, Field, FieldArgs, SIDE};
use groups::recipes::{activations, images, library, rows};
use precast::{Device, Error, ErrorKind, View, ViewMut};

use crate::{devices, noise, small};

const SHAPES: [[usize; 2]; 5] = [[0, 5], [1, 1], [3, 64], [37, 45], [5, 1000]];

fn unindented(code: &str) -> String {
    Vec::from_iter(code.lines().map(str::trim_start)).join("\n")
}

#[test]
fn the_page_quotes_the_code() {
    let sources = [
        include_str!("../../src/recipes/activations.rs"),
        include_str!("../../src/recipes/cells.rs"),
        include_str!("../../src/recipes/images.rs"),
        include_str!("../../src/recipes/library.rs"),
        include_str!("../../src/recipes/rows.rs"),
        include_str!("../../../python/src/bindings.rs"),
    ]
    .map(unindented);
    let page = include_str!("../../../../docs/recipes.md");
    let blocks = Vec::from_iter(page.split("```rust\n").skip(1));
    assert!(!blocks.is_empty());
    for block in blocks {
        let (code, _) = block.split_once("```").unwrap();
        let is_quoted = sources
            .iter()
            .any(|source| source.contains(&unindented(code)));
        assert!(is_quoted, "no source has this block:\n{code}");
    }
}

#[test]
fn row_norms() -> Result<(), Error> {
    for device in devices() {
        for shape @ [height, width] in SHAPES {
            let a = Vec::from_iter(noise(height * width).map(small));
            let mut norms = vec![-1.0; height];
            rows::row_norms(&device, height, View::new(&a, shape)?, &mut norms)?;
            for (row, norm) in a.chunks(width).zip(norms) {
                let expected = row.iter().map(|x| x * x).sum::<f32>().sqrt();
                assert!((norm - expected).abs() <= 1e-6 * expected, "{shape:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn softmax() -> Result<(), Error> {
    for device in devices() {
        for shape @ [height, width] in SHAPES {
            // Their exponentials overflow `f32`, unless the greatest is taken away first.
            let x = Vec::from_iter(noise(height * width).map(|byte| 100.0 + small(byte)));
            let mut buffer = device.upload(&x, shape)?;
            rows::softmax(&device, &mut buffer)?;
            for (row, shares) in x.chunks(width).zip(buffer.to_vec()?.chunks(width)) {
                let sum: f64 = row.iter().map(|&x| f64::from(x).exp()).sum();
                for (&x, &share) in row.iter().zip(shares) {
                    let ratio = f64::from(share) * sum / f64::from(x).exp();
                    assert!((ratio - 1.0).abs() < 1e-5, "{shape:?}: {ratio}");
                }
            }
        }
    }
    Ok(())
}

/// On nodes one apart, these differences are exact for a parabola.
fn differences() -> [[f32; SIDE]; SIDE] {
    let mut matrix = [[0.0; SIDE]; SIDE];
    for node in 0..SIDE {
        let centre = node.clamp(1, SIDE - 2);
        let by = node as f32 - centre as f32;
        for (row, weight) in matrix[centre - 1..]
            .iter_mut()
            .zip([by - 0.5, -2.0 * by, by + 0.5])
        {
            row[node] = weight;
        }
    }
    matrix
}

#[test]
fn the_laplacian_of_each_cells_parabola_is_constant() -> Result<(), Error> {
    let (shape, matrix) = ([5, SIDE, SIDE], differences());
    let nodes = (0..5 * SIDE * SIDE).map(|i| [i / (SIDE * SIDE), i / SIDE % SIDE, i % SIDE]);
    let parabola = |[cell, y, x]: [usize; 3]| (cell * y * y + 3 * x * x + x * y) as f32;
    let values = Vec::from_iter(nodes.clone().map(parabola));
    let expected = Vec::from_iter(nodes.map(|[cell, ..]| (2 * cell + 6) as f32));
    let u = Field {
        values: View::new(&values, shape)?,
        derivative: View::new(matrix.as_flattened(), [SIDE; 2])?,
    };
    for device in devices() {
        let mut out = vec![-1.0; values.len()];
        cells::laplacian(&device, shape, u, ViewMut::new(&mut out, shape)?)?;
        assert_eq!(out, expected);

        let u = FieldArgs {
            values: &device.upload(&values, shape)?,
            derivative: u.derivative,
        };
        let mut out = device.zeros(shape)?;
        cells::laplacian(&device, shape, u, &mut out)?;
        assert_eq!(out.to_vec()?, expected);
    }
    Ok(())
}

#[test]
fn interleaved_bytes_become_planes() -> Result<(), Error> {
    for device in devices() {
        for [height, width] in SHAPES {
            let bytes = Vec::from_iter(noise(3 * height * width));
            let mut planes = device.zeros([3, height, width])?;
            images::decode(&device, &device.upload(&bytes, bytes.len())?, &mut planes)?;
            for channel in 0..3 {
                let values = bytes.iter().skip(channel).step_by(3);
                let expected = Vec::from_iter(values.map(|&value| f32::from(value) / 255.0));
                assert_eq!(planes.row(channel).to_vec()?, expected);
            }
        }
    }
    Ok(())
}

#[test]
fn only_the_range_of_a_padded_image_changes() -> Result<(), Error> {
    let (height, pitch) = (9, 64);
    for device in devices() {
        let mut image = vec![u32::from_ne_bytes([1, 2, 3, 4]); height * pitch];
        images::invert(
            &device,
            [2..7, 3..50],
            ViewMut::new(&mut image, [height, pitch])?,
        )?;
        for (i, pixel) in image.into_iter().enumerate() {
            let is_inside = (2..7).contains(&(i / pitch)) && (3..50).contains(&(i % pitch));
            let expected = if is_inside {
                [254, 253, 252, 4]
            } else {
                [1, 2, 3, 4]
            };
            assert_eq!(pixel.to_ne_bytes(), expected, "pixel {i}");
        }
    }
    Ok(())
}

#[test]
fn a_library_launches_its_users_instance() -> Result<(), Error> {
    for device in devices() {
        let mut x = Vec::from_iter(noise(1000).map(small));
        let expected = Vec::from_iter(x.iter().map(|x| x.max(0.0)));
        activations::relu(&device, &mut x)?;
        assert_eq!(x, expected);
    }
    Ok(())
}

#[test]
fn a_missing_instance_is_an_error_with_the_line_to_add() {
    struct Negate;

    impl library::Function for Negate {
        fn apply(x: f32) -> f32 {
            -x
        }
    }

    let error = library::apply::<Negate>(&Device::cpu(), &mut [1.0]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
    assert!(
        error.to_string().contains("precast::instantiate!("),
        "{error}"
    );
}
