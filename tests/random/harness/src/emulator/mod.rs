//! Runs a function of this process on an emulated processor with AVX-512.
//!
//! Bochs has such a processor, but emulates whole machines. Booting a system would take longer than
//! the kernels do, so the machine gets a [copy of this process](image) and the ROM of `boot.s`.

mod errata;
mod image;

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, fs, io};

/// Physical addresses.
const IMAGE: usize = 2 << 20;
const MEMORY: usize = 512 << 20;
const ROM: usize = (1 << 32) - ROM_BYTES;

const ROM_BYTES: usize = 64 << 10;

/// Where the ROM has the words that tell it what to run.
const START: usize = 0x1000;

const HEAP_BYTES: usize = 24 << 20;
const STACK_BYTES: usize = 1 << 20;

/// They set the function's output apart from that of Bochs.
const BEGIN: char = '\u{2}';
const END: char = '\u{3}';

#[cfg(target_arch = "x86_64")]
std::arch::global_asm!(
    include_str!("boot.s"),
    IMAGE = const IMAGE,
    ROM = const ROM,
    ROM_BYTES = const ROM_BYTES,
    START = const START,
    options(att_syntax),
);

// SAFETY: `boot.s` defines it with this size.
#[cfg(target_arch = "x86_64")]
unsafe extern "C" {
    #[link_name = "precast_boot_rom"]
    safe static ROM_CODE: [u8; ROM_BYTES];
}

/// Other processors have no code for the emulator to run.
#[cfg(not(target_arch = "x86_64"))]
static ROM_CODE: [u8; ROM_BYTES] = [0; ROM_BYTES];

extern "C" fn enter(work: &mut &mut dyn FnMut()) {
    println!("{BEGIN}");
    work();
    println!("{END}");
}

/// Prints what `work` prints. If that crashes, the error has the instruction.
///
/// `work` changes only the copy of this process, and can ask the system for nothing but to print.
/// It sees the emulated processor's features, unless this process has asked for them before.
pub fn run(folder: &Path, mut work: &mut dyn FnMut()) -> io::Result<()> {
    // Lazy binding would save the emulated registers in the room that the real ones need.
    assert!(env::var_os("LD_BIND_NOW").is_some(), "LD_BIND_NOW is set");
    reserve_heap();
    let mut stacks = [(); 2].map(|()| vec![0u128; STACK_BYTES / size_of::<u128>()]);
    let [handlers_stack, stack] = stacks.each_mut().map(|stack| stack.as_mut_ptr_range().end);
    let start = [
        handlers_stack as usize,
        errata::emulate as *const () as usize,
        stack as usize,
        enter as *const () as usize,
        &raw mut work as usize,
        // SAFETY: It has no conditions. With glibc, the result is the base of FS.
        unsafe { libc::pthread_self() } as usize,
    ];
    let mut rom = ROM_CODE.to_vec();
    rom[START..][..size_of_val(&start)].copy_from_slice(bytemuck::bytes_of(&start));
    fs::write(folder.join("rom"), rom)?;
    image::write(&folder.join("image"), IMAGE..MEMORY, ROM..ROM + ROM_BYTES)?;

    let bochs = run_bochs(folder)?;
    let [output, errors] = [&bochs.stdout, &bochs.stderr].map(|text| String::from_utf8_lossy(text));
    let Some((_, output)) = output.split_once(BEGIN) else {
        return Err(io::Error::other(format!("Bochs did not start:\n{errors}")));
    };
    print!("{}", output.split(END).next().unwrap_or_default());
    if output.contains(END) {
        return Ok(());
    }
    let log = fs::read_to_string(folder.join("log"))?;
    let instruction = log.lines().rfind(|line| line.contains(">> "));
    Err(io::Error::other(format!(
        "the emulator stopped at {instruction:?}"
    )))
}

/// Grows the heap now, since it cannot in the emulator.
fn reserve_heap() {
    for (setting, value) in [(libc::M_MMAP_MAX, 0), (libc::M_TRIM_THRESHOLD, -1)] {
        // SAFETY: These only keep the allocator from mapping and unmapping memory.
        unsafe { libc::mallopt(setting, value) };
    }
    std::hint::black_box(Vec::<u8>::with_capacity(HEAP_BYTES));
}

fn run_bochs(folder: &Path) -> io::Result<Output> {
    let megabytes = MEMORY >> 20;
    let settings = format!(
        "cpu: model=corei7_skylake_x, reset_on_triple_fault=0, ips=1000000000
memory: guest={megabytes}, host={megabytes}
romimage: file=rom
vgaromimage: file=rom
ata0-master: type=disk, path=image, heads=16, spt=32
display_library: term
plugin_ctrl: speaker=0
port_e9_hack: enabled=1
log: log
"
    );
    fs::write(folder.join("settings"), settings)?;
    Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../bochs"))
        .args(["-unlock", "-f", "settings"])
        .env("TERM", "vt100")
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
}
