//! Compares the detector with an exact one, which keeps every access and who knows of it.

use super::{Class, Races};
use crate::__macro_support::{describe, hold};
use crate::checked::ItemIndex;
use crate::cpu::testing::Random;
use crate::host_build::meeting::Scope;
use crate::view::Access;
use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::Location;

const ITEMS: usize = 6;
const WIDTH: usize = 2;
/// Element 0 takes any access. The others are flags, which only atomics access.
const ELEMENTS: usize = 3;

/// Positions in [`Exact::accesses`].
type Known = BTreeSet<usize>;

#[derive(Default)]
struct Exact {
    accesses: Vec<(usize, Class)>,
    known: [Known; ITEMS],
    fenced: [Known; ITEMS],
    carried: [Known; ELEMENTS],
}

impl Exact {
    fn barrier(&mut self, items: Range<usize>) {
        for sets in [&mut self.known, &mut self.fenced] {
            let all = sets[items.clone()].iter().flatten().copied().collect();
            sets[items.clone()].fill(all);
        }
    }

    fn races(&mut self, item: usize, element: usize, access: Access) -> bool {
        if let Access::AtomicLoad | Access::AtomicUpdate = access {
            self.known[item].extend(&self.carried[element]);
        }
        if let Access::AtomicStore | Access::AtomicUpdate = access {
            self.carried[element].extend(&self.fenced[item]);
        }
        let class = Class::of(access);
        let writes = |class| matches!(class, Class::Write | Class::AtomicWrite);
        let is_plain = |class| matches!(class, Class::Read | Class::Write);
        let races = self.accesses.iter().enumerate().any(|(k, &(at, other))| {
            let conflict = (writes(class) || writes(other)) && (is_plain(class) || is_plain(other));
            at == element && conflict && !self.known[item].contains(&k)
        });
        self.known[item].insert(self.accesses.len());
        self.accesses.push((element, class));
        races
    }
}

/// Whether the detector and the exact one see a race, at the first access where either does.
fn random_launch(random: &mut Random, has_fences: bool) -> (bool, bool) {
    let (params, args) = ([describe::view_mut::<u8, 1>()], [hold::local(ELEMENTS)]);
    let (mut races, mut exact) = (Races::new(&params, &args, ITEMS, WIDTH), Exact::default());
    let common = random.pick(&[Access::Read, Access::AtomicUpdate, Access::AtomicLoad]);
    for group in 0..2 {
        races.start_group();
        (exact.known, exact.fenced) = Default::default();
        for _ in 0..random.below(30) {
            let local = random.below(ITEMS);
            let item = ItemIndex::new(group, local);
            let (element, access) = match random.below(16) {
                0 | 1 => {
                    races.barrier(item, Scope::Group);
                    exact.barrier(0..ITEMS);
                    continue;
                }
                2..=5 => {
                    let first = local / WIDTH * WIDTH;
                    races.barrier(item, Scope::SubGroup);
                    exact.barrier(first..first + WIDTH);
                    continue;
                }
                6..=8 if has_fences => {
                    races.fence(item).unwrap();
                    exact.fenced[local] = exact.known[local].clone();
                    continue;
                }
                6..=11 => (1 + random.below(ELEMENTS - 1), Access::AtomicUpdate),
                12 => (
                    0,
                    random.pick(&[Access::Write, Access::Read, Access::AtomicStore]),
                ),
                _ => (0, common),
            };
            let found = races.access(item, element, access, Location::caller());
            let verdicts = (found.is_err(), exact.races(local, element, access));
            if verdicts != (false, false) {
                return verdicts;
            }
        }
    }
    (false, false)
}

#[test]
fn with_barriers_alone_just_the_races_are_found() {
    let mut races = 0;
    for seed in 0..5000 {
        let (found, exists) = random_launch(&mut Random::new(seed), false);
        assert_eq!(found, exists, "seed {seed}");
        races += usize::from(found);
    }
    assert!((1000..4000).contains(&races), "{races}");
}

#[test]
fn with_fences_no_race_is_invented_and_few_are_missed() {
    let (mut races, mut missed) = (0, 0);
    for seed in 0..5000 {
        let (found, exists) = random_launch(&mut Random::new(seed), true);
        assert!(exists || !found, "seed {seed}");
        races += usize::from(exists);
        missed += usize::from(exists && !found);
    }
    assert!(missed < races / 10, "{missed} of {races}");
}
