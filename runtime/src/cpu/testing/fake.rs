//! A kernel whose image calls closures.

use crate::__macro_support::{Kernel, declare};
use crate::{Device, Error, NdRange};
use precast_abi::{
    Arg, Code, Fault, FloatMode, Image, Launch, List, MAX_RANK, Site, SiteKind, Tile,
};
use std::sync::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    Interior,
    Edge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub path: Path,
    pub tile: Tile,
}

#[derive(Clone, Copy)]
pub struct Fake<'a> {
    pub prove: &'a (dyn Fn(&Tile) -> bool + Sync),
    pub run: &'a (dyn Fn(Call) -> Result<(), Fault> + Sync),
    pub work: u64,
    pub lanes: usize,
    pub step: usize,
    pub rows: usize,
    pub scratch_bytes: usize,
    pub item_bytes: usize,
    pub whole_groups: bool,
    pub flushes: bool,
}

static SITES: [Site; 2] = [
    Site {
        kind: SiteKind::Panic,
        location: List::new(b"src/fake.rs:12:5"),
        message: List::new(b"the len is \x01 but the index is \x00"),
    },
    Site {
        kind: SiteKind::Divergence,
        location: List::new(b"src/fake.rs:20:9"),
        message: List::new(b""),
    },
];

impl Fake<'_> {
    /// Light, vectorised and always proved.
    pub const PLAIN: Self = Self {
        prove: &|_| true,
        run: &|_| Ok(()),
        work: 4,
        lanes: 8,
        step: 32,
        rows: 1,
        scratch_bytes: 0,
        item_bytes: 0,
        whole_groups: false,
        flushes: false,
    };

    pub fn launch<const N: usize>(
        &self,
        device: &Device,
        range: impl Into<NdRange<N>>,
    ) -> Result<(), Error> {
        let code = Code {
            interior: run::<true>,
            edge: run::<false>,
            scratch_bytes: self.scratch_bytes,
            item_bytes: self.item_bytes,
            lanes: self.lanes,
            step: self.step,
            rows: self.rows,
            flushes: self.flushes.into(),
        };
        let image = Image {
            prove,
            work,
            // SAFETY: the image is used only until this function returns.
            code: [Some(unsafe { &*std::ptr::from_ref(&code) }); _],
            sites: List::new(&SITES),
            whole_groups: self.whole_groups.into(),
            offload: None,
            folds: List::new(&[]),
        };
        let declaration = declare::<N>("tests::fake", None, 32, FloatMode::Strict, &[]);
        let arg = Arg {
            data: std::ptr::from_ref(self).cast_mut().cast(),
            shape: [0; MAX_RANK],
            memory: Arg::HOST,
        };
        let no_source = |_, _: &[Arg]| unreachable!("a fake runs on the CPU");
        // SAFETY: the image's functions take any rank, and one argument that points to a `Fake`.
        unsafe {
            Kernel::new(&declaration, &image, true).launch(
                device,
                &range.into(),
                &mut [arg],
                no_source,
            )
        }
    }

    /// The calls of a launch that succeeds.
    pub fn calls<const N: usize>(self, device: &Device, range: impl Into<NdRange<N>>) -> Vec<Call> {
        let calls = Mutex::new(Vec::new());
        let run = &|call| {
            calls.lock().unwrap().push(call);
            (self.run)(call)
        };
        Fake { run, ..self }.launch(device, range).unwrap();
        calls.into_inner().unwrap()
    }
}

/// # Safety
///
/// Both must come from [`Fake::launch`], through the runtime.
unsafe fn unpack<'a>(launch: *const Launch, tile: *const Tile) -> (&'a Fake<'a>, Tile) {
    // SAFETY: the launch's one argument is the fake.
    unsafe { (&*(*(*launch).args).data.cast(), *tile) }
}

/// # Safety
///
/// As for [`unpack`].
unsafe extern "C" fn prove(launch: *const Launch, tile: *const Tile) -> bool {
    // SAFETY: only the runtime calls this.
    let (fake, tile) = unsafe { unpack(launch, tile) };
    (fake.prove)(&tile)
}

/// # Safety
///
/// As for [`unpack`].
unsafe extern "C" fn work(launch: *const Launch, tile: *const Tile) -> u64 {
    // SAFETY: only the runtime calls this.
    unsafe { unpack(launch, tile) }.0.work
}

/// # Safety
///
/// As for [`unpack`], and `fault` must be writable.
unsafe extern "C" fn run<const INTERIOR: bool>(
    launch: *const Launch,
    tile: *const Tile,
    scratch: *mut u8,
    fault: *mut Fault,
) -> bool {
    // SAFETY: only the runtime calls this.
    let (fake, tile) = unsafe { unpack(launch, tile) };
    assert!(scratch.addr().is_multiple_of(Code::SCRATCH_ALIGN));
    // SAFETY: the runtime lends this much.
    unsafe { scratch.write_bytes(0xff, fake.scratch_bytes) };
    let path = if INTERIOR { Path::Interior } else { Path::Edge };
    let outcome = (fake.run)(Call { path, tile });
    // SAFETY: the runtime passes a place for the fault.
    outcome.map_err(|found| unsafe { *fault = found }).is_ok()
}
