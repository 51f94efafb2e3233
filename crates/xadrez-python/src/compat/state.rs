//! One state of an editable board, with the position that it makes, if any.

use pyo3::prelude::*;
use xadrez_board::{
    Bitboard, Board, Color, Ply, Position, Role, Setup, SetupError, Square, Variant, attacks,
};

use super::{
    IllegalMoveError,
    convert::{side, to_square, value_error},
    moves::Move,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    /// As the script left it, with any stale rights.
    pub(super) setup: Setup,
    pub(super) promoted: Bitboard,
    pub(super) validated: Result<Position, SetupError>,
}

/// A state for `pickle`: placement, turn, rights, en passant square, counters, promoted pieces.
pub(super) type Saved = (String, bool, u64, Option<i64>, u32, u32, u64);

impl State {
    pub(super) fn new(setup: Setup, promoted: Bitboard) -> Self {
        let mut repaired = setup;
        repaired.repair();
        Self { setup, promoted, validated: repaired.validate_relaxed() }
    }

    pub(super) fn start() -> Self {
        let position = Position::START;
        Self { setup: position.to_setup(), promoted: Bitboard::EMPTY, validated: Ok(position) }
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Setup)) {
        change(&mut self.setup);
        *self = Self::new(self.setup, self.promoted & self.setup.board.occupied());
    }

    pub(super) fn board(&self) -> &Board {
        &self.setup.board
    }

    pub(super) fn king(&self, color: Color) -> Option<Square> {
        self.board().by_piece(Role::King.of(color)).single()
    }

    pub(super) fn checkers(&self, color: Color) -> Bitboard {
        self.king(color).map_or(Bitboard::EMPTY, |king| self.board().attackers(king, !color))
    }

    pub(super) fn repaired(&self) -> Setup {
        let mut setup = self.setup;
        setup.repair();
        setup
    }

    pub(super) fn position(&self) -> PyResult<&Position> {
        self.validated.as_ref().map_err(|fault| {
            value_error(format!("no move can be played in {}: {fault}", self.setup))
        })
    }

    pub(super) fn resolve(&self, mv: Move) -> PyResult<(&Position, Ply)> {
        let position = self.position()?;
        let ply = mv.resolve(position).map_err(|reason| {
            IllegalMoveError::new_err(format!("{mv} is illegal in {position}: {reason}"))
        })?;
        Ok((position, ply))
    }

    /// In Chess960 only the move onto the rook counts as castling.
    pub(super) fn is_legal(&self, mv: Move) -> PyResult<bool> {
        let variant = self.setup.variant;
        Ok(matches!(mv.resolve(self.position()?), Ok(Ply::Move(found))
            if variant == Variant::Standard || Move::of(found, variant) == mv))
    }

    /// `ply` must be legal in `position`, which must be this state's.
    pub(super) fn after(&self, mut position: Position, ply: Ply) -> Self {
        ply.advance_unchecked(&mut position);
        let (mut setup, mut promoted) = (position.to_setup(), self.promoted);
        if let Ply::Move(mv) = ply {
            // Scripts see the skipped square even where no capture is possible.
            if mv.role() == Role::Pawn {
                setup.en_passant = attacks::between(mv.from(), mv.to()).first();
            }
            let is_promoted = mv.promotion().is_some() || promoted.contains(mv.from());
            promoted = promoted - mv.from() - mv.to();
            promoted.extend(is_promoted.then_some(mv.to()));
        }
        Self { setup, promoted, validated: Ok(position) }
    }

    pub(super) fn save(&self) -> Saved {
        let setup = &self.setup;
        (
            setup.board.to_string(),
            setup.turn == Color::White,
            setup.castling_rights.0,
            setup.en_passant.map(|square| square.index() as i64),
            setup.halfmove_clock,
            setup.fullmove_number,
            self.promoted.0,
        )
    }

    pub(super) fn restore(saved: Saved, variant: Variant) -> PyResult<Self> {
        let (board, turn, rights, en_passant, halfmove_clock, fullmove_number, promoted) = saved;
        let setup = Setup {
            board: board.parse().map_err(value_error)?,
            turn: side(turn),
            castling_rights: Bitboard(rights),
            en_passant: en_passant.map(to_square).transpose()?,
            halfmove_clock,
            fullmove_number,
            variant,
        };
        Ok(Self::new(setup, Bitboard(promoted)))
    }
}

/// Takes the marks of promoted pieces, as in `Q~`, out of a FEN.
pub(super) fn split_promoted(fen: &str) -> (String, Bitboard) {
    let (mut promoted, mut seen) = (Bitboard::EMPTY, 0_usize);
    for letter in fen.trim_start().chars().take_while(|&letter| letter != ' ') {
        match letter {
            '~' => promoted.extend(Square::from_index(seen.wrapping_sub(1) ^ 56)),
            '/' => {}
            _ => seen += letter.to_digit(10).unwrap_or(1) as usize,
        }
    }
    (fen.replace('~', ""), promoted)
}
