//! The clock as the search is told it, and the one that an engine keeps for itself in XBoard's protocol.

use std::time::Duration;

use xadrez_search::Limits;

/// Adds a clock to the limits, less the time that moves take to reach it.
pub(crate) fn with_clock(
    limits: Limits,
    [remaining, increment]: [Duration; 2],
    moves_to_go: Option<u32>,
    overhead: Duration,
) -> Limits {
    // The overhead is a worst case. Taken from each increment, it would leave none of a small one,
    // so that is done in full only once the clock has run low.
    let lost = if remaining < overhead * 8 { overhead } else { overhead.min(increment / 4) };
    limits.clock(remaining.saturating_sub(overhead), increment.saturating_sub(lost), moves_to_go)
}

/// Every `ply` is the number of plies since the position was set up, whatever its move number.
pub(crate) struct Pace {
    /// The moves of a period; 0 for the whole game.
    moves: u32,
    /// The ply from which periods are counted.
    first_ply: usize,
    base: Duration,
    increment: Duration,
    /// Set by `st`, which overrides the clock until the next `level`.
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Duration,
}

impl Pace {
    /// A `level` that comes during a game counts its moves from there.
    pub(crate) fn level(moves: u32, base: Duration, increment: Duration, ply: usize) -> Self {
        Self { moves, first_ply: ply, base, increment, move_time: None, clock: base }
    }

    pub(crate) fn new_game(&mut self) {
        self.clock = self.base;
    }

    /// The game has been taken back to this ply, or set up anew.
    pub(crate) fn rewind(&mut self, ply: usize) {
        self.first_ply = self.first_ply.min(ply);
    }

    /// The moves that the side to move has left in its period, this one included.
    pub(crate) fn moves_to_go(&self, ply: usize) -> Option<u32> {
        let made = (ply.saturating_sub(self.first_ply) / 2) as u32;
        made.checked_rem(self.moves).map(|made| self.moves - made)
    }

    /// Adds the limit of time for the move at a ply.
    pub(crate) fn limit(&self, limits: Limits, ply: usize, overhead: Duration) -> Limits {
        match self.move_time {
            Some(time) => limits.time(time.saturating_sub(overhead)),
            None => {
                with_clock(limits, [self.clock, self.increment], self.moves_to_go(ply), overhead)
            }
        }
    }

    /// Keeps the clock, for a client that sends no `time`.
    pub(crate) fn press(&mut self, ply: usize, took: Duration) {
        if self.move_time.is_none() {
            let period = if self.moves_to_go(ply) == Some(1) { self.base } else { Duration::ZERO };
            self.clock = self.clock.saturating_sub(took).saturating_add(self.increment + period);
        }
    }
}
