//! Runs one launch on every device.

use crate::ending::{Ending, describe};
use crate::memory::Memory;
use crate::{Case, Launch, Role, denormals, replay};
use precast::{Device, Error, ErrorKind};

const THREADS: [usize; 2] = [1, 3];

pub struct Bench {
    pub memory: Memory,
    checked: Device,
    compiled: Vec<Device>,
    quick: Device,
}

fn announce(device: &Device, at_end: bool) {
    let (name, threads) = (device.variant().unwrap_or(device.name()), device.threads());
    let side = if at_end { "after" } else { "before" };
    println!("on {name}, {threads} thread(s), guard pages {side} the buffers");
}

impl Bench {
    pub fn new() -> Self {
        let devices = |variant| THREADS.map(|n| Device::cpu_with_variant(variant, n).unwrap());
        let newest = Device::cpu_variants().last().unwrap();
        Self {
            quick: Device::cpu_with_variant(newest, 1).unwrap(),
            memory: Memory::default(),
            checked: Device::checked(),
            compiled: match std::env::var_os("PRECAST_DEVICE") {
                Some(_) => vec![Device::from_env().unwrap()],
                None => Device::cpu_variants().flat_map(devices).collect(),
            },
        }
    }

    /// Runs a launch on just one device, which is quick and may be wrong.
    pub fn probe(&mut self, case: &Case, launch: &Launch) -> Result<(), Error> {
        let device = &self.quick;
        println!("launch {launch}");
        announce(device, true);
        self.memory.run(case, launch, device, true).result
    }

    /// The error says how a device differs from the checked one.
    pub fn compare(&mut self, case: &Case, launch: &Launch) -> Result<(), String> {
        println!("launch {launch}");
        let (expected, has_denormals) = denormals::watch(|| {
            contents_after(&mut self.memory, case, launch, &self.checked, true)
        });
        let mut expected = expected?;
        let may_flush = has_denormals
            && self
                .compiled
                .iter()
                .any(|device| !device.info().keeps_f32_denormals);
        let is_inexact = case.is_inexact || may_flush;
        if matches!(&expected, Err(error) if error.kind() == ErrorKind::Race) {
            println!("count were discarded for a race");
            return Ok(());
        }
        let ending = Ending::of(&expected)
            .ok_or_else(|| format!("it cannot run: {}", describe(&expected)))?;
        let mut is_first = true;
        for device in &self.compiled {
            for at_end in [true, false] {
                let found = contents_after(&mut self.memory, case, launch, device, at_end)?;
                let is_too_large = |error: &Error| {
                    error.kind() == ErrorKind::InvalidLaunch
                        && error
                            .to_string()
                            .contains(&format!("`{}` allows", device.info().name))
                };
                if found.as_ref().is_err_and(is_too_large) {
                    println!("count were past the device's limits");
                    return Ok(());
                }
                if !(ending.allows(case, &found) || may_flush && Ending::of(&found).is_some()) {
                    let [expected, found] = [&expected, &found].map(describe);
                    return Err(format!("expected {expected}, but found {found}"));
                }
                if let (Ok(expected), Ok(found), false) = (&mut expected, &found, is_inexact) {
                    if std::mem::take(&mut is_first) {
                        adopt_rounded_sums(case, expected, found);
                    }
                    compare_contents(case, expected, found)?;
                }
            }
        }
        let contents = expected.unwrap_or_default();
        println!("record {}", replay::record(case, launch, ending, &contents));
        match is_inexact {
            true if !case.is_inexact => {
                println!("count met denormals, and were only kept within their buffers")
            }
            true => println!("count were only kept within their buffers"),
            false => println!("count {}", format!("{ending:?}").to_lowercase()),
        }
        Ok(())
    }
}

/// The result of a launch, with the bytes of each buffer. It is an error to write beside one.
pub fn contents_after(
    memory: &mut Memory,
    case: &Case,
    launch: &Launch,
    device: &Device,
    at_end: bool,
) -> Result<Result<Vec<Vec<u8>>, Error>, String> {
    announce(device, at_end);
    let mut outcome = memory.run(case, launch, device, at_end);
    let contents = outcome.contents(&case.buffers);
    let contents = contents.map_err(|buffer| format!("it wrote beside {}", buffer.name))?;
    let contents = contents.into_iter().map(<[u8]>::to_vec).collect();
    Ok(outcome.result.map(|()| contents))
}

/// All later runs must give the bits that the first compiled one has `found`.
fn adopt_rounded_sums(case: &Case, expected: &mut [Vec<u8>], found: &[Vec<u8>]) {
    for (buffer, (expected, found)) in case.buffers.iter().zip(expected.iter_mut().zip(found)) {
        if buffer.role == Role::Rounded {
            expected.clone_from(found);
        }
    }
}

fn compare_contents(case: &Case, expected: &[Vec<u8>], found: &[Vec<u8>]) -> Result<(), String> {
    let pairs = case.buffers.iter().zip(expected.iter().zip(found));
    for (buffer, (expected, found)) in pairs.filter(|(_, (expected, found))| expected != found) {
        let size = buffer.bytes(&[]);
        let mut elements = expected.chunks(size).zip(found.chunks(size)).enumerate();
        if let Some((index, (expected, found))) = elements.find(|(_, (x, y))| x != y) {
            let name = buffer.name;
            return Err(format!(
                "element {index} of {name} has the bytes {found:02x?}, not {expected:02x?}"
            ));
        }
    }
    Ok(())
}
