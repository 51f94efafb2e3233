//! Who can still mate, over the final positions of real games.

use xadrez_draw::{Budget, CanMate, can_mate, surely_cannot_mate};

use crate::race::{self, Runner, runner};

fn run(
    work: &str,
    ours: impl Fn(&xadrez_board::Position, xadrez_board::Color) -> bool,
    theirs: impl Fn(&chess::Board, chess::Color) -> bool,
) {
    let questions = xadrez_testkit::mate_questions("lichess");
    let converted: Vec<(chess::Board, chess::Color)> = questions
        .iter()
        .map(|(position, color, _)| {
            (position.fen().parse().expect("a FEN"), chess::ALL_COLORS[color.index()])
        })
        .collect();
    let runners: [Runner; 2] = [
        runner("xadrez", || {
            questions.iter().filter(|(position, color, _)| ours(position, *color)).count() as u64
        }),
        runner("chasolver", || {
            converted.iter().filter(|(board, color)| theirs(board, *color)).count() as u64
        }),
    ];
    race::print(work, &race::race(&runners).0, |seconds| {
        format!("{:.1} µs", seconds * 1e6 / questions.len() as f64)
    });
}

pub(crate) fn quick(work: &str) {
    run(work, surely_cannot_mate, chasolver::is_unwinnable_fast);
}

pub(crate) fn full(work: &str) {
    let ours =
        |position: &_, color| matches!(can_mate(position, color, Budget::DEFAULT), CanMate::Yes(_));
    run(work, ours, |board, color| {
        matches!(
            chasolver::winnability(board, color),
            Some(chasolver::Winnability::Winnable { .. })
        )
    });
}
