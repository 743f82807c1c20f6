//! The one error type.

use precast_abi::{Fault, Site, SiteKind};
use std::fmt;

/// Why a launch, or an operation on a device, buffer or view, failed.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

/// Boxed, so that a launch returns its result in a register.
#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    lacks_instance: bool,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// An item panicked. Other items may or may not have run, and the device is still usable.
    Panic,
    /// Items of one group or sub-group waited at different barriers or collectives.
    Divergence,
    /// Items accessed the same element without ordering, and one of them wrote it.
    Race,
    /// A shape or a limit was wrong, or a buffer belongs to another device. Nothing ran.
    InvalidLaunch,
    /// The device is missing, misconfigured or out of memory.
    Device,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// An error of your own, for a library whose functions check their arguments as launchers do.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            lacks_instance: false,
        }))
    }

    #[cfg(not(precast_device))]
    pub(crate) fn for_a_missing_instance(mut self) -> Self {
        self.0.lacks_instance = true;
        self
    }

    /// Whether no crate has compiled the instance that was launched. A library with private kernels can then give advice of its own.
    pub fn is_missing_instance(&self) -> bool {
        self.0.lacks_instance
    }

    #[cold]
    pub(crate) fn invalid(message: fmt::Arguments) -> Self {
        Self::new(ErrorKind::InvalidLaunch, message)
    }

    #[cold]
    pub(crate) fn device(message: fmt::Arguments) -> Self {
        Self::new(ErrorKind::Device, message)
    }

    #[cold]
    pub(crate) fn panic(kernel: &str, location: &str, item: &[usize], message: &str) -> Self {
        Self::new(
            ErrorKind::Panic,
            format_args!("kernel `{kernel}` panicked at {location}, in item {item:?}: {message}"),
        )
    }

    /// `others` says where the items wait that don't wait at `location`.
    #[cold]
    pub(crate) fn divergence(kernel: &str, location: &str, item: &[usize], others: &str) -> Self {
        Self::new(
            ErrorKind::Divergence,
            format_args!(
                "kernel `{kernel}` diverged: item {item:?} waits at {location}, but {others}; \
                 the live items of a group or sub-group must reach the same barriers and collectives"
            ),
        )
    }

    /// What compiled code has reported.
    #[cold]
    pub(crate) fn of_fault(kernel: &str, sites: &[Site], fault: &Fault, rank: usize) -> Self {
        let (site, item) = (&sites[fault.site], &fault.item[..rank]);
        let location = String::from_utf8_lossy(site.location.as_slice());
        if site.kind == SiteKind::Divergence {
            return Self::divergence(kernel, &location, item, "others wait elsewhere");
        }
        let mut message = String::new();
        for character in String::from_utf8_lossy(site.message.as_slice()).chars() {
            match fault.values.get(character as usize) {
                Some(value) => message += &value.to_string(),
                None => message.push(character),
            }
        }
        Self::panic(kernel, &location, item, &message)
    }

    #[cfg(feature = "checked")]
    #[cold]
    pub(crate) fn race(message: fmt::Arguments) -> Self {
        Self::new(ErrorKind::Race, message)
    }

    /// Says what was being done when this happened.
    #[cold]
    pub(crate) fn context(self, context: fmt::Arguments) -> Self {
        Self::new(self.kind(), format_args!("{context}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

/// `unwrap` and `main` print this form, so it reads as a sentence too.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
