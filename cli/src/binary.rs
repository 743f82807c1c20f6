//! The summaries of kernels that a program or library carries.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::macho::{FatArch32, FatArch64};
use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile};
use object::{FileKind, Object, ObjectSection};
use precast_abi::manifest::{COFF_SECTION, SECTION, Summary};

/// In the order of their names.
pub fn summaries(path: &Path) -> Result<Vec<Summary>> {
    let mut found = read(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(!found.is_empty(), "{} has no kernels", path.display());
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

fn read(path: &Path) -> Result<Vec<Summary>> {
    let bytes = &*fs::read(path)?;
    match FileKind::parse(bytes) {
        Ok(FileKind::MachOFat32) => of_universal::<FatArch32>(bytes),
        Ok(FileKind::MachOFat64) => of_universal::<FatArch64>(bytes),
        _ => of_archive_or_object(bytes),
    }
}

/// A file of macOS with a program or library for each of several processors.
fn of_universal<A: FatArch>(bytes: &[u8]) -> Result<Vec<Summary>> {
    let mut found = Vec::new();
    for part in MachOFatFile::<A>::parse(bytes)?.arches() {
        found.extend(of_archive_or_object(part.data(bytes)?)?);
    }
    Ok(found)
}

fn of_archive_or_object(bytes: &[u8]) -> Result<Vec<Summary>> {
    if FileKind::parse(bytes) != Ok(FileKind::Archive) {
        return of_object(bytes);
    }
    let mut found = Vec::new();
    for member in ArchiveFile::parse(bytes)?.members() {
        let member = member?.data(bytes)?;
        // A library may hold bitcode, metadata and Windows' imports too.
        if FileKind::parse(member).is_ok_and(|kind| kind != FileKind::CoffImport) {
            found.extend(of_object(member)?);
        }
    }
    Ok(found)
}

fn of_object(bytes: &[u8]) -> Result<Vec<Summary>> {
    let file = object::File::parse(bytes).context("it is not a program or library")?;
    let mut found = Vec::new();
    for section in file.sections() {
        if let Ok(name @ (SECTION | COFF_SECTION)) = section.name() {
            let summaries = parse(section.data()?);
            found.extend(summaries.with_context(|| format!("its section `{name}` is damaged"))?);
        }
    }
    Ok(found)
}

fn parse(section: &[u8]) -> serde_json::Result<Vec<Summary>> {
    // The linker may put padding between the lines.
    let lines = section.split(|&byte| byte == b'\n');
    let lines = lines.filter_map(|line| Some(&line[line.iter().position(|&b| b == b'{')?..]));
    lines.map(serde_json::from_slice).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_is_skipped_but_damage_is_not() {
        let line = |name| format!("{{\"name\":\"{name}\",\"variants\":[[\"x86-64\",7]]}}\n");
        let section = [line("a").as_bytes(), b"\0\xcc", line("b").as_bytes(), b"\0"].concat();
        let summaries = parse(&section).unwrap();
        let names: Vec<_> = summaries.iter().map(|summary| &summary.name).collect();
        assert_eq!(names, ["a", "b"]);
        assert!(parse(&section[..10]).is_err());
    }
}
