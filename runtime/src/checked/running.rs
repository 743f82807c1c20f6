//! How a kernel's operations reach the launch that this thread is running.

use super::moved::Moved;
use super::races::Races;
use super::{Failure, ItemIndex};
use crate::source::meeting::{Meeting, Point, Scope};
use crate::view::Access;
use corosensei::Yielder;
use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::panic::Location;
use std::ptr;
use std::rc::Rc;

thread_local! {
    static RUNNING: Cell<*const Running> = const { Cell::new(ptr::null()) };
}

/// What a launch's items and their scheduler share.
pub(super) struct Running {
    pub sub_group_width: usize,
    /// The item that runs, or ran last.
    pub item: Cell<ItemIndex>,
    pub races: RefCell<Races>,
    pub moved: RefCell<Moved>,
    pub failure: OnceCell<Failure>,
    /// It belongs to the item that runs.
    yielder: Cell<*const Yielder<(), Point>>,
    /// The collective that items are arriving at, for each [`Scope`].
    meetings: [Cell<Option<Rc<dyn Any>>>; 2],
    launched_while_unwinding: bool,
}

impl Running {
    pub fn new(sub_group_width: usize, races: Races) -> Self {
        Self {
            sub_group_width,
            item: Cell::default(),
            races: RefCell::new(races),
            moved: RefCell::default(),
            failure: OnceCell::new(),
            yielder: Cell::new(ptr::null()),
            meetings: Default::default(),
            launched_while_unwinding: std::thread::panicking(),
        }
    }

    /// Makes this the thread's launch while `code` runs.
    pub fn during<R>(&self, code: impl FnOnce() -> R) -> R {
        struct Restore(*const Running);
        impl Drop for Restore {
            fn drop(&mut self) {
                RUNNING.set(self.0);
            }
        }
        let _restore = Restore(RUNNING.replace(self));
        code()
    }

    /// Runs `body` as the item whose coroutine this is.
    pub fn as_item(&self, yielder: &Yielder<(), Point>, body: impl FnOnce()) {
        self.yielder.set(yielder);
        body();
    }

    /// Ends the meeting of the last item's group or sub-group.
    pub fn release(&self, scope: Scope) {
        self.meetings[scope as usize].take();
        self.races.borrow_mut().barrier(self.item.get(), scope);
    }

    /// A destructor that runs after a panic, or after the launch has failed, has nobody to meet.
    fn is_unwinding(&self) -> bool {
        std::thread::panicking() && !self.launched_while_unwinding
    }
}

#[inline]
fn if_running<R>(user: impl FnOnce(&Running) -> R) -> Option<R> {
    // SAFETY: `during` borrows the launch for as long as the pointer is set, and no item's
    // coroutine outlasts that.
    unsafe { RUNNING.get().as_ref() }.map(user)
}

fn with<R>(user: impl FnOnce(&Running) -> R) -> R {
    if_running(user).expect("an item is used outside its launch")
}

pub fn is_in_kernel() -> bool {
    if_running(|_| ()).is_some()
}

pub fn local_linear_id() -> usize {
    with(|running| running.item.get().local())
}

pub fn sub_group_width() -> usize {
    with(|running| running.sub_group_width)
}

pub fn fence() {
    with(|running| running.races.borrow_mut().fence(running.item.get()));
}

/// Lets other items run, until all live ones of the point's scope wait there.
pub fn wait(point: Point) {
    with(|running| {
        if !running.is_unwinding() {
            let yielder = running.yielder.get();
            // SAFETY: an item sets its own yielder whenever it starts or resumes.
            unsafe { &*yielder }.suspend(point);
            running.yielder.set(yielder);
        }
    });
}

/// The meeting for the items that are about to wait at this point.
pub fn meeting<T: 'static>(point: Point) -> Rc<Meeting<T>> {
    with(|running| {
        let slot = &running.meetings[point.scope as usize];
        // One of another type means that the items diverge, and none will resume.
        let open = slot.take().and_then(|meeting| meeting.downcast().ok());
        let meeting: Rc<Meeting<T>> = open.unwrap_or_default();
        if !running.is_unwinding() {
            slot.set(Some(meeting.clone()));
        }
        meeting
    })
}

/// Where an element is for now. See [`Moved`].
///
/// # Safety
///
/// It must be an element of a view that allows the access.
#[inline]
pub unsafe fn place<T>(element: *const T, access: Access) -> *const T {
    let find = |running: &Running| {
        let (mut moved, home) = (running.moved.borrow_mut(), element.cast::<u8>());
        let (Access::AtomicStore | Access::AtomicUpdate) = access else {
            return moved.find(home);
        };
        // An access that races is not recorded.
        let reader = Some(running.item.get()).filter(|_| running.failure.get().is_none());
        let was_read = running.races.borrow().may_be_reading(reader, home.addr());
        // SAFETY: only elements of the kernel's arguments move, and they outlast its items.
        unsafe { moved.free(home, size_of::<T>(), was_read) }
    };
    if_running(find).map_or(element, <*const u8>::cast)
}

/// The line that makes an access.
#[derive(Clone, Copy, Debug)]
pub struct Line(&'static Location<'static>);

impl Line {
    #[inline(always)]
    #[track_caller]
    pub fn of_caller() -> Self {
        Self(Location::caller())
    }

    #[inline(always)]
    pub fn accesses<T>(self, element: *const T, access: Access) {
        if_running(|running| self.record(running, element.addr(), access));
    }

    fn record(self, running: &Running, address: usize, access: Access) {
        let mut races = running.races.borrow_mut();
        if let Err(race) = races.access(running.item.get(), address, access, self.0) {
            running.failure.get_or_init(|| Failure::Race(race));
        }
    }
}
