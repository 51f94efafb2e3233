//! The textbook draw that neither a search nor a network can see, as any progress takes fifty moves to disprove.

use xadrez_board::{Bitboard, Board, Color, File, Rank, Role, Square, attacks};

/// Whether a lone king holds the corner against a rook's pawns, and bishops that cannot attack that corner.
#[inline]
pub(super) fn holds_the_corner(board: &Board) -> bool {
    Color::ALL.into_iter().any(|weak| {
        let Some(king) = board.by_color(weak).single() else { return false };
        [File::A, File::H].into_iter().any(|file| {
            let corner = Square::new(file, Rank::First.relative_to(weak));
            let wrong =
                if Bitboard::LIGHT.contains(corner) { Bitboard::DARK } else { Bitboard::LIGHT };
            let harmless = board.by_role(Role::King)
                | board.by_role(Role::Pawn) & file
                | board.by_role(Role::Bishop) & wrong;
            harmless == board.occupied() && (attacks::king(corner) | corner).contains(king)
        })
    })
}
