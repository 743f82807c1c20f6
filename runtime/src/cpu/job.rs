//! A launch of compiled code, behind a safe interface.

use super::scratch::Scratch;
use crate::Error;
use crate::range::Grid;
use crate::tiles::{Proved, Tiles, tile};
use precast_abi::{Arg, Code, Fault, Image, RunFn, Tile};

/// One launch. Its methods take tiles as those of [`Tiles`] do.
pub(crate) struct Job<'a> {
    pub items: usize,
    pub tiles: Tiles<'a>,
    pub code: &'a Code,
    scratch: Scratch,
    pub image: &'a Image,
    pub kernel: &'a str,
}

// SAFETY: compiled code is made to run on the same arguments from many threads at once.
unsafe impl Sync for Job<'_> {}

impl<'a> Job<'a> {
    /// # Safety
    ///
    /// The image must be a kernel of rank `N` that takes `args`, which stay borrowed for `'a`. `code`
    /// must be a variant of it that this machine supports, and the scratch memory must hold what
    /// that code needs and the local arguments.
    #[inline(always)]
    pub unsafe fn new<const N: usize>(
        kernel: &'a str,
        image: &'a Image,
        code: &'a Code,
        grid: &Grid<N>,
        args: &'a [Arg],
        scratch_bytes: usize,
    ) -> Self {
        Self {
            items: grid.items,
            // SAFETY: the caller vouches for the arguments.
            tiles: unsafe { Tiles::new(grid, args, image.prove, image.whole_groups != 0) },
            code,
            scratch: Scratch::new(scratch_bytes),
            image,
            kernel,
        }
    }

    /// The instructions that the heaviest item runs, unless that depends on the data.
    #[inline]
    pub(super) fn work(&self) -> Option<u64> {
        let work = self.tiles.with_items(&self.tiles.units.whole, |items| {
            // SAFETY: `new` vouches for the launch.
            unsafe { (self.image.work)(&self.tiles.launch, items) }
        });
        (work != u64::MAX).then_some(work)
    }

    #[inline]
    pub(super) fn run_interior(&self, interior: &Proved) -> Result<(), Error> {
        // SAFETY: the tile is proved.
        self.with_scratch(|scratch| unsafe {
            self.call(self.code.interior, interior.tile(), scratch)
        })
    }

    /// Runs the part of `chunk` that lies in the interior without checks, and the rest with them.
    pub(super) fn run(&self, chunk: &Tile, interior: Option<&Proved>) -> Result<(), Error> {
        // SAFETY: it is lent for this.
        self.with_scratch(|scratch| unsafe { self.run_in(scratch, chunk, interior) })
    }

    #[inline(always)]
    pub(super) fn with_scratch(
        &self,
        user: impl FnOnce(*mut u8) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.scratch.lend(self.kernel, user)?
    }

    /// # Safety
    ///
    /// The scratch memory must be from [`Self::with_scratch`].
    pub(super) unsafe fn run_in(
        &self,
        scratch: *mut u8,
        chunk: &Tile,
        interior: Option<&Proved>,
    ) -> Result<(), Error> {
        // SAFETY: this code has every check.
        let run_edge = |tile: &Tile| unsafe { self.call(self.code.edge, tile, scratch) };
        match interior.and_then(|interior| interior.within(chunk)) {
            Some(inner) => {
                // SAFETY: the tile is proved.
                unsafe { self.call(self.code.interior, inner.tile(), scratch)? };
                tile::for_each_slab(chunk, inner.tile(), run_edge)
            }
            None => run_edge(chunk),
        }
    }

    /// # Safety
    ///
    /// The same, and `code` must be the job's edge code, or its interior code if the tile is proved.
    #[inline(always)]
    unsafe fn call(&self, code: RunFn, tile: &Tile, scratch: *mut u8) -> Result<(), Error> {
        let mut fault = Fault::default();
        // SAFETY: `new` vouches for the launch, and the caller for the rest.
        let run = |items: &Tile| unsafe { code(&self.tiles.launch, items, scratch, &mut fault) };
        let finished = self.tiles.with_items(tile, run);
        if finished {
            Ok(())
        } else {
            Err(Error::of_fault(
                self.kernel,
                self.image.sites.as_slice(),
                &fault,
                self.tiles.rank,
            ))
        }
    }
}
