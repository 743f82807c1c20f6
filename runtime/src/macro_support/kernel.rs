//! The part of a launcher that all kernels share.

use crate::cpu::{Job, reductions};
use crate::range::Grid;
use crate::{Device, Error, Item, NdRange, local};
use precast_abi::{Arg, Axes, Code, Declaration, Image, MAX_PRIVATE_BYTES, Param, ParamKind};

/// One instance of a kernel, as the host knows it.
pub struct Kernel<'a> {
    name: &'static str,
    group: Option<Axes>,
    #[cfg(feature = "checked")]
    sub_group: usize,
    pub(super) params: &'a [Param],
    has_local_memory: bool,
    pub(super) has_reductions: bool,
    /// Padding never runs, so it would neither fill nor flush its part of the local memory.
    refuses_padding: bool,
    image: *const Image,
}

// SAFETY: the image is a constant.
unsafe impl Sync for Kernel<'_> {}

impl<'a> Kernel<'a> {
    /// # Safety
    ///
    /// `image` must be the constant that was compiled from this declaration.
    pub const unsafe fn new(
        declaration: &Declaration,
        image: *const Image,
        partial_groups: bool,
    ) -> Self {
        let Ok(name) = str::from_utf8(declaration.name.as_slice()) else {
            panic!("a kernel's name is UTF-8")
        };
        let group = match declaration.group {
            [0, ..] => None,
            shape => Some(shape),
        };
        let params = declaration.params.as_slice();
        let (mut has_local_memory, mut has_reductions, mut unseen) = (false, false, params);
        while let [param, rest @ ..] = unseen {
            has_local_memory |= param.kind.is_local();
            has_reductions |= matches!(param.kind, ParamKind::Reduce);
            unseen = rest;
        }
        Self {
            name,
            group,
            #[cfg(feature = "checked")]
            sub_group: declaration.sub_group,
            params,
            has_local_memory,
            has_reductions,
            refuses_padding: has_local_memory && !partial_groups,
            image,
        }
    }

    /// # Safety
    ///
    /// They must be the parameters and the image of a [`Param::fold`].
    #[cfg(any(offload, feature = "checked"))]
    pub(super) unsafe fn of_fold(params: &'a [Param], image: &'static Image) -> Self {
        Self {
            name: crate::reduce::FOLD_NAME,
            group: None,
            #[cfg(feature = "checked")]
            sub_group: 1,
            params,
            has_local_memory: false,
            has_reductions: false,
            refuses_padding: false,
            image,
        }
    }

    /// Runs the compiled code, or `body` for each item if the device is one that runs the source.
    /// Without such devices, `body` is never instantiated.
    ///
    /// # Safety
    ///
    /// `N` must be the kernel's rank, and `args` its lowered arguments, which are still borrowed.
    /// `body` must reach them only through [`Arguments`](super::Arguments).
    #[inline(always)]
    #[cfg_attr(not(feature = "checked"), expect(unused_variables))]
    pub unsafe fn launch<const N: usize>(
        &self,
        device: &Device,
        range: &NdRange<N>,
        args: &mut [Arg],
        body: impl Fn(Item<N>, &[Arg]),
    ) -> Result<(), Error> {
        #[cfg(feature = "checked")]
        if device.is_checked() {
            // SAFETY: the caller vouches for the arguments and the body.
            return unsafe { self.run_source(device, range, args, &body) };
        }
        #[cfg(offload)]
        if !device.runs_on_host() {
            // SAFETY: as below, and whoever holds an argument has seen whose memory it is.
            return unsafe { self.run_offloaded(device, range, args) };
        }
        // SAFETY: the caller vouches for the rank and the arguments.
        unsafe { self.run_compiled(device, range, args) }
    }

    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[inline(never)]
    unsafe fn run_compiled<const N: usize>(
        &self,
        device: &Device,
        range: &NdRange<N>,
        args: &mut [Arg],
    ) -> Result<(), Error> {
        let cpu = device.as_cpu().map_err(|error| self.refuse(error))?;
        let (grid, image) = (self.grid(range)?, self.image());
        if grid.is_none() && !self.has_reductions {
            return Ok(());
        }
        let code =
            image.code[cpu.variant() as usize].ok_or_else(|| self.refuse_variant(cpu.variant()))?;
        let Some(grid) = grid else {
            // SAFETY: the device can run its variant, and the caller vouches for the rest.
            return unsafe { reductions::of_nothing(image, self.params, args, cpu.variant()) };
        };
        let mut scratch_bytes = self.place_local(args, self.private_bytes(code, &grid)?)?;
        if self.has_reductions {
            let group_items = (image.whole_groups != 0).then(|| grid.group_items());
            scratch_bytes = reductions::place(self.params, args, group_items, scratch_bytes);
        }
        // SAFETY: the device can run its variant, and the caller vouches for the rest.
        let job = unsafe { Job::new(self.name, image, code, &grid, args, scratch_bytes) };
        if !self.has_reductions {
            return cpu.run(&job);
        }
        cpu.run_reducing(&reductions::Reductions {
            job: &job,
            params: self.params,
            args,
            variant: cpu.variant(),
        })
    }

