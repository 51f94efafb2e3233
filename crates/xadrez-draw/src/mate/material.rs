//! What the men on the board rule out, wherever they stand.

use xadrez_board::{Bitboard, Board, Color, Role};

/// Whether `winner`'s men cannot give a mate in any position that a move can reach.
#[inline]
pub(super) fn cannot_mate(board: &Board, winner: Color) -> bool {
    let [pawns, knights, bishops, rooks, queens, kings] = Role::ALL.map(|role| board.by_role(role));
    let ours = board.by_color(winner) - kings;
    if (ours & (pawns | rooks | queens)).any() {
        false
    } else if (ours & knights).any() {
        // A knight needs the king hemmed in, and a queen that does so can always take it.
        !ours.has_several() && (board.by_color(!winner) - kings - queens).is_empty()
    } else {
        // So does a bishop, on the other colour, where a rook or a queen can always parry.
        ours.is_empty() || (pawns | knights).is_empty() && is_one_color(bishops)
    }
}

/// Whether the men alone make the game a draw: bare kings, a single minor piece, or any number of bishops on one colour.
#[inline]
pub fn is_insufficient_material(board: &Board) -> bool {
    let men = board.occupied() - board.by_role(Role::King);
    men == board.by_role(Role::Bishop) && is_one_color(men)
        || men == board.by_role(Role::Knight) && !men.has_several()
}

fn is_one_color(squares: Bitboard) -> bool {
    (squares & Bitboard::LIGHT).is_empty() || (squares & Bitboard::DARK).is_empty()
}
