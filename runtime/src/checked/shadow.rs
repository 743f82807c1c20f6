//! A record for each element of an array, in memory that grows with the elements touched.

use crate::cpu::Memory;
use crate::{Error, allocation};

const PAGE: usize = 64;

pub struct Shadow<T> {
    length: usize,
    /// For each page of elements, where its records end, or 0. It is missing until a record is
    /// made, and even then the system maps only the parts that are written.
    ends: Option<Memory<usize>>,
    records: Vec<T>,
}

impl<T: Copy + Default> Shadow<T> {
    pub fn new(length: usize) -> Self {
        Self {
            length,
            ends: None,
            records: Vec::new(),
        }
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        let start = self.ends.as_ref()?[index / PAGE].checked_sub(PAGE)?;
        Some(&self.records[start + index % PAGE])
    }

    /// It fails only if the record is new.
    pub fn entry(&mut self, index: usize) -> Result<&mut T, Error> {
        let ends = match &mut self.ends {
            Some(ends) => ends,
            none => none.insert(Memory::zeroed(self.length.div_ceil(PAGE))?),
        };
        let end = &mut ends[index / PAGE];
        if *end == 0 {
            allocation::reserve(&mut self.records, PAGE)?;
            *end = self.records.len() + PAGE;
            self.records.resize(*end, T::default());
        }
        Ok(&mut self.records[*end - PAGE + index % PAGE])
    }

    pub fn clear(&mut self) {
        self.ends.iter_mut().for_each(|ends| ends.fill(0));
        self.records.clear();
    }
}
