//! What a search is asked for, and when it ends.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use xadrez_board::Move;

use crate::Level;

/// What to search for and when to end: at the first limit that is reached.
///
/// Without any limit a search runs until its [`Control`] stops it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    pub(crate) mate: Option<u32>,
    pub(crate) lines: usize,
    pub(crate) moves: Option<Vec<Move>>,
    pub(crate) level: Level,
    pub(crate) seed: u64,
    pub(crate) control: Control,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    pub(crate) moves_to_go: Option<u32>,
}

impl Limits {
    /// No limits, one line, full strength.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends after this depth in plies, which is taken to be from 1 to 100.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends after so many positions: exactly on one thread, and a few hundred later on several.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Ends after this time. Zero still gives the move of a first glance.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Lets the search budget its time from the mover's clock. `moves_to_go` counts this move and
    /// those after it until more time is added, if it ever is.
    pub fn clock(self, remaining: Duration, increment: Duration, moves_to_go: Option<u32>) -> Self {
        Self { clock: Some(Clock { remaining, increment, moves_to_go }), ..self }
    }

    /// Ends once a mate in at most so many moves (from 1 to 50) is found, or proven not to exist.
    ///
    /// The proof tries every move, which from five or six moves on can take very long.
    pub fn mate(self, moves: u32) -> Self {
        Self { mate: Some(moves.clamp(1, 50)), ..self }
    }

    /// Asks for so many best lines, each with another first move.
    pub fn lines(self, count: usize) -> Self {
        Self { lines: count, ..self }
    }

    /// Considers only these first moves. If none of them is legal, the analysis has no move.
    pub fn moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { moves: Some(moves.into_iter().collect()), ..self }
    }

    /// Plays at a level. Its mistakes follow from the seed and the position, so take another seed
    /// for each game.
    pub fn level(self, level: Level, seed: u64) -> Self {
        Self { level, seed, ..self }
    }

    /// Lets another thread stop the search.
    pub fn control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }
}

/// Reaches a search from another thread. Clones share their state, which is never reset, so make
/// one for each search.
///
/// ```
/// use xadrez_draw::History;
/// use xadrez_search::{Control, Limits, Searcher};
///
/// let control = Control::new();
/// let limits = Limits::new().control(&control);
/// let search = std::thread::spawn(move || Searcher::new().search(&History::default(), &limits));
/// control.stop();
/// assert!(search.join().unwrap().best_move().is_some());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    is_stopped: AtomicBool,
    is_pondering: AtomicBool,
}

impl Control {
    /// For a search whose time runs from its start.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search on the opponent's time: limits of time wait for [`ponder_hit`](Self::ponder_hit).
    pub fn pondering() -> Self {
        Self(Arc::new(Flags { is_pondering: true.into(), ..Flags::default() }))
    }

    /// The opponent has played the expected move, and the clock now runs.
    pub fn ponder_hit(&self) {
        self.0.is_pondering.store(false, Relaxed);
    }

    /// Ends the search within a few hundred positions, with the best that it has.
    pub fn stop(&self) {
        self.0.is_stopped.store(true, Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.is_stopped.load(Relaxed)
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.0.is_pondering.load(Relaxed)
    }
}
