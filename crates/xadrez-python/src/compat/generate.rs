//! Lists of moves, in the order that python-chess gives them, so that seeded scripts play alike.

use std::cmp::Reverse;

use pyo3::{
    prelude::*,
    types::{PyIterator, PyList},
};
use xadrez_board::{Bitboard, CastlingSide, Position, Rank, Role};

use super::{moves::Move, play::Play};

/// A move, and whether it castles.
type Candidate = (Move, bool);

/// As in python-chess, `to` selects castling by the square of the rook.
pub(super) fn legal(position: &Position, from: Bitboard, to: Bitboard) -> Vec<Move> {
    let moves = position.legal_moves().into_iter();
    let moves = moves
        .filter(|mv| from.contains(mv.from()) && to.contains(mv.castling_rook().unwrap_or(mv.to())))
        .map(|mv| (Move::of(mv, position.variant()), mv.castling_side().is_some()));
    sorted(position, moves.collect(), position.is_check())
}

/// Castling is pseudo-legal only where it is legal.
pub(super) fn pseudo_legal(position: &Position, from: Bitboard, to: Bitboard) -> Vec<Move> {
    let mut moves = Vec::new();
    for origin in from & position.board().by_color(position.turn()) {
        let is_pawn = position.board().role_at(origin) == Some(Role::Pawn);
        for target in position.pseudo_legal_targets(origin) & to {
            let mv = |promotion| (Move::plain(origin, target, promotion), false);
            if is_pawn && target.rank() == Rank::Eighth.relative_to(position.turn()) {
                moves.extend(Role::PROMOTIONS.map(Some).map(mv));
            } else {
                moves.push(mv(None));
            }
        }
    }
    for mv in CastlingSide::ALL.into_iter().flat_map(|side| position.castling_move(side)) {
        if from.contains(mv.from()) && mv.castling_rook().is_some_and(|rook| to.contains(rook)) {
            moves.push((Move::of(mv, position.variant()), true));
        }
    }
    sorted(position, moves, false)
}

fn sorted(position: &Position, mut moves: Vec<Candidate>, is_king_first: bool) -> Vec<Move> {
    let board = position.board();
    moves.sort_by_cached_key(|&(mv, is_castling)| {
        let group = match board.role_at(mv.from) {
            Some(Role::King) if is_king_first => 0,
            Some(Role::King) if is_castling => 2,
            Some(Role::Pawn) if board.occupied().contains(mv.to) => 3,
            Some(Role::Pawn) if mv.from.file() == mv.to.file() => 3 + mv.from.distance(mv.to),
            Some(Role::Pawn) => 6,
            _ => 1,
        };
        (group, Reverse((mv.from.index(), mv.to.index(), mv.promotion.map(Role::index))))
    });
    moves.into_iter().map(|(mv, _)| mv).collect()
}

/// The legal moves of a board, as it stands whenever it is asked.
#[pyclass(module = "xadrez", frozen)]
#[derive(Debug)]
pub(super) struct LegalMoveGenerator {
    /// The board.
    #[pyo3(get)]
    pub(super) board: Py<Play>,
}

impl LegalMoveGenerator {
    fn ask<T>(&self, py: Python<'_>, question: impl FnOnce(&Position) -> T) -> PyResult<T> {
        self.board.try_borrow(py)?.as_super().state.position().map(question)
    }

    fn moves(&self, py: Python<'_>) -> PyResult<Vec<Move>> {
        self.ask(py, |position| legal(position, Bitboard::ALL, Bitboard::ALL))
    }
}

#[pymethods]
impl LegalMoveGenerator {
    #[new]
    fn new(board: Py<Play>) -> Self {
        Self { board }
    }

    /// The number of legal moves.
    fn count(&self, py: Python<'_>) -> PyResult<usize> {
        self.ask(py, Position::legal_move_count)
    }

    fn __bool__(&self, py: Python<'_>) -> PyResult<bool> {
        self.ask(py, Position::has_legal_move)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.moves(py)?)?.try_iter()
    }

    fn __contains__(&self, mv: PyRef<'_, Move>) -> PyResult<bool> {
        self.board.try_borrow(mv.py())?.as_super().state.is_legal(*mv)
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let (py, board) = (slf.py(), slf.get().board.bind(slf.py()));
        let san = |mv| board.call_method1("san", (mv,))?.extract();
        let moves = slf.get().moves(py)?.into_iter().map(san).collect::<PyResult<Vec<String>>>()?;
        Ok(format!("<LegalMoveGenerator at {:p} ({})>", slf.as_ptr(), moves.join(", ")))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyAny>, (Py<Play>,)) {
        (py.get_type::<Self>().into_any(), (self.board.clone_ref(py),))
    }
}
