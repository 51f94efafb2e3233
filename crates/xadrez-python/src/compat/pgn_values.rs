//! What the PGN crate makes of a comment's commands and of the values of tags.

use pyo3::prelude::*;
use xadrez_board::{Score, Variant};
use xadrez_pgn::{Game, ReadOptions, Reader, TimeControlTag};

use super::convert::value_error;

/// Whether it is a mate, the moves or centipawns for White, and the depth.
type Evaluation = (bool, i64, Option<u32>);
/// The moves, and the seconds of the period, of its increment and of its delay.
type Period = (Option<u32>, u64, f64, f64);

/// The clock, the elapsed time and the evaluation in a comment.
#[pyfunction]
pub(super) fn read_commands(comment: &str) -> (Option<f64>, Option<f64>, Option<Evaluation>) {
    let mut game = Game::new();
    game.cursor_mut().add_comment(comment);
    let node = game.root();
    // One division rounds as the decimal text would.
    let seconds = |time: std::time::Duration| time.as_nanos() as f64 / 1e9;
    let evaluation = node.evaluation().map(|evaluation| match evaluation.score {
        Score::Mate(moves) => (true, moves.into(), evaluation.depth),
        Score::Centipawns(centipawns) => (false, centipawns.into(), evaluation.depth),
    });
    (node.clock().map(seconds), node.elapsed().map(seconds), evaluation)
}

/// The FEN that a game with these tag lines starts from, and whether it is Chess960.
#[pyfunction]
pub(super) fn read_start(tags: &str) -> PyResult<(String, bool)> {
    let text = format!("{tags}\n\n*");
    let mut reader = Reader::with_options(text.as_bytes(), ReadOptions::new().relaxed(true));
    let record = reader.next_record().map_err(value_error)?;
    let record = record.ok_or_else(|| value_error("the tags begin no game"))?;
    let start = *record.replay().map_err(value_error)?.position_before();
    Ok((start.fen().to_string(), start.variant() == Variant::Chess960))
}

/// The periods in the value of a `TimeControl` tag.
#[pyfunction]
pub(super) fn read_time_control(value: &str) -> PyResult<Vec<Period>> {
    let tag: TimeControlTag = value.parse().map_err(value_error)?;
    let periods = tag.periods().iter().map(|period| {
        if period.is_sandclock || period.time.subsec_nanos() != 0 {
            return Err(value_error(format!("{value:?} is not made of whole seconds a player")));
        }
        let (increment, delay) = (period.increment.as_secs_f64(), period.delay.as_secs_f64());
        Ok((period.moves, period.time.as_secs(), increment, delay))
    });
    periods.collect()
}
