//! The limits of a search and its progress, which both protocols share.

use std::time::Duration;

use xadrez_board::Score;

use crate::MoveWord;

/// The limits of a search, as in UCI's `go`. Start from [`Go::default`], which has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Go {
    /// The time on each side's clock, by [`Color::index`](xadrez_board::Color::index).
    pub clocks: [Option<Duration>; 2],
    /// Each side's increment.
    pub increments: [Option<Duration>; 2],
    /// The moves until the next time control.
    pub moves_to_go: Option<u32>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The depth, in plies.
    pub depth: Option<u32>,
    /// The number of nodes.
    pub nodes: Option<u64>,
    /// Look for a mate in so many moves.
    pub mate: Option<u32>,
    /// Search until told to stop.
    pub is_infinite: bool,
    /// Think on the opponent's time.
    pub is_ponder: bool,
    /// Consider only these first moves, if there are any.
    pub search_moves: Vec<MoveWord>,
}

/// How a reported score stands to the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Bound {
    /// It is the true one.
    #[default]
    Exact,
    /// The true one is at least as high.
    Lower,
    /// The true one is at most as high.
    Upper,
}

/// A report of a search's progress. Start from [`Info::default`], which says nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The depth, in plies.
    pub depth: Option<u32>,
    /// The greatest depth reached in any line.
    pub selective_depth: Option<u32>,
    /// Which of several best lines this is, from 1.
    pub line_number: Option<u32>,
    /// The score, for the side to move.
    pub score: Option<Score>,
    /// How the score stands to the true one.
    pub bound: Bound,
    /// The time so far.
    pub time: Option<Duration>,
    /// The nodes so far.
    pub nodes: Option<u64>,
    /// The nodes in a second.
    pub nodes_per_second: Option<u64>,
    /// How full the hash table is, in thousandths.
    pub hash_full: Option<u32>,
    /// The positions found in tablebases.
    pub tablebase_hits: Option<u64>,
    /// The move that is being searched.
    pub current_move: Option<MoveWord>,
    /// Its number, from 1.
    pub current_move_number: Option<u32>,
    /// The best line.
    pub pv: Vec<MoveWord>,
    /// Free text.
    pub text: Option<String>,
}
