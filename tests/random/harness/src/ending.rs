//! How a launch ends, and in which ways two devices may differ about that.

use crate::Case;
use precast::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Succeeded,
    Panicked,
    Diverged,
}

impl Ending {
    pub const ALL: [Self; 3] = [Self::Succeeded, Self::Panicked, Self::Diverged];

    /// `None` if no kernel should end like this.
    pub fn of<T>(result: &Result<T, Error>) -> Option<Self> {
        match result.as_ref().map_err(Error::kind) {
            Ok(_) => Some(Self::Succeeded),
            Err(ErrorKind::Panic) => Some(Self::Panicked),
            Err(ErrorKind::Divergence) => Some(Self::Diverged),
            Err(_) => None,
        }
    }

    /// Whether a device may give `found` where the checked one ends like this.
    pub fn allows<T>(self, case: &Case, found: &Result<T, Error>) -> bool {
        Self::of(found).is_some_and(|found| {
            // If a launch has both a panic and a divergence, either may be met first.
            let both_fail = ![self, found].contains(&Self::Succeeded);
            found == self || case.is_inexact || case.may_diverge && both_fail
        })
    }
}

pub fn describe<T>(result: &Result<T, Error>) -> String {
    match result {
        Ok(_) => "success".into(),
        Err(error) => format!("{error:?}").replace('\n', " "),
    }
}
