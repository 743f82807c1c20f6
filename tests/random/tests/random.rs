//! The fixed set of random kernels, and those that failed once.

use precast_random::{Avx512, Batch, Settings, checkout, generate, run_files, run_seeds};

use std::collections::BTreeSet;
use std::path::Path;

/// What few kernels have in their source, and how many with it are sought out.
const KINDS: [(&str, usize); 20] = [
    ("barrier", 13),
    ("may_diverge: true", 21),
    ("round_up", 1),
    ("- 1 { w0[i] = (sum", 3),
    ("lane() == 0 { w0[", 2),
    ("== 0 { w0[[it.group_id()[0], i]]", 4),
    ("as i8 as f32 + 0.5", 3),
    ("x.mul_add(0.", 3),
    ("Item<4>", 1),
    ("Item<6>", 2),
    ("Math::", 2),
    ("println", 1),
    ("let x: usize = loop", 2),
    ("mut stack", 2),
    ("let mut row", 2),
    ("Role::Rounded", 3),
    ("Reduce<", 2),
    (".row_mut(", 2),
    (".as_slice()", 2),
    ("part_mut())", 1),
];

fn seeds() -> BTreeSet<u64> {
    let with = |(text, count)| {
        let has_it = move |&seed: &u64| generate(seed).source().contains(text);
        (25..).filter(has_it).take(count)
    };
    (0..25).chain(KINDS.into_iter().flat_map(with)).collect()
}

/// It is not the default, because its first use fetches Bochs.
fn avx512() -> Avx512 {
    match std::env::var_os("PRECAST_EMULATE") {
        Some(_) => Avx512::Emulate,
        None => Avx512::Build,
    }
}

/// The tests of users' workspaces have the same target folder, so that dependencies are built once.
fn batch() -> Batch {
    let temporary = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let target = temporary.join("workspaces/target");
    let settings = Settings {
        optimised: false,
        avx512: avx512(),
    };
    Batch::new(&temporary.join("random"), &target, settings).unwrap()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the harness needs Linux")]
fn random_kernels_give_what_their_source_gives() {
    let tally = run_seeds(&[batch()], seeds(), false, |failure| println!("{failure}")).unwrap();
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
    if avx512().here() == Avx512::Emulate {
        assert_eq!(tally.get("launches that ran on the emulator too"), launches);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the harness needs Linux")]
fn regressions_pass() {
    let entries = checkout().join("tests/random/regressions").read_dir();
    let files = Vec::from_iter(entries.unwrap().map(|entry| entry.unwrap().path()));
    let tally = run_files(&batch(), &files, |failure| println!("{failure}")).unwrap();
    assert_eq!(tally.get("kernels that failed"), 0);
    assert_eq!(tally.get("kernels"), files.len());
}

/// Each of these kernels does something else when it is compiled than its source does.
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the harness needs Linux")]
fn each_kind_of_failure_is_blamed_on_its_kernel() {
    let faults = [
        ("y[i] = 2", "element 0 of y"),
        ("unsafe { *y.get_unchecked_mut(i + 1) = 1 }", "SIGSEGV"),
        (r#"precast::println!("print {}", i)"#, "it printed"),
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
        rank: 1, group: None, starts_anywhere: false, may_diverge: false, is_inexact: false,
        most_items: 9, seed: 0, launch: None,
    }
}
"#;
