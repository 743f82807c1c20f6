//! Images with interleaved channels, with planes, and with padded rows.

use precast::{Error, prelude::*};

/// `bytes` has rows of RGB pixels, and `planes` the shape `[3, height, width]`.
pub fn decode(
    device: &Device,
    bytes: &Buffer<u8>,
    planes: &mut Buffer<f32, 3>,
) -> Result<(), Error> {
    let ([_, height, width], pixels) = (planes.shape(), bytes.cast::<[u8; 3]>()?);
    to_planes(
        device,
        [height, width],
        pixels.reshape([height, width])?,
        planes,
    )
}

#[kernel]
fn to_planes(it: Item<2>, image: View<[u8; 3], 2>, mut planes: ViewMut<f32, 3>) {
    let at = it.global_id();
    for (channel, value) in image[at].into_iter().enumerate() {
        planes.row_mut(channel)[at] = f32::from(value) / 255.0;
    }
}

/// Each `u32` holds the bytes of an RGBA pixel.
#[kernel]
pub fn invert(it: Item<2>, mut image: ViewMut<u32, 2>) {
    image[it.global_id()] ^= u32::from_ne_bytes([255, 255, 255, 0]);
}
