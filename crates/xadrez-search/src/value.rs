//! Scores as the search holds them: one scale for evaluations and mates, which fits sixteen bits.

use xadrez_board::Score;

/// No line is followed further than this many plies.
pub(crate) const MAX_PLY: usize = 128;
/// In plies.
pub(crate) const FIFTY_MOVES: u32 = 100;
pub(crate) const DRAW: i32 = 0;
pub(crate) const MAX_EVALUATION: i32 = 15_000;
/// Mate on the board. A mate *n* plies from the root is `MATE - n`.
pub(crate) const MATE: i32 = 32_000;
pub(crate) const INFINITE: i32 = MATE + 1;
/// The table can hand on a mate that is further off than any line is followed.
const LEAST_MATE: i32 = MATE - 1000;

#[inline]
pub(crate) const fn mated_at(ply: usize) -> i32 {
    ply as i32 - MATE
}

/// Whether a value is a proven win, rather than an estimate.
#[inline]
pub(crate) const fn is_win(value: i32) -> bool {
    value > MAX_EVALUATION
}

#[inline]
pub(crate) const fn is_loss(value: i32) -> bool {
    is_win(-value)
}

#[inline]
pub(crate) const fn is_proven(value: i32) -> bool {
    is_win(value.abs())
}

/// The plies to mate, by either side.
#[inline]
pub(crate) const fn mate_plies(value: i32) -> Option<i32> {
    if value.abs() >= LEAST_MATE { Some(MATE - value.abs()) } else { None }
}

/// A value seen from `plies` further down its line.
#[inline]
pub(crate) const fn shifted(value: i32, plies: i32) -> i32 {
    if is_proven(value) { value + value.signum() * plies } else { value }
}

pub(crate) const fn to_score(value: i32) -> Score {
    match mate_plies(value) {
        Some(plies) => Score::Mate(value.signum() * ((plies + 1) / 2)),
        None => Score::Centipawns(value),
    }
}
