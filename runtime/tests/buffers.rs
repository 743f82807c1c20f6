//! Buffers on the CPU.

use precast::{AsView, AsViewMut, Buffer, Device, Error, ErrorKind, Part, PartMut, View, ViewMut};

fn kind<T>(result: Result<T, Error>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

#[test]
fn data_goes_in_and_comes_out() -> Result<(), Error> {
    let device = Device::cpu();
    let mut buffer = device.upload(&[1, 2, 3, 4, 5, 6], [2, 3])?;
    assert_eq!((buffer.shape(), buffer.len()), ([2, 3], 6));
    (&mut buffer).view_mut_on(&device)?[[1, 0]] = 9;
    assert_eq!(buffer.to_vec()?, [1, 2, 3, 9, 5, 6]);

    let mut copy = [0; 6];
    buffer.copy_from(&[6, 5, 4, 3, 2, 1])?;
    buffer.read_into(&mut copy)?;
    assert_eq!(copy, [6, 5, 4, 3, 2, 1]);
    assert_eq!(device.zeros::<u8, 1>(3)?.to_vec()?, [0; 3]);
    device.sync()
}

#[test]
fn a_buffer_may_hold_no_bytes() -> Result<(), Error> {
    let device = Device::cpu();
    assert_eq!(device.zeros::<f64, 2>([4, 0])?.to_vec()?, []);
    assert_eq!(device.upload(&[(); 3], 3)?.to_vec()?, [(); 3]);
    Ok(())
}

#[test]
fn wrong_sizes_are_refused() -> Result<(), Error> {
    let (device, invalid) = (Device::cpu(), Some(ErrorKind::InvalidLaunch));
    let mut buffer = device.zeros([2, 2])?;
    assert_eq!(kind(buffer.copy_from(&[1; 3])), invalid);
    assert_eq!(kind(buffer.read_into(&mut [1; 5])), invalid);
    assert_eq!(kind(device.upload(&[1; 3], [2, 2])), invalid);
    assert_eq!(kind(device.zeros::<u8, 2>([1 << 32; 2])), invalid);
    for count in [1 << 58, 1 << 62] {
        assert_eq!(kind(device.zeros::<f64, 1>(count)), Some(ErrorKind::Device));
    }
    Ok(())
}

#[test]
fn devices_on_the_host_share_buffers() -> Result<(), Error> {
    let (device, other) = (Device::cpu(), Device::cpu());
    let mut buffer = device.upload(&[7], 1)?;
    (&mut buffer).view_mut_on(&other)?[0] += 1;
    assert_eq!((&buffer).view_on(&other)?[0], 8);
    assert_eq!((&buffer).view_on(&device.clone())?[0], 8);
    Ok(())
}

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Device, Error, Buffer<f32>, View<f32>, ViewMut<f32>)>();
    crosses_threads::<(Part<f32>, PartMut<f32>)>();
};
