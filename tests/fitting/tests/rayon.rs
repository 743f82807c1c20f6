//! One test, because it counts the process's threads.

use precast::{Device, ErrorKind};
use precast_fitting_tests::*;
use rayon::prelude::*;

fn thread_count() -> usize {
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

#[test]
fn launches_use_the_current_pool_and_start_no_thread() {
    let (device, starts) = (Device::rayon(), Vec::from_iter(0..200_000));
    let expected = Vec::from_iter(starts.iter().copied().map(collatz_steps));
    let check = |n: usize| {
        let mut steps = vec![0; n];
        count_steps(&device, n, &starts, &mut steps).unwrap();
        assert_eq!(steps, expected[..n]);
    };
    let pools = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    let before = thread_count();
    for pool in &pools {
        pool.install(|| {
            assert_eq!(device.threads(), pool.current_num_threads());
            [1, 70, 5000, 200_000]
                .repeat(8)
                .into_par_iter()
                .for_each(check);
            let failed = count_steps(&device, 200_001, &starts, &mut vec![0; 200_001]);
            assert_eq!(failed.unwrap_err().kind(), ErrorKind::Panic);
        });
    }
    assert_eq!(thread_count(), before);

    check(200_000);
    assert_eq!(thread_count(), before + rayon::current_num_threads());
}
