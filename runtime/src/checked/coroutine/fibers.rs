//! The part of corosensei's interface that the checked device uses, on Windows' fibers.
//!
//! A stack is a fiber that runs one body after another.

use std::arch::asm;
use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::{io, mem, ptr, thread};

type Fiber = *mut c_void;
type Start = unsafe extern "system" fn(*const c_void);

// SAFETY: these are their signatures in `winbase.h` and `fibersapi.h`.
#[link(name = "kernel32")]
unsafe extern "system" {
    fn CreateFiberEx(
        commit: usize,
        reserve: usize,
        flags: u32,
        start: Start,
        link: *const c_void,
    ) -> Fiber;
    fn DeleteFiber(fiber: Fiber);
    fn SwitchToFiber(fiber: Fiber);
    fn ConvertThreadToFiber(data: *const c_void) -> Fiber;
    fn ConvertFiberToThread() -> i32;
    safe fn IsThreadAFiber() -> i32;
}

/// Only a fiber can switch to another. `code` gets the caller's, and must not unwind.
fn as_fiber(code: impl FnOnce(Fiber)) {
    // SAFETY: the thread is converted only if it is no fiber, and then left as it was. A fiber is
    // named at this offset of its thread's information block, where `GetCurrentFiber` reads it.
    unsafe {
        if IsThreadAFiber() != 0 {
            let own;
            #[cfg(target_arch = "aarch64")]
            asm!("ldr {}, [x18, #0x20]", out(reg) own, options(nostack, readonly));
            #[cfg(target_arch = "x86_64")]
            asm!("mov {}, gs:[0x20]", out(reg) own, options(nostack, readonly));
            return code(own);
        }
        let own = ConvertThreadToFiber(ptr::null());
        assert!(!own.is_null(), "{}", io::Error::last_os_error());
        code(own);
        ConvertFiberToThread();
    }
}

/// What a fiber shares with the one that resumes it.
#[derive(Default)]
struct Link {
    resumer: Cell<Fiber>,
    body: Cell<Option<Box<dyn FnOnce()>>>,
    outcome: Cell<Option<thread::Result<()>>>,
    must_unwind: Cell<bool>,
}

impl Link {
    /// # Safety
    /// The caller runs on this link's fiber.
    unsafe fn switch_back(&self) {
        // SAFETY: the resumer waits in `DefaultStack::switch_to`, on this thread.
        unsafe { SwitchToFiber(self.resumer.get()) }
    }
}

/// # Safety
/// Only the system calls it, with a link that outlasts the fiber.
unsafe extern "system" fn run_bodies(link: *const c_void) {
    // SAFETY: the caller's promise.
    let link = unsafe { &*link.cast::<Link>() };
    loop {
        let outcome = link
            .body
            .take()
            .map(|body| panic::catch_unwind(AssertUnwindSafe(body)));
        link.outcome.set(outcome);
        // SAFETY: this is the link's fiber.
        unsafe { link.switch_back() };
    }
}

pub struct DefaultStack {
    fiber: Fiber,
    link: Rc<Link>,
}

impl DefaultStack {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let link = Rc::<Link>::default();
        // SAFETY: `drop` deletes the fiber before the link.
        let fiber = unsafe { CreateFiberEx(0, bytes, 0, run_bodies, Rc::as_ptr(&link).cast()) };
        match fiber.is_null() {
            true => Err(io::Error::last_os_error()),
            false => Ok(Self { fiber, link }),
        }
    }

    /// Returns the body's outcome, unless it has only been suspended.
    fn switch_to(&mut self) -> Option<thread::Result<()>> {
        as_fiber(|own| {
            self.link.resumer.set(own);
            // SAFETY: the fiber is this thread's, and the exclusive borrow shows that it isn't running.
            unsafe { SwitchToFiber(self.fiber) };
        });
        self.link.outcome.take()
    }
}

impl Drop for DefaultStack {
    fn drop(&mut self) {
        // Deleting a fiber runs its callbacks for thread-locals, and only a thread that is a fiber
        // itself can tell that from its own end.
        // SAFETY: the fiber isn't running, and its body has ended or has been given up.
        as_fiber(|_| unsafe { DeleteFiber(self.fiber) });
    }
}

pub struct Yielder<Input, Yield> {
    link: Rc<Link>,
    yielded: Rc<Cell<Option<Yield>>>,
    input: PhantomData<Input>,
}

impl<Yield> Yielder<(), Yield> {
    pub fn suspend(&self, value: Yield) {
        self.yielded.set(Some(value));
        // SAFETY: only the body has the yielder, and the checked device lends it to no other.
        unsafe { self.link.switch_back() };
        if self.link.must_unwind.get() {
            panic::resume_unwind(Box::new(()));
        }
    }
}

pub enum CoroutineResult<Yield, Return> {
    Yield(Yield),
    Return(Return),
}

