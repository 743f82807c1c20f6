use precast::prelude::*;
use precast::{Args, Plain};
use std::array::from_fn;

pub type Vector = [f32; 3];

/// Atoms farther apart than this do not interact.
pub const CUTOFF: f32 = 2.5;

/// A periodic cube, cut into cells that are no narrower than the cutoff.
#[derive(Clone, Copy, Debug, Plain)]
pub struct Cube {
    pub side: f32,
    pub cells: u32,
}

impl Cube {
    fn cell_of(self, position: Vector) -> [u32; 3] {
        position.map(|x| ((x / self.side * self.cells as f32) as u32).min(self.cells - 1))
    }

    fn number(self, [x, y, z]: [u32; 3]) -> u32 {
        (x * self.cells + y) * self.cells + z
    }

    /// From the nearest image of `b` to `a`.
    pub fn separation(self, a: Vector, b: Vector) -> Vector {
        from_fn(|k| a[k] - b[k]).map(|d| d - self.side * (d / self.side).round_ties_even())
    }
}

/// The atoms in the order of their cells, and where each cell starts.
#[derive(Clone, Copy, Args)]
pub struct CellLists<'a> {
    pub cube: Cube,
    pub starts: &'a [u32],
    pub positions: &'a [Vector],
}

pub fn squared(v: Vector) -> f32 {
    v.iter().map(|x| x * x).sum()
}

/// The Lennard-Jones energy, and the force over the distance. Both are shifted to reach 0 at the cutoff.
pub fn pair(distance_squared: f32) -> (f32, f32) {
    let unshifted = |r2: f32| {
        let r6 = r2.recip().powi(3);
        (4.0 * r6 * (r6 - 1.0), 24.0 * r6 * (2.0 * r6 - 1.0) / r2)
    };
    let ((energy, force), (energy_there, force_there)) =
        (unshifted(distance_squared), unshifted(CUTOFF * CUTOFF));
    let shift = 0.5 * force_there * (distance_squared - CUTOFF * CUTOFF);
    (energy - energy_there + shift, force - force_there)
}

/// The first half of a Verlet step. It also finds each atom's cell, and counts each cell's atoms.
#[kernel]
pub fn advance(
    it: Item<1>,
    cube: Cube,
    dt: f32,
    forces: &[Vector],
    mut velocities: ViewMut<Vector>,
    mut positions: ViewMut<Vector>,
    mut cells: ViewMut<u32>,
    mut order: ViewMut<u32>,
    counts: ViewMut<u32>,
) {
    let [i] = it.global_id();
    let velocity: Vector = from_fn(|k| velocities[i][k] + 0.5 * dt * forces[i][k]);
    let position = from_fn(|k| (positions[i][k] + dt * velocity[k]).rem_euclid(cube.side));
    let cell = cube.number(cube.cell_of(position));
    (velocities[i], positions[i], cells[i], order[i]) = (velocity, position, cell, i as u32);
    counts.atomic(cell as usize).fetch_add(1);
}

#[kernel]
pub fn gather(it: Item<2>, order: &[u32], from: View<Vector, 2>, mut to: ViewMut<Vector, 2>) {
    let [quantity, i] = it.global_id();
    to[[quantity, i]] = from[[quantity, order[i] as usize]];
}

/// The second half, with the forces from the 27 cells around each atom.
#[kernel]
pub fn accelerate(
    it: Item<1>,
    lists: CellLists,
    dt: f32,
    mut forces: ViewMut<Vector>,
    mut velocities: ViewMut<Vector>,
    mut potential: Sum<f64>,
    mut kinetic: Sum<f64>,
) {
    let ([i], cube) = (it.global_id(), lists.cube);
    let (own, mut force, mut energy) = (lists.positions[i], [0.0; 3], 0.0);
    let home = cube.cell_of(own);
    for near in 0..27 {
        let step = [near / 9, near / 3 % 3, near % 3];
        let cell = cube.number(from_fn(|k| {
            (home[k] + cube.cells + step[k] - 1) % cube.cells
        })) as usize;
        for j in lists.starts[cell] as usize..lists.starts[cell + 1] as usize {
            let apart = cube.separation(own, lists.positions[j]);
            if j != i && squared(apart) < CUTOFF * CUTOFF {
                let (of_pair, push) = pair(squared(apart));
                force = from_fn(|k| force[k] + push * apart[k]);
                energy += 0.5 * of_pair;
            }
        }
    }
    let velocity = from_fn(|k| velocities[i][k] + 0.5 * dt * force[k]);
    (forces[i], velocities[i]) = (force, velocity);
    potential.combine(energy.into());
    kinetic.combine((0.5 * squared(velocity)).into());
}
