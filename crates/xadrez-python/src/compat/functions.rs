//! Calls into the crates that need no board object.

use pyo3::prelude::*;
use xadrez_board::{Bitboard, Position, Setup, Tint, attacks};
use xadrez_diagram::Diagram;
use xadrez_notation::Epd;

use super::convert::{side, to_role, to_square, value_error};

/// The squares that a piece attacks on an empty board.
#[pyfunction]
pub(super) fn piece_attacks(piece_type: i64, color: bool, square: i64) -> PyResult<u64> {
    let piece = to_role(piece_type)?.of(side(color));
    Ok(attacks::piece(piece, to_square(square)?, Bitboard::EMPTY).0)
}

/// The squares strictly between two on one rank, file or diagonal, as a mask; otherwise none.
#[pyfunction]
pub(super) fn between(a: i64, b: i64) -> PyResult<u64> {
    Ok(attacks::between(to_square(a)?, to_square(b)?).0)
}

/// The FEN of a starting position of Chess960.
#[pyfunction]
pub(super) fn chess960_fen(number: i64) -> PyResult<String> {
    let position = u32::try_from(number).ok().and_then(Position::chess960);
    position
        .map(|position| position.fen().to_string())
        .ok_or_else(|| value_error(format!("{number} is no Chess960 position from 0 to 959")))
}

/// The squares of the rooks that a FEN gives the right to castle.
#[pyfunction]
pub(super) fn read_castling_rights(fen: &str) -> PyResult<u64> {
    fen.parse().map(|setup: Setup| setup.castling_rights.0).map_err(value_error)
}

/// A placement as SVG, with the squares of a mask marked.
#[pyfunction]
#[pyo3(signature = (board_fen, marks=0, last_move=None, check=None))]
pub(super) fn diagram(
    board_fen: &str,
    marks: u64,
    last_move: Option<(i64, i64)>,
    check: Option<i64>,
) -> PyResult<String> {
    let mut diagram = Diagram::new(board_fen.parse().map_err(value_error)?);
    for square in Bitboard(marks) {
        diagram = diagram.mark(square, Tint::Red);
    }
    if let Some((from, to)) = last_move {
        diagram = diagram.last_move(to_square(from)?, to_square(to)?);
    }
    if let Some(king) = check {
        diagram = diagram.check(to_square(king)?);
    }
    Ok(diagram.svg().to_string())
}

/// A piece as SVG.
#[pyfunction]
pub(super) fn piece_svg(piece_type: i64, color: bool) -> PyResult<String> {
    Ok(xadrez_diagram::piece_svg(to_role(piece_type)?.of(side(color))).to_string())
}

type Operations = Vec<(String, Vec<String>)>;

/// The FEN of a line of EPD, and its operations other than the counters.
#[pyfunction]
pub(super) fn read_epd(line: &str) -> PyResult<(String, Operations)> {
    let epd: Epd = line.parse().map_err(value_error)?;
    let operations = epd.operations().map(|(opcode, operands)| (opcode.into(), operands.into()));
    Ok((epd.setup().shredder_fen().to_string(), operations.collect()))
}
