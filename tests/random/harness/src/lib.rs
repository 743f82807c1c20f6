//! The program that is built around a batch of kernels.
//!
//! It says what it is about to do, one line at a time, so that whoever reads its output can blame
//! a crash on a kernel and a launch:
//!
//! | Line | Meaning |
//! | --- | --- |
//! | `case NAME` | this kernel starts |
//! | `launch SOURCE` | this [`Launch`] comes next |
//! | `on DEVICE` | and runs on this device |
//! | `print TEXT` | which prints this |
//! | `record NUMBERS` | what the emulator needs to [`replay`] the launch |
//! | `count WHAT` | all devices have been compared, with this outcome |
//! | `wrong HOW` | the device differs from the checked one, which ends the case |

// Its timers and its emulator are Linux's.
#![cfg(target_os = "linux")]

mod bench;
mod case;
mod data;
mod denormals;
mod emulator;
mod ending;
mod launches;
mod memory;
mod replay;
mod resident;

pub use case::{Buffer, Case, Field, Launch, Role};
pub use memory::Arguments;
pub use resident::Resident;

use bench::Bench;
use std::path::Path;
use std::{env, fs, io};

/// A case that computes for longer than this hangs. A driver also compiles in that time.
const MOST_CPU_SECONDS: i64 = 20;
const MOST_CPU_SECONDS_WITH_A_DRIVER: i64 = 200;

/// So does one that sleeps for this long, however busy the machine is.
const MOST_SECONDS: i64 = 600;

pub type NamedCase = (&'static str, fn() -> Case);

/// Runs the cases from the one that the first argument names on, or all of them. If a second names
/// a folder, the emulator replays the file `records` there.
pub fn main(cases: &[NamedCase]) -> io::Result<()> {
    let first = cases
        .iter()
        .position(|(name, _)| env::args().nth(1).is_some_and(|first| first == *name));
    let cases = &cases[first.unwrap_or(0)..];
    if let Some(folder) = env::args_os().nth(2) {
        let folder = Path::new(&folder);
        return replay::all(cases, &fs::read_to_string(folder.join("records"))?, folder);
    }
    let mut bench = Bench::new();
    let most_cpu_seconds = match env::var_os("PRECAST_DEVICE") {
        Some(_) => MOST_CPU_SECONDS_WITH_A_DRIVER,
        None => MOST_CPU_SECONDS,
    };
    for (name, case) in cases {
        end_process_after(libc::ITIMER_PROF, most_cpu_seconds);
        end_process_after(libc::ITIMER_REAL, MOST_SECONDS);
        report(name, || launches::try_all(&mut bench, &case()));
    }
    Ok(())
}

fn report(name: &str, run: impl FnOnce() -> Result<(), String>) {
    println!("case {name}");
    if let Err(difference) = run() {
        println!("wrong {difference}");
    }
}

fn end_process_after(clock: libc::c_int, seconds: i64) {
    let time = |tv_sec| libc::timeval { tv_sec, tv_usec: 0 };
    let timer = libc::itimerval {
        it_interval: time(0),
        it_value: time(seconds),
    };
    // SAFETY: The new value is valid, and the old one is not asked for.
    let status = unsafe { libc::setitimer(clock, &timer, std::ptr::null_mut()) };
    assert_eq!(status, 0);
}
