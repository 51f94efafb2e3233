//! The club's time. It stands still while the server is down or cannot store moves, so that no
//! outage is on a player's clock.

use std::time::{Duration, Instant};

use tokio::sync::watch;

#[derive(Clone, Copy)]
pub(crate) struct Reading {
    /// The time at the last commit.
    stored: Duration,
    /// The time at some moment since when it has run, or `None` during an outage.
    running: Option<(Duration, Instant)>,
}

#[derive(Clone)]
pub(crate) struct Time(watch::Sender<Reading>);

impl Time {
    pub(crate) fn new(stored: Duration) -> Self {
        Self(watch::Sender::new(Reading { stored, running: Some((stored, Instant::now())) }))
    }

    pub(crate) fn now(&self) -> Duration {
        let reading = *self.0.borrow();
        reading.running.map_or(reading.stored, |(then, moment)| then + moment.elapsed())
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.borrow().running.is_none()
    }

    /// Tells of each stop and each start.
    pub(crate) fn changes(&self) -> watch::Receiver<Reading> {
        self.0.subscribe()
    }

    /// A commit has failed. The time goes back to the last one that did not.
    pub(crate) fn stop(&self) {
        self.0.send_if_modified(|reading| reading.running.take().is_some());
    }

    /// A commit has stored this time, which ends any outage.
    pub(crate) fn note_commit(&self, stored: Duration) {
        self.0.send_if_modified(|reading| {
            let was_stopped = reading.running.is_none();
            reading.stored = stored;
            reading.running.get_or_insert((stored, Instant::now()));
            was_stopped
        });
    }
}
