//! A fourth set of ten programs, written without regard to the compiler.
//!
//! `twins/programs4` has them in ISPC. The plain Rust loops call the same public helpers.

pub mod adpcm_encode;
pub mod crank_nicolson;
pub mod curl_advect;
pub mod julia_march;
pub mod pointwise_conv;
pub mod screen_occlusion;
pub mod sph_density;
pub mod surface_nets;
pub mod terrain_shadow;
pub mod tone_map;
