//! Where a view comes from, which decides who may use it and what guards its elements.
//!
//! Rust takes a `&ViewMut` to be read-only, and lets threads share it. In a kernel it is not: it
//! has atomics, and other items write it. So a kernel's `ViewMut` works only within its launch.

use super::running::{self, LaunchId};
use crate::view::Access;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Nothing changes its elements but by Rust's own rules.
    Plain,
    /// A kernel's `ViewMut` parameter, or a part of it.
    Argument(LaunchId),
    /// A `ViewMut` that a kernel has made, or a part of it.
    Own(LaunchId),
}

impl Origin {
    pub const PLAIN: Self = Self::Plain;

    pub fn of_argument() -> Self {
        Self::Argument(running::with(|running| running.id))
    }

    /// For a new `ViewMut`, which has just borrowed these elements.
    #[inline]
    pub fn of_borrowed<T>(elements: &mut [T]) -> Self {
        let own = running::if_running(|running| {
            let start = elements.as_ptr().addr();
            let addresses = start..start + size_of_val(elements);
            running.own_views.borrow_mut().forget(addresses);
            Self::Own(running.id)
        });
        own.unwrap_or(Self::Plain)
    }

    pub fn allows_atomics(self) -> bool {
        self != Self::Plain
    }

    /// A launch reaches the elements without asking for their [`place`](Self::place).
    #[inline]
    pub fn assert_may_be_launched_on(self) {
        match self {
            Self::Plain => {}
            Self::Argument(_) => panic!("a kernel can't launch another on its own `ViewMut`"),
            Self::Own(launch) => within(launch, |_| ()),
        }
    }

    /// The start of so many elements, which are about to be used as a whole, without asking for their [`place`](Self::place).
    #[inline]
    #[track_caller]
    pub fn expose<T>(self, start: *const T, count: usize) -> *const T {
        match self {
            Self::Plain => {}
            Self::Argument(_) => panic!(
                "`as_slice` and `cast` can't take a part of a `ViewMut`, whose elements other items may write"
            ),
            Self::Own(launch) => within(launch, |running| {
                let mut own_views = running.own_views.borrow_mut();
                (0..count)
                    .for_each(|k| own_views.check(start.wrapping_add(k).addr(), Access::Read));
            }),
        }
        start
    }

    /// Where an element is for now.
    ///
    /// # Safety
    ///
    /// It must be an element of a view that has this origin and allows the access.
    #[inline]
    pub unsafe fn place<T>(self, element: *const T, access: Access) -> *const T {
        match self {
            Self::Plain => element,
            Self::Argument(launch) => {
                within(launch, |running| running.place(element.cast(), access)).cast()
            }
            Self::Own(launch) => within(launch, |running| {
                let mut own_views = running.own_views.borrow_mut();
                own_views.check(element.addr(), access);
                element
            }),
        }
    }
}

fn within<R>(launch: LaunchId, user: impl FnOnce(&running::Running) -> R) -> R {
    let result = running::if_running(|running| (running.id == launch).then(|| user(running)));
    (result.flatten()).expect("a kernel's `ViewMut` is used on another thread or after its launch")
}
