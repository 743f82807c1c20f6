use super::team::Team;
use super::*;
use crate::cpu::testing::{Random, wait_until};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

const GO_ON: ControlFlow<()> = ControlFlow::Continue(());

fn assert_each_runs_once(pool: &Pool, count: usize, invitation: Invitation) {
    let runs: Vec<_> = (0..count).map(|_| AtomicUsize::new(0)).collect();
    pool.run(count, invitation, &|index| {
        runs[index].fetch_add(1, Relaxed);
        GO_ON
    });
    assert!(runs.into_iter().all(|runs| runs.into_inner() == 1));
}

/// Runs one task on each thread, none of which ends before all have begun.
fn on_every_thread(pool: &Pool, task: impl Fn(usize) + Sync) {
    let begun = AtomicUsize::new(0);
    pool.run(pool.threads(), Invitation::Now, &|index| {
        begun.fetch_add(1, Relaxed);
        wait_until(|| begun.load(Relaxed) == pool.threads());
        task(index);
        GO_ON
    });
}

fn team(pool: &Pool) -> &Arc<Team> {
    pool.workers.team(pool.threads())
}

#[test]
fn concurrent_callers_each_run_every_task_once() {
    let pool = &Pool::new(Some(4));
    thread::scope(|scope| {
        for seed in 0..3 {
            scope.spawn(move || {
                let mut random = Random::new(seed);
                for _ in 0..2000 {
                    let invitation = random.pick(&[Invitation::Now, Invitation::IfItLasts]);
                    let most = random.pick(&[4, 200]);
                    assert_each_runs_once(pool, random.below(most), invitation);
                }
            });
        }
    });
}

#[test]
fn tasks_can_use_the_pool_that_runs_them() {
    let pool = Pool::new(Some(3));
    on_every_thread(&pool, |_| assert_each_runs_once(&pool, 50, Invitation::Now));
}

#[test]
fn a_caller_that_found_the_pool_busy_gets_help_later() {
    let (pool, stage) = (Pool::new(Some(2)), AtomicUsize::new(0));
    let reached = |wanted| wait_until(|| stage.load(Relaxed) >= wanted);
    thread::scope(|scope| {
        scope.spawn(|| {
            on_every_thread(&pool, |_| {
                stage.fetch_max(1, Relaxed);
                reached(2);
            });
            stage.store(3, Relaxed);
        });
        reached(1);
        // The first task lets the other caller finish. The other two need a thread each.
        pool.run(3, Invitation::Now, &|index| {
            stage.fetch_add(1, Relaxed);
            reached(if index == 0 { 3 } else { 5 });
            GO_ON
        });
    });
    assert_eq!(stage.into_inner(), 5);
}

#[test]
fn a_thread_starts_on_its_own_share_and_others_steal_the_rest() {
    let (pool, log) = (Pool::new(Some(2)), Mutex::new(Vec::new()));
    let started = || log.lock().unwrap().len();
    let caller = thread::current().id();
    pool.run(8, Invitation::Now, &|index| {
        let on_caller = thread::current().id() == caller;
        log.lock().unwrap().push((on_caller, index));
        wait_until(|| started() >= if on_caller { 2 } else { 8 });
        GO_ON
    });
    let log = log.into_inner().unwrap();
    let by_caller = log.iter().filter(|entry| entry.0).map(|entry| entry.1);
    assert_eq!(by_caller.collect::<Vec<_>>(), [0, 1, 2, 3, 7, 6, 5]);
}

#[test]
fn a_break_stops_the_other_threads() {
    let (pool, runs) = (Pool::new(Some(3)), AtomicUsize::new(0));
    pool.run(
        MAX_TASKS,
        Invitation::Now,
        &|_| match runs.fetch_add(1, Relaxed) {
            1000 => ControlFlow::Break(()),
            _ => GO_ON,
        },
    );
    assert!(runs.into_inner() < MAX_TASKS / 3);
    assert_each_runs_once(&pool, 100, Invitation::Now);
}

#[test]
fn a_panic_on_a_worker_reaches_the_caller_and_the_worker_lives_on() {
    let pool = Pool::new(Some(3));
    let failing = || on_every_thread(&pool, |index| assert!(index != 1, "the second task"));
    let payload = panic::catch_unwind(AssertUnwindSafe(failing)).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"the second task"));
    let runs = AtomicUsize::new(0);
    on_every_thread(&pool, |_| _ = runs.fetch_add(1, Relaxed));
    assert_eq!(runs.into_inner(), 3);
}

#[test]
fn an_idle_pool_sleeps_and_wakes_again() {
    let (pool, runs) = (Pool::new(Some(8)), AtomicUsize::new(0));
    for _ in 0..5 {
        on_every_thread(&pool, |_| _ = runs.fetch_add(1, Relaxed));
        wait_until(|| team(&pool).sleepers() == 7);
    }
    assert_eq!(runs.into_inner(), 5 * 8);
}

#[test]
fn the_caller_outlasts_a_slow_worker() {
    let (pool, finished) = (Pool::new(Some(2)), AtomicUsize::new(0));
    on_every_thread(&pool, |index| {
        thread::sleep(Duration::from_millis(20) * index as u32);
        finished.fetch_add(1, Relaxed);
    });
    assert_eq!(finished.into_inner(), 2);
}

#[test]
fn a_caller_needs_no_worker_to_come() {
    let (team, runs) = (Team::new(4), AtomicUsize::new(0));
    assert!(team.try_run(10..30, Invitation::Now, &|index| {
        runs.fetch_add(index, Relaxed);
        GO_ON
    }));
    assert_eq!(runs.into_inner(), (10..30).sum());
}

#[test]
fn workers_start_when_needed_and_end_with_the_pool() {
    let pool = Pool::new(Some(4));
    assert!(!pool.workers.have_started());
    assert_each_runs_once(&pool, 100, Invitation::Now);
    let team = Arc::downgrade(team(&pool));
    assert_eq!(team.strong_count(), 4);
    drop(pool);
    assert_eq!(team.strong_count(), 0);
}
