//! The fixed set of random kernels, and those that failed once.

use precast_random::{Batch, checkout, generate, run_files, run_seeds};

use std::collections::BTreeSet;
use std::path::Path;

/// Few kernels have barriers, and fewer diverge, so more of those are sought out.
fn seeds() -> BTreeSet<u64> {
    let with = |text| (35..).filter(move |&seed| generate(seed).source().contains(text));
    let mut seeds = BTreeSet::from_iter(0..35);
    seeds.extend(
        with("barrier")
            .take(15)
            .chain(with("may_diverge: true").take(8)),
    );
    seeds
}

/// The tests of users' workspaces have the same target folder, so that dependencies are built once.
fn batch() -> Batch {
    let temporary = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let target = temporary.join("workspaces/target");
    Batch::new(&temporary.join("random"), &target, false).unwrap()
}

#[test]
fn random_kernels_give_what_their_source_gives() {
    let tally = run_seeds(&batch(), seeds(), false, |failure| println!("{failure}")).unwrap();
    println!("{tally}");
    assert_eq!(tally.get("kernels that failed"), 0);

    // Otherwise the comparison would say little.
    let [kernels, launches] = ["kernels", "launches"].map(|what| tally.get(what));
    assert_eq!(kernels, seeds().len());
    assert!(tally.get("kernels cut at barriers") > kernels / 5);
    assert!(tally.get("kernels vectorised for x86-64-v3") > kernels * 2 / 3);
    assert!(tally.get("launches that succeeded") > launches / 2);
    assert!(tally.get("launches that panicked") > launches / 10);
    assert!(tally.get("launches that diverged") > 0);
}

#[test]
fn regressions_pass() {
    let entries = checkout().join("tests/random/regressions").read_dir();
    let files = Vec::from_iter(entries.unwrap().map(|entry| entry.unwrap().path()));
    let tally = run_files(&batch(), &files, |failure| println!("{failure}")).unwrap();
    assert_eq!(tally.get("kernels that failed"), 0);
    assert_eq!(tally.get("kernels"), files.len());
}

/// Each of these kernels does something else when it is compiled than its source does.
#[test]
fn each_kind_of_failure_is_blamed_on_its_kernel() {
    let faults = [
        ("y[i] = 2", "element 0 of y"),
        ("unsafe { *y.get_unchecked_mut(i + 1) = 1 }", "SIGSEGV"),
        ("panic!()", "expected success, but found Panic"),
        (
            "y[i] = std::hint::black_box(vec![1; i + 1])[i]",
            "allocates",
        ),
    ];
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let write = |(index, (fault, _)): (usize, &(&str, &str))| {
        let file = folder.join(format!("fault{index}.rs"));
        std::fs::write(&file, FAULTY.replace("FAULT", fault)).unwrap();
        file
    };
    let files = Vec::from_iter(faults.iter().enumerate().map(write));
    let mut reports = Vec::new();
    run_files(&batch(), &files, |failure| reports.push(failure.to_owned())).unwrap();
    assert_eq!(reports.len(), faults.len(), "{reports:#?}");
    for (report, (_, symptom)) in reports.iter().zip(faults) {
        assert!(report.contains(symptom), "{report}");
    }
}

const FAULTY: &str = r#"
use precast::prelude::*;

#[kernel]
fn faulty(it: Item<1>, mut y: ViewMut<u32>) {
    let i = it.global_linear_id();
    y[i] = 1;
    if cfg!(precast_device) { FAULT }
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Role};
    Case {
        run: |device, args| faulty(device, args.range::<1>(), args.view_mut::<u32, 1>("y")),
        buffers: vec![Buffer { name: "y", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] }],
        rank: 1, group: None, starts_anywhere: false, may_diverge: false, most_items: 9, seed: 0, launch: None,
    }
}
"#;
