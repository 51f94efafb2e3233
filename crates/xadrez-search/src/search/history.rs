//! The history heuristics, which order moves by how often they have caused beta cutoffs.

use xadrez_board::{Bitboard, Color, Move, Position, Role, Square, attacks};

use super::{
    correction::Corrections,
    history_entry::{PIECE_TO_COUNT, PieceTo, apply_bonus},
};

/// What a quiet move's history score depends on, besides the move.
#[derive(Clone, Copy)]
pub(super) struct HistoryContext {
    pub(super) turn: Color,
    /// The opponent's last move, and the mover's own before it.
    pub(super) previous_moves: [PieceTo; 2],
    /// The squares that the opponent attacks.
    pub(super) threats: Bitboard,
}

impl HistoryContext {
    pub(super) const NONE: Self =
        Self { turn: Color::White, previous_moves: [PieceTo::NONE; 2], threats: Bitboard::EMPTY };
}

/// The squares that the side not to move attacks.
#[inline]
pub(super) fn threats(position: &Position) -> Bitboard {
    let (board, them) = (position.board(), !position.turn());
    let theirs = |role: Role| board.by_piece(role.of(them));
    let mut attacked =
        attacks::pawns(them, theirs(Role::Pawn)) | attacks::king(position.king(them));
    for square in theirs(Role::Knight) {
        attacked |= attacks::knight(square);
    }
    for square in theirs(Role::Bishop) | theirs(Role::Queen) {
        attacked |= attacks::bishop(square, board.occupied());
    }
    for square in theirs(Role::Rook) | theirs(Role::Queen) {
        attacked |= attacks::rook(square, board.occupied());
    }
    attacked
}

pub(crate) struct MoveHistory {
    /// For quiet moves, by side, origin and destination, and by which of the two are attacked.
    butterfly_history: Vec<i16>,
    /// For quiet moves, by the [`PieceTo`] of a previous move and that of this one.
    continuation_history: Vec<i16>,
    /// By [`PieceTo`] and captured role.
    capture_history: Vec<i16>,
    pub(super) corrections: Corrections,
}

#[inline]
fn butterfly_index(context: HistoryContext, mv: Move) -> usize {
    let square =
        |square: Square| 2 * square.index() + usize::from(context.threats.contains(square));
    (context.turn.index() * 128 + square(mv.from())) * 128 + square(mv.to())
}

#[inline]
fn continuation_indexes(context: HistoryContext, mv: Move) -> [usize; 2] {
    context
        .previous_moves
        .map(|previous| previous.index() * PIECE_TO_COUNT + PieceTo::of(context.turn, mv).index())
}

#[inline]
fn capture_index(position: &Position, mv: Move) -> usize {
    PieceTo::of(position.turn(), mv).index() * 6
        + position.captured(mv).unwrap_or(Role::King).index()
}

impl MoveHistory {
    pub(crate) fn new() -> Self {
        Self {
            butterfly_history: vec![0; 2 * 128 * 128],
            continuation_history: vec![0; PIECE_TO_COUNT * PIECE_TO_COUNT],
            capture_history: vec![0; PIECE_TO_COUNT * 6],
            corrections: Corrections::new(),
        }
    }

    #[inline]
    pub(super) fn quiet(&self, context: HistoryContext, mv: Move) -> i32 {
        let [first, second] =
            continuation_indexes(context, mv).map(|at| i32::from(self.continuation_history[at]));
        i32::from(self.butterfly_history[butterfly_index(context, mv)]) + first + second
    }

    #[inline]
    pub(super) fn update_butterfly(&mut self, context: HistoryContext, mv: Move, bonus: i32) {
        apply_bonus(&mut self.butterfly_history[butterfly_index(context, mv)], bonus);
    }

    #[inline]
    pub(super) fn update_quiet(&mut self, context: HistoryContext, mv: Move, bonus: i32) {
        apply_bonus(&mut self.butterfly_history[butterfly_index(context, mv)], bonus);
        for index in continuation_indexes(context, mv) {
            apply_bonus(&mut self.continuation_history[index], bonus);
        }
    }

    #[inline]
    pub(super) fn capture(&self, position: &Position, mv: Move) -> i32 {
        i32::from(self.capture_history[capture_index(position, mv)])
    }

    #[inline]
    pub(super) fn update_capture(&mut self, position: &Position, mv: Move, bonus: i32) {
        apply_bonus(&mut self.capture_history[capture_index(position, mv)], bonus);
    }
}
