//! The same over MPI. Each process has a slab of planes, and a copy of the one on either side.
//!
//! ```sh
//! cargo build --release -p heat --features mpi
//! mpirun -n 2 target/release/heat-mpi [SIZE [STEPS]]
//! ```

use std::process::ExitCode;
use std::time::Instant;

use heat::{Field, Result};
use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::*;
use precast::Device;

fn main() -> ExitCode {
    let universe = mpi::initialize().expect("nothing else starts MPI");
    let world = universe.world();
    if heat::exit_code(run(&world)) != ExitCode::SUCCESS {
        // The others would wait for this one for ever.
        world.abort(1);
    }
    ExitCode::SUCCESS
}

fn run(world: &SimpleCommunicator) -> Result<()> {
    let (size, steps) = heat::size_and_steps()?;
    let (rank, processes) = (world.rank() as usize, world.size() as usize);
    if processes > size - 2 {
        return Err(format!("{processes} processes can't share {} planes", size - 2).into());
    }
    let first_plane = |rank| 1 + (size - 2) * rank / processes;
    let device = Device::from_env()?;
    let mut u = heat::initial(
        &device,
        size,
        first_plane(rank) - 1..first_plane(rank + 1) + 1,
    )?;

    let mut planes = [(); 2].map(|()| vec![0.0; size * size]);
    let start = Instant::now();
    heat::advance(&device, &mut u, steps, |step, u| {
        if rank == 0 {
            heat::show_progress(step, steps);
        }
        exchange_halos(world, u, &mut planes)
    })?;
    let seconds = start.elapsed().as_secs_f64();

    let own = u.slice(1..u.shape()[0] - 1).to_vec()?;
    if rank != 0 {
        world.process_at_rank(0).send(&own[..]);
        return Ok(());
    }
    let mut whole = vec![0.0; size.pow(3)];
    for other in 0..processes {
        let part =
            &mut whole[first_plane(other) * size * size..first_plane(other + 1) * size * size];
        match other {
            0 => part.copy_from_slice(&own),
            _ => drop(world.process_at_rank(other as i32).receive_into(part)),
        }
    }
    heat::report(&device, &device.upload(&whole, [size; 3])?, steps, seconds)
}

/// Swaps planes with both neighbours. Only those leave the device.
fn exchange_halos(
    world: &SimpleCommunicator,
    u: &mut Field,
    [outgoing, incoming]: &mut [Vec<f32>; 2],
) -> Result<()> {
    let (planes, rank) = (u.shape()[0], world.rank());
    // Each has its rank, the plane that it gets, and the one that it fills.
    let mut neighbours = [(rank - 1, 1, 0), (rank + 1, planes - 2, planes - 1)];
    // So that pairs meet at once, and not one after the other.
    if rank % 2 == 0 {
        neighbours.reverse();
    }
    for (other, border, halo) in neighbours {
        if (0..world.size()).contains(&other) {
            let other = world.process_at_rank(other);
            u.row(border).read_into(outgoing)?;
            send_receive_into(&outgoing[..], &other, &mut incoming[..], &other);
            u.row_mut(halo).copy_from(&*incoming)?;
        }
    }
    Ok(())
}
