//! The fixed set of random kernels, and those that failed once.

use precast_random::{Batch, checkout, run_files, run_seeds};
use std::ops::Range;
use std::path::Path;

const SEEDS: Range<u64> = 0..40;

/// The tests of users' workspaces have built the compiler's dependencies in this target folder.
fn batch() -> Batch {
    let temporary = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let target = temporary.join("workspaces/target");
    Batch::new(&temporary.join("random"), &target, false).unwrap()
}

#[test]
fn random_kernels_give_what_their_source_gives() {
    let tally = run_seeds(&batch(), SEEDS, false, |failure| println!("{failure}")).unwrap();
    println!("{tally}");
    assert_eq!(tally.get("kernels that failed"), 0);

    // Otherwise the comparison would say little.
    let [kernels, launches] = ["kernels", "launches"].map(|what| tally.get(what));
    assert_eq!(kernels, SEEDS.count());
    assert!(tally.get("kernels vectorised for x86-64-v3") > kernels * 2 / 3);
    assert!(tally.get("launches that succeeded") > launches / 2);
    assert!(tally.get("launches that panicked") > launches / 10);
}

#[test]
fn regressions_pass() {
    let entries = checkout().join("tests/random/regressions").read_dir();
    let files = Vec::from_iter(entries.unwrap().map(|entry| entry.unwrap().path()));
    let tally = run_files(&batch(), &files, |failure| println!("{failure}")).unwrap();
    assert_eq!(tally.get("kernels that failed"), 0);
    assert_eq!(tally.get("kernels"), files.len());
}
