use super::CACHED_ITEMS;
use crate::cpu::testing::{
    Call, Fake, Path, Random, allocations, contains, tile, volume, wait_until,
};
use crate::tiles::tile::{extent, intersection};
use crate::{Device, ErrorKind, NdRange};
use precast_abi::{Fault, MAX_RANK, Tile};
use std::array;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

const DATA_DEPENDENT: u64 = u64::MAX;

/// Tiles that lie in the whole, don't overlap and add up to it hold every item once.
#[track_caller]
fn assert_partition(whole: &Tile, calls: &[Call]) {
    for (position, call) in calls.iter().enumerate() {
        assert!(contains(whole, &call.tile), "{call:?} is outside {whole:?}");
        for earlier in &calls[..position] {
            assert_eq!(intersection(&earlier.tile, &call.tile), None);
        }
    }
    let items: usize = calls.iter().map(|call| volume(&call.tile)).sum();
    assert_eq!(items, volume(whole));
}

fn interior_items(calls: &[Call]) -> usize {
    let interior = calls.iter().filter(|call| call.path == Path::Interior);
    interior.map(|call| volume(&call.tile)).sum()
}

fn check_random_launch<const N: usize>(device: &Device, longest: usize, random: &mut Random) {
    let start: [usize; N] = array::from_fn(|_| random.pick(&[0, 1, 1000, 1 << 50]));
    let end = start.map(|start| start + 1 + random.below(longest));
    let whole = tile(start, end);
    let mut margin = |axis: usize| {
        let any = random.below(end[axis] - start[axis]);
        random.pick(&[0, 0, 1, any / 2])
    };
    let safe = tile::<N>(
        array::from_fn(|axis| start[axis] + margin(axis)),
        array::from_fn(|axis| end[axis] - margin(axis)),
    );
    // A proof that is no box: the axes compete for one budget.
    let budget = random.pick(&[usize::MAX, usize::MAX, longest * N / 2, 0]);
    let reach = |tile: &Tile| (0..N).map(|k| tile.end[k] - start[k]).sum::<usize>();
    let accepted = Mutex::new(Vec::new());
    let prove = &|tile: &Tile| {
        assert!(contains(&whole, tile));
        let holds = contains(&safe, tile) && reach(tile) <= budget;
        accepted.lock().unwrap().extend(holds.then_some(*tile));
        holds
    };
    let (lanes, step) = random.pick(&[(1, 1), (4, 4), (8, 32), (16, 48)]);
    let fake = Fake {
        prove,
        work: random.pick(&[1, 20, 1000, DATA_DEPENDENT]),
        lanes,
        step,
        rows: random.pick(&[1, 1, 4]),
        scratch_bytes: random.pick(&[0, 0, 5000]),
        ..Fake::PLAIN
    };

    let calls = fake.calls::<N>(
        device,
        array::from_fn::<_, N, _>(|axis| start[axis]..end[axis]),
    );
    assert_partition(&whole, &calls);
    let accepted = accepted.into_inner().unwrap();
    for call in calls.iter().filter(|call| call.path == Path::Interior) {
        assert!(accepted.iter().any(|proved| contains(proved, &call.tile)));
    }
}

#[test]
fn every_item_runs_once_and_unchecked_only_if_proved() {
    for threads in [1, 2, 5] {
        let device = Device::cpu_with_threads(threads);
        for seed in 0..60 {
            let random = &mut Random::new(seed);
            check_random_launch::<1>(&device, 40, random);
            check_random_launch::<1>(&device, 200_000, random);
            check_random_launch::<2>(&device, 400, random);
            check_random_launch::<3>(&device, 50, random);
            check_random_launch::<6>(&device, 7, random);
        }
    }
}

#[test]
fn a_stencil_gets_its_whole_interior_from_few_proofs_in_chunks_that_fit_the_cache() {
    let (inside, proofs) = (tile([1; 3], [127; 3]), AtomicUsize::new(0));
    let prove = &|tile: &Tile| {
        proofs.fetch_add(1, Relaxed);
        contains(&inside, tile)
    };
    let fake = Fake {
        prove,
        ..Fake::PLAIN
    };
    for threads in [1, 2] {
        let calls = fake.calls(&Device::cpu_with_threads(threads), [128; 3]);
        assert_eq!(interior_items(&calls), volume(&inside));
        assert!(calls.iter().all(|call| volume(&call.tile) <= CACHED_ITEMS));
        // The whole range, the seed, and two for each face.
        assert_eq!(proofs.swap(0, Relaxed), 2 + 2 * 6);
    }
}

