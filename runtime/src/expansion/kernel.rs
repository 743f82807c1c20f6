//! The part of a launcher that all kernels share.

use crate::cpu::Job;
use crate::range::Grid;
use crate::{AsView, AsViewMut, Device, Error, Item, NdRange, View, ViewMut};
use precast_abi::{Arg, Axes, Declaration, Image};

/// One instance of a kernel, as the host knows it.
pub struct Kernel {
    name: &'static str,
    group: Option<Axes>,
    image: *const Image,
}

// SAFETY: the image is a constant.
unsafe impl Sync for Kernel {}

impl Kernel {
    /// # Safety
    ///
    /// `image` must be the constant that was compiled from this declaration.
    pub const unsafe fn new(declaration: &Declaration, image: *const Image) -> Self {
        let Ok(name) = str::from_utf8(declaration.name.as_slice()) else {
            panic!("a kernel's name is UTF-8")
        };
        let group = match declaration.group {
            [0, ..] => None,
            shape => Some(shape),
        };
        Self { name, group, image }
    }

    #[inline]
    pub fn view<'a, T, const N: usize>(
        &self,
        device: &Device,
        param: &str,
        argument: &'a impl AsView<T, N>,
    ) -> Result<View<'a, T, N>, Error> {
        let view = argument.view_on(device);
        view.map_err(|error| self.refuse_argument(param, error))
    }

    #[inline]
    pub fn view_mut<'a, T, const N: usize>(
        &self,
        device: &Device,
        param: &str,
        argument: &'a mut impl AsViewMut<T, N>,
    ) -> Result<ViewMut<'a, T, N>, Error> {
        let view = argument.view_mut_on(device);
        view.map_err(|error| self.refuse_argument(param, error))
    }

    /// Runs `body` for each item, if the device is one that runs the source.
    #[cfg(feature = "checked")]
    #[inline]
    pub fn run_source<const N: usize>(
        &self,
        device: &Device,
        range: &NdRange<N>,
        mut body: impl FnMut(Item<N>),
    ) -> Option<Result<(), Error>> {
        device.is_checked().then(|| match self.grid(range)? {
            Some(grid) => crate::checked::run(self.name, grid, &mut body),
            None => Ok(()),
        })
    }

    /// No device runs the source, so the body is never instantiated.
    #[cfg(not(feature = "checked"))]
    #[inline(always)]
    pub fn run_source<const N: usize>(
        &self,
        _: &Device,
        _: &NdRange<N>,
        _: impl FnMut(Item<N>),
    ) -> Option<Result<(), Error>> {
        None
    }

    /// Runs the compiled code.
    ///
    /// # Safety
    ///
    /// `N` must be the kernel's rank, and `args` its lowered arguments, which are still borrowed.
    #[inline(never)]
    pub unsafe fn launch<const N: usize>(
        &self,
        device: &Device,
        range: &NdRange<N>,
        args: &[Arg],
    ) -> Result<(), Error> {
        let cpu = device.as_cpu().map_err(|error| self.refuse(error))?;
        let Some(grid) = self.grid(range)? else {
            return Ok(());
        };
        // SAFETY: `new` vouches for the image, and the caller for the rank and the arguments.
        let job = unsafe { Job::new(self.name, &*self.image, cpu.variant(), &grid, args) };
        cpu.run(&job)
    }

    #[inline(always)]
    fn grid<const N: usize>(&self, range: &NdRange<N>) -> Result<Option<Grid<N>>, Error> {
        let fixed = self.group.as_ref().and_then(|shape| shape.first_chunk());
        let grid = range.resolve(fixed.copied());
        grid.map_err(|error| self.refuse(error))
    }

    #[cold]
    fn refuse(&self, error: Error) -> Error {
        error.context(format_args!("can't launch kernel `{}`", self.name))
    }

    #[cold]
    fn refuse_argument(&self, param: &str, error: Error) -> Error {
        self.refuse(error.context(format_args!("argument `{param}`")))
    }
}

/// Fails the build of a launch whose kernel has no code.
#[track_caller]
pub const fn unbuilt(reason: &str) -> &'static Kernel {
    panic!("{}", reason)
}
