//! A launch of compiled code, behind a safe interface.

use super::{scratch, tile};
use crate::Error;
use crate::axes::widen;
use crate::range::Grid;
use precast_abi::{Arg, Code, Fault, Image, Launch, RunFn, Site, Tile, Variant};
use std::marker::PhantomData;

/// One launch. Every tile passed to its methods must be a part of `whole` that is not empty.
pub(crate) struct Job<'a> {
    pub rank: usize,
    pub items: usize,
    pub whole: Tile,
    pub code: &'a Code,
    launch: Launch,
    image: &'a Image,
    kernel: &'a str,
    args: PhantomData<&'a [Arg]>,
}

// SAFETY: compiled code is made to run on the same arguments from many threads at once.
unsafe impl Sync for Job<'_> {}

/// A tile that the kernel's own proof has accepted.
pub(super) struct Proved(Tile);

impl Proved {
    pub fn tile(&self) -> &Tile {
        &self.0
    }
}

impl<'a> Job<'a> {
    /// # Safety
    ///
    /// The image must be a kernel of rank `N` that takes `args`, which stay borrowed for `'a`. This
    /// machine must support the variant.
    #[inline(always)]
    pub unsafe fn new<const N: usize>(
        kernel: &'a str,
        image: &'a Image,
        variant: Variant,
        grid: &Grid<N>,
        args: &'a [Arg],
    ) -> Self {
        let start = widen(grid.start, 0);
        let end = std::array::from_fn(|axis| grid.start[axis] + grid.extent[axis]);
        Self {
            rank: N,
            items: grid.items,
            whole: Tile {
                start,
                end: widen::<N>(end, 1),
            },
            code: image.code[variant as usize],
            launch: Launch {
                args: args.as_ptr(),
                start,
                extent: widen(grid.extent, 1),
                group_size: widen(grid.group, 1),
            },
            image,
            kernel,
            args: PhantomData,
        }
    }

    /// The instructions that the heaviest item runs, unless that depends on the data.
    #[inline]
    pub(super) fn work(&self) -> Option<u64> {
        // SAFETY: `new` vouches for the launch.
        let work = unsafe { (self.image.work)(&self.launch, &self.whole) };
        (work != u64::MAX).then_some(work)
    }

    #[inline]
    pub(super) fn prove(&self, tile: &Tile) -> Option<Proved> {
        // SAFETY: `new` vouches for the launch.
        unsafe { (self.image.prove)(&self.launch, tile) }.then_some(Proved(*tile))
    }

    #[inline]
    pub(super) fn run_interior(&self, interior: &Proved) -> Result<(), Error> {
        // SAFETY: the tile is proved.
        unsafe { self.call(self.code.interior, &interior.0) }
    }

    /// Runs the part of `chunk` that lies in the interior without checks, and the rest with them.
    pub(super) fn run(&self, chunk: &Tile, interior: Option<&Proved>) -> Result<(), Error> {
        // SAFETY: this code has every check.
        let run_edge = |tile: &Tile| unsafe { self.call(self.code.edge, tile) };
        match interior.and_then(|interior| tile::intersection(chunk, &interior.0)) {
            Some(inner) => {
                // A proof holds for every part of its tile.
                self.run_interior(&Proved(inner))?;
                tile::for_each_slab(chunk, &inner, run_edge)
            }
            None => run_edge(chunk),
        }
    }

    /// # Safety
    ///
    /// `code` must be the job's edge code, or its interior code if the tile is proved.
    #[inline(always)]
    unsafe fn call(&self, code: RunFn, tile: &Tile) -> Result<(), Error> {
        let mut fault = Fault::default();
        let finished = scratch::with(self.code.scratch_bytes, |scratch| {
            // SAFETY: `new` vouches for the launch, and the caller for the tile.
            unsafe { code(&self.launch, tile, scratch, &mut fault) }
        });
        if finished {
            Ok(())
        } else {
            Err(self.report(&fault))
        }
    }

    #[cold]
    fn report(&self, fault: &Fault) -> Error {
        let Site { location, message } = &self.image.sites.as_slice()[fault.site];
        let mut filled = String::new();
        for character in String::from_utf8_lossy(message.as_slice()).chars() {
            match fault.values.get(character as usize) {
                Some(value) => filled += &value.to_string(),
                None => filled.push(character),
            }
        }
        let location = String::from_utf8_lossy(location.as_slice());
        Error::panic(self.kernel, &location, &fault.item[..self.rank], &filled)
    }
}