    /// # Safety
    ///
    /// As for [`Self::launch`], and resident arguments must be the device's.
    #[cfg(offload)]
    #[inline(never)]
    unsafe fn run_offloaded<const N: usize>(
        &self,
        device: &Device,
        range: &NdRange<N>,
        args: &mut [Arg],
    ) -> Result<(), Error> {
        let queue = device.as_offload().expect("it does not run on the host");
        let offload = self
            .image()
            .offload
            .expect("the build has seen the runtime's features");
        let (proof, are_groups) = (offload.code.prove, offload.code.observes_groups != 0);
        let run = |grid: Grid<N>, args: &mut [Arg], most_groups| {
            let launch = crate::offload::Launch {
                kernel: self.name,
                params: self.params,
                is_cooperative: self.image().whole_groups != 0,
                items: grid.items,
                most_groups,
                // SAFETY: the caller vouches for the rank and the arguments.
                tiles: unsafe { crate::tiles::Tiles::new(&grid, args, proof, are_groups) },
                offload,
                args,
            };
            // SAFETY: the caller's promise.
            unsafe { queue.launch(&launch, |error| self.refuse(error)) }
        };
        // SAFETY: the caller's promise.
        unsafe { self.run_with_totals(device, self.grid(range)?, args, &run) }
    }

    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[cfg(feature = "checked")]
    #[inline(never)]
    unsafe fn run_source<const N: usize>(
        &self,
        device: &Device,
        range: &NdRange<N>,
        args: &mut [Arg],
        body: &dyn Fn(Item<N>, &[Arg]),
    ) -> Result<(), Error> {
        // The compiled code tells how much an item keeps, and the same limit applies.
        let code = self.image().code.into_iter().flatten().next();
        let code = code.expect("a build has at least one variant");
        let run = |grid: Grid<N>, args: &mut [Arg], _| {
            self.private_bytes(code, &grid)?;
            let launch = crate::checked::Launch {
                kernel: self.name,
                params: self.params,
                sub_group_width: self.sub_group,
                item_bytes: code.scratch_bytes + code.item_bytes,
                local_bytes: self.place_local(args, 0)?,
            };
            // SAFETY: the caller vouches for the arguments and the body.
            unsafe { launch.run(grid, args, body) }
        };
        // SAFETY: the caller's promise.
        unsafe { self.run_with_totals(device, self.grid(range)?, args, &run) }
    }

    #[cold]
    fn refuse_variant(&self, variant: precast_abi::Variant) -> Error {
        self.refuse(Error::device(format_args!(
            "the device runs {}, and `Build::variants` has left only newer ones",
            variant.name()
        )))
    }

    #[inline(always)]
    pub(super) fn image(&self) -> &Image {
        // SAFETY: `new` vouches for it.
        unsafe { &*self.image }
    }

    #[inline(always)]
    fn private_bytes<const N: usize>(&self, code: &Code, grid: &Grid<N>) -> Result<usize, Error> {
        let group_items = grid.group_items();
        match code.private_bytes(group_items) {
            ..=MAX_PRIVATE_BYTES => Ok(code.scratch_for(group_items)),
            bytes => Err(self.refuse_private(group_items, bytes)),
        }
    }

    /// Lays out the local memory from `start` on, and returns its end.
    #[inline(always)]
    fn place_local(&self, args: &mut [Arg], start: usize) -> Result<usize, Error> {
        if !self.has_local_memory {
            return Ok(start);
        }
        local::place(self.params, args, start).map_err(|error| self.refuse(error))
    }

    #[inline(always)]
    fn grid<const N: usize>(&self, range: &NdRange<N>) -> Result<Option<Grid<N>>, Error> {
        let fixed = self.group.as_ref().and_then(|shape| shape.first_chunk());
        match range.resolve(fixed.copied()) {
            Ok(Some(grid)) if self.refuses_padding && grid.has_padding() => {
                Err(self.refuse_padding(&grid.extent, &grid.group))
            }
            grid => grid.map_err(|error| self.refuse(error)),
        }
    }

    #[cold]
    fn refuse(&self, error: Error) -> Error {
        error.context(format_args!("can't launch kernel `{}`", self.name))
    }

    #[cold]
    fn refuse_padding(&self, extent: &[usize], group: &[usize]) -> Error {
        self.refuse(Error::invalid(format_args!(
            "a range of {extent:?} items is not a whole number of groups of {group:?}, and the \
             items past its end would neither fill nor flush the `#[local]` memory; launch on \
             `NdRange::new(range).round_up()` and test the ids in the kernel, or declare \
             `#[kernel(partial_groups)]` if it is right without those items"
        )))
    }

    #[cold]
    fn refuse_private(&self, group_items: usize, bytes: usize) -> Error {
        self.refuse(Error::invalid(format_args!(
            "a group of {group_items} items needs {bytes} bytes of private memory, and the limit \
             is {MAX_PRIVATE_BYTES} bytes ({} MiB)",
            MAX_PRIVATE_BYTES >> 20
        )))
    }

    #[cold]
    pub fn refuse_argument(&self, param: &str, error: Error) -> Error {
        self.refuse(super::hold::blame(error, "argument", param))
    }
}

/// Fails the build of a launch whose kernel has no code.
#[track_caller]
pub const fn unbuilt(reason: &str) -> Result<(), Error> {
    panic!("{}", reason)
}
