//! Sharing out the time, and telling the threads when a limit is reached.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crate::{Control, Limits, limits::Clock};

/// Kept on the clock against a stalled process or a slow link.
const RESERVE: Duration = Duration::from_millis(600);
/// The clock is spread as if this many moves were left.
const HORIZON: u32 = 22;

/// The time that a usual move should take, and the most that any may.
fn share(clock: Clock) -> (Duration, Duration) {
    let year = Duration::from_secs(365 * 24 * 3600);
    let usable = (clock.remaining - RESERVE.min(clock.remaining / 8 * 7)).min(year);
    let moves = clock.moves_to_go.filter(|&moves| moves > 0).unwrap_or(HORIZON).min(HORIZON);
    let usual = usable / (moves + 1) + clock.increment.min(year) * 2 / 3;
    let usual = usual.min(usable / (moves + 1).min(6));
    (usual, (usual * 4).min(usable * 3 / 4))
}

pub(crate) struct Budget {
    started: Instant,
    /// When the clock began to run, which is later if the search was pondering.
    clock_started: OnceLock<Instant>,
    usual_time: Option<Duration>,
    most_time: Option<Duration>,
    most_nodes: u64,
    nodes: AtomicU64,
    is_over: AtomicBool,
    control: Control,
}

impl Budget {
    pub(crate) fn new(limits: &Limits) -> Self {
        let (started, shares) = (Instant::now(), limits.clock.map(share));
        Self {
            started,
            clock_started: if limits.control.is_pondering() {
                OnceLock::new()
            } else {
                started.into()
            },
            usual_time: shares.map(|(usual, _)| usual),
            most_time: shares.map(|(_, most)| most).into_iter().chain(limits.time).min(),
            most_nodes: limits.nodes.unwrap_or(u64::MAX),
            nodes: 0.into(),
            is_over: false.into(),
            control: limits.control.clone(),
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Counts nodes that a thread has searched, and returns the total.
    pub(crate) fn add_nodes(&self, nodes: u64) -> u64 {
        self.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    pub(crate) fn nodes_left(&self) -> u64 {
        self.most_nodes.saturating_sub(self.nodes.load(Relaxed))
    }

    pub(crate) fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    /// Whether the search must end now.
    pub(crate) fn is_spent(&self) -> bool {
        self.is_over.load(Relaxed)
            || self.control.is_stopped()
            || self.nodes_left() == 0
            || self.most_time.is_some_and(|most| {
                !self.control.is_pondering()
                    && self.clock_started.get_or_init(Instant::now).elapsed() >= most
            })
    }

    /// Whether a move that deserves `scale` times the usual time has had it, pondering included.
    pub(crate) fn is_enough(&self, scale: f64) -> bool {
        !self.control.is_pondering()
            && self.usual_time.is_some_and(|usual| self.elapsed() >= usual.mul_f64(scale))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_overdrawn() {
        let times = [0, 1, 50, 799, 5000, 7_200_000].map(Duration::from_millis);
        for remaining in times.into_iter().chain([Duration::MAX]) {
            for increment in times.into_iter().chain([Duration::MAX]) {
                for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                    let (usual, most) = share(Clock { remaining, increment, moves_to_go });
                    assert!(usual <= most && most <= remaining / 4 * 3);
                    assert_eq!(usual.is_zero(), remaining.is_zero());
                }
            }
        }
    }
}