#[test]
fn a_kernel_that_flushes_atomics_gets_fewer_chunks() {
    let device = Device::cpu_with_threads(2);
    for (flushes, chunks) in [(false, 64), (true, 8)] {
        let fake = Fake {
            flushes,
            ..Fake::PLAIN
        };
        assert_eq!(fake.calls(&device, 1 << 22).len(), chunks);
    }
}

#[test]
fn an_interior_is_found_away_from_the_centre() {
    let device = Device::cpu_with_threads(1);
    for (start, end) in [(0, 1234), (90_001, 100_000), (20_000, 30_000), (77, 77_777)] {
        let prove = &|part: &Tile| contains(&tile([start], [end]), part);
        let fake = Fake {
            prove,
            ..Fake::PLAIN
        };
        assert_eq!(interior_items(&fake.calls(&device, 100_000)), end - start);
    }
}

#[test]
fn rows_stay_whole_or_are_cut_at_multiples_of_the_step() {
    let device = Device::cpu_with_threads(2);
    let calls = Fake::PLAIN.calls(&device, [1000, 1001]);
    assert!(calls.len() > 2 && calls.iter().all(|call| extent(&call.tile, 1) == 1001));
    let calls = Fake::PLAIN.calls(&device, [0..2, 5..1_000_000]);
    assert!(calls.len() > 2 && calls.iter().all(|call| call.tile.start[1] % 32 == 5));
}

#[test]
fn rows_come_in_bands_unless_that_starves_a_thread() {
    let device = Device::cpu_with_threads(2);
    let fake = Fake {
        rows: 4,
        ..Fake::PLAIN
    };
    for shape in [[1002, 1001], [8, 1_000_000]] {
        let calls = fake.calls(&device, shape);
        assert!(calls.len() > 2 && calls.iter().all(|call| call.tile.start[0] % 4 == 0));
    }
    let heavy = Fake {
        work: 1_000_000,
        ..fake
    };
    assert!(heavy.calls(&device, [4, 8]).len() >= 2);
}

fn check_random_groups<const N: usize>(device: &Device, longest: usize, random: &mut Random) {
    let start: [usize; N] = array::from_fn(|_| random.pick(&[0, 5, 1 << 50]));
    let end = start.map(|start| start + 1 + random.below(longest));
    let group: [usize; N] = array::from_fn(|_| random.pick(&[1, 3, 4, 16]));
    let is_border = |axis: usize, id: usize| (id - start[axis]).is_multiple_of(group[axis]);
    let assert_whole_groups = |tile: &Tile| {
        for (k, &range_end) in end.iter().enumerate() {
            assert!(is_border(k, tile.start[k]), "{tile:?}");
            assert!(
                is_border(k, tile.end[k]) || tile.end[k] == range_end,
                "{tile:?}"
            );
        }
    };
    let first_safe = start[0] + random.pick(&[0, 1]);
    let is_safe =
        |tile: &Tile| tile.start[0] >= first_safe && (0..N).all(|k| is_border(k, tile.end[k]));
    let prove = &|tile: &Tile| {
        assert_whole_groups(tile);
        is_safe(tile)
    };
    let fake = Fake {
        prove,
        work: random.pick(&[1, 1000, DATA_DEPENDENT]),
        rows: 4,
        whole_groups: true,
        ..Fake::PLAIN
    };
    let range = NdRange::new(array::from_fn::<_, N, _>(|axis| start[axis]..end[axis]));
    let calls = fake.calls(device, range.group(group));
    assert_partition(&tile(start, end), &calls);
    for call in calls {
        assert_whole_groups(&call.tile);
        assert!(call.path == Path::Edge || is_safe(&call.tile));
    }
}

#[test]
fn groups_whose_items_work_together_are_never_cut() {
    for threads in [1, 3] {
        let device = Device::cpu_with_threads(threads);
        for seed in 0..60 {
            let random = &mut Random::new(seed);
            check_random_groups::<1>(&device, 100_000, random);
            check_random_groups::<2>(&device, 300, random);
            check_random_groups::<3>(&device, 40, random);
        }
    }
}

#[test]
fn the_full_groups_of_a_padded_range_take_one_more_proof() {
    let (full, proofs) = (tile([0; 2], [992, 496]), AtomicUsize::new(0));
    let prove = &|tile: &Tile| {
        proofs.fetch_add(1, Relaxed);
        contains(&full, tile)
    };
    let fake = Fake {
        prove,
        whole_groups: true,
        ..Fake::PLAIN
    };
    let range = NdRange::new([1000, 500]).group([16, 16]);
    let calls = fake.calls(&Device::cpu_with_threads(2), range);
    assert_eq!(
        (interior_items(&calls), proofs.into_inner()),
        (volume(&full), 2)
    );
}

