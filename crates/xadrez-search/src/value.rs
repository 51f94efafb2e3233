//! Scores inside the search: one 16-bit scale for evaluations, tablebase wins and mates.

use xadrez_board::Score;

/// The greatest ply that the search reaches.
pub(crate) const MAX_PLY: usize = 128;
/// The limit of the fifty-move rule, in plies.
pub(crate) const FIFTY_MOVES: u32 = 100;
pub(crate) const DRAW: i32 = 0;
pub(crate) const MAX_EVALUATION: i32 = 15_000;
/// The value of giving checkmate. A mate *n* plies from the root is `MATE - n`.
pub(crate) const MATE: i32 = 32_000;
pub(crate) const INFINITE: i32 = MATE + 1;
/// The lowest mate value. Through the transposition table, a mate can be further off than
/// [`MAX_PLY`].
const MIN_MATE: i32 = MATE - 1000;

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
pub(crate) const fn is_decisive(value: i32) -> bool {
    is_win(value.abs())
}

/// The plies to mate, by either side.
#[inline]
pub(crate) const fn mate_plies(value: i32) -> Option<i32> {
    if value.abs() >= MIN_MATE { Some(MATE - value.abs()) } else { None }
}

/// Converts a mate or tablebase value to count from `plies` further down its line.
#[inline]
pub(crate) const fn adjust_mate_distance(value: i32, plies: i32) -> i32 {
    if is_decisive(value) { value + value.signum() * plies } else { value }
}

/// The inverse of [`to_score`]; `None` if no search gives this score.
#[cfg(feature = "serde")]
pub(crate) fn from_score(score: Score) -> Option<i32> {
    let value = match score {
        Score::Centipawns(value) => value.clamp(-MATE, MATE),
        Score::Mate(moves @ 1..) => MATE - (2 * moves.min(MATE) - 1),
        Score::Mate(moves) => -MATE - 2 * moves.max(-MATE),
    };
    (to_score(value) == score).then_some(value)
}

pub(crate) const fn to_score(value: i32) -> Score {
    match mate_plies(value) {
        Some(plies) => Score::Mate(value.signum() * ((plies + 1) / 2)),
        None => Score::Centipawns(value),
    }
}
