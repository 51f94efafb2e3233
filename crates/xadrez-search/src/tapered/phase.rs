//! The game phase, and the scale factor for drawish endings.

use xadrez_board::{Bitboard, Board, Color, File, Position, Rank, Role, Square};

/// The [`phase`] with all pieces on the board.
pub(crate) const MAX_PHASE: i32 = 62;
/// The [`scale_factor`] of a position that is not drawish.
pub(crate) const NORMAL_SCALE: i32 = 16;

/// The material of the pieces on `squares`, counted in pawns.
#[inline]
fn non_pawn_material(board: &Board, squares: Bitboard) -> i32 {
    let count = |role| (board.by_role(role) & squares).len() as i32;
    3 * (count(Role::Knight) + count(Role::Bishop)) + 5 * count(Role::Rook) + 9 * count(Role::Queen)
}

/// From [`MAX_PHASE`] down to 0, when only pawns are left.
#[inline]
pub(crate) fn phase(board: &Board) -> i32 {
    non_pawn_material(board, Bitboard::ALL).min(MAX_PHASE)
}

/// How much of the stronger side's advantage counts: from [`NORMAL_SCALE`] down to 0 for a known
/// draw.
#[inline(always)]
pub(crate) fn scale_factor(position: &Position, strong_side: Color) -> i32 {
    let board = position.board();
    let pawns = board.by_piece(Role::Pawn.of(strong_side));
    let (ours, theirs) = (
        non_pawn_material(board, board.by_color(strong_side)),
        non_pawn_material(board, board.by_color(!strong_side)),
    );
    let (bishops, knights) = (board.by_role(Role::Bishop), board.by_role(Role::Knight));
    let our_bishops = bishops & board.by_color(strong_side);
    if pawns.is_empty() {
        let has_only_knights = ours == 3 * (knights & board.by_color(strong_side)).len() as i32;
        return match ours - theirs {
            _ if ours <= 3 || ours == 6 && has_only_knights => 0,
            ..=3 => 2,
            _ => NORMAL_SCALE,
        };
    }

    // The wrong rook's pawn: the defending king cannot be driven from a corner that no bishop
    // attacks.
    for file in [File::A, File::H] {
        let corner = Square::new(file, Rank::Eighth.relative_to(strong_side));
        let other_color = if corner.is_light() { Bitboard::DARK } else { Bitboard::LIGHT };
        if (pawns - file).is_empty()
            && ours == 3 * (our_bishops & other_color).len() as i32
            && position.king(!strong_side).distance(corner) <= 1
        {
            return 0;
        }
    }

    let are_opposite =
        bishops.len() == 2 && our_bishops.len() == 1 && (bishops & Bitboard::LIGHT).len() == 1;
    let base = match ours - theirs {
        3.. => NORMAL_SCALE,
        _ if ours + theirs == 0 => NORMAL_SCALE,
        _ if are_opposite && ours + theirs == 6 => 4,
        _ if are_opposite => 9,
        _ => 11,
    };
    (base + pawns.len() as i32).min(NORMAL_SCALE)
}
