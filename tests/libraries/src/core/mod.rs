pub mod floats;
pub mod integers;
pub mod iterators;
pub mod simd;
pub mod slices;
pub mod text;
pub mod values;
