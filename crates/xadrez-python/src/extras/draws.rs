//! Who can still mate, and the rulings that depend on it.

use pyo3::prelude::*;
use xadrez_board::Position;
use xadrez_draw::{Budget, CanMate, Rules};

use super::{
    interrupt,
    values::{Played, color, refusal, uci_line},
};

/// The answer, if there is one, and the moves that prove a yes.
type Answer = (Option<bool>, Vec<String>);

fn answer(position: &Position, can_mate: &CanMate) -> Answer {
    let line =
        if let CanMate::Yes(moves) = can_mate { uci_line(position, moves) } else { Vec::new() };
    (can_mate.to_bool(), line)
}

fn budget(positions: Option<u64>) -> Budget {
    positions.map_or(Budget::DEFAULT, Budget::positions)
}

fn parse_rules(name: &str) -> PyResult<Rules> {
    match name {
        "fide" => Ok(Rules::Fide),
        "online" => Ok(Rules::Online),
        _ => Err(refusal(format_args!("the rules are \"fide\" or \"online\", not {name:?}"))),
    }
}

#[pyfunction]
pub(super) fn can_mate(
    py: Python<'_>,
    board: Played,
    is_white: bool,
    positions: Option<u64>,
) -> PyResult<Answer> {
    let position = board.position()?;
    interrupt::run(py, move |_| {
        answer(&position, &xadrez_draw::can_mate(&position, color(is_white), budget(positions)))
    })
}

/// The status, the result, and whether White and Black can mate.
#[pyfunction]
pub(super) fn judge(
    py: Python<'_>,
    board: Played,
    rules: &str,
    positions: Option<u64>,
) -> PyResult<(&'static str, &'static str, [Answer; 2])> {
    let (history, rules) = (board.history()?, parse_rules(rules)?);
    interrupt::run(py, move |_| {
        let judgement = history.judge(rules, budget(positions));
        let answers = [true, false]
            .map(|is_white| answer(history.position(), judgement.can_mate(color(is_white))));
        let status = judgement.status();
        (status.name(), status.outcome().map_or("*", |outcome| outcome.as_str()), answers)
    })
}

/// The result, the article of the Laws, and the ruling in words.
#[pyfunction]
pub(super) fn flag_fall(
    py: Python<'_>,
    board: Played,
    is_white: bool,
    rules: &str,
    positions: Option<u64>,
) -> PyResult<(&'static str, &'static str, String)> {
    let (history, rules) = (board.history()?, parse_rules(rules)?);
    interrupt::run(py, move |_| {
        let ruling = history.flag_fall(color(is_white), rules, budget(positions));
        (ruling.outcome().as_str(), ruling.article(), ruling.to_string())
    })
}
