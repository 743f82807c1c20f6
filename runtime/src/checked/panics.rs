//! Catches a kernel's panic, with its location and without printing it.
//!
//! Only a panic hook sees the location, and there is one hook per process. Ours wraps the
//! application's, and passes on every panic that doesn't come from inside [`catch`].

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError, Weak};

pub struct Panic {
    pub location: String,
    pub message: String,
}

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
}

pub fn catch(code: &mut dyn FnMut()) -> Result<(), Panic> {
    // A panic that aborts must print. And std lets no thread change the hook while it unwinds.
    if cfg!(panic = "unwind") && !std::thread::panicking() {
        install_hook();
    }
    let outer = CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(code));
    CATCHING.set(outer);
    let location = LOCATION.try_with(Cell::take).ok().flatten();
    outcome.map_err(|payload| Panic {
        location: location.unwrap_or_else(|| "an unknown place".into()),
        message: message(&*payload).into(),
    })
}

fn install_hook() {
    /// Alive while our hook is. It dies if the application sets another in its place.
    static INSTALLED: Mutex<Weak<()>> = Mutex::new(Weak::new());

    let mut installed = INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
    if installed.strong_count() > 0 {
        return;
    }
    let token = Arc::new(());
    *installed = Arc::downgrade(&token);
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let _owned = &token;
        let record = |slot: &Cell<_>| slot.set(info.location().map(ToString::to_string));
        if !CATCHING.get() || LOCATION.try_with(record).is_err() {
            previous(info);
        }
    }));
}

fn message(payload: &(dyn Any + Send)) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let literal = payload.downcast_ref::<&str>().copied();
    formatted.or(literal).unwrap_or("the payload is not text")
}
