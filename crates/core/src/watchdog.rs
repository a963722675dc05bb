//! One thread that keeps time, for running guests and for the hook as a whole. An event that no guest wants should
//! not pay for starting it, so whatever could take long wakes it first.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// How often a running guest's deadline is looked at.
const TICK: Duration = Duration::from_millis(10);

/// Returns false once it needs no more ticks.
type Listener = Box<dyn FnMut() -> bool + Send>;

static LISTENERS: Mutex<Vec<Listener>> = Mutex::new(Vec::new());
static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);
static IS_RUNNING: OnceLock<bool> = OnceLock::new();

/// Once the thread is awake, it calls the listener at each tick until that returns false.
pub fn on_tick(listener: impl FnMut() -> bool + Send + 'static) {
    LISTENERS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(listener));
}

/// A process has one deadline.
pub fn set_deadline(delay: Duration, expire: impl Fn() + Send + 'static) {
    move_deadline(Instant::now() + delay);
    on_tick(move || {
        let deadline = *DEADLINE.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_due {
            expire();
        }
        !is_due
    });
}

pub fn move_deadline(deadline: Instant) {
    *DEADLINE.lock().unwrap_or_else(PoisonError::into_inner) = Some(deadline);
}

/// False if no thread can be started.
pub fn wake() -> bool {
    let keep_time = || loop {
        std::thread::sleep(TICK);
        LISTENERS.lock().unwrap_or_else(PoisonError::into_inner).retain_mut(|listener| listener());
    };
    *IS_RUNNING.get_or_init(|| std::thread::Builder::new().stack_size(128 << 10).spawn(keep_time).is_ok())
}