pub struct Coroutine<Input, Yield, Return> {
    /// Only `into_stack` takes it.
    stack: Option<DefaultStack>,
    yielded: Rc<Cell<Option<Yield>>>,
    is_suspended: bool,
    others: PhantomData<(Input, Return)>,
}

impl<Yield> Coroutine<(), Yield, ()> {
    /// # Safety
    /// The coroutine is dropped before what `body` borrows.
    pub unsafe fn with_stack_unchecked(
        stack: DefaultStack,
        body: impl FnOnce(&Yielder<(), Yield>, ()),
    ) -> Self {
        let yielded = Rc::new(Cell::new(None));
        let yielder = Yielder {
            link: stack.link.clone(),
            yielded: yielded.clone(),
            input: PhantomData,
        };
        let body: Box<dyn FnOnce() + '_> = Box::new(move || body(&yielder, ()));
        // SAFETY: only the lifetime changes, for which the caller vouches.
        let body = unsafe { mem::transmute::<Box<dyn FnOnce() + '_>, Box<dyn FnOnce()>>(body) };
        stack.link.body.set(Some(body));
        Self {
            stack: Some(stack),
            yielded,
            is_suspended: false,
            others: PhantomData,
        }
    }

    /// A panic of the body goes on in the caller.
    pub fn resume(&mut self, (): ()) -> CoroutineResult<Yield, ()> {
        let outcome = self.stack.as_mut().and_then(DefaultStack::switch_to);
        self.is_suspended = outcome.is_none();
        if let Some(Err(payload)) = outcome {
            panic::resume_unwind(payload);
        }
        let yielded = self.yielded.take();
        yielded.map_or(CoroutineResult::Return(()), CoroutineResult::Yield)
    }

    pub fn into_stack(mut self) -> DefaultStack {
        assert!(!self.is_suspended, "the body has not ended");
        self.stack.take().expect("it is taken only here")
    }

    /// # Safety
    /// Nothing points into the stack, whose destructors will not run.
    #[cfg(panic = "abort")]
    pub unsafe fn force_reset(&mut self) {
        self.is_suspended = false;
    }
}

/// Unwinds a body that is suspended.
impl<Input, Yield, Return> Drop for Coroutine<Input, Yield, Return> {
    fn drop(&mut self) {
        if let Some(stack) = &mut self.stack {
            stack.link.must_unwind.set(true);
            while self.is_suspended && stack.switch_to().is_none() {}
            // One that never started holds the link that holds it.
            stack.link.body.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Counting = Coroutine<(), u32, ()>;

    fn start_on(stack: DefaultStack, body: impl FnOnce(&Yielder<(), u32>) + 'static) -> Counting {
        // SAFETY: the body borrows nothing.
        unsafe { Coroutine::with_stack_unchecked(stack, |yielder, ()| body(yielder)) }
    }

    fn start(body: impl FnOnce(&Yielder<(), u32>) + 'static) -> Counting {
        start_on(DefaultStack::new(4 << 20).unwrap(), body)
    }

    fn next(coroutine: &mut Counting) -> Option<u32> {
        match coroutine.resume(()) {
            CoroutineResult::Yield(number) => Some(number),
            CoroutineResult::Return(()) => None,
        }
    }

    #[test]
    fn bodies_take_turns_nest_and_pass_their_stacks_on() {
        let mut plain = start(|yielder| (1..3).for_each(|n| yielder.suspend(n)));
        let mut nested = start(|outer| {
            let mut inner = start(|yielder| yielder.suspend(10));
            outer.suspend(next(&mut inner).unwrap());
        });
        let turns = [(); 2].map(|()| [next(&mut plain), next(&mut nested)]);
        assert_eq!(turns, [[Some(1), Some(10)], [Some(2), None]]);

        let mut large = start_on(nested.into_stack(), |yielder| {
            let bytes = [7u8; 3 << 20];
            yielder.suspend(std::hint::black_box(&bytes)[0].into());
        });
        assert_eq!(next(&mut large), Some(7));
        assert_eq!(IsThreadAFiber(), 0);
    }

    #[test]
    fn a_panic_reaches_the_resumer_and_unwinds_those_that_wait() {
        let token = Rc::new(());
        let (first, second) = (token.clone(), token.clone());
        let payload = panic::catch_unwind(AssertUnwindSafe(|| {
            let _unstarted = start(move |_| drop(first));
            let mut waiting = start(move |yielder| {
                let _held = second;
                yielder.suspend(0);
                std::process::abort();
            });
            next(&mut waiting);
            next(&mut start(|_| panic::resume_unwind(Box::new(42))));
        }));
        assert_eq!(payload.unwrap_err().downcast_ref(), Some(&42));
        assert_eq!(Rc::strong_count(&token), 1);
    }
}