#[test]
fn private_memory_is_reused_up_to_its_limit() {
    let device = Device::cpu_with_threads(1);
    let fake = Fake {
        item_bytes: (1 << 16) + 1,
        whole_groups: true,
        ..Fake::PLAIN
    };
    let launch = |group| fake.launch(&device, NdRange::groups(2).group(group));
    launch(16).unwrap();
    assert_eq!(allocations::during(|| launch(16).unwrap()), 0);
    let error = launch(4096).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
    assert!(error.to_string().contains("256 MiB"), "{error}");
}

#[test]
fn a_divergence_names_the_kernel_the_line_and_the_item() {
    let item = tile([7], [8]).start;
    let run = &|_| {
        Err(Fault {
            site: 1,
            item,
            ..Fault::default()
        })
    };
    let error = Fake { run, ..Fake::PLAIN }
        .launch(&Device::cpu_with_threads(1), 9)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Divergence);
    let expected = "kernel `tests::fake` diverged: item [7] waits at src/fake.rs:20:9";
    assert!(error.to_string().starts_with(expected), "{error}");
}

#[test]
fn more_than_two_to_the_32_items_run() {
    let device = Device::cpu_with_threads(2);
    let (one, two) = ([(1 << 32) + 7], [65_537, 65_536]);
    assert_partition(&tile([0], one), &Fake::PLAIN.calls(&device, one));
    assert_partition(&tile([0; 2], two), &Fake::PLAIN.calls(&device, two));
}

#[test]
fn a_small_launch_stays_on_the_caller_and_allocates_nothing() {
    let caller = thread::current().id();
    let run = &|_| {
        assert_eq!(thread::current().id(), caller);
        Ok(())
    };
    let proofs: [fn(&Tile) -> bool; 2] = [|_| true, |tile| tile.start[0] > 0];
    let devices = [1, 2].map(Device::cpu_with_threads);
    for device in devices.into_iter().chain([Device::cpu()]) {
        for prove in &proofs {
            let fake = Fake {
                run,
                prove,
                ..Fake::PLAIN
            };
            for items in [1, 128, 1024, 10_000] {
                let launch = || fake.launch(&device, items).unwrap();
                assert_eq!(allocations::during(launch), 0);
            }
        }
    }
}

#[test]
fn a_few_heavy_items_use_every_thread() {
    for (items, threads) in [(2, 2), (8, 2), (8, 4), (64, 4)] {
        for work in [1_000_000, DATA_DEPENDENT] {
            let seen = Mutex::new(HashSet::new());
            let run = &|_| {
                seen.lock().unwrap().insert(thread::current().id());
                wait_until(|| seen.lock().unwrap().len() == threads);
                Ok(())
            };
            let fake = Fake {
                run,
                work,
                ..Fake::PLAIN
            };
            let calls = fake.calls(&Device::cpu_with_threads(threads), items);
            assert_partition(&tile([0], [items]), &calls);
        }
    }
}

#[test]
fn a_fault_becomes_a_message_and_leaves_the_device_usable() {
    let item = tile([700, 321], [701, 322]);
    let run = &|call: Call| match contains(&call.tile, &item) {
        true => Err(Fault {
            site: 0,
            values: [9876, 777, 0],
            item: item.start,
        }),
        false => Ok(()),
    };
    let fake = Fake { run, ..Fake::PLAIN };
    for threads in [1, 3] {
        let device = Device::cpu_with_threads(threads);
        let error = fake.launch(&device, [1000, 1000]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Panic);
        assert_eq!(
            error.to_string(),
            "kernel `tests::fake` panicked at src/fake.rs:12:5, in item [700, 321]: \
             the len is 777 but the index is 9876"
        );
        assert_partition(&tile([0; 2], [700; 2]), &fake.calls(&device, [700; 2]));
    }
}

#[test]
fn an_invalid_or_empty_launch_runs_nothing() {
    let device = Device::cpu_with_threads(1);
    assert_eq!(Fake::PLAIN.calls(&device, [5, 0, 5]), []);
    let error = Fake::PLAIN
        .launch(&device, [1 << 20; MAX_RANK])
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
    assert!(error.to_string().contains("kernel `tests::fake`"));
}
