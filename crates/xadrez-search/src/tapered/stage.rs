//! How far a game has gone, and how much of a lead can still be turned into a win.

use xadrez_board::{Bitboard, Board, Color, File, Position, Rank, Role, Square};

/// The [`phase`] with all pieces on the board.
pub(crate) const OPENING: i32 = 62;
/// The [`winnability`] of a usual position.
pub(crate) const WINNABLE: i32 = 16;

/// The pieces among `squares`, in pawns.
#[inline(always)]
fn force(board: &Board, squares: Bitboard) -> i32 {
    let count = |role| (board.by_role(role) & squares).len() as i32;
    3 * (count(Role::Knight) + count(Role::Bishop)) + 5 * count(Role::Rook) + 9 * count(Role::Queen)
}

/// From [`OPENING`] down to 0, when only pawns are left.
#[inline(always)]
pub(crate) fn phase(board: &Board) -> i32 {
    force(board, Bitboard::ALL).min(OPENING)
}

/// From [`WINNABLE`] down to 0, by what the books say of the ending, if `leader` stands better.
#[inline(always)]
pub(crate) fn winnability(position: &Position, leader: Color) -> i32 {
    let board = position.board();
    let pawns = board.by_piece(Role::Pawn.of(leader));
    let (ours, theirs) =
        (force(board, board.by_color(leader)), force(board, board.by_color(!leader)));
    let (bishops, knights) = (board.by_role(Role::Bishop), board.by_role(Role::Knight));
    let our_bishops = bishops & board.by_color(leader);
    if pawns.is_empty() {
        let has_only_knights = ours == 3 * (knights & board.by_color(leader)).len() as i32;
        return match ours - theirs {
            _ if ours <= 3 || ours == 6 && has_only_knights => 0,
            ..=3 => 2,
            _ => WINNABLE,
        };
    }

    // A rook's pawn cannot dislodge the king from a corner that no bishop attacks.
    for file in [File::A, File::H] {
        let corner = Square::new(file, Rank::Eighth.relative_to(leader));
        let other_shade = if corner.is_light() { Bitboard::DARK } else { Bitboard::LIGHT };
        if (pawns - file).is_empty()
            && ours == 3 * (our_bishops & other_shade).len() as i32
            && position.king(!leader).distance(corner) <= 1
        {
            return 0;
        }
    }

    let are_opposite =
        bishops.len() == 2 && our_bishops.len() == 1 && (bishops & Bitboard::LIGHT).len() == 1;
    let base = match ours - theirs {
        3.. => WINNABLE,
        _ if ours + theirs == 0 => WINNABLE,
        _ if are_opposite && ours + theirs == 6 => 4,
        _ if are_opposite => 9,
        _ => 11,
    };
    (base + pawns.len() as i32).min(WINNABLE)
}
