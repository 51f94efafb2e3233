//! Time management, and telling the threads when any limit is reached.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crate::{Control, Limits, limits::Clock};

/// This much stays on the clock, in case the process stalls or the connection is slow.
const TIME_RESERVE: Duration = Duration::from_millis(600);
/// The remaining time is divided as if at most this many moves were left.
const MOVE_HORIZON: u32 = 22;

/// The soft limit, after which no new iteration starts, and the hard limit, at which the search is
/// interrupted.
fn time_limits(clock: Clock) -> (Duration, Duration) {
    let year = Duration::from_secs(365 * 24 * 3600);
    let usable = (clock.remaining - TIME_RESERVE.min(clock.remaining / 8 * 7)).min(year);
    let moves =
        clock.moves_to_go.filter(|&moves| moves > 0).unwrap_or(MOVE_HORIZON).min(MOVE_HORIZON);
    let soft = usable / (moves + 1) + clock.increment.min(year) * 2 / 3;
    let soft = soft.min(usable / (moves + 1).min(6));
    (soft, (soft * 4).min(usable * 3 / 4))
}

pub(crate) struct TimeManager {
    started: Instant,
    /// When the clock began to run, which is later if the search was pondering.
    clock_started: OnceLock<Instant>,
    soft_limit: Option<Duration>,
    hard_limit: Option<Duration>,
    node_limit: u64,
    nodes: AtomicU64,
    is_stopped: AtomicBool,
    control: Control,
}

impl TimeManager {
    pub(crate) fn new(limits: &Limits) -> Self {
        let (started, clock_limits) = (Instant::now(), limits.clock.map(time_limits));
        Self {
            started,
            clock_started: if limits.control.is_pondering() {
                OnceLock::new()
            } else {
                started.into()
            },
            soft_limit: clock_limits.map(|(soft, _)| soft),
            hard_limit: clock_limits.map(|(_, hard)| hard).into_iter().chain(limits.time).min(),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            nodes: 0.into(),
            is_stopped: false.into(),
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
        self.node_limit.saturating_sub(self.nodes.load(Relaxed))
    }

    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// Whether the search must end now.
    pub(crate) fn should_stop(&self) -> bool {
        self.is_stopped.load(Relaxed)
            || self.control.is_stopped()
            || self.nodes_left() == 0
            || self.hard_limit.is_some_and(|hard| {
                !self.control.is_pondering()
                    && self.clock_started.get_or_init(Instant::now).elapsed() >= hard
            })
    }

    /// Whether `scale` times the soft limit has passed. Time spent pondering counts.
    pub(crate) fn is_past_soft_limit(&self, scale: f64) -> bool {
        !self.control.is_pondering()
            && self.soft_limit.is_some_and(|soft| self.elapsed() >= soft.mul_f64(scale))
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
                    let (soft, hard) = time_limits(Clock { remaining, increment, moves_to_go });
                    assert!(soft <= hard && hard <= remaining / 4 * 3);
                    assert_eq!(soft.is_zero(), remaining.is_zero());
                }
            }
        }
    }
}
