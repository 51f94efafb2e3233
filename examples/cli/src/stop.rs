//! Ending work with engines before it is done.

use std::{
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

/// Ctrl-C reaches the engines too, and their end may be seen before the signal is.
const SIGNAL_DELAY: Duration = Duration::from_millis(300);

static IS_REQUESTED: Mutex<bool> = Mutex::new(false);
static CHANGE: Condvar = Condvar::new();

/// For Ctrl-C, a verdict or a failure.
pub fn request() {
    *IS_REQUESTED.lock().unwrap_or_else(PoisonError::into_inner) = true;
    CHANGE.notify_all();
}

/// Whether the work is to end.
pub fn is_requested() -> bool {
    *IS_REQUESTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether an engine's failure may be due to a signal that ends the work. It waits for that signal.
pub fn explains_failure() -> bool {
    let is_requested = IS_REQUESTED.lock().unwrap_or_else(PoisonError::into_inner);
    let waited =
        CHANGE.wait_timeout_while(is_requested, SIGNAL_DELAY, |is_requested| !*is_requested);
    *waited.unwrap_or_else(PoisonError::into_inner).0
}
