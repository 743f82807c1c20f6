//! Runs one launch on every device.

use crate::memory::Memory;
use crate::{Case, Launch};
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
        let mut run = |device: &Device, at_end: bool| {
            announce(device, at_end);
            let mut outcome = self.memory.run(case, launch, device, at_end);
            let contents = outcome.contents(&case.buffers);
            let contents = contents.map_err(|buffer| format!("it wrote beside {}", buffer.name))?;
            let contents: Vec<_> = contents.into_iter().map(<[u8]>::to_vec).collect();
            Ok::<_, String>(outcome.result.map(|()| contents))
        };
        let expected = run(&self.checked, true)?;
        let mut verdict = match expected.as_ref().map_err(Error::kind) {
            Ok(_) => "succeeded",
            Err(ErrorKind::Panic) => "panicked",
            Err(ErrorKind::Divergence) => "diverged",
            Err(ErrorKind::Race) => {
                println!("count were discarded for a race");
                return Ok(());
            }
            Err(_) => return Err(format!("it cannot run: {}", describe(&expected))),
        };
        for device in &self.compiled {
            for at_end in [true, false] {
                match (&expected, &run(device, at_end)?) {
                    (Ok(expected), Ok(found)) => compare_contents(case, expected, found)?,
                    (Err(expected), Err(found)) if expected.kind() == found.kind() => {}
                    (Err(_), Err(found)) if case.may_diverge && is_fault_of_items(found) => {
                        verdict = "panicked on one device and diverged on another";
                    }
                    (expected, found) => {
                        let [expected, found] = [expected, found].map(describe);
                        return Err(format!("expected {expected}, but found {found}"));
                    }
                }
            }
        }
        println!("count {verdict}");
        Ok(())
    }
}

/// If a launch has both, either may be met first.
fn is_fault_of_items(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Panic | ErrorKind::Divergence)
}

fn describe<T>(result: &Result<T, Error>) -> String {
    match result {
        Ok(_) => "success".into(),
        Err(error) => format!("{error:?}").replace('\n', " "),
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
