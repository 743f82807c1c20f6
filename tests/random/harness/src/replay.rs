//! Repeats launches on x86-64-v4, in the [emulator].
//!
//! That is too slow for the checked device and for the search for launches. So an earlier run on the
//! real processor prints what it has found as *records*, each a line of numbers.

use crate::bench::contents_after;
use crate::ending::{Ending, describe};
use crate::memory::Memory;
use crate::{Case, Launch, NamedCase, emulator, report};
use precast::Device;
use std::io;
use std::path::Path;

/// A launch, and what the checked device made of it.
struct Record {
    launch: Launch,
    ending: Ending,
    /// One for each buffer, if the launch succeeded.
    digests: Vec<usize>,
}

/// A change of any one word changes it, and it takes few instructions.
fn digest(bytes: &[u8]) -> usize {
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|&word| usize::from_ne_bytes(word));
    let mix = |state: usize, word: usize| {
        (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    words
        .chain(rest.iter().map(|&byte| byte.into()))
        .fold(0, mix)
}

pub fn record(case: &Case, launch: &Launch, ending: Ending, contents: &[Vec<u8>]) -> String {
    let shapes = case.buffers.iter().map(|buffer| launch.shape(buffer.name));
    let lists = [
        &launch.start[..],
        &launch.extent,
        &launch.group,
        &launch.scalars,
    ];
    let numbers = (lists.into_iter().chain(shapes).flatten().copied())
        .chain([launch.data as usize, ending as usize])
        .chain(contents.iter().map(|bytes| digest(bytes)));
    Vec::from_iter(numbers.map(|number| number.to_string())).join(" ")
}

impl Record {
    fn parse(case: &Case, line: &str) -> Self {
        let mut numbers = line.split(' ').map(|number| number.parse().unwrap());
        let mut take = |count| Vec::<usize>::from_iter(numbers.by_ref().take(count));
        let launch = Launch {
            start: take(case.rank),
            extent: take(case.rank),
            group: take(case.rank),
            scalars: take(3).try_into().unwrap(),
            shapes: Vec::from_iter(
                case.buffers
                    .iter()
                    .map(|buffer| (buffer.name, take(buffer.rank))),
            ),
            data: take(1)[0] as u64,
        };
        Self {
            launch,
            ending: Ending::ALL[take(1)[0]],
            digests: take(case.buffers.len()),
        }
    }

    fn check(&self, case: &Case, memory: &mut Memory, device: &Device) -> Result<(), String> {
        println!("launch {}", self.launch);
        for at_end in [true, false] {
            let found = contents_after(memory, case, &self.launch, device, at_end)?;
            if !self.ending.allows(case, &found) {
                return Err(format!(
                    "expected it to have {:?}, but found {}",
                    self.ending,
                    describe(&found)
                ));
            }
            let contents = found.iter().flatten().filter(|_| !case.is_inexact);
            for ((buffer, &expected), bytes) in case.buffers.iter().zip(&self.digests).zip(contents)
            {
                if digest(bytes) != expected {
                    return Err(format!(
                        "{} has other bytes than on the checked device",
                        buffer.name
                    ));
                }
            }
        }
        println!("count ran on the emulator too");
        Ok(())
    }
}

/// Each of the `lines` is the name of a case and one of its records.
pub fn all(cases: &[NamedCase], lines: &str, folder: &Path) -> io::Result<()> {
    let cases = Vec::from_iter(cases.iter().map(|(name, case)| (name, case())));
    let mut memory = Memory::default();
    // The emulator cannot map guard pages.
    cases.iter().for_each(|(_, case)| memory.seed(case, 0));
    emulator::run(folder, &mut || {
        let device = Device::cpu_with_variant("x86-64-v4", 1).unwrap();
        for (name, case) in &cases {
            let own = lines
                .lines()
                .filter_map(|line| line.strip_prefix(*name)?.strip_prefix(' '));
            let mut data = None;
            report(name, || {
                own.map(|line| Record::parse(case, line))
                    .try_for_each(|record| {
                        if data.replace(record.launch.data) != data {
                            memory.seed(case, record.launch.data);
                        }
                        record.check(case, &mut memory, &device)
                    })
            });
        }
    })
}
