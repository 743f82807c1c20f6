//! How a caller and the workers meet.
//!
//! # A round
//!
//! 1. The caller takes `busy`. It writes the task and the shares, which nobody else reads now.
//! 2. It *opens* the round, by storing a [`State`] with a new number, and wakes workers.
//! 3. A worker *joins* by counting itself into that state, with a compare-and-swap that succeeds
//!    only while the round is open. Only then does it read the task and the shares.
//! 4. When the caller finds no task left to take, it *closes* the round. From then on the count can
//!    only fall, as workers *leave*. At zero the task is no longer in use and all its writes are
//!    visible, so the caller gives up `busy` and returns.
//!
//! So the caller waits only for workers that have joined, and those wait for nothing but their own
//! tasks. Nobody waits for `busy`. Hence no deadlock, even if tasks call the pool.
//!
//! # Sleeping
//!
//! A worker that has spun for [`PATIENCE`] sets its `asleep` flag, looks at the state once more,
//! and parks. A waker first writes or reads the new state, and then reads the flag. All four
//! accesses are sequentially consistent, so the worker sees the round or the waker sees the flag.
//! An unpark that comes before the park is remembered by std.
//!
//! Thread `i` wakes `2i + 1` and `2i + 2`, so that no thread makes more than two system calls. It
//! does so even if the round has closed, because short rounds tend to come in a series.
//!
//! A caller that has spun for as long locks `waiting`, sets [`State::CALLER_SLEEPS`], and waits on
//! `all_left`. The last worker to leave sees that bit, and takes the lock before it notifies.

use super::share::Share;
use super::spin;
use super::sync::{AtomicBool, AtomicU64, Cell, Condvar, Mutex, Thread, current, park};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::{OnceLock, PoisonError};
use std::time::Duration;

/// Runs the task with this number. After a break, tasks that have not started are dropped.
pub type Task<'a> = dyn Fn(usize) -> ControlFlow<()> + Sync + 'a;

/// When workers should join.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Invitation {
    Now,
    /// After a moment, so that a caller with next to nothing to do never waits for them.
    IfItLasts,
}

/// How long a thread spins before it sleeps: a few times what sleeping and waking would cost.
const PATIENCE: Duration = Duration::from_micros(80);

/// How long a round must last before workers accept [`Invitation::IfItLasts`].
const MOMENT: Duration = Duration::from_micros(1);

/// From the lowest bit: 14 that count the workers inside, 14 for the number of threads invited,
/// four flags, and the round's number.
#[derive(Clone, Copy)]
struct State(u64);

impl State {
    const COUNT_BITS: u32 = 14;
    const MAX_COUNT: u64 = (1 << Self::COUNT_BITS) - 1;
    const OPEN: u64 = 1 << 28;
    const IF_IT_LASTS: u64 = 1 << 29;
    const CALLER_SLEEPS: u64 = 1 << 30;
    const DISMISSED: u64 = 1 << 31;

    fn opening(round: u32, invited: usize, invitation: Invitation) -> Self {
        let flags = match invitation {
            Invitation::Now => Self::OPEN,
            Invitation::IfItLasts => Self::OPEN | Self::IF_IT_LASTS,
        };
        Self(u64::from(round) << u32::BITS | flags | (invited as u64) << Self::COUNT_BITS)
    }

    fn inside(self) -> u64 {
        self.0 & Self::MAX_COUNT
    }

    /// Threads below this index, the caller included, have a share.
    fn invited(self) -> usize {
        (self.0 >> Self::COUNT_BITS & Self::MAX_COUNT) as usize
    }

    fn round(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }

    fn has(self, flag: u64) -> bool {
        self.0 & flag != 0
    }

    fn admits(self, worker: usize) -> bool {
        self.has(Self::OPEN) && worker < self.invited()
    }
}

/// Keeps a value out of its neighbours' cache lines, which the CPU fetches in pairs.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

/// What spinning workers watch. The task arrives in the same cache line.
struct Board {
    state: AtomicU64,
    /// Written by the holder of `busy` between rounds, and read by workers inside one.
    task: Cell<Option<*const Task<'static>>>,
}

// SAFETY: the protocol orders all accesses to `task`, which points to something `Sync`.
unsafe impl Sync for Board {}
// SAFETY: as for `Sync`.
unsafe impl Send for Board {}

#[derive(Default)]
struct Seat {
    share: Padded<Share>,
    asleep: AtomicBool,
    /// Set by the worker before it first sleeps.
    thread: OnceLock<Thread>,
}

