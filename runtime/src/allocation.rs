//! Host memory whose size the data decides, so that a lack of it is an error and no abort.

use crate::Error;

/// An empty vector with room for so many elements.
pub fn with_capacity<T>(count: usize) -> Result<Vec<T>, Error> {
    let mut vector = Vec::new();
    let reserved = vector.try_reserve_exact(count);
    reserved.map(|()| vector).map_err(|_| lacking::<T>(count))
}

/// Makes room for so many more elements.
#[cfg(feature = "checked")]
pub fn reserve<T>(vector: &mut Vec<T>, more: usize) -> Result<(), Error> {
    let reserved = vector.try_reserve(more);
    reserved.map_err(|_| lacking::<T>(vector.len() + more))
}

#[cold]
pub fn lacking<T>(count: usize) -> Error {
    Error::device(format_args!(
        "there is no memory for {count} elements of {} bytes",
        size_of::<T>()
    ))
}
