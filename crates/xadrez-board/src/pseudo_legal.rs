//! How the men move when the king's safety is left aside, and what pins them.

use crate::{Bitboard, Board, Color, Position, Rank, Role, Square, attacks};

impl Position {
    /// Where the man on `from` could go if its king might be left in check. Castling is not
    /// included, and only the side to move has targets.
    ///
    /// ```
    /// use xadrez_board::{Position, Square::*};
    ///
    /// let position: Position = "4r2k/8/8/8/8/8/4N3/4K3 w - - 0 1".parse()?;
    /// assert!(position.pseudo_legal_targets(E2).contains(C3));
    /// assert!(position.find_move(E2, C3, None).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pseudo_legal_targets(&self, from: Square) -> Bitboard {
        let (board, turn) = (self.board(), self.turn());
        let Some(piece) = board.piece_at(from).filter(|piece| piece.color == turn) else {
            return Bitboard::EMPTY;
        };
        let attacked = attacks::piece(piece, from, board.occupied());
        if piece.role != Role::Pawn {
            return attacked - board.by_color(turn);
        }
        let mut prey = board.by_color(!turn);
        prey.extend(self.pseudo_legal_en_passant());
        let single = Bitboard::square(from).forward(turn) - board.occupied();
        let double = (single & Rank::Third.relative_to(turn)).forward(turn) - board.occupied();
        (attacked & prey) | single | double
    }
}

impl Board {
    /// The piece that pins whatever stands on `square`, or would stand there, to the king on
    /// `king`, whose side is `color`.
    ///
    /// ```
    /// use xadrez_board::{Board, Color, Square::*};
    ///
    /// let board: Board = "4r2k/8/8/8/8/8/4N3/4K3".parse()?;
    /// assert_eq!(board.pinner(Color::White, E1, E2), Some(E8));
    /// assert_eq!(board.pinner(Color::White, E1, E3), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pinner(&self, color: Color, king: Square, square: Square) -> Option<Square> {
        let attackers = self.attackers_through(king, !color, self.occupied() - square);
        attackers.into_iter().find(|&attacker| attacks::between(king, attacker).contains(square))
    }
}
