//! The emulated machine's memory: a copy of this process, behind page tables that keep its addresses.

use super::errata::{INVALID_OPCODE, misread_opcodes};
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::path::Path;

const PAGE: usize = 4096;

/// The image is a disk, and has a whole number of these.
const CYLINDER: usize = 1 << 20;

const ENTRIES: usize = 512;
const PRESENT: usize = 1;
const WRITABLE: usize = 2;

/// The tables come first in the image, and have this much room.
const TABLES: usize = 512;

struct PageTables {
    /// The physical address of the first, which is the root.
    base: usize,
    tables: Vec<[usize; ENTRIES]>,
}

impl PageTables {
    fn map(&mut self, address: usize, physical: usize, is_writable: bool) {
        let index = |level: usize| ((address / PAGE) >> (9 * level)) % ENTRIES;
        let mut table = 0;
        for level in [3, 2, 1] {
            if self.tables[table][index(level)] == 0 {
                let next = self.base + self.tables.len() * PAGE;
                self.tables[table][index(level)] = next | PRESENT | WRITABLE;
                self.tables.push([0; ENTRIES]);
            }
            table = (self.tables[table][index(level)] - self.base) / PAGE;
        }
        self.tables[table][index(0)] = physical | PRESENT | if is_writable { WRITABLE } else { 0 };
    }
}

struct Mapping {
    range: Range<usize>,
    is_writable: bool,
    is_code: bool,
}

/// The readable memory of this process. Guard pages are not among it.
fn mappings() -> io::Result<Vec<Mapping>> {
    let parse = |line: &str| {
        let (range, rest) = line.split_once(' ')?;
        let (start, end) = range.split_once('-')?;
        let [start, end] = [start, end].map(|address| usize::from_str_radix(address, 16).ok());
        // The system's own pages, `[vvar]` and the like, cannot be copied.
        (rest.starts_with('r') && !rest.contains("[v")).then_some(Mapping {
            range: start?..end?,
            is_writable: rest.starts_with("rw"),
            is_code: rest.starts_with("r-x"),
        })
    };
    Ok(fs::read_to_string("/proc/self/maps")?
        .lines()
        .filter_map(parse)
        .collect())
}

/// Writes the image that belongs at the start of the physical addresses `memory`. `rom` is mapped
/// to itself. The process must have one thread, and a heap that need not grow.
pub fn write(path: &Path, memory: Range<usize>, rom: Range<usize>) -> io::Result<()> {
    let (file, mappings) = (File::create(path)?, mappings()?);
    let mut pages = PageTables {
        base: memory.start,
        tables: vec![[0; ENTRIES]],
    };
    let mut physical = memory.start + TABLES * PAGE;
    for mapping in &mappings {
        for address in mapping.range.clone().step_by(PAGE) {
            pages.map(address, physical, mapping.is_writable);
            physical += PAGE;
        }
    }
    rom.step_by(PAGE)
        .for_each(|address| pages.map(address, address, true));
    assert!(
        physical <= memory.end && pages.tables.len() <= TABLES,
        "the process fits the machine"
    );
    file.set_len((physical - memory.start).next_multiple_of(CYLINDER) as u64)?;
    file.write_all_at(bytemuck::cast_slice(pages.tables.as_flattened()), 0)?;

    // Nothing allocates from here on, so the copy of the heap is of one moment.
    let mut position = TABLES * PAGE;
    for Mapping { range, is_code, .. } in &mappings {
        // SAFETY: The file is open, and the system itself checks the addresses.
        let written = unsafe {
            libc::pwrite(
                file.as_raw_fd(),
                range.start as _,
                range.len(),
                position as _,
            )
        };
        if written != range.len() as isize {
            return Err(io::Error::last_os_error());
        }
        if *is_code {
            // SAFETY: It is readable, and nothing changes it.
            let code = unsafe { std::slice::from_raw_parts(range.start as _, range.len()) };
            for opcode in misread_opcodes(code) {
                file.write_all_at(&[INVALID_OPCODE], (position + opcode) as u64)?;
            }
        }
        position += range.len();
    }
    Ok(())
}
