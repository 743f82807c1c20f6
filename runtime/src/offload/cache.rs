//! Keeps drivers' binaries on disk.
//!
//! A module has one file for each device, which a newer version replaces. The file starts with a
//! *key*, all that decides the binary, and ends with a checksum. So a stale, damaged or half-written
//! file costs a build and no more, as does a folder that can't be written.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

const FOLDER_VARIABLE: &str = "PRECAST_CACHE";
const OFF: &str = "off";

pub struct Slot {
    /// `None` if there is no cache.
    path: Option<PathBuf>,
    key: Vec<u8>,
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Slot {
    pub fn new(kind: &str, name: impl Hash, key: Vec<u8>) -> Self {
        let folder = match std::env::var_os(FOLDER_VARIABLE).filter(|value| !value.is_empty()) {
            Some(value) => (value != OFF).then(|| value.into()),
            None => dirs::cache_dir().map(|folder| folder.join("precast")),
        };
        Self {
            path: folder
                .map(|folder: PathBuf| folder.join(format!("{kind}-{:016x}", digest(name)))),
            key: [&key.len().to_le_bytes()[..], &key].concat(),
        }
    }

    pub fn load(&self) -> Option<Vec<u8>> {
        let file = fs::read(self.path.as_ref()?).ok()?;
        let (binary, sum) = file.strip_prefix(&self.key[..])?.split_last_chunk()?;
        (digest(binary) == u64::from_le_bytes(*sum)).then(|| binary.into())
    }

    /// Some drivers take long to give a `binary`, so they are asked only if it can be kept.
    pub fn store(&self, binary: impl FnOnce() -> Option<Vec<u8>>) {
        if let Some(path) = &self.path
            && path
                .parent()
                .is_some_and(|folder| fs::create_dir_all(folder).is_ok())
            && let Some(binary) = binary().filter(|binary| !binary.is_empty())
        {
            let _ = fs::write(
                path,
                [&self.key, &binary, &digest(&binary[..]).to_le_bytes()[..]].concat(),
            );
        }
    }
}
