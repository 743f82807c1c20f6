//! A launch of compiled code, behind a safe interface.

use super::scratch::Scratch;
use super::tile;
use super::units::Units;
use crate::Error;
use crate::axes::widen;
use crate::range::Grid;
use precast_abi::{Arg, Code, Fault, Image, Launch, RunFn, SiteKind, Tile};
use std::marker::PhantomData;

/// One launch. Every tile passed to its methods counts `units`, lies within them, and is not empty.
pub(crate) struct Job<'a> {
    pub rank: usize,
    pub items: usize,
    pub(super) units: Units,
    pub code: &'a Code,
    launch: Launch,
    scratch: Scratch,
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
            rank: N,
            items: grid.items,
            units: Units::new(grid, image.whole_groups != 0),
            code,
            launch: Launch {
                args: args.as_ptr(),
                start: widen(grid.start, 0),
                extent: widen(grid.extent, 1),
                group_size: widen(grid.group, 1),
                print: crate::print::print_message,
            },
            scratch: Scratch::new(scratch_bytes),
            image,
            kernel,
            args: PhantomData,
        }
    }

    /// The instructions that the heaviest item runs, unless that depends on the data.
    #[inline]
    pub(super) fn work(&self) -> Option<u64> {
        let work = self.with_items(&self.units.whole, |items| {
            // SAFETY: `new` vouches for the launch.
            unsafe { (self.image.work)(&self.launch, items) }
        });
        (work != u64::MAX).then_some(work)
    }

    #[inline]
    pub(super) fn prove(&self, tile: &Tile) -> Option<Proved> {
        // SAFETY: `new` vouches for the launch.
        let prove = |items: &Tile| unsafe { (self.image.prove)(&self.launch, items) };
        self.with_items(tile, prove).then_some(Proved(*tile))
    }

    /// The units without padding. No other can be proved.
    pub(super) fn full_units(&self) -> Option<Tile> {
        self.units.full(&self.launch)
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
        let finished = self.with_items(tile, |items| {
            // SAFETY: `new` vouches for the launch, and the caller for the tile.
            let run = |scratch| unsafe { code(&self.launch, items, scratch, &mut fault) };
            self.scratch.lend(run)
        });
        if finished {
            Ok(())
        } else {
            Err(self.report(&fault))
        }
    }

    #[inline(always)]
    fn with_items<R>(&self, tile: &Tile, user: impl FnOnce(&Tile) -> R) -> R {
        self.units.with_items(&self.launch, tile, user)
    }

    #[cold]
    fn report(&self, fault: &Fault) -> Error {
        let site = &self.image.sites.as_slice()[fault.site];
        let location = String::from_utf8_lossy(site.location.as_slice());
        let item = &fault.item[..self.rank];
        if site.kind == SiteKind::Divergence {
            return Error::divergence(self.kernel, &location, item, "others wait elsewhere");
        }
        let mut message = String::new();
        for character in String::from_utf8_lossy(site.message.as_slice()).chars() {
            match fault.values.get(character as usize) {
                Some(value) => message += &value.to_string(),
                None => message.push(character),
            }
        }
        Error::panic(self.kernel, &location, item, &message)
    }
}
