//! A record for each element of an array, in memory that grows with the elements touched.

const PAGE: usize = 64;

pub struct Shadow<T> {
    length: usize,
    /// For each page of elements, where its records end, or 0. It is empty until a record is
    /// made, and even then the system maps only the parts that are written.
    ends: Vec<usize>,
    records: Vec<T>,
}

impl<T: Copy + Default> Shadow<T> {
    pub fn new(length: usize) -> Self {
        Self {
            length,
            ends: Vec::new(),
            records: Vec::new(),
        }
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        let start = self.ends.get(index / PAGE)?.checked_sub(PAGE)?;
        Some(&self.records[start + index % PAGE])
    }

    pub fn entry(&mut self, index: usize) -> &mut T {
        if self.ends.is_empty() {
            self.ends = vec![0; self.length.div_ceil(PAGE)];
        }
        let end = &mut self.ends[index / PAGE];
        if *end == 0 {
            *end = self.records.len() + PAGE;
            self.records.resize(*end, T::default());
        }
        &mut self.records[*end - PAGE + index % PAGE]
    }

    pub fn clear(&mut self) {
        self.ends.fill(0);
        self.records.clear();
    }
}