pub struct Team {
    board: Padded<Board>,
    busy: Padded<AtomicBool>,
    seats: Box<[Seat]>,
    waiting: Mutex<()>,
    all_left: Condvar,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        let threads = threads.min(State::MAX_COUNT as usize);
        Self {
            board: Padded(Board {
                state: AtomicU64::default(),
                task: Cell::new(None),
            }),
            busy: Padded::default(),
            seats: (0..threads).map(|_| Seat::default()).collect(),
            waiting: Mutex::new(()),
            all_left: Condvar::new(),
        }
    }

    /// Runs the tasks with whichever workers come, or returns `false` if the team is busy.
    pub fn try_run(&self, tasks: Range<usize>, invitation: Invitation, task: &Task) -> bool {
        if self.busy.0.load(Relaxed) || self.busy.0.swap(true, Acquire) {
            return false;
        }
        let _closer = Closer(self);
        let invited = self.seats.len().min(tasks.len());
        let border = |index: usize| tasks.start + (tasks.len() * index).div_ceil(invited);
        for (index, seat) in self.seats[..invited].iter().enumerate() {
            seat.share.0.set(border(index)..border(index + 1));
        }
        // SAFETY: the lifetime can be forgotten, because `Closer` waits until no worker uses the task.
        let erased = unsafe { std::mem::transmute::<*const Task<'_>, *const Task<'static>>(task) };
        self.board.0.task.set(Some(erased));
        let round = self.state().round().wrapping_add(1);
        let state = State::opening(round, invited, invitation);
        self.board.0.state.store(state.0, SeqCst);
        self.wake_children(0, invited);
        self.work(0, invited, task);
        true
    }

    /// The life of the worker at `index`, until [`Self::dismiss`].
    pub fn serve(&self, index: usize) {
        self.seats[index].thread.get_or_init(current);
        let mut last_round = 0;
        loop {
            let state = self.next_invitation(index, last_round);
            if state.has(State::DISMISSED) {
                return;
            }
            last_round = state.round();
            self.wake_children(index, state.invited());
            if state.has(State::IF_IT_LASTS) {
                spin::until(MOMENT, || None::<()>);
            }
            self.help(index, last_round);
        }
    }

    /// Makes all workers return. No round may be running or follow.
    pub fn dismiss(&self) {
        self.board.0.state.store(State::DISMISSED, SeqCst);
        self.seats.iter().for_each(Seat::wake);
    }

    #[cfg(test)]
    pub fn sleepers(&self) -> usize {
        let seats = self.seats.iter();
        seats.filter(|seat| seat.asleep.load(SeqCst)).count()
    }

    fn state(&self) -> State {
        State(self.board.0.state.load(SeqCst))
    }

    fn next_invitation(&self, index: usize, last_round: u32) -> State {
        let look = || {
            let state = self.state();
            let invited = state.round() != last_round && index < state.invited();
            (invited || state.has(State::DISMISSED)).then_some(state)
        };
        let asleep = &self.seats[index].asleep;
        loop {
            if let Some(state) = spin::until(PATIENCE, look) {
                return state;
            }
            asleep.store(true, SeqCst);
            if look().is_none() {
                park();
            }
            asleep.store(false, SeqCst);
        }
    }

    fn wake_children(&self, parent: usize, invited: usize) {
        let children = self.seats[..invited].iter().skip(2 * parent + 1).take(2);
        children.for_each(Seat::wake);
    }

    /// Joins the round, if it is still open.
    fn help(&self, index: usize, round: u32) {
        let join = |word| {
            let state = State(word);
            (state.round() == round && state.admits(index)).then_some(word + 1)
        };
        let Ok(word) = self.board.0.state.fetch_update(Acquire, Relaxed, join) else {
            return;
        };
        let _leaver = Leaver(self);
        // SAFETY: we are inside a round, whose caller wrote the task and keeps it alive.
        let task = unsafe { &*self.board.0.task.get().expect("an open round has a task") };
        self.work(index, State(word).invited(), task);
    }

    fn work(&self, index: usize, invited: usize, task: &Task) {
        let share = |index: usize| &self.seats[index].share.0;
        let own = std::iter::from_fn(|| share(index).take_first());
        let victims = (index + 1..invited).chain(0..index).map(share);
        let stolen = victims.flat_map(|share| std::iter::from_fn(|| share.take_last()));
        if own.chain(stolen).try_for_each(task).is_break() {
            (0..invited).for_each(|index| share(index).set(0..0));
        }
    }
}

impl Seat {
    fn wake(&self) {
        if self.asleep.load(SeqCst)
            && self.asleep.swap(false, SeqCst)
            && let Some(thread) = self.thread.get()
        {
            thread.unpark();
        }
    }
}

/// Closes the round when dropped, so that even a caller that unwinds outlasts the workers.
struct Closer<'a>(&'a Team);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        let team = self.0;
        let state = &team.board.0.state;
        let is_empty = || team.state().inside() == 0;
        if State(state.fetch_and(!State::OPEN, AcqRel)).inside() > 0
            && spin::until(PATIENCE, || is_empty().then_some(())).is_none()
        {
            let mut lock = team.waiting.lock().unwrap_or_else(PoisonError::into_inner);
            state.fetch_or(State::CALLER_SLEEPS, SeqCst);
            while !is_empty() {
                lock = (team.all_left.wait(lock)).unwrap_or_else(PoisonError::into_inner);
            }
        }
        team.busy.0.store(false, Release);
    }
}

/// Leaves the round when dropped.
struct Leaver<'a>(&'a Team);

impl Drop for Leaver<'_> {
    fn drop(&mut self) {
        let team = self.0;
        let before = State(team.board.0.state.fetch_sub(1, AcqRel));
        if before.inside() == 1 && before.has(State::CALLER_SLEEPS) {
            drop(team.waiting.lock());
            team.all_left.notify_all();
        }
    }
}
