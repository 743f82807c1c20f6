//! What profilers and debuggers find in a program that has debug information.

use std::fs;

use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};
use object::{Object, ObjectSection, ObjectSymbol};
use precast_abi::Variant;

use crate::fixture::{line_of, path};

#[test]
fn addresses_lead_to_the_kernels_name_and_lines() {
    let bytes = fs::read(path("target/debug/app")).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let dwarf = Dwarf::load(|id| {
        let data = file.section_by_name(id.name()).map(|s| s.data());
        data.unwrap_or(Ok(&[]))
            .map(|data| EndianSlice::new(data, LittleEndian))
    });
    let debug = addr2line::Context::from_dwarf(dwarf.unwrap()).unwrap();
    let (source, line) = (path("kernels/src/lib.rs"), line_of("*= factor"));
    let is_built = |v: &Variant| (*v == Variant::Neon) == cfg!(target_arch = "aarch64");
    for variant in Variant::ALL.into_iter().filter(is_built) {
        for body in ["interior", "edge"] {
            let name = format!("kernels::scale.{}.{body}", variant.name());
            let symbol = file.symbol_by_name(&name).unwrap();
            let (start, end) = (symbol.address(), symbol.address() + symbol.size());
            let mut rows = debug.find_location_range(start, end).unwrap();
            let found = rows.find(|(_, _, at)| at.file == source.to_str() && at.line == Some(line));
            let (address, ..) = found.unwrap_or_else(|| panic!("{name} lacks line {line}"));

            // gdb gives a line a breakpoint in each function that the debug information describes.
            let mut frames = debug.find_frames(address).skip_all_loads().unwrap();
            let frame = frames.next().unwrap().unwrap();
            assert_eq!(frame.function.unwrap().raw_name().unwrap(), name);
        }
    }
}
