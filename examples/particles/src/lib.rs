//! A Lennard-Jones crystal that melts. The units are those of the potential, and each atom has mass 1.

pub mod kernels;

use kernels::{CUTOFF, CellListsArgs, Cube, Vector};
use precast::{Buffer, Device, Error, op};
use precast_algorithms::{scan_exclusive, sort_by_key};

const SPACING: f32 = 1.1;

/// With fewer, there would not be three cells along each edge.
pub const FEWEST_ON_AN_EDGE: u32 = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Energy {
    pub potential: f64,
    pub kinetic: f64,
}

impl Energy {
    pub fn total(self) -> f64 {
        self.potential + self.kinetic
    }
}

pub struct Atoms {
    device: Device,
    pub cube: Cube,
    /// A row of positions, and one of velocities.
    pub state: Buffer<Vector, 2>,
    sorted: Buffer<Vector, 2>,
    forces: Buffer<Vector>,
    cells: Buffer<u32>,
    order: Buffer<u32>,
    starts: Buffer<u32>,
}

impl Atoms {
    /// A cubic lattice with so many atoms along each edge, which move in all directions.
    pub fn new(device: Device, edge: u32) -> Result<Self, Error> {
        assert!(edge >= FEWEST_ON_AN_EDGE);
        let (count, side) = (edge.pow(3), edge as f32 * SPACING);
        let cube = Cube {
            side,
            cells: (side / CUTOFF) as u32,
        };
        let position = |i: u32| {
            [i / edge / edge, i / edge % edge, i % edge].map(|k| (k as f32 + 0.5) * SPACING)
        };
        let velocity =
            |i: u32| [1.0, 2.0, 3.0].map(|k| 2.0 * (k * f64::from(i).powi(2)).sin() as f32);
        let state = Vec::from_iter((0..count).map(position).chain((0..count).map(velocity)));
        let count = count as usize;
        let mut atoms = Self {
            cube,
            state: device.upload(&state, [2, count])?,
            sorted: device.zeros([2, count])?,
            forces: device.zeros(count)?,
            cells: device.zeros(count)?,
            order: device.zeros(count)?,
            starts: device.zeros(cube.cells.pow(3) as usize + 1)?,
            device,
        };
        // That gives the first forces.
        atoms.step(0.0)?;
        Ok(atoms)
    }

    /// Returns the energy after the step.
    pub fn step(&mut self, dt: f32) -> Result<Energy, Error> {
        let Self {
            device,
            cube,
            state,
            sorted,
            forces,
            cells,
            order,
            starts,
        } = self;
        let (count, cube, mut energy) = (cells.len(), *cube, Energy::default());
        starts.fill(0)?;
        let (mut positions, mut velocities) = state.split_at_mut(1);
        let (positions, velocities) = (positions.flat_mut(), velocities.flat_mut());
        kernels::advance(
            device,
            count,
            cube,
            dt,
            &*forces,
            velocities,
            positions,
            &mut *cells,
            &mut *order,
            &mut *starts,
        )?;

        sort_by_key(device, cells, &mut *order)?;
        scan_exclusive(device, op::Add, &mut *starts)?;
        kernels::gather(device, [2, count], &*order, &*state, &mut *sorted)?;
        std::mem::swap(state, sorted);

        let (positions, mut velocities) = state.split_at_mut(1);
        let lists = CellListsArgs {
            cube,
            starts: &*starts,
            positions: positions.flat(),
        };
        let Energy { potential, kinetic } = &mut energy;
        kernels::accelerate(
            device,
            count,
            lists,
            dt,
            forces,
            velocities.flat_mut(),
            potential,
            kinetic,
        )?;
        Ok(energy)
    }
}
