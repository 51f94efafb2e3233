//! What a search has found.

use std::time::Duration;

use xadrez_board::{Move, Score};

use crate::value;

/// A line of play and its score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub(crate) moves: Vec<Move>,
    pub(crate) value: i32,
    pub(crate) is_lower_bound: bool,
}

impl Line {
    /// The moves, of which there is at least one.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The score, for the side to move at the root. A mate is proven, though a shorter may exist.
    pub fn score(&self) -> Score {
        value::to_score(self.value)
    }

    /// Whether the search ended when it knew only that the line is at least this good.
    pub fn is_lower_bound(&self) -> bool {
        self.is_lower_bound
    }
}

/// The result of a search, or its state after a depth.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    pub(crate) lines: Vec<Line>,
    /// The root's own value, which stands if there is no line.
    pub(crate) root_value: i32,
    pub(crate) depth: u32,
    pub(crate) selective_depth: u32,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
    pub(crate) hash_full: u32,
    #[cfg(feature = "endgame")]
    pub(crate) tablebase_hits: u64,
    #[cfg(feature = "endgame")]
    pub(crate) trouble: Option<xadrez_endgame::Error>,
}

impl Analysis {
    /// The move to play; `None` if there is no legal move.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The reply that is expected to it.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The score of the first line, or without a move that of the position.
    pub fn score(&self) -> Score {
        value::to_score(self.lines.first().map_or(self.root_value, |line| line.value))
    }

    /// The best lines, best first; below full strength, the one that the level chose is first.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The depth of the lines, in plies; 0 if the search ended before it had judged any move.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The most plies to which any line was followed.
    pub fn selective_depth(&self) -> u32 {
        self.selective_depth
    }

    /// The positions that all threads have visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time since the search began.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// How much of the hash table this search has filled, in thousandths.
    pub fn hash_full(&self) -> u32 {
        self.hash_full
    }

    /// The answers that tablebases have given.
    #[cfg(feature = "endgame")]
    pub fn tablebase_hits(&self) -> u64 {
        self.tablebase_hits
    }

    /// The first table that was there, but could not be read.
    #[cfg(feature = "endgame")]
    pub fn tablebase_error(&self) -> Option<&xadrez_endgame::Error> {
        self.trouble.as_ref()
    }
}
